"""Work on one batch while another waits for Neo4j, or for Polars, which frees the interpreter."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")
THREADS = 2


def in_threads(work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
    """In order, and only a few ahead, so that memory stays flat and a failure ends the work."""
    with ThreadPoolExecutor(THREADS) as pool:
        working: deque[Future[Result]] = deque()
        for batch in batches:
            working.append(pool.submit(work, batch))
            if len(working) > THREADS:
                yield working.popleft().result()
        yield from (future.result() for future in working)


def with_progress(
    work: Callable[[Batch], Result], batches: Sequence[Batch], report: Callable[[str], None]
) -> Iterator[Result]:
    """The same, and say how far it has got."""
    for done, result in enumerate(in_threads(work, batches), start=1):
        yield result
        report(f"{done / len(batches):.0%}")
