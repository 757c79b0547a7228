"""Each user's mean emotions, and how well her interests predict them or any other number."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from stancegraph.analytics import hashtag_tree, regression
from stancegraph.analytics.regression import Comparison, Floats
from stancegraph.errors import InputError, StudyError
from stancegraph.graph import properties, results, runs
from stancegraph.graph.frames import frame
from stancegraph.progress import step
from stancegraph.steps import filtering, grouping, growing, training
from stancegraph.steps.growing import Grown
from stancegraph.steps.workspace import Workspace

FEWEST_USERS = 20
MOST_LABELS = 30
IMPROVED_HASHTAGS = 10
PREFIX = "emotion"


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
        filtering.current(workspace)
        database, history = workspace.database(), workspace.history()
        rows = database.run("read/authors", properties=["posts"])
        authors = pl.DataFrame(
            {"key": [row["key"] for row in rows], "posts": [row["values"][0] for row in rows]}
        )
        if targets:
            values = (
                _of_users(workspace, targets)
                .filter(authors["posts"] >= min_posts)
                .with_columns(authors.filter(pl.col("posts") >= min_posts)["key"])
            )
        else:
            values = _of_posts(workspace, history, columns, min_posts)
        values = values.drop_nulls().sort("key")
        if values.height < FEWEST_USERS:
            raise InputError(
                f"Only {values.height} authors have {min_posts} posts and these values, and "
                f"{FEWEST_USERS} are needed. --min-posts lowers the bar."
            )
        written = pl.DataFrame() if targets else _as_properties(workspace, history, values)
        grown = growing.grow(workspace, None)
        with step("Fitting the regressions"):
            found = _regress(
                grown,
                authors["key"].is_in(values["key"].implode()).to_numpy(),
                values.drop("key"),
                seed,
            )
        settings = {
            "columns": list(columns),
            "targets": list(targets),
            "min_posts": min_posts,
            "on_users": written.columns[1:],
        }
        tree = workspace.history().of_kind("tree")[-1].identity
        run = runs.Run(
            "regress" if targets else "emotions",
            runs.fingerprint(tree, settings, seed),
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


def _of_users(workspace: Workspace, targets: Sequence[str]) -> pl.DataFrame:
    """A row per author."""
    known = [
        name
        for (name,) in workspace.database().run("read/profile_columns")
        if name not in grouping.HIDDEN
    ]
    names = grouping.among(targets, known, "No author has")
    rows = workspace.database().run("read/authors", properties=names)
    texts = [[None if value is None else str(value) for value in row["values"]] for row in rows]
    return _numbers(pl.DataFrame(texts, dict.fromkeys(names, pl.String), orient="row"))


def _of_posts(
    workspace: Workspace, history: runs.History, columns: Sequence[str], min_posts: int
) -> pl.DataFrame:
    """Each author's `key` and the sums over her posts, scaled to sum to 1 as in the paper."""
    if columns:
        names = grouping.among(columns, workspace.mark().kept, "No post was loaded with --keep for")
        labels = [name.lower() for name in names]
    else:
        run = history.labellings("text affect").get(PREFIX)
        if run is None or not history.is_current(run):
            raise StudyError(
                "The posts have no current emotions. Run `stancegraph text emotion`, or name your "
                "own columns of posts with --columns."
            )
        labels = run.settings["labels"]
        names = list(properties.of_affect(PREFIX, labels).probabilities.values())
    with step("Reading the posts' emotions"):
        rows = frame(
            workspace.database().run("tree/post_values", properties=names),
            {"key": pl.String, "values": pl.List(pl.String)},
        )
    cells = rows.explode("values").filter(
        pl.col("key").is_in(
            rows.filter(pl.col("values").list.len() >= max(min_posts, 1) * len(names))[
                "key"
            ].implode()
        )
    )
    table = pl.DataFrame(
        {
            label: cells["values"].gather_every(len(names), number)
            for number, label in enumerate(labels)
        }
    )
    table = _as_indicators(table.to_series()) if len(names) == 1 else _numbers(table).fill_null(0)
    if table.height and float(table.to_numpy().min()) < 0:
        raise InputError("An emotion's score cannot be negative.")
    sums = table.group_by(key=cells["key"].gather_every(len(names))).sum()
    emotions = pl.exclude("key")
    return sums.with_columns((emotions / pl.sum_horizontal(emotions)).fill_nan(None))


def _as_indicators(labels: pl.Series) -> pl.DataFrame:
    """One column names each post's emotion."""
    labels = labels.str.strip_chars().str.to_lowercase()
    names = labels.unique().sort()
    if len(names) > MOST_LABELS or names.str.contains(r"^-?\d*[.,]\d*[1-9]").any():
        raise InputError(
            f"A single column must name each post's emotion, from up to {MOST_LABELS}. For scores, "
            "give a column each."
        )
    return pl.DataFrame({name: (labels == name).cast(pl.Float64) for name in names})


def _numbers(table: pl.DataFrame) -> pl.DataFrame:
    """With a decimal point or comma. True and false count as 1 and 0."""
    cell = pl.all().str.strip_chars().str.to_lowercase().replace({"true": "1", "false": "0"})
    cleaned = table.select(
        cell.replace(["", "na", "nan", "null", "n/a"], None).str.replace(
            r"^(-?\d+),(\d\d?|\d{4,})$|^(-?0),(\d+)$", "$1$3.$2$4"
        )
    )
    numbers = cleaned.cast(pl.Float64, strict=False)
    for name in table.columns:
        for text in table[name].filter(
            cleaned[name].is_not_null() & ~numbers[name].is_finite().fill_null(False)
        ):
            raise InputError(f"{name} has values that are no numbers, such as {text[:40]!r}.")
    return numbers


def _as_properties(
    workspace: Workspace, history: runs.History, means: pl.DataFrame
) -> pl.DataFrame:
    names = properties.of_affect(PREFIX, means.drop("key").columns).probabilities
    present = {name for (name,) in workspace.database().run("read/profile_columns")}
    for name in sorted(
        present & set(names.values()) - runs.left_behind(history.of_kind("emotions"), "on_users")
    ):
        raise InputError(
            f"Profiles have a column of your own named {name}, which this would overwrite. Use "
            f"--target {name}."
        )
    return means.select("key", *(pl.col(label).alias(name) for label, name in names.items()))


def _regress(grown: Grown, chosen: np.ndarray, values: pl.DataFrame, seed: int) -> Emotions:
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
