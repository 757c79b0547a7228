from datetime import UTC, datetime

import polars as pl
import pytest
import yaml
from support import build, edges, read

from stancegraph import InputError
from stancegraph.core.hashtags import fold
from stancegraph.loaders import dates, entities, formats


def found(extract, text):
    return pl.select(extract(entities.prose(pl.lit(text)))).item().to_list()


@pytest.mark.parametrize(
    ("text", "hashtags"),
    [
        ("Sí 🚋#SíAlTranvía, нет #НетТрамваю", ["SíAlTranvía", "НетТрамваю"]),
        ("لا #لا_للترام हाँ #मेट्रो", ["لا_للترام", "मेट्रो"]),
        ("#16 #1_2 a#b &#x27; https://a.example/#c #http://a.example #2A", ["2A"]),
        ("#one\n#two.#three", ["one", "two", "three"]),
    ],
)
def test_hashtags_in_text(text, hashtags):
    assert found(entities.hashtags, text) == hashtags


def test_the_twitter_text_hashtag_cases(real_data):
    cases = yaml.safe_load((real_data / "formats/twitter-text/extract.yml").read_text("utf-8"))
    cases = cases["tests"]["hashtags"] + cases["tests"]["hashtags_from_astral"]
    assert [found(entities.hashtags, case["text"]) for case in cases] == [
        case["expected"] for case in cases
    ]


@pytest.mark.parametrize(
    ("platform", "text", "handles"),
    [
        ("twitter", "RT @ada: hi @Bo, .@cy me@mail.example f@@kn @aliceì", ["Bo", "cy"]),
        ("bluesky", "hi @ada.example.org. me@mail.example", ["ada.example.org"]),
        ("mastodon", "@ada@town.example hello", ["ada@town.example"]),
    ],
)
def test_mentions_in_text(platform, text, handles):
    assert found(lambda prose: entities.mentions(prose, platform), text) == handles


@pytest.mark.parametrize(
    ("spellings", "name"),
    [
        (["Tranvía", "TRANVIA", "tranvi\u0301a", "ｔｒａｎｖｉａ"], "tranvia"),
        (["Straße", "STRASSE"], "strasse"),
        (["KADIN", "kadın", "Kadİn"], "kadin"),
        (["Йод", "йод"], "йод"),
        (["मेट्रो"], "मेट्रो"),
        (["パン", "ﾊﾟﾝ"], "パン"),
    ],
)
def test_spellings_of_one_hashtag(spellings, name):
    assert set(pl.select(fold(pl.lit(pl.Series(spellings)))).to_series()) == {name}


@pytest.mark.parametrize(
    "cell", ["a b", "#a #b", "#a#b", "a, b", "a|b", "['a', 'b']", 'c("a", "b")']
)
def test_a_list_of_hashtags_however_punctuated(write, cell):
    graph = build(write(f"id\tuser_id\thashtags\n1\t1\t{cell}\n2\t1\tNA\n3\t1\t[]\n"))
    assert edges(graph, "TAGS") == {("1", "a"), ("1", "b")}


def times(*cells, order=None):
    column, order = pl.Series(cells, dtype=pl.String), dates.Order(order, "posts.csv")
    order.learn(column)
    parsed = dates.parse(column, order)
    return [None if time is None else datetime.fromtimestamp(time / 1000, UTC) for time in parsed]


@pytest.mark.parametrize(
    "cell",
    [
        *["2021-05-16T09:30:00Z", "2021-05-16T09:30:00.000Z", "2021-05-16 11:30:00+02:00"],
        *["2021-05-16 09:30", "2021/05/16 09:30", "16/05/2021 09:30", "5/16/21 9:30 AM"],
        *["16.05.2021 09:30:00", "16 May 2021 09:30", "Sun May 16 09:30:00 +0000 2021"],
        *["Sun May 16 2021 11:30:00 GMT+0200 (Central European Summer Time)"],
        *["1621157400", "1621157400.0", "1621157400000", "44332.3958333", "44332,3958333"],
    ],
)
def test_one_moment_in_many_spellings(cell):
    assert times(cell, None) == [datetime(2021, 5, 16, 9, 30, tzinfo=UTC), None]


def test_the_order_of_day_and_month_is_settled_by_the_file_or_asked_for():
    assert times("01/02/2024", "13/02/2024")[0].month == 2
    assert times("01/02/2024", "02/13/2024")[0].month == 1
    assert times("01/02/24", order="day-first")[0] == datetime(2024, 2, 1, tzinfo=UTC)
    for cells in (["01/02/2024"], ["10-11-12"], ["13/02/2024", "02/13/2024"]):
        with pytest.raises(InputError, match="--dates day-first"):
            times(*cells)


