"""The `text` commands and `cross-topic`, with a tiny model on a generated collection."""

import pandas as pd
import pytest
import tiny_model
import torch
from support import stancegraph

from stancegraph import InputError, Study, StudyError
from stancegraph.core.texts import TextSettings
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.steps import crossing
from stancegraph.steps.folder import Folder
from stancegraph.steps.texts import classifier
from stancegraph.synthetic import generate, town
from stancegraph.text import encoder
from stancegraph.workers import Workers

KEYWORDS = {
    "tram": "tram, line, rails, digging, the ring road, ferry, council",
    "stadium": ["stadium", "meadow", "heron*", "old ground", "referee", "goals", "youth team"],
}


@pytest.fixture(scope="module")
def made():
    return generate(users=600, posts=20_000, hashtags=200)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, made):
    return TextSettings(
        tiny_model.save(tmp_path_factory.mktemp("tiny"), made.posts["text"]), epochs=12
    )


@pytest.fixture(scope="module")
def labelled(tmp_path_factory, made, tiny):
    folder = tmp_path_factory.mktemp("labelled")
    files = made.write(folder)
    with Study(folder / "study") as study:
        study.load(files["posts"])
        study.found = study.text_stance(files["seeds"], KEYWORDS, settings=tiny, device="cpu")
        yield study


def planted(text, topic):
    sides = town.DEBATES[topic].items()
    return next(
        (side for side, subject in sides if any(p in text for p in subject.phrases)), "no_opinion"
    )


def moods(made):
    texts = made.posts["text"].head(1500).to_pandas()
    return pd.DataFrame(
        {
            "Text": texts,
            "Sentiment": texts.str.contains("Honestly").map({True: "Cross", False: "calm"}),
        }
    )


def test_posts_and_their_authors_get_their_planted_side(labelled, made):
    posts = labelled.query(
        "MATCH (t:Tweet) WHERE t.stance_tram IS NOT NULL RETURN t.text AS text, t.kind AS kind, "
        "t.stance_tram AS stance, t.p_tram_yes + t.p_tram_no + t.p_tram_no_opinion AS total"
    )
    _, found = labelled.found
    assert posts.stance.value_counts().to_dict() == found.posts
    assert "retweet" not in set(posts.kind)
    assert not posts.text.str.contains("bakery").any()
    assert posts.total.between(0.999, 1.001).all()
    bare = posts[~posts.text.str.contains("#")]
    assert (bare.stance == bare.text.map(lambda text: planted(text, "tram"))).mean() > 0.97
    users = labelled.query(
        "MATCH (u:User) WHERE u.text_stance_tram IN ['yes', 'no'] RETURN u.id AS user_id, "
        "u.text_stance_tram AS stance"
    )
    users = users.merge(made.truth.to_pandas().query("topic == 'tram'"))
    assert len(users) == found.users["yes"] + found.users["no"] > 50
    assert (users.stance == users.side).mean() > 0.9
    assert min(found.held_out.values()) > 0.9


def test_retweets_validate_the_stances(labelled):
    found = labelled.found[1].retweets
    pairs = labelled.query(
        "MATCH (a)-[:POSTED]->({kind: 'retweet'})-[:TARGETS]->(b) WHERE a <> b "
        "RETURN DISTINCT a.key, b.key, a.text_stance_tram AS a, b.text_stance_tram AS b"
    ).query("a in ['yes', 'no'] and b in ['yes', 'no']")
    assert (found.within, found.between) == ((pairs.a == pairs.b).sum(), (pairs.a != pairs.b).sum())
    assert found.ratio > 1.3 * found.by_chance


def test_a_repeat_does_no_work_and_remembers_the_keywords(labelled, tiny):
    again = labelled.text_stance(settings=tiny, device="cpu")
    assert [(one.changed, one.posts, one.retweets) for one in again] == [
        (False, one.posts, one.retweets) for one in labelled.found
    ]


