"""Drawing by lot."""

from collections.abc import Iterable

import numpy as np
import xxhash
from numpy.typing import NDArray


def shuffled(names: Iterable[str], seed: int) -> NDArray[np.int64]:
    """A random order for them, in which two keep their order whatever else is there."""
    lots = [xxhash.xxh3_64_intdigest(f"{seed} {name}".encode()) for name in names]
    return np.argsort(np.array(lots, np.uint64))
