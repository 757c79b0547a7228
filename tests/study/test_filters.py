import json
from datetime import UTC, datetime, timedelta

import pytest

from stancegraph import InputError, StudyError

START = datetime(2024, 3, 1, 12, tzinfo=UTC)
SEEDS = {"yes": ["yes"], "no": ["no"]}
PLACES = {"ada": "Santiago de CHILE", "bo": "Chile", "cy": "Santiagoville, Chile", "bot": ""}


@pytest.fixture
def loaded(study, write):
    posts = [
        ("ada", 0, "es", "#yes #a"),
        ("ada", 30, "es-CL", "#yes #b"),
        ("ada", 60, "en", "#c"),
        ("bo", 1, "es", "RT @ada: #yes #a"),
        ("bo", 31, "es", "#no #b"),
        ("cy", 61, "", "#no #c"),
        *(("bot", 2, "es", f"#a {number}") for number in range(100)),
    ]
    rows = "".join(
        f'{user},{START + timedelta(days)},{lang},{text},"{PLACES[user]}"\n'
        for user, days, lang, text in posts
    )
    follows = write("follower,followee\nada,echo\nada,post\nbo,echo\n", "follows.csv")
    study.load([write("username,created_at,lang,text,location\n" + rows), follows])
    return study


def staying(study):
    rows = study.query_rows(
        "MATCH (u:User&!LeftOut)-[:POSTED]->(:!LeftOut) RETURN u.username AS name, count(*) AS n"
    ).rows
    return {row["name"]: row["n"] for row in rows}


def test_each_filter_by_hand(loaded, write):
    outlets = write("Outlets we chose\n@Echo\npost\n", "outlets.txt")
    everyone = {"ada": 3, "bo": 2, "cy": 1, "bot": 100}
    for filters, expected in [
        ({"since": "2024-03-31", "until": "2024-04-30"}, {"ada": 2, "bo": 1}),
        ({"until": "2024-03-01T12:00:01"}, {"ada": 1}),
        ({"languages": "ES"}, {"ada": 2, "bo": 2, "bot": 100}),
        ({"retweets": False}, everyone | {"bo": 1}),
        ({"exclude": ["@BOT", "cy"]}, {"ada": 3, "bo": 2}),
        ({"locations": ["chile santiago"]}, {"ada": 3}),
        ({"locations": ["Lima", "Chile"]}, {"ada": 3, "bo": 2, "cy": 1}),
        ({"outlets": outlets, "min_outlets": 1, "max_outlets": 1}, {"bo": 2}),
        ({"outlets": outlets, "max_outlets": 0}, {"cy": 1, "bot": 100}),
        ({"max_posts_per_day": 3}, {"ada": 3, "bo": 2, "cy": 1}),
        ({"min_posts": 2, "retweets": False}, {"ada": 3, "bot": 100}),
        ({"clear": True}, everyone),
    ]:
        chosen = loaded.filter(**filters)
        assert staying(loaded) == expected, filters
        assert (chosen.posts, chosen.authors) == (sum(expected.values()), len(expected))
        assert chosen.posts + sum(row.posts for row in chosen.removed) == 106


def test_results_the_record_and_the_report_follow_the_filters(loaded, write):
    assert loaded.filter().removed == []
    edges = loaded.train().edges
    loaded.filter(retweets=False, exclude=["bot"])
    with pytest.raises(StudyError, match="filters have changed"):
        loaded.stance(SEEDS)
    assert loaded.train().edges == edges - 3
    loaded.stance(SEEDS)
    assert loaded.export_users()["username"].tolist() == ["ada", "bo", "cy"]
    record = loaded.query("MATCH (run:Run {kind: 'filter'}) RETURN run.scores AS s")["s"].item()
    assert json.loads(record)["removed"] == [
        {"filter": "no retweets", "posts": 1, "authors": 0},
        {"filter": "none of 1 listed accounts", "posts": 100, "authors": 1},
    ]
    assert "No retweets</bdi></th><td>1</td><td>0</td>" in loaded.report().read_text("utf-8")

    more = write("username,text\nbot,#no\ndi,RT @ada: #yes\ned,#no #a\n", "more.csv")
    assert loaded.run(more, SEEDS).population.authors == 4
    assert loaded.export_users()["username"].tolist() == ["ada", "bo", "cy", "ed"]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"languages": ["fr"]}, "Nobody would be left"),
        ({"since": "01/02/2024"}, "Write a date as"),
        ({"since": "2024-03-02", "until": "2024-03-01"}, "not before"),
        ({"min_outlets": 1}, "--outlets goes with"),
        ({"outlets": ["nobody"], "max_outlets": 3}, "No author follows"),
        ({"min_posts": -1}, "cannot be -1"),
        ({"bots": []}, "no filter 'bots'"),
    ],
)
def test_a_bad_filter_changes_nothing(loaded, filters, message):
    before = loaded.filter(min_posts=2)
    with pytest.raises(InputError, match=message):
        loaded.filter(**filters)
    assert loaded.filter() == before
    assert staying(loaded) == {"ada": 3, "bo": 2, "bot": 100}
