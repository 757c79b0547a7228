"""Bulk import and Bolt give one graph, whatever the order and the batches."""

import random
from pathlib import Path

import pandas as pd
import pytest
from support import snapshot

from stancegraph import InputError, Study, StudyError, cypher
from stancegraph.core import spool
from stancegraph.graph import append, difference

AWKWARD = ['"quoted", \\ back', "line\none\ttab", " 🚋 ü ", "'); DETACH DELETE n //", "=1+1", "a;b"]


def tangled_world(number, draw):
    """A few accounts with shared and changing handles, and posts that refer to each other."""
    ids = [f"{number}0{n}" for n in range(3)] + [f"w{number}h0"]
    handles = [f"{letter}{number}h{n}" for n in range(4) for letter in "wW"]
    post_ids = [f"{number}00{n}" for n in range(9)]
    tags = [f"#{stem}{number % 3}" for stem in ("tram", "Tram", "TRÁM", "bus")] + [f"#only{number}"]

    def maybe(choices, chance):
        return draw.choice(choices) if draw.random() < chance else None

    posts = []
    for post_id in [*post_ids[:7], None, None]:
        user_id, username = draw.choice(ids), draw.choice(handles)
        credit = maybe([f"RT @{handle}: " for handle in handles], 0.25) or ""
        opening = f"{credit}Post number {post_id} of many"
        for _ in range(draw.choice([1, 1, 2]) if post_id else 1):
            known_by_id = draw.random() < 0.5
            words = [
                maybe(tags, 0.7),
                maybe(tags, 0.4),
                maybe([f"@{name}" for name in handles], 0.4),
            ]
            posts.append(
                {
                    "id": post_id,
                    "user_id": user_id if known_by_id else None,
                    "username": maybe([username], 0.5) if known_by_id else username,
                    "text": " ".join(filter(None, [opening, maybe(AWKWARD, 0.4), *words])),
                    "created_at": maybe([f"2024-03-0{n}T10:00:00.{n}50Z" for n in (1, 2, 3)], 0.8),
                    "retweeted_id": maybe(post_ids, 0.3),
                    "retweeted_user_id": maybe(ids, 0.1),
                    "quoted_id": maybe(post_ids, 0.2),
                    "replied_to_id": maybe(post_ids, 0.2),
                    "mentioned_user_ids": maybe(ids, 0.2),
                    "urls": maybe(["https://a.example/x b.example"], 0.2),
                    "note": maybe(AWKWARD, 0.3),
                    "bio": maybe(AWKWARD, 0.3),
                    "followers_count": maybe(["0", "7", "12"], 0.3),
                    "verified": maybe(["true", "false"], 0.2),
                    "user_created_at": maybe(["2019-01-01", "2020-05-06T07:08:09Z"], 0.2),
                }
            )
    follows = [draw.sample(ids + handles, 2) for _ in range(5)]
    return posts, follows


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, draw = tmp_path_factory.mktemp("tangle"), random.Random(0)
    worlds = [tangled_world(number, draw) for number in range(1, 120)]
    posts = pd.DataFrame([post for world in worlds for post in world[0]])
    follows = pd.DataFrame(
        [pair for world in worlds for pair in world[1]], columns=["follower", "followee"]
    )
    for name, table, parts in (("posts", posts, 4), ("follows", follows, 2)):
        shuffled = table.sample(frac=1, random_state=0)
        for part in range(parts):
            shuffled[part::parts].to_csv(folder / f"{name}{part}.csv", index=False)
    return sorted(folder.iterdir())


def options(path):
    return {"keep": ["note"]} if path.name.startswith("posts") else {}


@pytest.fixture(scope="module")
def imported(files, tmp_path_factory):
    with Study(tmp_path_factory.mktemp("bulk")) as study:
        study.load(files, keep=["note"])
        assert "import" in study.query("MATCH (run:Run) RETURN run.timings AS t")["t"][0]
        return snapshot(study)


@pytest.mark.parametrize(("seed", "batch_rows"), [(0, 50_000), (1, 50_000), (2, 60)])
def test_any_order_and_batching_gives_the_imported_graph(
    study, files, imported, monkeypatch, seed, batch_rows
):
    monkeypatch.setattr(append, "BATCH_ROWS", batch_rows)
    for path in random.Random(seed).sample(files, len(files)):
        study.load(path, **options(path))
    assert snapshot(study) == imported


