"""Write the tables as the files of Neo4j's bulk importer."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import polars as pl

from stancegraph.core.posts import LIST
from stancegraph.core.spool import Spool
from stancegraph.graph.mark import Mark
from stancegraph.graph.tables import ENDS, Tables

TYPES: dict[object, str] = {
    pl.String: "string",
    pl.Int64: "long",
    pl.Boolean: "boolean",
    pl.Datetime: "datetime",
}


def write_files(folder: Path, parts: Iterable[Tables], mark: Mark) -> list[str]:
    """Write what the importer reads, with the study's mark in it, and return its arguments."""
    study = pl.DataFrame([mark.properties() | {"kept": mark.kept or None}])
    files = _Files(folder)
    first_ids: dict[str, int] = {}
    next_id = 0
    waiting: dict[str, Spool] = {}
    for part in chain(parts, [Tables({"Study": study})]):
        for label, nodes in part.nodes.items():
            first_ids.setdefault(label, next_id)
            files.write("nodes", label, nodes, {":ID": next_id + pl.int_range(nodes.height)})
            next_id += nodes.height
        # Relationships wait until it is known where each label's ids begin.
        for name, relationships in part.relationships.items():
            # In this order the importer, and later each query, touches few pages at a time.
            by_post = ["end", "start"] if name == "POSTED" else ["start", "end"]
            waiting.setdefault(name, Spool(relationships.clear())).add(relationships.sort(by_post))
    for name, spool in waiting.items():
        start, end = (first_ids[label] for label in ENDS[name])
        ends = {":START_ID": pl.col("start") + start, ":END_ID": pl.col("end") + end}
        for relationships in spool.parts():
            files.write("relationships", name, relationships, ends)
    return files.arguments()


class _Files:
    """Parts with the same columns share a file, since the importer is slow to begin one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._begun: list[tuple[str, str, list[str]]] = []

    def write(self, kind: str, name: str, table: pl.DataFrame, ids: dict[str, pl.Expr]) -> None:
        if table.is_empty():
            return
        properties = [
            _property(column.name, column.dtype)
            for column in table
            if column.null_count() < table.height
            and (kind == "nodes" or column.name not in ("start", "end"))
        ]
        rows = table.select(*properties, **ids)
        is_new = self._begun[-1:] != [(kind, name, rows.columns)]
        if is_new:
            self._begun.append((kind, name, rows.columns))
        with (self._folder / f"{len(self._begun)}.csv").open("ab") as file:
            rows.write_csv(file, include_header=is_new, datetime_format="%Y-%m-%dT%H:%M:%S%.fZ")

    def arguments(self) -> list[str]:
        files = enumerate(self._begun, start=1)
        return [
            f"--array-delimiter=U+{ord(LIST):04X}",
            *(f"--{kind}={name}={number}.csv" for number, (kind, name, _) in files),
        ]


def _property(name: str, kind: pl.DataType) -> pl.Expr:
    if isinstance(kind, pl.List):
        header = f"{name}:{TYPES[kind.inner.base_type()]}[]"
        return pl.col(name).cast(pl.List(pl.String)).list.join(LIST).alias(header)
    return pl.col(name).alias(f"{name}:{TYPES[kind.base_type()]}")
