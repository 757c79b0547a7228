"""Each post's stance from its text, and each user's from her posts."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.analytics import text_stance
from stancegraph.core.seeds import UNDECIDED, Topic
from stancegraph.core.texts import NO_OPINION, Labelling, TextSettings
from stancegraph.errors import InputError
from stancegraph.graph import posts, properties, runs
from stancegraph.graph.history import History
from stancegraph.steps import filtering, training
from stancegraph.steps.texts import hints, storing, subjects
from stancegraph.steps.texts.subjects import Keywords, Subject
from stancegraph.steps.workspace import Workspace
from stancegraph.text import keywords, weak_labels

KIND = "text stance"


def label(
    workspace: Workspace,
    topics: Sequence[Topic],
    words: Keywords,
    only: str | None,
    settings: TextSettings,
    seed: int,
    device: str,
) -> list[Labelling]:
    training.check(seed, "auto")
    with workspace.folder.exclusive():
        filtering.refresh(workspace)
        history = workspace.history()
        chosen = subjects.choose(history, topics, words, only)
        _check(workspace, history, chosen)
        wanted = [_new_run(history, subject, settings, seed, device) for subject in chosen]
        done = [_done(workspace, history, run) for run in wanted]
        pending = [subject for subject, stored in zip(chosen, done, strict=True) if not stored]
        read = iter(subjects.read(workspace, pending) if pending else ())
        found = [
            storing.as_stored(stored)
            if stored
            else _label(workspace, history, run, subject.topic, next(read), settings, device)
            for subject, run, stored in zip(chosen, wanted, done, strict=True)
        ]
        storing.tidy(workspace)
        return found


def _check(workspace: Workspace, history: History, chosen: Sequence[Subject]) -> None:
    for topic in (subject.topic for subject in chosen):
        if not topic.sides or not all(topic.sides.values()):
            raise InputError(
                "Posts are labelled by their hashtags, so every side needs some. Name a seed file "
                "with --seeds."
            )
        storing.check_free(workspace, properties.of_texts(topic)[0])
    earlier = {name: run.seeds for name, run in history.labellings(KIND).items()}
    topics = earlier | {subject.topic.name: subject.topic for subject in chosen}
    properties.names({name: [*topic.sides, NO_OPINION] for name, topic in topics.items()})


def _new_run(
    history: History, subject: Subject, settings: TextSettings, seed: int, device: str
) -> runs.Run:
    on_posts, on_users = properties.of_texts(subject.topic)
    record = {
        "name": subject.topic.name,
        **subject.record(),
        **asdict(settings),
        "device": device,
        "on_posts": on_posts.all(),
        "on_users": on_users.all(),
    }
    fingerprint = runs.fingerprint(
        history.population, record, seed, storing.model_identity(settings.model)
    )
    return runs.Run(KIND, fingerprint, record, history.population, seed=seed)


def _done(workspace: Workspace, history: History, run: runs.Run) -> runs.Run | None:
    stored = storing.is_done(history, run)
    return stored if stored and hints.path(workspace.folder, stored).exists() else None


def _label(
    workspace: Workspace,
    history: History,
    run: runs.Run,
    topic: Topic,
    rows: pl.DataFrame,
    settings: TextSettings,
    device: str,
) -> Labelling:
    from stancegraph.gnn.devices import choose_device
    from stancegraph.steps.texts import lessons

    sides, labels = list(topic.sides), [*topic.sides, NO_OPINION]
    text = pl.col("text")
    rows = rows.with_columns(
        label=weak_labels.label(topic), unmasked=keywords.plain(text), text=keywords.masked(text)
    )
    tagged = rows.select("author", "text", "unmasked", "label").drop_nulls("label")
    counts = np.bincount(tagged["label"].to_numpy(), minlength=len(labels))
    texts = weak_labels.split(tagged, run.seed or 0)
    with run.timing("train"):
        lesson = lessons.teach(
            workspace.folder,
            texts,
            labels,
            counts,
            settings,
            run.seed or 0,
            choose_device(device, mps=True),
        )
    with run.timing("predict"):
        logits, agreement = lesson.classifier.score(
            rows["text"], settings.distil, workspace.workers
        )
    weak = rows["label"].fill_null(len(sides)).to_numpy()
    probabilities = lesson.correction.of_opinions(logits, weak)
    # With nothing left but hashtags, only they can speak.
    probabilities[(rows["text"] == "").to_numpy() & (weak == len(sides))] = np.eye(len(labels))[-1]
    likeliest = np.array(labels)[text_stance.likeliest(probabilities)]

    authors = rows["author"].unique(maintain_order=True)
    numbers, frequencies = (
        rows["author"].rle_id().to_numpy().astype(np.int64),
        lesson.correction.frequencies,
    )
    of_users, placed = text_stance.roll_up(probabilities, numbers, len(authors), frequencies)
    stances: NDArray[np.str_] = np.array([*sides, UNDECIDED])[placed]
    on_posts, on_users = properties.of_texts(topic)
    run.scores = {
        "classifier": lesson.classifier.fingerprint,
        "correction": asdict(lesson.correction),
    }
    with runs.recording(workspace.database(), run):
        labelled = rows.select("key", **storing.columns(on_posts, probabilities, likeliest))
        users = pl.DataFrame({"key": authors, **storing.columns(on_users, of_users, stances)})
        storing.write(workspace, history, run, labelled, users)
        unlisted = (
            ~rows.select(
                pl.col("hashtags").list.eval(pl.element().is_in(topic.hashtags)).list.any()
            )
            .to_series()
            .to_numpy()
        )
        # The model knows these authors' sides, so their hints would look better than others' are.
        taught = texts.filter(~pl.col("held_out"), pl.col("label") < len(sides))["author"]
        unlisted = unlisted & ~rows["author"].is_in(taught.implode()).to_numpy()
        by_words, _ = text_stance.roll_up(
            probabilities[unlisted], numbers[unlisted], len(authors), frequencies
        )
        hints.write(workspace.folder, run, authors, sides, by_words, frequencies)
        pairs = posts.retweet_pairs(workspace.database(), on_users.label, sides)
        found = Labelling(
            topic.name,
            lesson.classifier.base,
            storing.counted(likeliest, labels),
            rows["text"].n_unique(),
            lesson.trained_on,
            lesson.held_out,
            agreement,
            storing.counted(stances, [*sides, UNDECIDED]),
            text_stance.homophily(pairs),
        )
        return storing.keep(run, found)
