"""Prediction beside `transformers.pipeline`, and fine-tuning beside the stock `Trainer`."""

import argparse
import tempfile
import time

import numpy as np
import pandas as pd
import transformers
from settings import data_folder
from sklearn.metrics import f1_score

from stancegraph.gnn.devices import choose_device
from stancegraph.text import defaults, encoder, fine_tuning, prediction

TRAINED = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def timed(work):
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def predicting(texts, name, device):
    stock = transformers.pipeline("text-classification", name, device=device)
    own = encoder.load(name)
    stock(texts[:32], batch_size=32), prediction.logits(own, texts[:32], device)
    theirs, slow = timed(lambda: stock(texts, batch_size=32, truncation=True))
    logits, quick = timed(lambda: prediction.logits(own, texts, device))
    same = np.mean(np.array(own.labels)[logits.argmax(axis=1)] == [row["label"] for row in theirs])
    print(f"{name}: {len(texts) / quick:.0f} posts/s against {len(texts) / slow:.0f}")
    print(f"{slow / quick:.1f} times as fast, with {same:.1%} the same labels")


def by_trainer(model, texts, labels, device, seed):
    """Its defaults, but for our batch size, epochs and learning rate."""
    rows = [
        {"input_ids": ids, "label": label}
        for ids, label in zip(model.tokens(texts), labels, strict=True)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        settings = transformers.TrainingArguments(
            scratch,
            per_device_train_batch_size=fine_tuning.BATCH,
            num_train_epochs=fine_tuning.EPOCHS,
            learning_rate=fine_tuning.learning_rate(model),
            use_cpu=device.type == "cpu",
            save_strategy="no",
            disable_tqdm=True,
            seed=seed,
        )
        transformers.Trainer(
            model.model, settings, train_dataset=rows, processing_class=model.tokenizer
        ).train()


def training(tweets, name, device, seed):
    train, test = (tweets[tweets.split == part] for part in ("train", "test"))
    labels, seconds = (train.label == "FAVOR").astype(int).to_numpy(), {}
    ways = {
        "Trainer": lambda model: by_trainer(
            model, train.text.tolist(), labels.tolist(), device, seed
        ),
        "stancegraph": lambda model: fine_tuning.train(
            model, train.text.tolist(), labels, device, seed, fine_tuning.EPOCHS
        ),
    }
    for way, fit in ways.items():
        model = encoder.load(name, ["AGAINST", "FAVOR"], seed)
        _, seconds[way] = timed(lambda fit=fit, model=model: fit(model))
        predicted = prediction.logits(model, test.text.tolist(), device).argmax(axis=1)
        score = f1_score(test.label == "FAVOR", predicted, average="macro")
        print(f"{way} on {len(train):,} texts: {seconds[way]:.0f} s, macro-F1 {score:.3f}")
    print(f"{seconds['Trainer'] / seconds['stancegraph']:.1f} times as fast")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--posts", type=int, default=1000, help="to predict")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    device = choose_device(arguments.device, mps=True)
    tweets = pd.read_csv(data_folder() / "pstance" / "tweets.csv.gz")
    predicting(tweets.text.sample(arguments.posts, random_state=0).tolist(), TRAINED, device)
    training(
        tweets[tweets.topic == "biden"], defaults.encoder("en", device.type), device, arguments.seed
    )
