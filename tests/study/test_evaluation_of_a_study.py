import json
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
import torch

from stancegraph import InputError, StudyError
from stancegraph.analytics.holdout import Tested as Users
from stancegraph.analytics.seeds import locate
from stancegraph.core.seeds import Topic
from stancegraph.gnn import models
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.graph import reader
from stancegraph.steps import gathering
from stancegraph.steps.trials import Trial
from stancegraph.synthetic import generate

SMALL = TrainingSettings(embedding_size=16, patience=2).plain()
EVERYTHING = replace(SMALL, text=True, social=True, pathsim="retweets")


def brute_force_pathsim(study, via):
    """Equation 6, by listing every path."""
    first_half = {
        "retweets": "(i)-[:POSTED]->(t) WHERE t.kind = 'retweet' RETURN t AS passed "
        "UNION ALL MATCH (i)-[:POSTED]->()-[:QUOTES]->(t)",
        "replies": "(i)-[:POSTED]->()-[:REPLIES_TO]->(t)",
    }[via]
    rows = study.query_rows(
        f"MATCH (i:User) CALL (i) {{ MATCH {first_half} RETURN t AS passed }} "
        "MATCH (passed)-[:TAGS]->(tag) MATCH (tag)<-[:TAGS]-(own)<-[:POSTED]-(j) "
        "WHERE own.kind <> 'retweet' RETURN i.key AS i, j.key AS j"
    ).rows
    paths = Counter((row["i"], row["j"]) for row in rows)
    return {
        (i, j): 2 * count / (paths[i, i] + paths[j, j])
        for (i, j), count in paths.items()
        if i != j and paths[i, i] + paths[j, j]
    }


def test_gds_and_torch_both_give_the_pathsim_of_a_brute_force_count(study, tmp_path, monkeypatch):
    study.load(generate(users=40, posts=500, hashtags=60).write(tmp_path / "files")["posts"])
    counted, count_paths = [], gathering.similarity.count_paths
    monkeypatch.setattr(gathering.similarity, "BATCH_PAIRS", 70)
    monkeypatch.setattr(
        gathering.similarity, "count_paths", lambda *given: counted.append(1) or count_paths(*given)
    )
    for most_for_gds, via in product((500, 0), ("retweets", "replies")):
        monkeypatch.setattr(gathering, "MOST_USERS_FOR_GDS", most_for_gds)
        summary, expected = study.similar(via), brute_force_pathsim(study, via)
        found = study.query(
            "MATCH (i)-[s:SIMILAR_TO]->(j) RETURN i.key AS i, j.key AS j, s.pathsim AS s"
        )
        assert summary.pairs == len(found) > 30
        assert found.s.tolist() == pytest.approx(
            [expected[pair] for pair in zip(found.i, found.j, strict=True)], abs=1e-5
        )
        for user in {i for i, _ in expected}:
            best = sorted(value for (i, _), value in expected.items() if i == user)[-20:]
            assert sorted(found.s[found.i == user]) == pytest.approx(best, abs=1e-5)
    assert len(counted) == 2
    assert study.query("CALL gds.graph.list()").empty


def test_the_social_graph_has_mentions_and_only_mutual_follows(study, write):
    posts = write("username,text\na,#x @b @a\nb,#y\nc,RT @a: #x\nd,#y\n")
    study.load([posts, write("follower,followee\nc,d\nd,c\na,d\n", "follows.csv")])
    database = study._workspace.database()
    social = reader.Reader(database, reader.usage(database)).social().toarray()
    assert social.tolist() == [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]]


