"""How much each author posted, when, and whom she retweeted."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stancegraph.core.traces import ones

MONDAY = 4
"""The first one, in days since 1970."""


@dataclass(frozen=True)
class Activity:
    """Authors are numbered in key order, and any other accounts after them."""

    posts: NDArray[np.int64]
    days: NDArray[np.int32]
    """Since 1970, in UTC, once for each author who posted on that day."""
    posting: NDArray[np.int32]
    """That author."""
    retweeters: NDArray[np.int32]
    retweeted: NDArray[np.int32]
    """Each pair once."""

    def by_period(self, unit: str) -> tuple[NDArray[np.datetime64], csr_array]:
        """The first day of each day, week or month that has posts, and a row of its authors."""
        first = self.days.min()
        days = np.arange(first, self.days.max() + 1)
        starts = (days - (days - MONDAY) % 7 * (unit == "week")).astype("datetime64[D]")
        if unit == "month":
            starts = starts.astype("datetime64[M]").astype("datetime64[D]")
        starts, periods = np.unique(starts, return_inverse=True)
        shape = len(starts), len(self.posts)
        posting = ones(periods[self.days - first], self.posting, shape) > 0
        has_posts = np.diff(posting.indptr) > 0
        return starts[has_posts], posting[has_posts]