def test_what_is_no_time_is_not_guessed():
    assert times("yesterday", "May", "12", "2021-05-16 09:30 IST", "1.62E+09") == [None] * 5


def test_ids_rounded_by_a_spreadsheet_are_not_used(write, warnings_given):
    graph = build(
        write(
            "id,user_id,text,replied_to_id\n"
            "1571234567890123457,11,first,\n"
            "1571234567890123999,12.0,second,1.5712345678901235e+18\n"
            "1.57123E+18,13,third,\n"
            "1.57123E+18,14,fourth,\n"
        )
    )
    assert graph.nodes["Tweet"]["text"].to_list() == ["first", "second", "third", "fourth"]
    assert graph.nodes["Tweet"]["kind"].to_list() == ["post", "reply", "post", "post"]
    assert graph.nodes["User"]["id"].to_list() == ["11", "12", "13", "14"]
    assert not edges(graph, "REPLIES_TO")
    assert "ids in id were rounded" in warnings_given[0]
    assert "(2 in all" in warnings_given[0]


@pytest.mark.parametrize("cell", ["100000.0", "1e+05", "1.00E+05", "100,000", "100\xa0000"])
def test_an_id_formatted_as_a_number_is_the_same_id(write, cell):
    posts, follows = (
        write(f"user_id;text\n{cell};a\n"),
        write(f"follower;followee\n{cell};1\n", "f"),
    )
    assert sorted(build(posts, follows).nodes["User"]["id"]) == ["1", "100000"]


def test_na_can_be_a_handle_or_a_text_but_a_spreadsheet_error_is_nobody(write):
    found = read(write("username,text\nNA,NA\n#NAME?,hello\n"))
    assert found.records.posts.select("author", "text").rows() == [("twitter@na", "NA")]
    assert found.rejected["line"].to_list() == [3]


def test_ids_are_strings_kept_as_given(write):
    ids = [
        "1571234567890123457",
        "1571234567890123458",
        "18446744073709551616",
        "007",
        "did:plc:a",
        "7",
    ]
    graph = build(write("follower,followee\n{},{}\n{},{}\n{},{}\n".format(*ids)))
    assert sorted(graph.nodes["User"]["id"]) == sorted(ids)
    assert len(edges(graph, "FOLLOWS")) == 3


def test_posts_without_ids_keep_their_repeats_and_merge_across_files(write):
    first = write("username,text\nada,#a\nada,#a\nbo,#a\n")
    second = write("username,text\nbo,#a\nAda,#a\ncy,#b\n", "more.csv")
    assert edges(build(first, second), "USED") == {
        ("@ada", "a", 2),
        ("@bo", "a", 1),
        ("@cy", "b", 1),
    }


def test_other_headers_and_own_columns(write):
    path = write("id,Who,Body,text,Like count\n1,ada,#a https://www.Echo.example/x,unused,5\n")
    options = {"columns": {"username": "who", "text": "Body", "id": ""}, "keep": ["like_count"]}
    tweet = build(path, platform="Bluesky", **options).nodes["Tweet"].row(0, named=True)
    assert (tweet["id"], tweet["like_count"], tweet["domains"]) == (None, "5", ["echo.example"])
    assert tweet["key"].startswith("bluesky#")
    with pytest.raises(InputError, match="No file has the column 'lang'"):
        read(path, columns={"username": "Who"}, keep=["lang"])
    with pytest.raises(InputError, match="no field 'body'"):
        read(path, columns={"body": "text"})


def test_what_depends_on_a_whole_file_is_settled_across_its_batches(write, monkeypatch):
    monkeypatch.setattr(formats, "OBJECT_ROWS", 2)
    days = ["01/02/2024"] * 4 + ["13/02/2024"]
    path = write("".join(f'{{"username": "a", "text": "hi", "date": "{day}"}}\n' for day in days))
    tweets = build(path).nodes["Tweet"]
    assert tweets["created_at"].dt.month().to_list() == [2] * 5
    assert tweets["key"].str.tail(1).to_list() == ["0", "1", "2", "3", "0"]


def test_a_spreadsheets_row_of_totals_is_no_post(write):
    found = read(write("username,text,likes\ntotal,hello,1\nada,,2\nTotal,,3\n"))
    assert (found.records.posts.height, found.rejected["line"].item()) == (2, 4)
