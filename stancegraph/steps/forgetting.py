"""Remove accounts from a study for good."""

import shutil
from collections.abc import Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from stancegraph.core.posts import name_in
from stancegraph.cypher.runner import Database, Transaction
from stancegraph.errors import InputError
from stancegraph.files import delete
from stancegraph.graph import copying, lookup, removal, runs
from stancegraph.graph.forgotten import STAND_IN, Forgotten
from stancegraph.graph.history import History
from stancegraph.progress import step
from stancegraph.server import admin
from stancegraph.steps.exports import writing
from stancegraph.steps.workspace import Workspace

ELSEWHERE = [
    "Files that `export`, `sample` and `db dump` wrote, and copies of the study.",
    "Files of seeds, labels and lists of accounts that name them.",
]


@dataclass(frozen=True)
class Forgetting:
    accounts: int
    """None that an earlier command had removed is counted."""
    posts: int
    """Theirs, and others' retweets of those."""
    out_of_reach: list[str]


def forget(workspace: Workspace, names: Sequence[str]) -> Forgetting:
    if not names:
        raise InputError("Name at least one account to forget.")
    with workspace.folder.exclusive():
        history, database = workspace.history(), workspace.database()
        earlier = Forgotten.of(history) or Forgotten()
        users = [
            lookup.account(database, name).key
            for name in map(str.strip, names)
            if lookup.candidates(database, name) or not earlier.knows(name)
        ]
        posts = (
            _forget(workspace, history, earlier, users) if users or history.is_forgetting() else 0
        )
        sources = sorted({file["path"] for file in history.loaded_files()})
        server = [f"The files, logs and backups of the Neo4j at {workspace.uri}."]
        return Forgetting(
            len(set(users)),
            posts,
            [
                *(f"The source {path}" for path in sources),
                *ELSEWHERE,
                *server * bool(workspace.uri),
            ],
        )


def _forget(workspace: Workspace, history: History, earlier: Forgotten, users: list[str]) -> int:
    database, kept = workspace.database(), workspace.mark().kept
    handles = removal.handles(database, users)
    forgotten, posts = earlier.adding(users, handles), 0
    run = runs.Run("forget", "", asdict(forgotten))
    with step("Removing them from the graph"), database.transaction() as transaction:
        runs.begin(transaction, run)
        if users:
            posts = removal.remove(transaction, users, handles, kept)
            _amend_runs(transaction, history, forgotten)
    _delete_files(workspace, forgotten)
    if not workspace.uri:
        _rewrite_store(workspace)
    runs.complete(workspace.database(), run)
    return posts


def _amend_runs(transaction: Transaction, history: History, forgotten: Forgotten) -> None:
    """Runs record the accounts that were seeds, that filters listed, and whose follows came in."""

    def others(names: Sequence[str]) -> list[str]:
        bare = pl.select(name_in(pl.lit(pl.Series(names, dtype=pl.String)))).to_series()
        return [name for name, word in zip(names, bare, strict=True) if not forgotten.knows(word)]

    for run in history.runs:
        settings = deepcopy(run.settings)
        if known := settings.get("seeds", {}).get("accounts"):
            settings["seeds"]["accounts"] = {
                side: rest for side, names in known.items() if (rest := others(names))
            }
        if settings.get("exclude"):
            settings["exclude"] = others(settings["exclude"])
        if settings.get("outlets"):
            settings["outlets"] = others(settings["outlets"]) or [STAND_IN]
        for option in ("followers_of", "followed_by"):
            if settings.get(option) and forgotten.knows(settings[option]):
                settings[option] = STAND_IN
        if settings != run.settings:
            scores: dict[str, Any] = {
                name: [] if name == "warnings" else kept for name, kept in run.scores.items()
            }
            runs.amend(transaction, run.number, settings=settings, scores=scores)


def _delete_files(workspace: Workspace, forgotten: Forgotten) -> None:
    """Every model and cache was made from a collection with these accounts in it."""
    workspace.drop_caches()
    if workspace.folder.model.exists():
        shutil.rmtree(workspace.folder.model)
    delete(workspace.folder.rejected, ".*.csv")
    for path in workspace.folder.rejected.glob("load-*.csv"):
        rejected = pl.read_csv(path, infer_schema=False, glob=False)
        writing.write(forgotten.others_rejected(rejected), path)


def _rewrite_store(workspace: Workspace) -> None:
    """Neo4j leaves deleted values in its files and logs, from where a dump would pass them on."""
    copy = copying.Copy(workspace.database())
    with workspace.server.aside() as fresh:
        inputs = copy.write_files(fresh.home)
        with step("Importing them into fresh files"):
            admin.bulk_import(fresh.home, inputs)
        with closing(Database(fresh.acquire())) as target:
            copy.finish(target)
        workspace.disconnect()
