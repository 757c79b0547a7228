"""Files that are made to exhaust a reader are refused, within a cap on memory."""

import bz2
import gzip
import io
import lzma
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import read

MEGABYTE, CAP = 1 << 20, 1 << 30
HEADER = b"user_id,text\n"
CHECK = """
import re, sys
from stancegraph import InputError, Study
for name in sys.argv[1:]:
    try:
        print(name, Study.inspect(name))
    except InputError as error:
        print(name, error)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def repeated(start, piece, megabytes, pack=gzip.compress):
    """Compressed streams can be joined end to end, so a huge one is quick to make."""
    return pack(start) + pack(piece * (MEGABYTE // len(piece))) * megabytes


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def parquet(text, rows):
    texts = pa.DictionaryArray.from_arrays(pa.repeat(0, rows), [text])
    pq.write_table(
        pa.table({"user_id": texts, "text": texts}), file := io.BytesIO(), store_schema=False
    )
    return file.getvalue()


def workbook_with_a_far_cell():
    book = openpyxl.Workbook()
    book.active.append(["user_id", "text"])
    book.active["XFD1048576"] = "far"
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
def test_each_is_refused(write, tmp_path):
    bomb, deep = "unpacks to over 200 times", "too deep"
    cases = {
        "rows.csv.gz": (repeated(HEADER, b"1,#a\n", 10_000), bomb),
        "blank.jsonl.bz2": (
            repeated(b'{"user_id": 1, "text": "a"}\n', b"\n", 10_000, bz2.compress),
            bomb,
        ),
        "line.csv.xz": (repeated(HEADER, b"a", 10_000, lzma.compress), bomb),
        "big.zip": (zipped({"a.csv": HEADER + b"1,a\n" * 20 * MEGABYTE}), bomb),
        "twice.zip": (zipped({"a.csv.gz": repeated(HEADER, b"1,#a\n", 10_000)}), bomb),
        "long.parquet": (parquet("a" * 400_000, 100_000), bomb),
        "far.xlsx": (workbook_with_a_far_cell(), "cells"),
        "deep.json": (b'{"a":' * 500_000, deep),
        "deep.jsonl": (b'{"text":' + b"[" * 500_000 + b"]" * 500_000 + b"}\n", deep),
        "line.csv": (HEADER + b"1,a\n" + b"a" * 5 * MEGABYTE, "a line of over"),
        "line.json": (b'{"a": 1}\n' * 50 + b'{"text": "', "a record of over"),
    }
    for name, (content, _) in cases.items():
        path = write(content, name)
        if name in ("line.csv", "line.json"):
            with path.open("ab") as file:
                file.truncate(2 << 30)
    done = subprocess.run(
        [sys.executable, "-c", CHECK, *cases], cwd=tmp_path, capture_output=True, text=True
    )
    *lines, peak = done.stdout.splitlines()
    assert done.returncode == 0, done.stderr
    assert [
        line for line, (_, said) in zip(lines, cases.values(), strict=True) if said not in line
    ] == []
    assert 1024 * int(peak) < CAP


def test_a_small_file_may_shrink_as_far_as_it_likes(write):
    assert (
        read(write(repeated(HEADER, b"1,#a #b\n", 1), "small.csv.gz")).records.posts.height
        == 131_072
    )


def test_a_compressed_parquet_file_is_read(write):
    assert read(write(gzip.compress(parquet("ada", 3)), "a.parquet.gz")).records.posts.height == 3
