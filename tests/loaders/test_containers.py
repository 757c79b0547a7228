"""However a table was saved, it reads as the clean file does."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from support import read

from stancegraph import InputError
from stancegraph.loaders.tables import lines

HEADER = ["id", "user_id", "username", "created_at", "text", "is_retweet"]
ROWS = [
    [
        "1571234567890123457",
        "007",
        "Ada",
        "2022-09-17 20:00:00",
        "Sí al tranvía, ¡ya! #SíAlTranvía",
        "false",
    ],
    ["2", "7", "bo", "2022-09-18 08:30:00", 'Ella dijo "no"; dos veces\no más #Tram', "false"],
    ["3", "12", "cy", "2022-09-19 09:00:00", "RT @Ada: también mañana #Tram", "true"],
]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(packed)
    return packed.getvalue()


FRAME = pd.DataFrame(ROWS, columns=HEADER)
TYPED = FRAME.assign(
    id=FRAME.id.astype("int64"),
    created_at=pd.to_datetime(FRAME.created_at, utc=True).dt.tz_convert("Asia/Tokyo"),
    is_retweet=FRAME.is_retweet == "true",
)
SAVED = {
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "pipes": as_csv(delimiter="|"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "backslash escapes": as_csv(quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "crlf": as_csv().replace("\n", "\r\n"),
    "cr": as_csv().replace("\n", "\r"),
    "no last newline": as_csv().rstrip(),
    "utf-8 with a mark": as_csv().encode("utf-8-sig"),
    "utf-16": as_csv(delimiter="\t").encode("utf-16"),
    "windows-1252": as_csv().encode("cp1252"),
    "a title": as_csv([["Tram posts, 2022"], [], HEADER, *ROWS]),
    "excel's hint": "sep=;\n" + as_csv(delimiter=";"),
    "empty rows": as_csv([HEADER, [], ROWS[0], [""] * 6, ["  "], *ROWS[1:], [], []]),
    "headers as words": as_csv(
        [["ID", "User ID", "UserName", "Created at ", "TEXT", "isRetweet"], *ROWS]
    ),
    "an index column": FRAME.to_csv(),
    "two files joined": as_csv([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "gzip": gzip.compress(as_csv().encode()),
    "bzip2": bz2.compress(as_csv().encode()),
    "xz": lzma.compress(as_csv().encode()),
    "zip": zipped(**{"posts.csv": as_csv(), "__MACOSX/._posts.csv": "\0", "notes.txt": "hello"}),
    "json lines": "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS),
    "json array": FRAME.to_json(orient="records"),
    "indented json array": FRAME.to_json(orient="records", indent=2).encode("utf-16"),
    "typed json lines": TYPED.to_json(orient="records", lines=True, date_format="iso"),
    "parquet": TYPED.to_parquet(),
    "xlsx": workbook(notes=[["Collected in 2022"]], posts=[["Title"], [], HEADER, *ROWS]),
}


@pytest.mark.parametrize("variant", SAVED)
def test_it_reads_as_the_clean_file(write, variant):
    clean, saved = read(write(as_csv())), read(write(SAVED[variant], "saved.dat"))
    assert clean.records.posts["text"].to_list() == [row[4] for row in ROWS]
    assert_frame_equal(saved.records.posts, clean.records.posts)
    assert saved.rejected.is_empty()


@pytest.mark.parametrize("sample", range(12, 28))
def test_utf_8_is_kept_wherever_the_sample_ends(write, monkeypatch, sample):
    monkeypatch.setattr("stancegraph.loaders.source.SAMPLE_BYTES", sample)
    assert read(write("user_id,text\n1,añ🚋é€\n")).records.posts["text"][0] == "añ🚋é€"


def test_another_encoding_beyond_the_sample_is_asked_for(write, monkeypatch):
    monkeypatch.setattr("stancegraph.loaders.source.SAMPLE_BYTES", 12)
    path = write("user_id,text\n1,mañana\n", encoding="cp1252")
    with pytest.raises(InputError, match="--encoding"):
        read(path)
    assert read(path, encoding="cp1252").records.posts["text"][0] == "mañana"


def test_tabs_without_any_quoting(write):
    texts = ['"Quoted" at the start', '"never closed', 'a 5" nail']
    path = write("user_id\ttext\n" + "".join(f"1\t{text}\n" for text in texts))
    assert read(path).records.posts["text"].to_list() == texts


CELLS = st.text('ab ,";\n\té\\', max_size=6).map(lambda text: f"x{text}x")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(CELLS, min_size=1, max_size=12),
    broken_at=st.integers(0, 12),
    block=st.integers(1, 60),
)
def test_cells_and_line_numbers_survive_any_cut_into_blocks(
    write, monkeypatch, texts, broken_at, block
):
    monkeypatch.setattr(lines, "HEAD_LINES", 2)
    monkeypatch.setattr(lines, "BLOCK_CHARACTERS", block)
    above = [["user_id", "text"], ["0", "first"], *(["1", text] for text in texts[:broken_at])]
    below = [["", "nobody's"], ["1", "too", "wide"], *(["1", text] for text in texts[broken_at:])]
    found = read(write(as_csv(above + below)))
    assert found.records.posts["text"].to_list() == ["first", *texts]
    line = as_csv(above).count("\n") + 1
    assert found.rejected["line"].to_list() == [line, line + 1]


def test_a_stray_quote_never_swallows_rows_silently(write):
    good = "".join(f'{n},"fine, really"\n' for n in range(5, 12))
    found = read(write(f'user_id,text\n1,"never closed\n2,say "hi" there\n{good}'))
    assert found.records.posts.height == 7
    assert found.rejected.select("line", "record").rows() == [
        (2, '1,"never closed\n2,say "hi" there')
    ]


def test_broken_json_lines_are_counted(write):
    deep = '{"a":' * 100_000
    found = read(write(f'{{"user_id": 1, "hashtags": ["a"]}}\n\n[1]\n{deep}\n{{"user_id": 2, "te'))
    assert found.records.posts.select("author", "tags").rows() == [("twitter:1", "a")]
    assert found.rejected["line"].to_list() == [3, 4, 5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        ("user_id,text\n", "no rows"),
        ("name,body\nada,hello\n", "has the columns 'name', 'body'.*--column"),
        ("user_id,text,Text\n1,a,b\n", "more than one column"),
        ("user_id,text\n,hello\n", "line 2: no usable user_id"),
        # The bytes name the test, so they must not hold the time: every worker collects its own.
        (gzip.compress(as_csv().encode(), mtime=0)[:-20], "Cannot read"),
        ("[]", "no rows"),
        ("11\n12\n", "--followers-of"),
        (b"PAR1 and nothing else", "Parquet"),
        (b"PK\x03\x04 and nothing else", "damaged zip"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 20, "is not text"),
        ("user_id,text\n1," + "a" * (17 << 20), "a line of over"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unusable_file_names_the_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read(write(content))


def test_a_folder_is_read_and_its_other_files_skipped(write, warnings_given):
    write("follower,followee\n1,2\n", "data/follows.csv")
    write("hashtag,side\na,b\n", "data/seeds.csv")
    records = read(write(as_csv(), "data/posts.csv").parent).records
    assert (records.posts.height, records.follows.height) == (3, 1)
    assert ["seeds.csv" in warning for warning in warnings_given] == [True]