def test_top_hashtags_make_a_seed_table(labelled, tmp_path):
    found = labelled.text_hashtags(output=tmp_path / "top.xlsx", topic="tram", count=30)
    assert len(found) == 30
    assert {(one.hashtag, one.side) for one in found} >= {("NoToTram", "no"), ("YesToTram", "yes")}
    assert [len(set(one.examples)) for one in found[:3]] == [20] * 3
    assert all(f"#{found[0].hashtag}" in text for text in found[0].examples)


def test_a_coded_sample_of_posts_is_scored(labelled, tmp_path):
    sheet = labelled.sample(tmp_path / "posts.xlsx", posts=True, topic="tram", size=120)
    assert list(sheet) == ["post", "topic", "side", "text"]
    sheet["side"] = sheet.text.map(
        lambda text: planted(text, "tram").replace("no_opinion", "No opinion")
    )
    sheet.to_csv(tmp_path / "gold.csv", sep=";")
    scores = pd.DataFrame(labelled.text_evaluate(gold=tmp_path / "gold.csv").scores).query(
        "measure == 'macro-F1'"
    )
    found = scores.set_index("model").value
    assert set(scores.users) == {120}
    learnt = min(found["Transformer"], found["Naive Bayes"], found["Linear SVM"])
    assert learnt > found["Hashtags"] > 0.8


def test_the_ablation(labelled):
    scores = pd.DataFrame(labelled.text_evaluate(topic="tram", ablation=True, device="cpu").scores)
    found = scores.set_index(["model", "group"]).value
    assert len(found) == 3 * 4 * 2
    assert found["Transformer: stratified, masked", "hashtags masked"] == pytest.approx(
        labelled.found[1].held_out["Transformer"]
    )


def test_cross_topic_is_not_circular(labelled, monkeypatch):
    seen, words = [], crossing._words
    monkeypatch.setattr(
        crossing, "_words", lambda texts, authors: seen.append(texts) or words(texts, authors)
    )
    found = labelled.cross_topic(target="tram")
    assert {planted(text, "tram") for text in seen[0]["text"]} == {"no_opinion"}
    assert {planted(text, "stadium") for text in seen[0]["text"]} > {"no_opinion"}
    (pair,) = found.associations
    assert pair.topics == ("stadium", "tram")
    assert 0 < pair.cramers_v < 0.8
    assert {score.model for score in found.scores} == {
        "Majority side",
        "stance",
        "content",
        "stance + content",
    }


def test_texts_become_evidence_for_stance(labelled, made):
    labelled.train(TrainingSettings(embedding_size=16, social=False))
    answer = labelled.stance(made.seeds.to_pandas())
    assert any("texts" in channels for channels in answer.channels.values())
    assert labelled.shares(compare=True).runs[0].method == "spread with texts"


def test_texts_that_come_later_are_scored_in_whole_chunks(made, tiny, tmp_path, monkeypatch):
    asked, logits = [], classifier._scored

    def counting(chunk, *more):
        asked.append(chunk.height)
        return logits(chunk, *more)

    monkeypatch.setattr(classifier, "_scored", counting)
    monkeypatch.setitem(classifier.CHUNK_TEXTS, "cpu", 100)
    model = classifier.Classifier(Folder(tmp_path), "later", tiny.model, torch.device("cpu"))
    model.encoder = encoder.load(tiny.model, ["a", "b"])
    texts = made.posts["text"].unique(maintain_order=True)
    for count in (456, 606):
        model.score(texts.head(count), False, Workers())
    assert asked == [256, 100, 100, 100, 50]


