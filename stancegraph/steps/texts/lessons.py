"""Train a classifier on labelled texts, and see how it does on those held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
import xxhash

from stancegraph.analytics import measures, text_stance
from stancegraph.analytics.text_stance import Correction
from stancegraph.core.texts import NO_OPINION, TextSettings
from stancegraph.errors import InputError
from stancegraph.files import replacing
from stancegraph.graph import runs
from stancegraph.steps.folder import Folder
from stancegraph.steps.texts import storing
from stancegraph.steps.texts.classifier import Classifier
from stancegraph.text import cleaning, defaults, linear, weak_labels

FEWEST_TEXTS = 10
"""Of each class. With fewer of no opinion, every post on the topic is taken to have one."""
TRANSFORMER = "Transformer"
TEXTS_FILE = "texts.parquet"


@dataclass(frozen=True)
class Lesson:
    classifier: Classifier
    correction: Correction
    trained_on: dict[str, int]
    held_out: dict[str, float]
    """Each model's macro-F1."""


def teach(
    study: Folder,
    texts: pl.DataFrame,
    labels: Sequence[str],
    counts: np.ndarray,
    settings: TextSettings,
    seed: int,
    device: torch.device,
) -> Lesson:
    """`texts` are as `weak_labels.split` gives them. `counts` are the classes' true frequencies."""
    available = np.bincount(
        texts.filter(~pl.col("held_out"))["label"].to_numpy(), minlength=len(labels)
    )
    for number, (label, count) in enumerate(zip(labels, available, strict=True)):
        if count < FEWEST_TEXTS and label == NO_OPINION:
            texts = texts.filter(pl.col("label") != number)
        elif count < FEWEST_TEXTS:
            raise InputError(
                f"Only {count} different texts are there to learn {label!r} from, and each class "
                f"needs {FEWEST_TEXTS}. A few hundred would be better."
            )
    language = cleaning.language_of(texts["text"])
    base = settings.model or defaults.encoder(language, device.type)
    examples = weak_labels.stratified(
        texts, max(settings.size or defaults.size(device.type), len(labels))
    )
    digest = xxhash.xxh3_128_hexdigest(examples.select("text", "label").write_csv().encode())
    fingerprint = runs.fingerprint(
        storing.model_identity(base),
        digest,
        labels,
        settings.epochs,
        seed,
        *[settings.processes] * (settings.processes > 1),
    )
    classifier = Classifier(study, fingerprint, base, device)
    classifier.train(examples, labels, settings, seed)
    with replacing(classifier.folder / TEXTS_FILE) as draft:
        texts.write_parquet(draft)

    tests = weak_labels.held_out(texts)
    truth, logits, scores = tests["label"].to_numpy(), classifier.logits(tests["text"]), {}
    if tests.height:
        models = linear.baselines(
            examples["text"].to_list(), examples["label"].to_numpy(), len(labels), language, True
        )
        predicted = {TRANSFORMER: logits} | {
            name: model(tests["text"].to_list()) for name, model in models.items()
        }
        scores = {
            name: measures.macro_f1(
                values.astype(np.float64), np.eye(len(labels))[truth], seed
            ).value
            for name, values in predicted.items()
        }
    return Lesson(
        classifier,
        text_stance.correction(counts, logits, truth, has_no_opinion=labels[-1] == NO_OPINION),
        dict(
            zip(
                labels,
                np.bincount(examples["label"].to_numpy(), minlength=len(labels)).tolist(),
                strict=True,
            )
        ),
        scores,
    )
