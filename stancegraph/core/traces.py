"""Everything that users did which can betray a side, post by post."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

Names = TypeVar("Names", pl.Series, pl.Expr)


@dataclass(frozen=True)
class Channel:
    """One kind of feature, such as words."""

    names: pl.Series
    uses: csr_array
    """A column per name, and a row per post or per user."""


@dataclass(frozen=True)
class Traces:
    """Users are the rows of the usage matrix, and the channel `hashtags` has its columns."""

    writers: NDArray[np.int32]
    """The user of each post, ascending. One user's posts are in no meaningful order."""
    styles: NDArray[np.bool_]
    """Whether each post is a retweet, is a reply, and has a link."""
    of_posts: dict[str, Channel]
    of_users: dict[str, Channel]

    def having(self, hashtags: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which posts have any of these."""
        return np.diff(self.of_posts["hashtags"].uses[:, hashtags].indptr) > 0

    def posts_by(self, users: int) -> csr_array:
        """A row per user, with a 1 for each of her posts."""
        return ones(self.writers, np.arange(len(self.writers)), (users, len(self.writers)))


def ones(
    rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]
) -> csr_array:
    """How often each pair of a row and a column occurs."""
    places = (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False))
    return csr_array((np.ones(len(rows), np.float32), places), shape=shape)


def places(wanted: Names, names: pl.Series) -> Names:
    """Where each of `wanted` stands among `names`, or null."""
    return wanted.cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int32)