def test_nothing_that_is_hidden_reaches_any_input(empty_server, study, town, write, tmp_path):
    """Two collections differ only in what one user said on the topic, and in what came of it."""
    topic = Topic("t", {"no": ["leakno"], "yes": ["leakyes"]}, [])
    posts = pd.read_csv(town["posts"], dtype=str)
    ada, bo, cy, di = posts.username.unique()[:4]
    common = posts.text.str.extract(r"(#\w+)")[0].value_counts().index

    def inputs(side, word, friend, hashtag):
        said = f"{word} {word} #leak{side} {hashtag} @{friend}"
        header = "id,username,text,retweeted_id,quoted_id,replied_to_id\n"
        rows = [
            *(f"{n},{di},both sides #leakyes #leakno {n},,," for n in range(1, 30)),
            f"31,{ada},{said},,,",
            f"32,{bo},RT @{ada}: {said},31,,",
            f"33,{cy},so {word} {hashtag},,31,",
            f"34,{friend},@{ada} {word} {hashtag},,,33",
            f"35,{cy},RT @{ada}: again {said},999,,",
            f"36,{ada},RT @stranger: {said},998,,",
            f"37,{ada},quoting without a hashtag,,{1 if side == 'yes' else 2},",
        ]
        empty_server.run_users_query("MATCH (n) WHERE NOT n:Study DETACH DELETE n", {}, write=True)
        study.load([town["posts"], write(header + "\n".join(rows), f"{side}.csv")])
        database = study._workspace.database()
        usage = reader.usage(database)
        row = usage.users["key"].index_of(f"twitter:{posts.user_id[posts.username == ada].iloc[0]}")
        tested = Users(np.array([row]), np.array(["middle"]), np.eye(2)[:1])
        whole = reader.Reader(database, usage)
        trial = Trial(whole, [locate(topic, usage)], [tested], 0, 0, torch.device("cpu"), tmp_path)
        hiding = gathering.Inputs(
            reader.Reader(database, usage, trial.inputs.reader.hidden_posts, silence(trial, row)),
            0,
            trial.device,
        )
        return [
            [found.counts.toarray(), *arrays(found.side(EVERYTHING))]
            for found in (hiding, gathering.Inputs(whole, 0, trial.device))
        ]

    def silence(trial, row):
        pairs = trial.inputs.reader.hidden_pairs.toarray()
        kept = np.zeros_like(pairs)
        kept[row, trial.topics[0].listed()] = pairs[row, trial.topics[0].listed()]
        return type(trial.inputs.counts)(kept)

    def arrays(side):
        return [side.text, side.social.toarray(), side.pathsim.toarray()]

    one, other = inputs("yes", "splendid", bo, common[0]), inputs("no", "dreadful", cy, common[1])
    assert [np.array_equal(*pair) for pair in zip(one[0], other[0], strict=True)] == [True] * 4
    assert [np.array_equal(*pair) for pair in zip(one[1], other[1], strict=True)] == [False] * 4


def test_a_held_edge_is_in_no_count_path_or_text(study, town, tmp_path):
    study.load(town["posts"])
    database = study._workspace.database()
    usage = reader.usage(database)
    whole = reader.Reader(database, usage)
    hiding = Trial(whole, [], [], 0, 0, torch.device("cpu"), tmp_path).inputs.reader
    held = hiding.hidden_pairs
    assert 0.15 < held.nnz / usage.counts.nnz <= 0.21
    assert not any(
        matrix.multiply(held).nnz for matrix in (hiding.counts(), *hiding.half_paths("retweets"))
    )
    pairs = [
        [usage.users["key"][int(u)], usage.hashtags[int(h)]]
        for u, h in zip(*held.tocoo().coords, strict=True)
    ]
    telling = study.query(
        "UNWIND $pairs AS pair "
        "MATCH (:User {key: pair[0]})-[:POSTED]->(t)-[:TAGS]->({name: pair[1]}) "
        "WITH DISTINCT t WHERE NOT (t)-[:RETWEETS]->({collected: true}) RETURN t.text AS text",
        {"pairs": pairs},
    )
    shown, everything = (Counter(source.texts(10**6)["text"]) for source in (hiding, whole))
    assert shown == everything - Counter(telling.text)


@pytest.fixture
def finished(study, town):
    study.run([town["posts"], town["follows"]], town["seeds"], settings=SMALL)
    return study


def values(evaluation, table, **wanted):
    rows = pd.DataFrame(evaluation.scores).query("table == @table")
    return rows[(rows[list(wanted)] == pd.Series(wanted)).all(axis=1)].set_index("model")


def test_the_quick_evaluation_and_its_files(finished, tmp_path):
    before = finished.export_users()
    result = finished.evaluate(tmp_path / "scores.csv")
    assert (result.model, result.folds) == ("Spread", 5)
    assert "stand in for silent ones" in result.notes[0]
    stance = values(result, "stance", topic="tram", group="all", measure="accuracy")
    assert list(stance.index) == [
        "Spread",
        "WLGCN",
        "Label propagation",
        "Graph filter",
        "Majority side",
    ]
    assert ((stance.low < stance.value) & (stance.value <= stance.high)).all()
    assert values(result, "effort", topic="tram").group.tolist() == ["1", "2", "3"]
    assert values(result, "ranking", measure="nDCG@20").value["WLGCN"] > 0.15
    assert len(pd.read_csv(tmp_path / "scores.csv")) == len(result.scores)

    assert finished.evaluate(tmp_path / "scores.json") == result
    assert json.loads((tmp_path / "scores.json").read_text())["scores"][0]["model"] == "Spread"
    finished.evaluate(tmp_path / "scores.tex")
    latex = (tmp_path / "scores.tex").read_text()
    assert "95\\% intervals" in latex
    assert latex.count("\\begin{tabular}") == latex.count("\\bottomrule") == 7
    pd.testing.assert_frame_equal(finished.export_users(), before)


