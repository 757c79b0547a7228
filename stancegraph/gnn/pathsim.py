"""Each user's most similar users along a meta-path (the WLGCN paper, equation 6).

A path leads from a user, through a hashtag on a post that she passed on, to a user who wrote that
hashtag. So the paths from i to j number `passed[i] · written[j]`.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from stancegraph.gnn.sparse import product
from stancegraph.gnn.wlgcn import pairs_of

NEIGHBOURS = 20
SOURCES_PER_BLOCK = {"cpu": 128, "cuda": 4096}
GROUP = 32

Blocks = Iterable[tuple[Tensor, Tensor]]
"""Some users, and the paths from them: a column each, with a row per user that they lead to."""


def nearest(
    passed: csr_array, written: csr_array, paths: Blocks, report: Callable[[str], None]
) -> csr_array:
    """A row per user, with the PathSim of up to NEIGHBOURS others."""
    size = passed.shape[0]
    to_self = torch.tensor(passed.multiply(written).sum(axis=1), dtype=torch.float32)
    found = [(torch.zeros(0), torch.zeros(0).long(), torch.zeros(0).long())]
    for sources, counts in paths:
        to_self = to_self.to(counts.device)
        # Where neither user has a path to herself, the formula has no value.
        scores = counts.div_(to_self[:, None] + to_self[sources]).nan_to_num_(0, 0)
        scores[sources, torch.arange(len(sources))] = 0
        values, targets = _largest(scores)
        kept = values > 0
        rows = sources.expand_as(targets)[kept]
        found.append((2 * values[kept].cpu(), rows.cpu(), targets[kept].cpu()))
        report(f"{int(sources[-1]) + 1:,} of {size:,} users")
    similarities, *places = (torch.cat(parts).numpy() for parts in zip(*found, strict=True))
    return csr_array((similarities, tuple(places)), shape=(size, size))


def multiplied(
    passed: csr_array, written: csr_array, device: torch.device
) -> Iterator[tuple[Tensor, Tensor]]:
    """The paths between all pairs, by sparse products."""
    step = SOURCES_PER_BLOCK[device.type]
    sources = np.flatnonzero(np.diff(passed.indptr))
    # A hashtag that only one of the two matrices has lies on no path.
    shared = np.intersect1d(passed.indices, written.indices)
    passed, written = passed[:, shared], written[:, shared].sorted_indices()
    matrix = pairs_of(written, device).matrix(torch.tensor(written.data, device=device).float())
    columns = torch.zeros(len(shared), step, device=device)
    for start in range(0, len(sources) if len(shared) else 0, step):
        block = sources[start : start + step]
        entries = passed[block].tocoo()
        places = tuple(torch.tensor(axis, device=device).long() for axis in entries.coords[::-1])
        columns[places] = torch.tensor(entries.data, device=device).float()
        yield torch.tensor(block, device=device), product(matrix, columns)[:, : len(block)]
        columns[places] = 0


def _largest(scores: Tensor) -> tuple[Tensor, Tensor]:
    """`topk` down each column. The best rows lie in the groups of rows with the best maxima."""
    size, width = scores.shape
    groups = size // GROUP
    if groups <= NEIGHBOURS:
        return tuple(scores.topk(min(NEIGHBOURS, size), dim=0))  # type: ignore[return-value]
    maxima = scores[: groups * GROUP].unflatten(0, (groups, GROUP)).amax(dim=1)
    best = maxima.topk(NEIGHBOURS, dim=0, sorted=False).indices
    within = torch.arange(GROUP, device=scores.device)[:, None]
    rest = torch.arange(groups * GROUP, size, device=scores.device)[:, None].expand(-1, width)
    rows = torch.cat([(best[:, None] * GROUP + within).flatten(0, 1), rest])
    values, places = scores.gather(0, rows).topk(NEIGHBOURS, dim=0)
    return values, rows.gather(0, places)
