"""Read a user's files into one collection of records."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import polars as pl

from stancegraph.core.posts import KEPT, Gathered, Records
from stancegraph.core.spool import Spool
from stancegraph.errors import InputError
from stancegraph.loaders import one_file
from stancegraph.loaders.one_file import Platforms, Summary
from stancegraph.loaders.options import ReadOptions
from stancegraph.loaders.problems import REJECTED
from stancegraph.loaders.rows import follows, posts
from stancegraph.loaders.source import Source
from stancegraph.progress import log, step
from stancegraph.workers import Workers

FIELDS = [*posts.LAYOUT.fields, *follows.LAYOUT.fields]
SKIPS_SHOWN = 5
HERE = Workers()


@dataclass
class Collection:
    platform: str | None = None
    """Of the plain tables."""
    records: Gathered = field(default_factory=Gathered)
    formats: dict[Source, list[str]] = field(default_factory=dict)
    """The sources that were read. Others, found in a folder, held nothing for us."""
    rejected: Spool = field(default_factory=lambda: Spool(REJECTED.to_frame()))
    notices: int = 0


def read(
    sources: list[Source], options: ReadOptions, is_part: bool = False, workers: Workers = HERE
) -> Collection:
    """`is_part` says that the user named more, so these needn't hold a table or every column."""
    if unknown := [name for name in options.columns if name not in FIELDS]:
        raise InputError(f"There is no field {unknown[0]!r}. The fields are {', '.join(FIELDS)}.")
    with step("Reading files") as report:
        reading = _Reading(options, workers, report)
        # The smallest tables are the cheapest to begin twice, and the last needn't be.
        *first, last = sorted(sources, key=lambda source: source.path.stat().st_size)
        waiting = reading.add(first, may_wait=True)
        reading.add([last], may_wait=False)
        reading.platforms = reading.platforms.settled()
        reading.add(waiting, may_wait=False)
    for reason in sorted(reading.skipped)[:SKIPS_SHOWN]:
        log.warning("Skipped a file. %s", reason)
    if len(reading.skipped) > SKIPS_SHOWN:
        log.warning("Skipped %d more files.", len(reading.skipped) - SKIPS_SHOWN)
    if not is_part:
        if not reading.collection.formats:
            raise InputError("None of these files holds posts, profiles or follows.")
        _check_wanted_columns(options, reading.columns_found)
    return replace(reading.collection, platform=reading.platforms.of_tables)


class _Reading:
    def __init__(self, options: ReadOptions, workers: Workers, report: Callable[[str], None]):
        self.collection = Collection()
        self.platforms = Platforms(options.platform and options.platform_name)
        self.columns_found: set[str] = set()
        self.skipped: list[str] = []
        self._options, self._workers, self._report = options, workers, report

    def add(self, sources: list[Source], may_wait: bool) -> list[Source]:
        """Returns those that have to wait, of which nothing was added."""
        if not sources:
            return []
        tasks = [
            (replace(source, path=self._workers.path_of(source.path)), source.path.stat().st_size)
            for source in sources
        ]
        files = self._workers.each(one_file.read, tasks, self._options, self.platforms, may_wait)
        records, waiting = self.collection.records, []
        for source, parts in zip(sources, files, strict=True):
            for part in parts:
                if isinstance(part, Records):
                    records.add(part)
                    count = records.posts.height + records.follows.height
                    self._report(f"{source}, {count:,} posts and follows so far")
                elif isinstance(part, pl.DataFrame):
                    self.collection.rejected.add(part)
                elif part.must_wait:
                    waiting.append(source)
                else:
                    self._note(source, part)
        return waiting

    def _note(self, source: Source, summary: Summary) -> None:
        self.platforms |= summary.platforms
        self.columns_found |= summary.columns_found
        self.skipped += filter(None, [summary.skipped])
        self.collection.notices += summary.notices
        if summary.formats:
            self.collection.formats[source] = summary.formats
        for warning in summary.warnings:
            log.warning("%s", warning)


def _check_wanted_columns(options: ReadOptions, found: set[str]) -> None:
    wanted = {field: name for field, name in options.columns.items() if name}
    wanted |= {KEPT + name: name for name in options.keep}
    if absent := [name for field, name in wanted.items() if field not in found]:
        raise InputError(f"No file has the column {absent[0]!r}, which --column or --keep names.")
