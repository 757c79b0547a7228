"""Rows that may not fit in memory."""

import os
import tempfile
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import IO

import polars as pl
import pyarrow as pa

PART_ROWS = 150_000
PART_BYTES = 64 << 20
COMPRESSED = pa.ipc.IpcWriteOptions(compression="lz4")
GROUP = ":group"
"""No column of a user's own has such a name."""
SAMPLED_ROWS = 1_000
"""Of each part, for sorting."""


class Spool:
    """A table that is added to, then read in parts, in order, as often as needed.

    Beyond one part it lives in a temporary file. That has no name, so that nobody else can read
    it and a killed process leaves nothing behind.
    """

    def __init__(self, first: pl.DataFrame) -> None:
        self.height = 0
        self._empty = first.clear()
        self._pending: list[pl.DataFrame] = []
        self._pending_rows = self._pending_bytes = 0
        self._shelf = _Shelf()
        self._stored: list[tuple[int, int]] = []
        self.add(first)

    def add(self, rows: pl.DataFrame) -> None:
        """The rows may bring new columns, which are then empty in the others."""
        if set(rows.columns) - set(self._empty.columns):
            self._empty = pl.concat([self._empty, rows.clear()], how="diagonal")
        for piece in rows.iter_slices(PART_ROWS):
            if self._pending_rows + piece.height > PART_ROWS or self._pending_bytes > PART_BYTES:
                self._stored.append(self._shelf.put(self._last_part()))
                self._pending, self._pending_rows, self._pending_bytes = [], 0, 0
            self._pending.append(piece)
            self._pending_rows += piece.height
            self._pending_bytes += int(piece.estimated_size())
        self.height += rows.height

    @property
    def columns(self) -> list[str]:
        return self._empty.columns

    @property
    def part_count(self) -> int:
        return len(self._stored) + 1

    def cleared(self) -> "Spool":
        return Spool(self._empty)

    def parts(self, columns: Sequence[str] | None = None) -> Iterator[pl.DataFrame]:
        """At least one, even of an empty table. Name only columns that it had from the start."""
        empty = self._empty.select(columns or pl.all())
        for place in self._stored:
            yield pl.concat([empty, self._shelf.get(place, columns)], how="diagonal")
        yield self._last_part().select(empty.columns)

    def whole(self) -> pl.DataFrame:
        return pl.concat(self.parts())

    def regrouped(self, by: Callable[[pl.DataFrame], pl.Series]) -> Iterator[pl.DataFrame]:
        """Parts such that rows with the same value are in the same one."""
        count = self.part_count
        return self.split(lambda part: by(part).hash() % count, count)

    def sorted(self, *columns: str) -> "Spool":
        """By columns that it had from the start. A sample of the rows sets the parts' bounds."""
        step = max(PART_ROWS // SAMPLED_ROWS, 1)
        sample = pl.concat(compact(part.gather_every(step)) for part in self.parts(columns))
        bounds = sample.to_struct().sort().gather_every(sample.height // self.part_count + 1)[1:]

        def group(part: pl.DataFrame) -> pl.Series:
            return bounds.search_sorted(part.select(columns).to_struct())

        ordered = self.cleared()
        for rows in self.split(group, len(bounds) + 1):
            ordered.add(rows.sort(columns, maintain_order=True))
        return ordered

    def split(self, by: Callable[[pl.DataFrame], pl.Series], count: int) -> Iterator[pl.DataFrame]:
        """The rows that `by` numbers 0, then those that it numbers 1, and so on."""
        if count == 1:
            yield self.whole()
            return
        shelf = _Shelf()
        places: list[list[tuple[int, int]]] = [[] for _ in range(count)]
        for part in self.parts():
            numbered = part.with_columns(by(part).alias(GROUP))
            groups = numbered.partition_by(GROUP, include_key=False, as_dict=True)
            for (group,), rows in groups.items():
                places[group].append(shelf.put(rows))
        for group_places in places:
            yield pl.concat([self._empty, *map(shelf.get, group_places)])

    def _last_part(self) -> pl.DataFrame:
        self._pending = [pl.concat([self._empty, *self._pending], how="diagonal", rechunk=True)]
        return self._pending[0]


class Tally:
    """Rows that shrink when they are combined, as sums or latest values do."""

    def __init__(self, empty: pl.DataFrame, combine: Callable[[pl.DataFrame], pl.DataFrame]):
        self._combined, self._combine = empty, combine
        self._pending: list[pl.DataFrame] = []
        self._pending_rows = 0

    def add(self, rows: pl.DataFrame) -> None:
        if rows.height:
            self._pending.append(rows)
            self._pending_rows += rows.height
        # Waiting until they have doubled keeps the total work linear.
        if self._pending_rows > max(PART_ROWS, self._combined.height):
            self.whole()

    def whole(self) -> pl.DataFrame:
        if self._pending:
            self._combined = self._combine(pl.concat([self._combined, *self._pending]))
            self._pending, self._pending_rows = [], 0
        return self._combined


def compact(rows: pl.DataFrame) -> pl.DataFrame:
    """A few rows of a table share its buffers of text, and would keep them all in memory."""
    return pl.DataFrame(_as_arrow(rows))


def _as_arrow(rows: pl.DataFrame) -> pa.Table:
    return rows.to_arrow(compat_level=pl.CompatLevel.oldest())


class _Shelf:
    def __init__(self) -> None:
        self._file: IO[bytes] | None = None

    def put(self, rows: pl.DataFrame) -> tuple[int, int]:
        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        # Arrow's own reader and writer are several times quicker than those of Polars.
        table, packed = _as_arrow(rows), pa.BufferOutputStream()
        with pa.ipc.new_file(packed, table.schema, options=COMPRESSED) as writer:
            writer.write_table(table)
        return self._file.seek(0, os.SEEK_END), self._file.write(packed.getvalue())

    def get(self, place: tuple[int, int], columns: Sequence[str] | None = None) -> pl.DataFrame:
        assert self._file
        self._file.seek(place[0])
        packed = self._file.read(place[1])
        wanted = list(map(pa.ipc.open_file(packed).schema.get_field_index, columns or ()))
        options = pa.ipc.IpcReadOptions(included_fields=wanted)
        rows = pl.DataFrame(pa.ipc.open_file(packed, options=options).read_all())
        return rows.select(columns) if columns else rows
