import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from stancegraph import InputError, Study, StudyError
from stancegraph.graph import results

TRAM = {"for": ["YesToTram", "TramNow"], "against": ["NoToTram"]}


@pytest.fixture
def finished(study, town):
    study.run([town["posts"], town["follows"]], town["seeds"], device="cpu")
    return study


def runs(study):
    return study.query("MATCH (run:Run) RETURN run.kind AS kind ORDER BY run.number")[
        "kind"
    ].tolist()


def user_properties(study):
    return set(study.query("MATCH (u:User) UNWIND keys(u) AS name RETURN DISTINCT name")["name"])


def test_silent_users_get_their_planted_side(finished, town):
    users = finished.export_users().merge(pd.read_csv(town["truth"], dtype=str))
    assert len(users) == 2 * 200
    judged = users[users.silent & (users.stance != "undecided")]
    assert len(judged) > 150
    assert (judged.stance == judged.side).mean() > 0.85
    assert np.allclose(users.filter(regex="^p_").sum(axis=1), 1)


def test_the_papers_method_stays(finished, town):
    answer = finished.stance(method="affinity")
    assert (answer.method, answer.calibrated, answer.shares[0].intervals) == ("affinity", False, {})
    users = finished.export_users().merge(pd.read_csv(town["truth"], dtype=str))
    judged = users[users.silent & (users.evidence >= 5)]
    assert (judged.stance == judged.side).mean() > 0.7
    assert set(users[users.evidence == 0].stance) == {"undecided"}
    assert "uncalibrated" in finished.report().read_text("utf-8")
    with pytest.raises(StudyError, match="cannot be split"):
        finished.explain(users.username[0])


def test_the_graph_the_export_and_the_answer_agree(finished, town):
    users = finished.export_users().query("topic == 'tram'").set_index("user_id")
    assert list(users.columns[:5]) == ["username", "topic", "silent", "evidence", "stance"]
    stored = (
        finished.query(
            "MATCH (u:User {author: true}) RETURN u.id AS user_id, u.stance_tram AS stance, "
            "u.p_tram_yes AS p_yes, size(u.embedding) AS size, EXISTS { (u)-[:USED]->(h) "
            "WHERE h.display IN $seeds } AS active",
            {"seeds": pd.read_csv(town["seeds"]).query("topic == 'tram'").hashtag.tolist()},
        )
        .set_index("user_id")
        .loc[users.index]
    )
    assert stored.stance.equals(users.stance)
    assert stored.p_yes.equals(users.p_yes)
    assert stored.active.equals(~users.silent)
    assert set(stored["size"].dropna()) == {64}
    (silent,) = (s for s in finished.stance().shares if (s.topic, s.group) == ("tram", "silent"))
    assert silent.shares["yes"] == pytest.approx(
        users[users.silent & (users.evidence > 0)].p_yes.mean()
    )


def test_row_order_does_not_change_the_result(finished, town, empty_server, tmp_path):
    first = finished.export_users()
    shuffled = pd.read_csv(town["posts"], dtype=str).sample(frac=1, random_state=0)
    empty_server.run_users_query("MATCH (n) DETACH DELETE n", {}, write=True)
    with Study(tmp_path / "other", neo4j=empty_server.address.uri) as other:
        for part in range(2):
            shuffled[part::2].to_csv(tmp_path / f"{part}.csv")
            other.load(tmp_path / f"{part}.csv")
        other.load(town["follows"])
        other.train(device="cpu")
        other.stance(town["seeds"])
        assert other.export_users().equals(first)


def test_run_redoes_only_what_is_out_of_date(finished, town):
    done, written = runs(finished), finished.report().stat().st_mtime_ns
    assert done == ["load", "train", "stance", "stance"]
    assert finished.run(town["posts"], town["seeds"]).report.stat().st_mtime_ns == written
    assert runs(finished) == done
    assert "Topic: main" in finished.run(town["posts"], TRAM).report.read_text("utf-8")
    assert runs(finished) == [*done, "stance"]
    finished.run(town["posts"], TRAM, seed=1)
    assert runs(finished) == [*done, "stance", "train", "stance", "stance", "stance"]


def test_a_run_records_how_it_was_made(finished):
    run = finished.query("MATCH (run:Run {kind: 'train'}) RETURN run")["run"][0]
    assert (run["complete"], run["seed"]) == (True, 0)
    assert json.loads(run["settings"])["layer_count"] == 3
    assert json.loads(run["versions"])["neo4j"].startswith("5.26")
    assert json.loads(run["timings"]).keys() == {"read", "inputs", "train", "write"}
    assert 0 < json.loads(run["scores"])["validation_ndcg"] < 1


def test_rerunning_a_topic_removes_its_old_properties(finished):
    seeds = pd.DataFrame({"topic": "Tram", "hashtag": ["tramnow", "nototram"], "side": ["a", "b"]})
    finished.stance(seeds.assign(topic="tram"))
    scores = {name for name in user_properties(finished) if name.startswith("p_")}
    assert scores == {"p_tram_a", "p_tram_b", "p_stadium_build", "p_stadium_keep_park"}
    finished.stance(seeds, drop_others=True)
    assert user_properties(finished) - {
        "key",
        "id",
        "username",
        "posts",
        "author",
        "embedding",
    } == {*["stance_Tram", "silent_Tram", "evidence_Tram", "affinity_Tram", "p_Tram_a", "p_Tram_b"]}


