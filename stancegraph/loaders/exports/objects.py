"""Hand each object to the reader that knows its shape. One file can mix shapes."""

from collections.abc import Iterator, Sequence
from typing import Any

from stancegraph.loaders.exports import bluesky, mastodon, snscrape, twitter_v1, twitter_v2, x_web
from stancegraph.loaders.exports.found import Found, Reader
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.rows.batch import Batch
from stancegraph.loaders.tables import tidied

READERS = [
    twitter_v1.READER,
    twitter_v2.READER,
    x_web.READER,
    snscrape.READER,
    bluesky.EVENTS,
    mastodon.READER,
    bluesky.VIEWS,
]


class Objects:
    def __init__(
        self, readers: Sequence[Reader], container: str, keep: Sequence[str], problems: Problems
    ) -> None:
        self._found = [(reader, Found(problems, keep)) for reader in readers]
        self._container = container

    @property
    def rows_held(self) -> int:
        return sum([found.count for _, found in self._found])

    def read(self, line: int, record: Any) -> bool:
        """Returns whether a reader knew the record."""
        for reader, found in self._found if isinstance(record, dict) else ():
            try:
                if not reader.recognises(record):
                    continue
            except RecursionError:
                return False
            found.line, found.now, found.profiled = line, None, set()
            found.each(reader.read, [record])
            return True
        return False

    def batches(self) -> Iterator[Batch]:
        for reader, found in self._found:
            for kind, rows in found.take():
                name = f"{reader.name} ({self._container})"
                yield Batch(kind, name, reader.platform, tidied(rows), frozenset(found.kept))
