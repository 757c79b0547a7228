"""The contract that every format keeps."""

import gzip
import json
import zipfile

import polars as pl
import pytest
from made_exports import BIO, EXPORTS, PLACE, POSTS, time
from support import build, edges, read

from stancegraph import Study
from stancegraph.graph.tables import ENDS
from stancegraph.loaders.exports import column_maps, objects

NOT_ON_TWITTER = {
    "minet/bluesky": "bluesky",
    "Bluesky Jetstream/lines": "bluesky",
    "Bluesky/feed": "bluesky",
    "Mastodon/newest first": "mastodon",
}
WITHOUT_PROFILES = {"twint/csv", "twint/lines", *NOT_ON_TWITTER}
# Formats that name only the other author.
WITHOUT_PARENT = {
    "RETWEETS": ("4CAT", "DMI-TCAT", "X archive"),
    "QUOTES": ("4CAT",),
    "REPLIES_TO": ("4CAT", "twint"),
}


def saved(write, name, folder="export"):
    files = EXPORTS[name] if isinstance(EXPORTS[name], dict) else {"no-hint.dat": EXPORTS[name]}
    paths = [write(content, f"{folder}/{file}") for file, content in files.items()]
    return next(parent for parent in paths[0].parents if parent.name == folder)


def by_author(graph, name):
    """Relationships with every user, and every post, called by the two letters of its author."""
    users = graph.nodes["User"]["username"].str.to_lowercase().str.head(2)
    authors = dict(graph.relationships["POSTED"].select("end", "start").rows())
    called = {
        "User": users.to_list(),
        "Tweet": [users[authors[number]] for number in range(graph.nodes["Tweet"].height)],
        "Hashtag": graph.nodes["Hashtag"]["name"].to_list(),
    }
    start, end = (called[label] for label in ENDS[name])
    return sorted((start[row[0]], end[row[1]]) for row in graph.relationships[name].rows())


def test_every_reader_is_under_contract():
    names = {one.name for one in (*objects.READERS, *column_maps.ALL)}
    assert {name.split("/")[0] for name in EXPORTS} == names | {"X archive"}


@pytest.mark.parametrize("name", EXPORTS)
def test_the_same_conversation_gives_the_same_graph(write, warnings_given, name):
    folder = saved(write, name)
    graph, counts = build(folder), Study.inspect(folder)
    assert counts.format.startswith(name.split("/")[0] + " (")
    assert (counts.posts, counts.authors, counts.embedded_only, counts.rejected) == (4, 4, 0, 0)
    assert not warnings_given

    tweets, users = graph.nodes["Tweet"].sort("created_at"), graph.nodes["User"]
    assert tweets["kind"].to_list() == ["post", "retweet", "quote", "reply"]
    assert tweets["created_at"].to_list() == list(map(time, POSTS))
    assert tweets["text"][0].startswith("Vote & ride\n#Tram #YesToTram")
    assert "Ada" not in tweets["text"][2]
    assert [tweets["domains"].to_list()[number] for number in (0, 2, 3)] == [
        ["echo.example"],
        None,
        None,
    ]
    assert (
        users["key"].str.starts_with(NOT_ON_TWITTER.get(name, "twitter") + ":").to_list()
        == [True] * 4
    )

    tags = [(user, tag) for user in ("ad", "bo") for tag in ("tram", "yestotram")]
    assert by_author(graph, "USED") == [*tags, ("cy", "notram")]
    assert by_author(graph, "TARGETS") == [("bo", "ad"), ("cy", "ad"), ("di", "ad")]
    assert by_author(graph, "MENTIONS") == [("di", "ad")]
    for relationship, user in {"RETWEETS": "bo", "QUOTES": "cy", "REPLIES_TO": "di"}.items():
        is_named = not name.startswith(WITHOUT_PARENT[relationship])
        assert by_author(graph, relationship) == [(user, "ad")] * is_named
    if name not in WITHOUT_PROFILES:
        assert users.select("bio", "location").unique().rows() == [(BIO, PLACE)]
    assert "secret" not in str([table.rows() for table in graph.nodes.values()])


def test_overlapping_exports_merge_and_platforms_never_do(write):
    chosen = [name for name in EXPORTS if name != "Bluesky Jetstream/lines"]
    graph = build(*(saved(write, name, f"export{number}") for number, name in enumerate(chosen)))
    assert graph.nodes["Tweet"].height == graph.nodes["User"].height == 3 * 4
    assert graph.relationships["USED"]["count"].to_list() == [1] * 3 * 5
    assert len(edges(graph, "MENTIONS")) == 3


def test_a_zip_of_mixed_and_compressed_exports(write, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, content in EXPORTS["X archive/four"].items():
            archive.writestr(name, content)
        archive.writestr("toots.gz", gzip.compress(EXPORTS["Mastodon/newest first"].encode()))
        archive.writestr("media/photo.jpg", b"\xff\xd8")
    assert Study.inspect(tmp_path / "all.zip").posts == 8


def test_a_plain_table_takes_the_platform_of_the_exports_beside_it(write):
    follows = write("follower,followee\nbo_lind,Ada_Quill\n", "a.csv")
    graph = build(follows, saved(write, "Bluesky/feed"))
    assert {edge[:2] for edge in edges(graph, "FOLLOWS")} == {
        ("bluesky:did:plc:12", "bluesky:did:plc:11")
    }


def test_a_page_of_academictwitter_brings_its_partner(write):
    page = saved(write, "Twitter v2/academictwitteR") / "data_1.json"
    assert build(page).nodes["User"]["username"].null_count() == 0


@pytest.mark.parametrize(
    ("name", "column", "value"),
    [
        ("Twitter v1.1/lines", "user.followers_count", "5"),
        ("4CAT/semicolons", "thread_id", POSTS[0].id),
    ],
)
def test_an_exports_own_column_can_be_kept(write, name, column, value):
    posts = read(saved(write, name), keep=[column]).records.posts
    assert set(posts.filter(pl.col("collected"))[f"kept:{column}"]) == {value}


COUNTS = [
    *("posts", "authors", "retweets", "replies", "quotes"),
    *("tag_uses", "tag_uses_via_retweets", "embedded_only"),
]
# The reference counts minet's context rows as collected, takes only the first copy of a repeated
# row, and in these three files gives a retweet its own hashtags though its original is there.
CORRECTED = {
    "minet/2023-05-02_tweets_Erbschaftssteuer.csv": {
        "posts": 388,
        "authors": 316,
        "embedded_only": 5,
        "tag_uses": 68,
        "replies": 174,
        "tag_uses_via_retweets": 156,
    },
    "minet/extra/2023-05-02_tweets_WienerZeitung.csv": {
        "posts": 414,
        "authors": 299,
        "embedded_only": 9,
        "tag_uses": 241,
        "tag_uses_via_retweets": 427,
    },
    "rtweet/csv_data.tweets.csv": {"tag_uses_via_retweets": 48},
}


def test_real_exports_give_the_reference_counts(real_data):
    reference = json.loads((real_data / "formats" / "counts.json").read_text())
    found = {name: vars(Study.inspect(real_data / "formats" / name)) for name in reference}
    assert {name: [counts[key] for key in COUNTS] for name, counts in found.items()} == {
        name: [(counts | CORRECTED.get(name, {}))[key] for key in COUNTS]
        for name, counts in reference.items()
    }
