"""Macro-F1 on P-Stance's test split, trained on its true labels and on hashtags alone."""

import tempfile
from pathlib import Path

import pandas as pd
from accuracy import PSTANCE_SEEDS
from settings import data_folder
from sklearn.metrics import f1_score

from stancegraph import Study
from stancegraph.gnn.devices import choose_device
from stancegraph.text import defaults, encoder, fine_tuning, linear, prediction


def on_true_labels(train, test):
    device, texts = choose_device("auto", mps=True), train.text.tolist()
    labels = (train.label == "FAVOR").astype(int).to_numpy()
    model = encoder.load(defaults.encoder("en", device.type), ["AGAINST", "FAVOR"])
    fine_tuning.train(model, texts, labels, device, seed=0)
    scorers = {"Transformer": lambda new: prediction.logits(model, new, device)}
    scorers |= linear.baselines(texts, labels, 2, "en", balanced=True)
    return {
        name: f1_score(
            test.label == "FAVOR", scorer(test.text.tolist()).argmax(axis=1), average="macro"
        )
        for name, scorer in scorers.items()
    }


def on_hashtags(train, test, seeds):
    """The study holds the training split without its labels, each tweet by an author of its own."""
    with tempfile.TemporaryDirectory() as scratch, Study(Path(scratch) / "study") as study:
        train[["text"]].to_csv(path := Path(scratch) / "tweets.csv", index_label="user_id")
        study.load(path)
        (found,) = study.text_stance(seeds)
        scores = study.text_evaluate(gold=test[["text", "label"]]).scores
    return {
        score.model: score.value for score in scores if score.measure == "macro-F1"
    } | found.trained_on


if __name__ == "__main__":
    for topic, tweets in pd.read_csv(data_folder() / "pstance" / "tweets.csv.gz").groupby("topic"):
        train, test = (tweets[tweets.split == part] for part in ("train", "test"))
        found = {
            "true labels": on_true_labels(train, test),
            "hashtags": on_hashtags(train, test, PSTANCE_SEEDS[topic]),
        }
        print(topic, pd.DataFrame(found).round(3), sep="\n", flush=True)