def test_labelling_resumes_and_scores_each_text_once(labelled, made, tiny, monkeypatch):
    asked, logits = [], classifier._scored

    def failing_once(chunk, *more):
        if len(asked) == 3 and not hasattr(failing_once, "done"):
            failing_once.done = True
            raise KeyboardInterrupt
        asked.append(chunk["text"].to_list())
        return logits(chunk, *more)

    monkeypatch.setattr(classifier, "_scored", failing_once)
    monkeypatch.setitem(classifier.CHUNK_TEXTS, "cpu", 500)
    with pytest.raises(KeyboardInterrupt):
        labelled.text_affect("sentiment", moods(made), settings=tiny, device="cpu")
    monkeypatch.setattr(classifier, "fine_tuned", None)
    found = labelled.text_affect("sentiment", moods(made), settings=tiny, device="cpu")
    texts = [text for chunk in asked for text in chunk]
    assert len(texts) == len(set(texts)) == found.texts < 20_000 == sum(found.posts.values())
    # The chunks of a run that was never interrupted, and so the same digits.
    assert [len(chunk) for chunk in asked[:-1]] == [256] + [500] * (len(asked) - 2)
    assert len(asked) > 5
    stored = labelled.query(
        "MATCH (t:Tweet {collected: true}) RETURN t.text CONTAINS 'Honestly' AS cross, "
        "t.sentiment_cross AS p"
    )
    assert ((stored.p > 0.5) == stored.cross).mean() > 0.98


def test_a_trained_folder_labels_posts_and_can_be_distilled(labelled, made, tiny):
    labelled.text_affect("sentiment", moods(made), settings=tiny, device="cpu")
    (folder,) = [
        path.parent
        for path in labelled.folder.glob("model/text-*/transformer/config.json")
        if "calm" in path.read_text()
    ]
    found = labelled.text_affect("emotion", settings=TextSettings(str(folder), distil=True))
    assert found.agreement > 0.97
    same = labelled.query(
        "MATCH (t:Tweet {collected: true}) RETURN avg(toInteger(t.emotion = t.sentiment)) AS same"
    )
    assert same.same[0] > 0.97
    assert labelled.emotions().means["cross"] == pytest.approx(1 / 8, abs=0.03)


def test_the_command_line_prints_each(labelled, tiny):
    def printed(*arguments):
        done = stancegraph(*arguments, "--study", labelled.folder)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "a ratio of" in " ".join(
        printed("text", "stance", "--model", tiny.model, "--device", "cpu", "--epochs", 12).split()
    )
    assert "a seed of no" in printed(
        "text", "hashtags", "--topic", "tram", "--keywords", "tram,rails"
    )
    assert "Cramér's V" in printed("cross-topic", "--target", "stadium")


def test_mistakes_and_outdated_labels(study, made, tiny, write):
    posts, seeds = made.posts.to_pandas().head(8000).assign(emotion="mine"), made.seeds.to_pandas()
    study.load(write(posts.to_csv(index=False)), keep=["emotion"])
    tram = seeds.query("topic == 'tram'")
    for call, message in [
        (lambda: study.text_stance(), "Name a seed file"),
        (lambda: study.text_stance(seeds), "each needs keywords"),
        (lambda: study.text_stance(seeds, "tram"), "Say which topic"),
        (lambda: study.text_stance({"yes": "TramNow", "no": "absent"}), "to learn 'no' from"),
        (lambda: study.text_stance({"yes": "TramNow", "No opinion": "x"}), "cannot be named"),
        (lambda: study.text_affect("emotion"), "column of your own"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
    study.text_stance(tram, settings=tiny)
    study.text_stance(tram.assign(side=tram.side + "!x"), "tram", settings=tiny)
    names = set(study.query("MATCH (n) UNWIND keys(n) AS name RETURN DISTINCT name")["name"])
    assert {name for name in names if "p_tram_y" in name} == {"p_tram_yes_x", "text_p_tram_yes_x"}
    assert len(list(study.folder.glob("model/text-*"))) == 1
    study.filter(min_posts=2)
    with pytest.raises(StudyError, match="not current"):
        study.text_evaluate()


def test_the_default_model_can_read_the_posts_as_well_as_the_examples(
    study, made, write, monkeypatch
):
    def refuse(name, *_):
        raise InputError(name)

    monkeypatch.setattr(classifier.encoder, "load", refuse)
    study.load(write("username,text\nada,el tranvía no es para los que viven en las afueras\n"))
    with pytest.raises(InputError, match="multilingual"):
        study.text_affect("sentiment", moods(made), device="cpu")
