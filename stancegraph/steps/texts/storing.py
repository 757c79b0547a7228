"""Write a labelling onto posts and users, under one run."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.core.texts import Homophily, Labelling
from stancegraph.errors import InputError
from stancegraph.files import delete
from stancegraph.graph import posts, results, runs
from stancegraph.graph.history import History
from stancegraph.graph.properties import LabelProperties
from stancegraph.steps.workspace import Workspace

DECIMALS = 4


def model_identity(model: str | None) -> str | None:
    """For a folder, it changes with the contents."""
    if model is None or not Path(model).is_dir():
        return model
    files = sorted(path for path in Path(model).iterdir() if path.is_file())
    return runs.fingerprint(
        [(path.name, path.stat().st_size, path.stat().st_mtime) for path in files]
    )


def check_free(workspace: Workspace, names: LabelProperties) -> None:
    if taken := sorted(set(workspace.mark().kept) & set(names.all())):
        raise InputError(
            f"Posts have a column of your own named {taken[0]}, which this would overwrite."
        )


def is_done(history: History, run: runs.Run) -> runs.Run | None:
    """The stored run, if it is this one already."""
    latest = history.labellings(run.kind).get(run.settings["name"])
    return latest if latest and latest.complete and latest.fingerprint == run.fingerprint else None


def as_stored(run: runs.Run) -> Labelling:
    found: dict[str, Any] = run.scores["labelling"]
    return replace(
        Labelling(**found),
        retweets=found["retweets"] and Homophily(**found["retweets"]),
        changed=False,
    )


def columns(
    names: LabelProperties, probabilities: NDArray[np.float64], labels: NDArray[np.str_]
) -> dict[str, Any]:
    return {names.label: labels} | dict(
        zip(names.probabilities.values(), probabilities.round(DECIMALS).T, strict=True)
    )


def write(
    workspace: Workspace,
    history: History,
    run: runs.Run,
    labelled: pl.DataFrame,
    users: pl.DataFrame,
) -> None:
    """To be called while the run is being recorded."""
    earlier = [
        one for one in history.of_kind(run.kind) if one.settings["name"] == run.settings["name"]
    ]
    posts.replace(workspace.database(), runs.left_behind(earlier, "on_posts"), labelled)
    results.replace(workspace.database(), runs.left_behind(earlier, "on_users"), users)


def keep(run: runs.Run, labelling: Labelling) -> Labelling:
    run.scores["labelling"] = asdict(labelling)
    return labelling


def tidy(workspace: Workspace) -> None:
    """Delete the models that no labelling uses any more."""
    history = workspace.history()
    latest = [run for kind in runs.LABELLINGS for run in history.labellings(kind).values()]
    kept = {workspace.folder.text_model(run.scores["classifier"]) for run in latest}
    delete(workspace.folder.model, "text-*", but=kept)


def counted(labels: NDArray[np.str_], names: list[str]) -> dict[str, int]:
    return {name: int((labels == name).sum()) for name in names}