def test_outdated_results_are_refused_with_the_command_that_mends_them(
    finished, write, warnings_given
):
    finished.load(write("user_id,text\n1,#TramNow\n"))
    for reader in (finished.export_users, finished.report, finished.stance):
        with pytest.raises(StudyError, match=r"changed since training.*`stancegraph train`"):
            reader()
    finished.query("RETURN 1")
    assert "not current" in warnings_given[-1]
    finished.train()
    with pytest.raises(StudyError, match=r"older embeddings.*`stancegraph stance`"):
        finished.export_users()
    finished.stance()
    assert len(finished.export_users()) == 2 * 201


def test_half_written_stances_are_refused_and_then_cleared(finished, monkeypatch):
    def write_and_fail(*arguments):
        replace(*arguments)
        raise KeyboardInterrupt

    replace = results.replace
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(results, "replace", write_and_fail)
        finished.stance(TRAM)
    with pytest.raises(StudyError, match="interrupted"):
        finished.export_users()
    finished.stance({"x": "tramnow", "y": "nototram"})
    assert {name for name in user_properties(finished) if "p_main" in name} == {
        "p_main_x",
        "p_main_y",
    }


def test_lost_weights_and_an_edited_graph_are_noticed(finished, empty_server):
    next((finished.folder / "model").glob("wlgcn-*.npz")).unlink()
    with pytest.raises(StudyError, match="are gone"):
        finished.stance(TRAM)
    assert finished.train().changed
    empty_server.run_users_query(
        "MATCH (h:Hashtag {name: 'derby'}) DETACH DELETE h", {}, write=True
    )
    with pytest.raises(StudyError, match="edited after training"):
        Study(finished.folder).stance(TRAM)
    assert finished.train().changed


def test_a_misspelt_side_stops_run_before_training(study, town, warnings_given):
    with pytest.raises(InputError, match="Did you mean #nototram"):
        study.run(town["posts"], {"for": "tramnow", "against": "nototrma"})
    assert runs(study) == ["load"]
    study.run(town["posts"], {"for": "tramnow", "against": ["nototrma", "stopthetram"]})
    assert ["Did you mean #nototram" in warning for warning in warnings_given] == [True]


@pytest.mark.parametrize(
    ("posts", "message"),
    [("follower,followee\n1,2\n", "no posts"), ("user_id,text\n1,hello\n", "has a hashtag")],
)
def test_nothing_to_train_on(study, write, posts, message):
    with pytest.raises(InputError, match=message):
        study.run(write(posts), TRAM)


def test_query_is_read_only_unless_asked(finished):
    with pytest.raises(InputError, match="--write"):
        finished.query("MATCH (u:User) DETACH DELETE u")
    with pytest.raises(InputError, match="Invalid input"):
        finished.query("MATC (u) RETURN u")
    assert finished.query("UNWIND [9007199254740993, null] AS n RETURN n")["n"][0] == 2**53 + 1
    finished.query("MATCH (u:User) SET u.note = 'seen'", write=True)
    assert len(finished.export_users()) == 400
    finished.query("MATCH (u:User) WITH u LIMIT 1 DETACH DELETE u", write=True)
    with pytest.raises(StudyError, match="changed since training"):
        finished.export_users()


def test_exports_keep_ids_and_text_as_text(study, write, tmp_path):
    posts = "user_id,username,text\n1571234567890123457,=1+1,#a #c\n007,{=A1},#b #c\n-5,,@nobody\n"
    study.run(write(posts), {"+yes": "a", "no": "b"})
    for ending in ("csv", "xlsx", "parquet", "jsonl"):
        study.export_users(tmp_path / f"users.{ending}")
    table = pd.read_csv(tmp_path / "users.csv", dtype=str, keep_default_na=False)
    assert table[["user_id", "username", "stance"]].values.tolist() == [
        ["-5", "", "undecided"],
        ["007", "{=A1}", "no"],
        ["1571234567890123457", "'=1+1", "'+yes"],
    ]
    sheet = openpyxl.load_workbook(tmp_path / "users.xlsx").active
    cells = [(sheet[name].value, sheet[name].data_type) for name in ("A4", "B4", "B3")]
    assert cells == [("1571234567890123457", "s"), ("=1+1", "s"), ("{=A1}", "s")]
    assert pd.read_parquet(tmp_path / "users.parquet").equals(study.export_users())
    assert json.loads((tmp_path / "users.jsonl").read_text().splitlines()[2])["username"] == "=1+1"


def test_rejected_records_are_saved_with_line_and_reason(study, write):
    loaded = study.load(write("user_id,text\n1,#a\n,=orphan\n"))
    assert (loaded.posts, loaded.rejected) == (1, 1)
    saved = pd.read_csv(loaded.rejected_file).iloc[0]
    assert (saved.line, saved.reason) == (3, "no usable user_id or username")
    assert "=orphan" in saved.record


def test_the_demo_never_joins_real_posts(study, town):
    study.load(town["follows"])
    with pytest.raises(StudyError, match="must not mix"):
        study.demo()
