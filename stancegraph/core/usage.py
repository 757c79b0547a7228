"""The user-by-hashtag matrix that the analyses take."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import xxhash
from numpy.typing import NDArray
from scipy.sparse import csr_array


@dataclass(frozen=True)
class Usage:
    """How often each user used each hashtag.

    Rows and columns are in key order, so nothing downstream depends on the order of loading.
    """

    users: pl.DataFrame
    """One row per matrix row: `key`, and whether the user is an `author`."""
    hashtags: pl.Series
    """One name per matrix column."""
    counts: csr_array

    def accounts(self) -> NDArray[np.int64]:
        """How many used each hashtag."""
        return np.bincount(self.counts.indices, minlength=len(self.hashtags))

    def of_authors(self) -> "Usage":
        is_author = self.users["author"].to_numpy()
        return Usage(self.users.filter("author"), self.hashtags, self.counts[is_author])

    def digest(self) -> str:
        """A fingerprint of the names and the counts."""
        digest = xxhash.xxh3_128("\n".join([*self.users["key"], *self.hashtags]).encode())
        for array in (self.counts.indptr, self.counts.indices, self.counts.data):
            digest.update(array.astype("<i8").tobytes())
        return digest.hexdigest()
