"""Read one file into records. It depends on no other, so files can be read anywhere."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import polars as pl

from stancegraph.core.posts import Records, is_handle, name_in, named_accounts
from stancegraph.errors import InputError
from stancegraph.loaders import cells
from stancegraph.loaders.formats import FileReader, NotWantedError
from stancegraph.loaders.options import DEFAULT_PLATFORM, ReadOptions
from stancegraph.loaders.problems import Problems, UnrecognisedError
from stancegraph.loaders.rows import follows, posts, profiles
from stancegraph.loaders.rows.batch import Batch
from stancegraph.loaders.rows.finishing import Finisher
from stancegraph.loaders.source import Source
from stancegraph.threads import in_threads

READ_ROWS = {"posts": posts.read, "follows": follows.read, "profiles": profiles.read}


@dataclass(frozen=True)
class Platforms:
    of_tables: str | None
    of_exports: frozenset[str] = frozenset()

    def settled(self) -> "Platforms":
        """Plain tables take the exports' platform, if those agree on one."""
        agreed = min(self.of_exports) if len(self.of_exports) == 1 else DEFAULT_PLATFORM
        return replace(self, of_tables=self.of_tables or agreed)

    def __or__(self, other: "Platforms") -> "Platforms":
        return Platforms(self.of_tables or other.of_tables, self.of_exports | other.of_exports)


@dataclass
class Summary:
    platforms: Platforms
    formats: list[str] = field(default_factory=list)
    columns_found: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    notices: int = 0
    must_wait: bool = False
    """A plain table has to wait for the exports beside it, whose platform it takes."""
    skipped: str | None = None
    """Why a file that was only found in a folder was of no use."""


class _PlatformUnknownError(Exception):
    pass


def read(
    task: tuple[Source, int], options: ReadOptions, platforms: Platforms, may_wait: bool
) -> Iterator[Records | pl.DataFrame | Summary]:
    """For a source and its file's size: its records, then those rejected, then a summary."""
    source, size = task
    if not source.path.is_file() or source.path.stat().st_size < size:
        raise InputError(f"A worker cannot see {source.path}. Every node needs it at that path.")
    problems, summary = Problems(str(source)), Summary(platforms)
    try:
        with _seldom_collecting_garbage():
            yield from map(
                _with_ids_as_handles, _records(source, options, problems, summary, may_wait)
            )
    except _PlatformUnknownError:
        yield Summary(platforms, must_wait=True)
        return
    except NotWantedError:
        pass
    except UnrecognisedError as error:
        if source.named or summary.formats:
            raise
        summary.skipped = str(error)
    else:
        summary.warnings = list(problems.warnings())
        yield from problems.rejected()
    summary.notices = problems.notices
    yield summary


def _records(
    source: Source, options: ReadOptions, problems: Problems, summary: Summary, may_wait: bool
) -> Iterator[Records]:
    def with_platform(batches: Iterable[Batch]) -> Iterator[Batch]:
        for number, batch in enumerate(batches):
            if batch.platform:
                summary.platforms |= Platforms(None, frozenset([batch.platform]))
            elif may_wait and not number and not summary.platforms.of_tables:
                raise _PlatformUnknownError
            else:
                summary.platforms = summary.platforms.settled()
            yield replace(batch, platform=batch.platform or summary.platforms.of_tables)

    def read_rows(batch: Batch) -> Batch:
        return replace(batch, rows=READ_ROWS[batch.kind](batch.rows, str(batch.platform), problems))

    finisher = Finisher(options, problems, source.saved_at())
    batches = FileReader(source, options, problems).batches()
    for batch in in_threads(read_rows, with_platform(batches)):
        if batch.rows.height:
            summary.formats += [] if batch.format in summary.formats else [batch.format]
            summary.columns_found |= batch.as_asked
            yield from finisher.add(batch.kind, str(batch.platform), batch.rows)
    if not summary.formats:
        raise _nothing_in(source, problems)
    yield from finisher.end()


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


def _with_ids_as_handles(records: Records) -> Records:
    """Tables often put handles under `user_id`. A mention or a follow then finds the account."""
    account = pl.col("account")
    named = [named_accounts(records.posts, records.follows), records.profiles["account"].unique()]
    aliases = (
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
    return replace(records, aliases=pl.concat([records.aliases, aliases]))
