"""The user-by-hashtag matrix that the analyses take."""

from dataclasses import dataclass

import polars as pl
import xxhash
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

    def digest(self) -> str:
        """A fingerprint of the names and the counts."""
        digest = xxhash.xxh3_128("\n".join([*self.users["key"], *self.hashtags]).encode())
        for array in (self.counts.indptr, self.counts.indices, self.counts.data):
            digest.update(array.astype("<i8").tobytes())
        return digest.hexdigest()
