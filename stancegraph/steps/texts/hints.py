"""What users' posts without seeds say on a topic, as a channel of evidence for `stance`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.core.traces import Channel, ones, places
from stancegraph.files import delete, replacing
from stancegraph.graph import runs
from stancegraph.graph.history import History
from stancegraph.steps.folder import Folder

CHANNEL = "texts"
STRENGTHS = {"a little": 0.3, "clearly": 1, "strongly": 3}
"""The least log odds of each. In such steps, a hint means the same from one post as from many."""


def path(study: Folder, run: runs.Run) -> Path:
    return study.text_model(run.scores["classifier"]) / f"hints-{run.number}.parquet"


def write(
    study: Folder,
    run: runs.Run,
    authors: pl.Series,
    sides: Sequence[str],
    probabilities: NDArray[np.float64],
    frequencies: Sequence[float],
) -> None:
    evidence = np.log(probabilities + 1e-12) - np.log(frequencies[:-1])
    second, first = np.sort(evidence, axis=1)[:, -2:].T
    strength = np.searchsorted(list(STRENGTHS.values()), first - second)
    names = np.array([[f"{side}, {word}" for word in ("", *STRENGTHS)] for side in sides])
    rows = pl.DataFrame({"key": authors, "hint": names[evidence.argmax(axis=1), strength]})
    delete(path(study, run).parent, "hints-*")
    with replacing(path(study, run)) as draft:
        rows.filter(strength > 0).write_parquet(draft)


def current(study: Folder, history: History, topic: str) -> runs.Run | None:
    run = history.labellings("text stance").get(topic)
    return run if run and history.is_current(run) and path(study, run).exists() else None


def channel(study: Folder, run: runs.Run, keys: pl.Series) -> Channel:
    rows = pl.read_parquet(path(study, run), glob=False)
    names = rows["hint"].unique().sort()
    users, hints = places(rows["key"], keys).to_numpy(), places(rows["hint"], names).to_numpy()
    return Channel(names, ones(users, hints, (len(keys), len(names))))
