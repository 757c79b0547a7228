"""Run the user's own Cypher, or a named query."""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from stancegraph.errors import StudyError
from stancegraph.graph import mark, runs
from stancegraph.graph.history import History
from stancegraph.progress import log
from stancegraph.steps import named_queries
from stancegraph.steps.workspace import Workspace

ON_THE_GRAPH = {
    "similar": "SIMILAR_TO is",
    "tree": "The hashtag tree is",
    "emotions": "Users' emotions are",
    **dict.fromkeys(runs.LABELLINGS, "The posts' labels for {name} are"),
}
"""The analyses whose results a query can read."""


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[dict[str, Any]]


def query(workspace: Workspace, cypher: str, parameters: Mapping[str, Any], write: bool) -> Rows:
    if is_name(cypher):
        cypher, parameters = named_queries.prepare(workspace, cypher, parameters)
    with workspace.folder.exclusive() if write else nullcontext():
        database = workspace.database()
        records, summary, columns = database.run_users_query(cypher, parameters, write)
        changes = summary.counters
        nodes = changes.nodes_created + changes.nodes_deleted
        if nodes or changes.relationships_created or changes.relationships_deleted:
            mark.revise(database)
        if changes.contains_updates:
            workspace.drop_caches()
        _warn_if_outdated(workspace.history())
    return Rows(list(columns), [_plain(record.data()) for record in records])


def is_name(text: str) -> bool:
    """No Cypher is a single word."""
    return bool(re.fullmatch(r"[A-Za-z_-]+", text.strip()))


def _warn_if_outdated(history: History) -> None:
    for run in history.analyses():
        if run.kind in ON_THE_GRAPH and not history.is_current(run):
            written = ON_THE_GRAPH[run.kind].format(name=run.settings.get("name"))
            log.warning("%s not current. Run `stancegraph %s`.", written, run.command)
    try:
        if history.topics():
            history.stances()
        elif history.of_kind("train"):
            history.training()
        elif history.runs:
            history.require_collection()
    except StudyError as error:
        log.warning("Results in the graph are not current. %s", error)


def _plain(value: Any) -> Any:
    """The driver's times as Python's own, and its durations as ISO text."""
    if hasattr(value, "to_native"):
        return value.to_native()
    if hasattr(value, "iso_format"):
        return value.iso_format()
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value
