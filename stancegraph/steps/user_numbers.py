"""Numbers about authors, to be predicted: their mean emotions, or properties of their own.

Each table has a `key` and a column per number, for the authors who have enough posts.
"""

from collections.abc import Sequence

import polars as pl

from stancegraph.errors import InputError, StudyError
from stancegraph.graph import properties, results
from stancegraph.graph.frames import frame
from stancegraph.graph.history import History
from stancegraph.progress import step
from stancegraph.steps import grouping
from stancegraph.steps.workspace import Workspace

EMOTION = "emotion"
MOST_LABELS = 30
MISSING = ["", "na", "nan", "null", "n/a"]
DECIMAL_COMMA = r"^(-?\d+),(\d\d?|\d{4,})$|^(-?0),(\d+)$"
"""Before three digits, a comma could as well mark thousands."""


def of_users(
    workspace: Workspace, history: History, targets: Sequence[str], min_posts: int
) -> pl.DataFrame:
    database = workspace.database()
    known = [
        name for (name,) in database.run("read/profile_columns") if name not in grouping.HIDDEN
    ]
    names = grouping.among(targets, known, "No author has")
    if any(name.startswith(grouping.HIDDEN_PREFIXES) for name in names):
        history.stances()
    authors, values = results.read_authors(database, ["posts", *names])
    texts = {name: [None if cell is None else str(cell) for cell in values[name]] for name in names}
    has_enough = pl.Series(values["posts"], dtype=pl.Int64) >= min_posts
    table = _numbers(pl.DataFrame(texts, dict.fromkeys(names, pl.String)).filter(has_enough))
    return table.with_columns(authors["key"].filter(has_enough))


def of_posts(
    workspace: Workspace, history: History, columns: Sequence[str], min_posts: int
) -> pl.DataFrame:
    """The sums over each author's posts, scaled to sum to 1 as in the paper."""
    names = _emotions(workspace, history, columns)
    with step("Reading the posts' emotions"):
        records = workspace.database().run("tree/post_values", properties=list(names.values()))
    rows = frame(records, {"key": pl.String, "values": pl.List(pl.String)})
    cells = rows.filter(pl.col("values").list.len() >= max(min_posts, 1) * len(names)).explode(
        "values"
    )
    table = pl.DataFrame(
        {label: cells["values"].gather_every(len(names), n) for n, label in enumerate(names)}
    )
    table = _indicators(table.to_series()) if len(names) == 1 else _numbers(table).fill_null(0)
    if table.is_empty():
        return cells.select("key")
    if table.to_numpy().min() < 0:
        raise InputError("An emotion's score cannot be negative.")
    sums, emotions = (
        table.group_by(key=cells["key"].gather_every(len(names))).sum(),
        pl.exclude("key"),
    )
    return sums.with_columns((emotions / pl.sum_horizontal(emotions)).fill_nan(None))


def _emotions(workspace: Workspace, history: History, columns: Sequence[str]) -> dict[str, str]:
    """The property of posts that holds each."""
    if columns:
        names = grouping.among(columns, workspace.mark().kept, "No post was loaded with --keep for")
        return {name.lower(): name for name in names}
    run = history.labellings("text affect").get(EMOTION)
    if run is None or not history.is_current(run):
        raise StudyError(
            "The posts have no current emotions. Run `stancegraph text emotion`, or name your own "
            "columns of posts with --columns."
        )
    return properties.of_affect(EMOTION, run.settings["labels"]).probabilities


def _indicators(labels: pl.Series) -> pl.DataFrame:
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
    """True and false count as 1 and 0."""
    cell = pl.all().str.strip_chars().str.to_lowercase().replace({"true": "1", "false": "0"})
    cleaned = table.select(cell.replace(MISSING, None).str.replace(DECIMAL_COMMA, "$1$3.$2$4"))
    numbers = cleaned.cast(pl.Float64, strict=False)
    for name in table.columns:
        is_broken = cleaned[name].is_not_null() & ~numbers[name].is_finite().fill_null(False)
        for text in table[name].filter(is_broken):
            raise InputError(f"{name} has values that are no numbers, such as {text[:40]!r}.")
    return numbers
