"""Damaged files are read or refused, and never crash. FUZZ_ROUNDS searches for longer."""

import gzip
import io
import json
import lzma
import os
import random
import re
import zipfile

import pandas as pd
import pytest
from made_exports import EXPORTS

from stancegraph import InputError, Study

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "3"))
TABLE = pd.DataFrame(
    {
        "id": ["1", "2"],
        "username": ["ada", "bo"],
        "text": ["#a @bo https://a.example", "RT @ada: #a"],
        "created_at": ["2024-01-02 03:04", "2024-01-03 04:05"],
        "retweeted_id": [None, "1"],
    }
)
VALUES = [
    *(
        None,
        True,
        -1,
        1e308,
        10**30,
        "",
        "\ud83d",
        "\x00\x1f\t",
        "9" * 5000,
        "0000-00-00",
        "@",
        "#",
    ),
    *([], {}, [None], [[1]], [{}], {"id": []}, {"id": 1}, "http://[", "9999-12-31T23:59:59-23:00"),
    json.loads("[" * 400 + "]" * 400),
]
PIECES = [
    b'"',
    b",",
    b"\n",
    b"\r",
    b"\x00",
    b"\xff",
    b"[",
    b"{",
    b"\\",
    b"\x1f",
    b"9" * 30,
    b"-",
    b"\xef\xbb\xbf",
]


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def zipped(file):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("a.csv"), TABLE.to_csv())


SAMPLES = {name: text.encode() for name, text in EXPORTS.items() if isinstance(text, str)} | {
    "csv": TABLE.to_csv().encode(),
    "lines": TABLE.to_json(orient="records", lines=True).encode(),
    "follows": b"follower,followee\n1,2\nada,3\n",
    "profiles": b"user_id,bio,followers_count,verified,joined_at\n1,a,2,true,2020-01-02\n",
    "gzip": gzip.compress(TABLE.to_csv().encode(), mtime=0),
    "xz": lzma.compress(TABLE.to_csv().encode()),
    "zip": saved(zipped),
    "parquet": saved(TABLE.to_parquet),
    "xlsx": saved(TABLE.to_excel),
}


def with_other_bytes(content, chance):
    start = chance.randrange(len(content) + 1)
    end = start + chance.choice([0, 1, 1, 8, len(content)])
    piece = chance.choice(
        [*PIECES, chance.randbytes(1), content[chance.randrange(start + 1) : start]]
    )
    return content[:start] + piece + content[end:]


def with_another_value(content, chance):
    """A value of JSON, or a cell, becomes one of another kind."""
    is_json = content.startswith((b"{", b"["))
    pattern = (
        rb'(?<=:) ?("[^"]*"|[\w.]+|\{[^{}]*\}|\[[^\[\]]*\])'
        if is_json
        else rb'(?<=[,;\t])[^",;\t\n]*'
    )
    found = chance.choice([*re.finditer(pattern, content)] or [re.match(b"", b"")])
    value = json.dumps(chance.choice(VALUES)).encode()
    return (
        content[: found.start()]
        + (value if is_json else value.strip(b'"'))
        + content[found.end() :]
    )


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused(name, write):
    crashes = {}
    for seed in range(ROUNDS):
        chance, content = random.Random(f"{name} {seed}"), SAMPLES[name]
        for _ in range(chance.choice([1, 2, 6])):
            content = chance.choice([with_other_bytes, *[with_another_value] * 2])(content, chance)
        try:
            Study.inspect(write(content, "file"))
        except InputError:
            pass
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            crashes[f"{type(error).__name__}: {error}"[:150]] = seed
    assert not crashes