def test_importing_in_small_parts_and_appending_gives_the_imported_graph(
    files, imported, tmp_path, monkeypatch
):
    monkeypatch.setattr(spool, "PART_ROWS", 150)
    with Study(tmp_path) as study:
        study.load(files[1::2], keep=["note"])
        study.load(files[::2], keep=["note"])
        assert snapshot(study) == imported


def test_loading_the_same_records_again_changes_nothing(study, files, imported, write):
    assert study.load(files, keep=["note"]).changed
    assert not study.load(files, keep=["note"]).changed
    copies = [write(path.read_bytes() + b"\n", path.name) for path in files]
    assert not study.load(copies, keep=["note"]).changed
    assert snapshot(study) == imported


@pytest.fixture
def interrupted(study, files, monkeypatch):
    write_difference, calls = difference.write, iter(range(1, 100))

    def fail_in_the_fifth_batch(*arguments):
        changed = write_difference(*arguments)
        if next(calls) == 5:
            raise KeyboardInterrupt
        return changed

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(append, "BATCH_ROWS", 400)
        patch.setattr(difference, "write", fail_in_the_fifth_batch)
        study.load(files, keep=["note"])
    return study


def test_an_interrupted_load_is_refused_until_it_is_run_again(interrupted, files, imported, write):
    with pytest.raises(StudyError, match=r"Finish it with `stancegraph load .*posts0\.csv"):
        interrupted.train()
    interrupted.load(files, keep=["note"])
    assert snapshot(interrupted) == imported
    assert interrupted.train().changed


def test_an_interrupted_load_is_not_hidden_by_another_but_can_be_accepted(interrupted, write):
    interrupted.load(write("user_id,text\n1,#other\n"))
    with pytest.raises(StudyError, match="interrupted"):
        interrupted.train()
    interrupted.load(keep_partial=True)
    assert interrupted.train().changed


def test_a_clash_with_a_stored_post_writes_nothing(study, write):
    study.load(write("id,user_id,text\n1,11,#a\n"))
    before = snapshot(study)
    with pytest.raises(InputError, match="same id"):
        study.load(write("id,user_id,text\n0,12,#new\n1,12,#b\n", "other.csv"))
    assert snapshot(study) == before


def test_other_options_may_add_to_a_files_posts_but_never_double_them(study, write):
    path = write("user_id,created_at,text,outlet\n1,01/02/2024,#a,echo\n")
    study.load(path, dates="day-first")
    with pytest.raises(InputError, match="a second time"):
        study.load(path, dates="month-first")
    assert study.load(path, dates="day-first", keep=["outlet"]).posts == 1
    assert study.query("MATCH (t:Tweet) RETURN t.outlet AS outlet")["outlet"][0] == "echo"


def test_an_edited_file_adds_its_new_posts_and_says_that_none_leave(study, write, warnings_given):
    study.load(write("user_id,text\n1,#a\n2,#b\n"))
    assert study.load(write("user_id,text\n1,#a\n3,#c\n")).posts == 3
    assert "nothing is taken out" in warnings_given[0]


def test_platforms_never_collide_and_the_first_is_the_default(study, write):
    study.load(write("id,user_id,text\n1,1,#a\n"), platform="bluesky")
    study.load(write("id,user_id,text\n1,1,#b\n"), platform="mastodon")
    study.load(write("id,user_id,text\n2,1,#c\n"))
    users = study.query("MATCH (u:User) RETURN u.key AS key, u.posts AS posts ORDER BY key")
    assert users.values.tolist() == [["bluesky:1", 2], ["mastodon:1", 1]]


@pytest.mark.parametrize(
    "path", sorted(Path(cypher.__file__).parent.glob("*/*.cypher")), ids=lambda path: path.stem
)
def test_every_shipped_query_is_described_and_compiles(server, path):
    text = path.read_text()
    assert text.startswith("// ")
    for statement in filter(str.strip, text.split(";")):
        assert server.run_users_query(f"EXPLAIN\n{statement}", {}, write=True).summary.plan
