"""`forget`."""

import pandas as pd
import pytest
from support import snapshot

from stancegraph import InputError, Study, StudyError
from stancegraph.graph import copying

HEADER = "id,user_id,username,text,retweeted_id,replied_to_id,quoted_id\n"
OTHERS = "5,2,bo,#no #both,,,\n6,3,cy,#yes #both @quokka_adams,,,\n"
POSTS = f"""{HEADER}1,9001234,Quokka_Ada,my wombat diary — of some length — #yes #Hers #BOTH,,,
2,2,bo,RT @Quokka_Ada: my wombat diary #yes #Hers,1,,
3,3,cy,@quokka_ada no way #no,,1,
4,3,cy,look https://x.com/Quokka_Ada/status/1,,,1
7,9001234,Quokka_Ada,RT @bo: #no #both,5,,
8,4,di,RT @Quokka_Ada: a wombat that was not collected,99,,
{OTHERS}9,,,broken by @Quokka_Ada,,,
10,,,broken by another,,,
"""
WITHOUT_HER = f"{HEADER}3,3,cy,@[forgotten] no way #no,,,\n4,3,cy,look [forgotten],,,\n{OTHERS}"
FOLLOWS = "follower,followee\n2,9001234\nquokka_ada,3\n2,3\n"
PROFILES = "user_id,bio,location\n9001234,keeps a wombat,Hobart\n2,married to @Quokka_Ada,Perth\n"
TRACES = (b"9001234", b"wombat", b"hobart", b"quokka_ada\0", b"quokka_ada:", b"quokka_ada/")


@pytest.fixture
def files(write):
    return [write(POSTS), write(FOLLOWS, "follows.csv"), write(PROFILES, "profiles.csv")]


def text_of(study):
    runs = study.query("MATCH (run:Run) RETURN run.settings + run.scores AS text").text
    return " ".join([*snapshot(study), *runs]).lower().replace("quokka_adams", "")


def test_the_graph_is_as_if_she_had_been_left_out_of_the_load(
    study, files, write, empty_server, tmp_path
):
    study.load(files)
    study.filter(exclude=["@quokka_ada", "di"])
    study.filter(clear=True)
    study.train()
    study.stance({"yes": ["#yes", "@Quokka_Ada"], "no": ["#no"]})
    done = study.forget("@QUOKKA_ADA")

    assert (done.accounts, done.posts) == (1, 4)
    assert f"The source {files[0]}" in done.out_of_reach
    assert not [
        word for word in ("quokka", "9001234", "wombat", "hobart") if word in text_of(study)
    ]
    assert not (study.folder / "model").exists()
    assert list(pd.read_csv(next((study.folder / "rejected").glob("*.csv"))).line) == [11]
    with pytest.raises(StudyError, match="collection has changed"):
        study.export_users()
    assert study.forget("9001234").accounts == 0
    with pytest.raises(InputError, match="no account"):
        study.forget("nobody")

    study.query(
        "MATCH (u:User) SET u = u "
        "{.key, .id, .username, .author, .posts, .bio, .location, .given} REMOVE u:$([l IN "
        "labels(u) WHERE l <> 'User'])",
        write=True,
    )
    after = snapshot(study)
    study.query(
        "MATCH (n) WHERE NOT n:Study AND NOT (n:Run AND n.kind = 'forget') DETACH DELETE n",
        write=True,
    )
    assert study.load(files).rejected == 1
    assert snapshot(study) == after
    posts = study.export_posts().set_index("id")
    assert (
        posts.text.to_dict()
        == pd.read_csv(write(WITHOUT_HER, "expected.csv"), dtype=str).set_index("id").text.to_dict()
    )
    assert sorted(study.export_hashtags().hashtag) == ["both", "no", "yes"]


def test_later_loads_leave_her_out_under_any_name(study, write):
    study.load(write("username,text\nada,#a\nbo,#b @ada\n"))
    study.forget("ada")
    study.load(
        write("user_id,username,text\n1,Ada,#c\n1,ada_new,#d\n2,bo,#e @Ada_New\n", "later.csv")
    )
    study.load(write("user_id,text\n1,#f\n", "last.csv"))
    assert sorted(study.export_posts().text) == ["#b @[forgotten]", "#e @[forgotten]"]
    assert "ada" not in " ".join(snapshot(study)).lower()


def test_another_account_that_takes_her_handle_is_kept(study, write):
    study.load(write("user_id,username,text\n1,ada,#a\n2,bo,#b\n"))
    study.forget(1)
    study.load(write("user_id,username,text\n3,ada,#c\n", "later.csv"))
    assert sorted(study.export_posts().user_id) == ["2", "3"]


def test_no_byte_of_her_stays_in_the_folder_and_the_users_additions_do(
    files, tmp_path, monkeypatch
):
    def traces():
        stored = [
            path.read_bytes().lower() for path in (tmp_path / "own").rglob("*") if path.is_file()
        ]
        return {trace for trace in TRACES for content in stored if trace in content}

    with Study(tmp_path / "own") as study:
        study.load(files)
        mine = "MATCH (u {username: 'bo'}) CREATE (u)-[:NOTE {at: date()}]->"
        mine += "(:Mine {a: [], b: point({x: 1, y: 2}), c: ''})"
        study.query(mine, write=True)
        odd = [" padded ", "a\r\nb", 'a "b", c\\', "line\nbreak", "x" * 9000, "\0", 1, 1.0, True]
        odd += [float("inf"), 1e-300, -(2**63), ["a", ""], b"bytes", "\ufeffa", "\x1f", "\\"]
        mine = "UNWIND $odd AS v CREATE (a:`O:d,d`:Two {v: v, `a:b`: v, key: 'k', created_at: v})"
        mine += "-[:`A, B` {v: v}]->({key: 'n', created_at: datetime('2020-01-01T01:00:00.000000001"
        mine += "[Europe/Rome]')}), (a)-[:NOTE {text: v, n: 0.1}]->(a), (:Texts {text: v})"
        study.query(mine, {"odd": odd}, write=True)
        study.query("CREATE INDEX mine FOR (n:Mine) ON n.c", write=True)
        assert traces()
        with monkeypatch.context() as patch:
            patch.setattr(
                copying.Copy, "finish", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt)
            )
            with pytest.raises(KeyboardInterrupt):
                study.forget("quokka_ada")
        with pytest.raises(StudyError, match="forget` was interrupted"):
            study.train()
        before, indexes = snapshot(study), set(study.query("SHOW INDEXES").name)
        study.forget("quokka_ada")
        assert snapshot(study) == before
        assert set(study.query("SHOW INDEXES").name) == indexes
    assert not traces()
