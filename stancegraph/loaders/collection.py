"""Read a user's files into one collection of records, a batch at a time."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import polars as pl

from stancegraph.core.posts import KEPT, Gathered, Records, is_handle, name_in, named_accounts
from stancegraph.core.spool import Spool
from stancegraph.errors import InputError
from stancegraph.loaders import cells
from stancegraph.loaders.formats import FileReader, NotWantedError
from stancegraph.loaders.options import DEFAULT_PLATFORM, ReadOptions
from stancegraph.loaders.problems import REJECTED, Problems, UnrecognisedError
from stancegraph.loaders.rows import follows, posts, profiles
from stancegraph.loaders.rows.batch import Batch
from stancegraph.loaders.rows.finishing import Finisher
from stancegraph.loaders.sources import Source
from stancegraph.progress import log, step

READ_ROWS = {"posts": posts.read, "follows": follows.read, "profiles": profiles.read}
FIELDS = [*posts.LAYOUT.fields, *follows.LAYOUT.fields]
WORKERS = 2
SKIPS_SHOWN = 5


@dataclass
class Collection:
    platform: str | None
    """Of the plain tables."""
    records: Gathered = field(default_factory=Gathered)
    formats: dict[Source, list[str]] = field(default_factory=dict)
    """The sources that were read. Others, found in a folder, held nothing for us."""
    rejected: Spool = field(default_factory=lambda: Spool(REJECTED.to_frame()))
    notices: int = 0


class _PlatformUnknownError(Exception):
    """A plain table has to wait for the exports beside it, whose platform it takes."""


def read(sources: list[Source], options: ReadOptions, is_part: bool = False) -> Collection:
    """`is_part` says that the user named more, so these needn't hold a table or every column."""
    if unknown := [name for name in options.columns if name not in FIELDS]:
        raise InputError(f"There is no field {unknown[0]!r}. The fields are {', '.join(FIELDS)}.")
    with step("Reading files") as report, _seldom_collecting_garbage():
        reading = _Reading(options, report)
        # The smallest tables are the cheapest to begin twice, and the last needn't be.
        *first, last = sorted(sources, key=lambda source: source.path.stat().st_size)
        waiting = [source for source in first if not reading.add(source, may_wait=True)]
        for source in (last, *waiting):
            reading.add(source, may_wait=False)
    reading.warn_of_skipped()
    if not is_part:
        if not reading.collection.formats:
            raise InputError("None of these files holds posts, profiles or follows.")
        _check_wanted_columns(options, reading.columns_found)
    reading.platform_of_tables()
    return reading.collection


class _Reading:
    def __init__(self, options: ReadOptions, report: Callable[[str], None]) -> None:
        self.collection = Collection(options.platform and options.platform_name)
        self.columns_found: set[str] = set()
        self._options, self._report = options, report
        self._platforms: set[str] = set()
        self._skipped: list[str] = []

    def add(self, source: Source, may_wait: bool) -> bool:
        """Returns False, with nothing added, if the file has to wait."""
        problems = Problems(str(source))
        try:
            self._add(source, problems, may_wait)
        except _PlatformUnknownError:
            return False
        except NotWantedError:
            pass
        except UnrecognisedError as error:
            if source.named or source in self.collection.formats:
                raise
            self._skipped.append(str(error))
        else:
            for warning in problems.warnings():
                log.warning("%s", warning)
            for part in problems.rejected():
                self.collection.rejected.add(part)
        self.collection.notices += problems.notices
        return True

    def platform_of_tables(self) -> str:
        """The exports', if they agree on one."""
        if not self.collection.platform:
            do_agree = len(self._platforms) == 1
            self.collection.platform = min(self._platforms) if do_agree else DEFAULT_PLATFORM
        return self.collection.platform

    def warn_of_skipped(self) -> None:
        for reason in sorted(self._skipped)[:SKIPS_SHOWN]:
            log.warning("Skipped a file. %s", reason)
        if len(self._skipped) > SKIPS_SHOWN:
            log.warning("Skipped %d more files.", len(self._skipped) - SKIPS_SHOWN)

    def _add(self, source: Source, problems: Problems, may_wait: bool) -> None:
        def with_platform(batches: Iterable[Batch]) -> Iterator[Batch]:
            for number, batch in enumerate(batches):
                if batch.platform:
                    self._platforms.add(batch.platform)
                elif may_wait and not number and not self.collection.platform:
                    raise _PlatformUnknownError
                yield replace(batch, platform=batch.platform or self.platform_of_tables())

        def read_rows(batch: Batch) -> Batch:
            rows = READ_ROWS[batch.kind](batch.rows, str(batch.platform), problems)
            return replace(batch, rows=rows)

        finisher, count = Finisher(self._options, problems, source.saved_at()), 0
        batches = FileReader(source, self._options, problems).batches()
        for batch in _in_threads(read_rows, with_platform(batches)):
            if batch.rows.height:
                formats = self.collection.formats.setdefault(source, [])
                formats += [] if batch.format in formats else [batch.format]
                self.columns_found |= batch.as_asked
                self._keep(finisher.add(batch.kind, str(batch.platform), batch.rows))
                count += batch.rows.height
                self._report(f"{source}, {count:,} rows")
        if not count:
            raise _nothing_in(source, problems)
        self._keep(finisher.end())

    def _keep(self, parts: Iterable[Records]) -> None:
        for records in parts:
            self.collection.records.add(records)
            self.collection.records.aliases.add(_ids_as_handles(records))


@contextmanager
def _seldom_collecting_garbage() -> Iterator[None]:
    """Decoded JSON has no cycles, and looking for them would take as long as decoding it."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _nothing_in(source: Source, problems: Problems) -> UnrecognisedError:
    if problems.first_rejected:
        line, reason = problems.first_rejected
        return UnrecognisedError(f"No record in {source} can be used. On line {line}: {reason}.")
    if problems.notices:
        return UnrecognisedError(
            f"{source} holds no posts, profiles or follows: only notices, counts or errors."
        )
    return UnrecognisedError(f"{source} has no rows.")


def _in_threads(work: Callable[[Batch], Batch], batches: Iterable[Batch]) -> Iterator[Batch]:
    """Work on a few batches, in order, while the next is parsed. Polars frees the interpreter."""
    with ThreadPoolExecutor(WORKERS) as pool:
        working: deque[Future[Batch]] = deque()
        for batch in batches:
            working.append(pool.submit(work, batch))
            if len(working) > WORKERS:
                yield working.popleft().result()
        yield from (future.result() for future in working)


def _check_wanted_columns(options: ReadOptions, found: set[str]) -> None:
    wanted = {field: name for field, name in options.columns.items() if name}
    wanted |= {KEPT + name: name for name in options.keep}
    if absent := [name for field, name in wanted.items() if field not in found]:
        raise InputError(f"No file has the column {absent[0]!r}, which --column or --keep names.")


def _ids_as_handles(records: Records) -> pl.DataFrame:
    """Tables often put handles under `user_id`. A mention or a follow then finds the account."""
    account = pl.col("account")
    named = [named_accounts(records.posts, records.follows), records.profiles["account"].unique()]
    return (
        pl.concat(named)
        .to_frame()
        .filter(~is_handle(account), cells.could_be_handle(name_in(account)))
        .select(
            account,
            handle=account.str.replace(":", "@").str.normalize("NFC").str.to_lowercase(),
            spelling=pl.lit(None, pl.String),
            seen=pl.lit(-1, pl.Int64),
        )
    )