@pytest.mark.slow
def test_the_full_grid_resumes_and_skips_what_the_collection_lacks(study, town, write, monkeypatch):
    posts = pd.read_csv(town["posts"], dtype=str)
    bare = posts.assign(hashtags=posts.text.str.findall(r"#\w+").str.join(" "))[
        ["user_id", "hashtags"]
    ]
    outcome = study.run(write(bare.to_csv()), town["seeds"], settings=EVERYTHING)
    assert (outcome.training.model, outcome.training.lacking) == (
        "WLGCN",
        ["text", "social", "pathsim"],
    )
    fitted, predict = [], Trial.predictions

    def interrupted_once(trial, model, title):
        fitted.extend([] if trial.is_done(model) else [model.name])
        if len(fitted) == 4 and not trial.is_done(model):
            raise KeyboardInterrupt
        return predict(trial, model, title)

    monkeypatch.setattr(Trial, "predictions", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        study.evaluate(full=True, folds=1)
    result = study.evaluate(full=True, folds=1)
    plain = {model.name for model in models.full_grid(SMALL) if "+" not in model.name}
    assert (set(fitted), len(fitted)) == (plain, len(plain) + 1)
    assert set(values(result, "ranking", measure="MAP@20").index) == plain - {"Label propagation"}
    assert "Variants with text are left out, for lack of input." in result.notes


def test_the_users_own_labels(finished, town, write, warnings_given):
    truth = pd.read_csv(town["truth"], dtype=str)
    users = finished.export_users().merge(truth).query("topic == 'tram' and silent")
    right = (users.p_yes > 0.5) == (users.side == "yes")
    result = finished.evaluate(truth=town["truth"])
    silent = values(result, "truth", topic="tram", group="silent", measure="accuracy")
    assert (silent.value["Spread"], silent.users["Spread"]) == (
        pytest.approx(right.mean()),
        len(users),
    )
    assert {score.group for score in result.scores} == {"silent"}
    assert silent.value["Majority side"] == users.side.value_counts(normalize=True).max()

    typed = "Handle;Stance\n" + "".join(
        f"@{name.upper()};{side.title()}\n"
        for name, side in zip(users.username, users.side, strict=True)
    )
    by_handle = finished.evaluate(truth=write(typed + "@nobody;Yes\n", "typed.csv"))
    assert values(by_handle, "truth", topic="tram", group="silent", measure="accuracy").equals(
        silent
    )
    assert "1 labelled accounts are not among the study's authors." in by_handle.notes
    user = users.user_id.iloc[0]
    finished.evaluate(truth=write(f"{typed}@{users.username.iloc[0]};my_aunt\n", "stray.csv"))
    assert "On tram, labels such as 'my_aunt' are left out." in warnings_given
    page = finished.report().read_text("utf-8")
    assert "labels other than no, yes are left out" in page and "my_aunt" not in page
    for labels, message in {
        f"user_id,side\n{user},yes\n{user},no\n": "more than one label",
        f"user_id,side\n{user},maybe\n": "No label can be scored.*other than no, yes",
        f"user_id,side,topic\n{user},yes,buses\n": "topic 'buses'",
    }.items():
        with pytest.raises(InputError, match=message):
            finished.evaluate(truth=write(labels, "labels.csv"))


def test_outdated_results_are_neither_evaluated_nor_passed_off(finished, warnings_given):
    finished.similar()
    finished.filter(min_posts=2)
    with pytest.raises(StudyError, match="filters have changed"):
        finished.evaluate()
    finished.query("RETURN 1")
    assert "SIMILAR_TO is not current. Run `stancegraph similar`." in warnings_given


def test_a_collection_too_small_to_hide_from_says_so(study, write):
    study.run(write("username,text\nada,#a #c\nbo,#b\n"), {"yes": "a", "no": "b"})
    with pytest.raises(InputError, match="too small to evaluate"):
        study.evaluate()
