"""Copy a whole database, with whatever the user has added to it, by way of the bulk importer.

Its files take plain values. Lists and rarer ones follow over Bolt.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from stancegraph.core.posts import LIST
from stancegraph.core.spool import Spool
from stancegraph.cypher.runner import Database
from stancegraph.graph.import_files import ImportFiles, properties
from stancegraph.progress import step
from stancegraph.threads import with_progress

BATCH_NODES = 5_000
PLAIN: dict[type, Any] = {str: pl.String, int: pl.Int64, float: pl.Float64, bool: pl.Boolean}
LONGEST_TEXT = 3_000
"""In bytes. A thousand such properties still fit the importer's buffer."""
Values = dict[str, Any]


class Copy:
    def __init__(self, source: Database) -> None:
        self._source = source
        self._new_ids = np.zeros(source.run("copy/last_node")[0][0] + 1, np.int64)
        self._plain_type: dict[str, type | None] = {"created_at": None}
        self._rest_of_nodes: list[tuple[int, Values]] = []
        self._other_relationships: list[tuple[Any, ...]] = []

    def write_files(self, folder: Path) -> list[str]:
        """Returns the importer's arguments."""
        files, first = ImportFiles(folder), 0
        for part in self._tables("nodes", self._nodes):
            ids = np.arange(first, first := first + part.height)
            self._new_ids[part[":ID"].to_numpy()] = ids
            files.write("nodes", part.with_columns(pl.Series(":ID", ids)))
        for part in self._tables("relationships", self._relationships):
            files.write("relationships", part)
        return files.arguments()

    def finish(self, target: Database) -> None:
        """In the database that the importer made."""
        nodes = ([int(self._new_ids[old]), values] for old, values in self._rest_of_nodes)
        rest = {"set_on_nodes": nodes, "write_relationships": iter(self._other_relationships)}
        with step("Copying lists and building indexes"):
            for query, rows in rest.items():
                while batch := list(islice(rows, BATCH_NODES)):
                    target.run(f"copy/{query}", rows=batch)
            for query in ("copy/constraints", "copy/indexes"):
                for (statement,) in self._source.run(query):
                    target.run_users_query(statement, {}, write=True)
            target.run("study/await_indexes")

    def _tables(self, kind: str, convert: Callable[..., pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """Those with the same labels or type come together, with the same columns."""
        spools: dict[str, Spool] = defaultdict(lambda: Spool(pl.DataFrame()))
        firsts = range(0, len(self._new_ids), BATCH_NODES)
        with step(f"Copying the {kind}") as report:
            for tables in with_progress(partial(self._batch, kind, convert), firsts, report):
                for name, rows in tables:
                    spools[name].add(rows)
        for spool in spools.values():
            yield from spool.parts()

    def _batch(
        self, kind: str, convert: Callable[..., pl.DataFrame], first: int
    ) -> list[tuple[str, pl.DataFrame]]:
        groups = self._source.run(f"copy/read_{kind}", first=first, last=first + BATCH_NODES - 1)
        return [(str(group[0]), convert(*group)) for group in groups]

    def _nodes(
        self, labels: list[str], ids: list[int], times: list[str], values: list[Values]
    ) -> pl.DataFrame:
        columns, rest = self._split(values)
        self._rest_of_nodes += [(ids[row], own) for row, own in rest.items()]
        created = pl.Series("created_at:datetime", times).replace("", None)
        table = pl.DataFrame([pl.Series(":ID", ids), created, *columns])
        return table.with_columns(pl.lit(LIST.join(labels) or None, pl.String).alias(":LABEL"))

    def _relationships(
        self, kind: str, starts: list[int], ends: list[int], values: list[Values]
    ) -> pl.DataFrame:
        columns, rest = self._split(values)
        ids = pl.DataFrame({":START_ID": self._new_ids[starts], ":END_ID": self._new_ids[ends]})
        self._other_relationships += [(kind, *ids.row(row), values[row]) for row in rest]
        table = ids.with_columns(*columns, pl.lit(kind).alias(":TYPE"))
        return table.filter(~pl.int_range(pl.len()).is_in(list(rest)))

    def _split(self, rows: list[Values]) -> tuple[list[pl.Series], dict[int, Values]]:
        """The plain values as the importer's columns, and the others by row."""
        columns: list[pl.Series] = []
        rest: dict[int, Values] = defaultdict(dict)
        for name in set().union(*rows):
            cells = [row.get(name) for row in rows]
            column = self._plain(name, cells)
            columns += properties(column.to_frame())
            for row in column.is_null().arg_true().to_list():
                if cells[row] is not None:
                    rest[row][name] = cells[row]
        return columns, rest

    def _plain(self, name: str, cells: list[Any]) -> pl.Series:
        """A file has one type for each property: the first that was met."""
        met = next((type(cell) for cell in cells if type(cell) in PLAIN), None)
        kind = self._plain_type.setdefault(name, met) if re.fullmatch(r"\w+", name) else None
        if kind is None:
            return pl.Series(name, dtype=pl.String).clear(len(cells))
        values = pl.Series(name, [c if type(c) is kind else None for c in cells], PLAIN[kind])
        cell, is_plain = pl.first(), pl.lit(True)
        if kind is float:
            is_plain = cell.is_finite()
        if kind is str:
            is_plain = cell.str.len_bytes().is_between(1, LONGEST_TEXT) & ~cell.str.contains(
                r"^\s|\s$|[\x00\r]"
            )
        return values.to_frame().select(pl.when(is_plain).then(cell)).to_series()
