"""The population's posts in the columns of a plain table, so that it can be loaded again."""

from pathlib import Path
from typing import Any

import polars as pl

from stancegraph.core.posts import PARENTS
from stancegraph.core.spool import Spool
from stancegraph.errors import InputError
from stancegraph.graph import posts, runs
from stancegraph.graph.frames import frame
from stancegraph.progress import log, step
from stancegraph.steps import filtering
from stancegraph.steps.exports import pseudonyms, workbook, writing
from stancegraph.steps.workspace import Workspace

POST: dict[str, Any] = {
    **dict.fromkeys(("author", "user_id", "username", "key", "id"), pl.String),
    "created_at": pl.Int64,
    **dict.fromkeys(("kind", "lang", "text", "hashtags", "domains"), pl.String),
}
LINKS = {f"{name}_id": pl.String for name in (*PARENTS, "retweeted_user")}


def whole(workspace: Workspace, pseudonymise: bool) -> pl.DataFrame:
    return _read(workspace, pseudonymise).whole().drop("key")


def write(workspace: Workspace, output: Path, pseudonymise: bool) -> int:
    """A part at a time. Returns the number of rows."""
    writing.check_destination(output)
    with workspace.folder.exclusive():
        if writing.is_workbook(output):
            workbook.check_rows(filtering.current(workspace).posts)
        rows = _read(workspace, pseudonymise)
    with step(f"Writing {output}"):
        writing.write_parts((part.drop("key") for part in rows.parts()), output)
    return rows.height


def _read(workspace: Workspace, pseudonymise: bool) -> Spool:
    database, labels = workspace.database(), _labels(workspace)
    kept = dict.fromkeys([] if pseudonymise else workspace.mark().kept, pl.String)
    for name in kept.keys() & {*POST, *LINKS}:
        raise InputError(f"Posts have a column of your own named {name}, as the export has.")
    columns = POST | LINKS | kept | labels
    secret = pseudonyms.secret_of(workspace.folder) if pseudonymise else None

    def fetch(keys: list[str]) -> pl.DataFrame:
        records = database.run(
            "export/posts", keys=keys, properties=[*kept, *labels], by_key=pseudonymise
        )
        rows = frame(records[0][0], columns).cast({"created_at": pl.Datetime("ms", "UTC")})
        return (_pseudonymised(rows, secret) if secret else rows).drop("author")

    batches = posts.each_batch(database, "Reading posts", fetch)
    rows = Spool(next(batches))
    for batch in batches:
        rows.add(batch)
    first = ["user_id"] if pseudonymise else []
    with step("Sorting them"):
        return rows.sorted(*first, "created_at", "id", "key")


def _pseudonymised(rows: pl.DataFrame, secret: bytes) -> pl.DataFrame:
    # A text, an address or an exact time would find the post again.
    return rows.drop("username", "text", "domains").with_columns(
        *(pseudonyms.of(secret, rows[name]) for name in LINKS),
        user_id=pseudonyms.of(secret, rows["author"]),
        id=pseudonyms.of(secret, rows["key"]),
        created_at=pl.col("created_at").dt.date(),
    )


def _labels(workspace: Workspace) -> dict[str, Any]:
    """The properties that the text models have put on posts, with their types."""
    filtering.refresh(workspace)
    history, labels = workspace.history(), {}  # type: ignore[var-annotated]
    for run in (run for run in history.analyses() if run.kind in runs.LABELLINGS):
        if history.is_current(run):
            label, *probabilities = run.settings["on_posts"]
            labels |= {label: pl.String} | dict.fromkeys(probabilities, pl.Float64)
        else:
            log.warning("Outdated labels are left out. Run `stancegraph %s`.", run.command)
    return labels
