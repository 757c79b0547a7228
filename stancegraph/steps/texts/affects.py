"""Label every post's sentiment or emotion, with a given model or after training one."""

from dataclasses import asdict, replace

import numpy as np
import polars as pl
import xxhash
from scipy.special import softmax

from stancegraph.core.texts import AFFECTS, Labelling, TextSettings
from stancegraph.errors import InputError
from stancegraph.graph import posts, properties, runs
from stancegraph.graph.history import History
from stancegraph.loaders import labelled_texts
from stancegraph.loaders.labels import Labels
from stancegraph.steps import filtering, training
from stancegraph.steps.texts import storing
from stancegraph.steps.workspace import Workspace
from stancegraph.text import cleaning, defaults, keywords, weak_labels

KIND = "text affect"
MOST_LABELS = 100


def label(
    workspace: Workspace,
    affect: str,
    source: "Labels | None",
    settings: TextSettings,
    seed: int,
    device: str,
) -> Labelling:
    if affect not in AFFECTS:
        raise InputError(f"Posts can be labelled with {' or '.join(AFFECTS)}, not {affect!r}.")
    training.check(seed, "auto")
    examples = None if source is None else labelled_texts.read(source)
    with workspace.folder.exclusive():
        filtering.refresh(workspace)
        history = workspace.history()
        storing.check_free(workspace, properties.of_affect(affect, []))
        digest = (
            None if examples is None else xxhash.xxh3_128_hexdigest(examples.write_csv().encode())
        )
        record = {"name": affect, **asdict(settings), "device": device, "examples": digest}
        fingerprint = runs.fingerprint(
            history.population, record, seed, storing.model_identity(settings.model)
        )
        run = runs.Run(KIND, fingerprint, record, history.population, seed=seed)
        if stored := storing.is_done(history, run):
            return storing.as_stored(stored)
        found = _label(workspace, history, run, examples, settings, device)
        storing.tidy(workspace)
        return found


def _label(
    workspace: Workspace,
    history: History,
    run: runs.Run,
    examples: pl.DataFrame | None,
    settings: TextSettings,
    device_name: str,
) -> Labelling:
    from stancegraph.gnn.devices import choose_device
    from stancegraph.steps.texts import lessons
    from stancegraph.steps.texts.classifier import Classifier

    affect, seed, device = run.settings["name"], run.seed or 0, choose_device(device_name, mps=True)
    text = pl.col("text")
    rows = posts.read(
        workspace.database(),
        True,
        lambda batch: batch.select("key", keywords.plain(text)).filter(text != ""),
    )
    if rows.is_empty():
        raise InputError("The study has no post with text.")
    lesson, language = None, cleaning.language_of(rows["text"])
    if examples is None:
        base = settings.model or defaults.trained(affect, language)
        classifier = Classifier(
            workspace.folder, runs.fingerprint(storing.model_identity(base)), base, device
        )
        labels = [name.lower() for name in classifier.encoder.labels]
    else:
        texts, labels = _split(examples, seed)
        counts = np.bincount(texts["label"].to_numpy(), minlength=len(labels))
        # The model has to read the posts as well as the examples.
        shared = language if language == cleaning.language_of(texts["text"]) else None
        settings = replace(settings, model=settings.model or defaults.encoder(shared, device.type))
        with run.timing("train"):
            lesson = lessons.teach(workspace.folder, texts, labels, counts, settings, seed, device)
        classifier = lesson.classifier
    names = properties.of_affect(affect, labels)
    storing.check_free(workspace, names)
    with run.timing("predict"):
        logits, agreement = classifier.score(rows["text"], settings.distil, workspace.workers)
    probabilities = (
        lesson.correction.probabilities(logits)
        if lesson
        else softmax(logits.astype(np.float64), axis=1)
    )
    likeliest = np.array(labels)[probabilities.argmax(axis=1)]
    run.settings |= {"labels": labels, "on_posts": names.all(), "on_users": []}
    run.scores = {"classifier": classifier.fingerprint}
    with runs.recording(workspace.database(), run):
        storing.write(
            workspace,
            history,
            run,
            rows.select("key", **storing.columns(names, probabilities, likeliest)),
            pl.DataFrame(),
        )
        taught = (lesson.trained_on, lesson.held_out) if lesson else ({}, {})
        counts_by_label = storing.counted(likeliest, labels)
        return storing.keep(
            run,
            Labelling(
                affect,
                classifier.base,
                counts_by_label,
                rows["text"].n_unique(),
                *taught,
                agreement,
            ),
        )


def _split(examples: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, list[str]]:
    """The file's own test rows are held out, if it marks any."""
    labels = examples["label"].str.to_lowercase().unique().sort().to_list()
    if not 2 <= len(labels) <= MOST_LABELS:
        raise InputError(
            f"The file has {len(labels):,} different labels. It needs from 2 to {MOST_LABELS}."
        )
    number = pl.col("label").str.to_lowercase().cast(pl.Enum(labels)).to_physical().cast(pl.Int64)
    rows = examples.select(
        keywords.plain(pl.col("text")), label=number, author=pl.col("line").cast(pl.String)
    )
    tests = examples["split"].eq_missing("test")
    return weak_labels.split(
        rows, seed, rows["author"].filter(tests) if tests.any() else None
    ), labels
