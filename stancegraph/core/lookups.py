"""Looking a batch up among many rows, at a cost that goes by the batch. A join reads them all."""

import numpy as np
import polars as pl
from numpy.typing import NDArray


class Index:
    def __init__(self, rows: pl.DataFrame, column: str) -> None:
        self.rows, self._column = rows.clear(), column
        self._hashes, self._order = np.zeros(0, np.uint64), np.zeros(0, np.int64)
        self.add(rows)

    def add(self, rows: pl.DataFrame) -> None:
        hashes = rows[self._column].hash().to_numpy()
        order = np.argsort(hashes)
        places = np.searchsorted(self._hashes, hashes[order])
        self._hashes = np.insert(self._hashes, places, hashes[order])
        self._order = np.insert(self._order, places, order + self.rows.height)
        self.rows = pl.concat([self.rows, rows], rechunk=True)

    def narrowed(self, values: pl.Series) -> pl.DataFrame:
        """The rows that have one of these values, and the rare others that share a hash."""
        wanted = values.drop_nulls().hash().unique().sort().to_numpy()
        first, end = (np.searchsorted(self._hashes, wanted, side) for side in ("left", "right"))
        counts = end - first
        places = np.repeat(end - counts.cumsum(), counts) + np.arange(counts.sum())
        return self.rows[self._order[places]]


class Multiset:
    """Sorted runs that merge as they grow, so that there are only ever a few to search."""

    def __init__(self) -> None:
        self._runs: list[NDArray[np.bytes_]] = []

    def add(self, values: NDArray[np.bytes_]) -> NDArray[np.int64]:
        """Returns how often each was there before."""
        order = np.argsort(values)
        run, counts = values[order], np.zeros(len(values), np.int64)
        for earlier in self._runs:
            counts[order] += np.searchsorted(earlier, run, "right") - np.searchsorted(earlier, run)
        while self._runs and len(self._runs[-1]) <= 2 * len(run):
            run = np.sort(np.concatenate([self._runs.pop(), run]), kind="stable")
        self._runs.append(run)
        return counts
