"""Each user's mean emotions, and how well her interests predict them or any other number."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from stancegraph.analytics import hashtag_tree, regression
from stancegraph.analytics.regression import Comparison, Floats
from stancegraph.errors import InputError
from stancegraph.graph import properties, results, runs
from stancegraph.graph.history import History
from stancegraph.progress import step
from stancegraph.steps import filtering, growing, training, user_numbers
from stancegraph.steps.growing import Grown
from stancegraph.steps.workspace import Workspace

FEWEST_USERS = 20
IMPROVED_HASHTAGS = 10


@dataclass(frozen=True)
class Improved:
    hashtag: str
    rest: float
    top: float
    """Its part of the other users, and of the tenth whom the semantic vector helps most."""


@dataclass(frozen=True)
class Emotions:
    users: int
    means: dict[str, float]
    """Over those users."""
    regressions: list[Comparison]
    improved: list[Improved]
    notes: list[str]


def regress(
    workspace: Workspace, columns: Sequence[str], targets: Sequence[str], min_posts: int, seed: int
) -> Emotions:
    training.check(seed, "auto")
    if columns and targets:
        raise InputError("--columns are of posts, and --target is of users. Give one of them.")
    with workspace.folder.exclusive():
        filtering.refresh(workspace)
        database, history = workspace.database(), workspace.history()
        if targets:
            values = user_numbers.of_users(workspace, history, targets, min_posts)
        else:
            values = user_numbers.of_posts(workspace, history, columns, min_posts)
        values = values.drop_nulls().sort("key")
        if values.height < FEWEST_USERS:
            raise InputError(
                f"Only {values.height} authors have {min_posts} posts and these values, and "
                f"{FEWEST_USERS} are needed. --min-posts lowers the bar."
            )
        written = pl.DataFrame() if targets else _as_properties(workspace, history, values)
        grown = growing.grow(workspace, None)
        authors = workspace.usage(history.population).users.filter("author")["key"]
        is_chosen = authors.is_in(values["key"].implode()).to_numpy()
        with step("Fitting the regressions"):
            found = _regress(grown, is_chosen, values.drop("key"), seed)
        sources = workspace.history().of_kind("tree")[-1:]
        if not (columns or targets):
            sources.append(history.labellings("text affect")[user_numbers.EMOTION])
        settings = {
            "from": [source.identity for source in sources],
            "columns": list(columns),
            "targets": list(targets),
            "min_posts": min_posts,
            "on_users": written.columns[1:],
        }
        run = runs.Run(
            "regress" if targets else "emotions",
            runs.fingerprint(settings, seed),
            settings,
            history.population,
            seed=seed,
            scores=asdict(found),
        )
        with runs.recording(database, run):
            results.replace(
                database, runs.left_behind(history.of_kind(run.kind), "on_users"), written
            )
        return found


def _as_properties(workspace: Workspace, history: History, means: pl.DataFrame) -> pl.DataFrame:
    names = properties.of_affect(user_numbers.EMOTION, means.drop("key").columns).probabilities
    present = {name for (name,) in workspace.database().run("read/profile_columns")}
    own = present - runs.left_behind(history.of_kind("emotions"), "on_users")
    for name in sorted(own & set(names.values())):
        raise InputError(
            f"Profiles have a column of your own named {name}, which this would overwrite. Use "
            f"--target {name}."
        )
    return means.select("key", *(pl.col(label).alias(name) for label, name in names.items()))


def _regress(grown: Grown, chosen: NDArray[np.bool_], values: pl.DataFrame, seed: int) -> Emotions:
    names = [column.name for column in values if np.ptp(column.to_numpy()) > 1e-12]
    notes = [
        f"{name} is the same for everyone, so it is not predicted."
        for name in values.columns
        if name not in names
    ]
    means = values.mean().row(0, named=True)
    if not names:
        return Emotions(values.height, means, [], [], notes)
    used, related = grown.interactions[chosen], grown.related()
    targets: Floats = values.select(names).to_numpy()
    fits = {
        kind: regression.fit(
            csr_array(vstack(list(hashtag_tree.vectors(used, related, kind)))), targets, seed
        )
        for kind in ("baseline", "semantic", "unit")
    }
    rest, top = regression.most_improved(used, fits)
    improved = [
        Improved(grown.tree.branches[number].hashtag, float(rest[number]), float(top[number]))
        for number in np.argsort(rest - top, kind="stable")[:IMPROVED_HASHTAGS]
    ]
    compared = regression.compare(names, targets, fits, seed)
    return Emotions(values.height, means, compared, improved, [*notes, _verdict(compared)])


def _verdict(compared: list[Comparison]) -> str:
    better = [one for one in compared if one.gain_interval[0] > 0]
    worse = sum(one.gain_interval[1] < 0 for one in compared)
    by_length = sum(one.validated_unit_r2 >= one.validated_semantic_r2 for one in better)
    said = (
        f"On unseen users, the semantic vector is surely better for {len(better)} of "
        f"{len(compared)} and surely worse for {worse}."
    )
    if by_length:
        said += f" For {by_length} of the better ones, the baseline at length 1 does as well."
    return said
