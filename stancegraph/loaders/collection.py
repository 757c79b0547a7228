"""Read a user's files, each with the loader that its header calls for."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import polars as pl

from stancegraph.core.posts import KEPT, Records, is_handle, name_in, named_accounts
from stancegraph.errors import InputError
from stancegraph.loaders import cells, follows, plain_posts, tables
from stancegraph.loaders.options import ReadOptions
from stancegraph.loaders.problems import REJECTED, Problems, UnrecognisedError
from stancegraph.loaders.sources import Source
from stancegraph.loaders.tables.header import Header, HeaderFinder
from stancegraph.progress import log, step

LOADERS = {loader.LAYOUT.name: loader for loader in (plain_posts, follows)}
FIELDS = [name for loader in LOADERS.values() for name in loader.LAYOUT.fields]
WORKERS = 2

Batch = tuple[Header, pl.DataFrame]


@dataclass(frozen=True)
class Collection:
    records: Records
    formats: dict[Source, str]
    """The sources that were read. Others, found in a folder, were no tables of ours."""
    rejected: pl.DataFrame


def read(sources: list[Source], options: ReadOptions, is_part: bool = False) -> Collection:
    """`is_part` says that the user named more, so these needn't hold a table or every column."""
    if unknown := [name for name in options.columns if name not in FIELDS]:
        raise InputError(f"There is no field {unknown[0]!r}. The fields are {', '.join(FIELDS)}.")
    parts, formats, rejected = [], {}, []
    headers: set[str] = set()
    with step("Reading files") as report:
        for source in sources:
            problems = Problems(str(source))
            try:
                formats[source], records = _read_one(source, options, problems, headers, report)
            except UnrecognisedError as error:
                if source.named:
                    raise
                log.warning("Skipped a file. %s", error)
                continue
            parts.append(records)
            rejected += sorted(problems.rejected)
            for warning in problems.warnings():
                log.warning("%s", warning)
    if not is_part:
        if not parts:
            raise InputError("None of these files is a table of posts or follows.")
        _check_wanted_columns(options, headers)
    records = Records.concat(parts)
    aliases = pl.concat([records.aliases, _ids_as_handles(records)])
    return Collection(
        replace(records, aliases=aliases), formats, pl.DataFrame(rejected, REJECTED, orient="row")
    )


def _read_one(
    source: Source,
    options: ReadOptions,
    problems: Problems,
    headers: set[str],
    report: Callable[[str], None],
) -> tuple[str, Records]:
    layouts = [loader.LAYOUT for loader in LOADERS.values()]
    finder = HeaderFinder(str(source), layouts, options.columns, options.keep)
    batches, formats, count = defaultdict(list), {}, 0

    def read_batch(header: Header, batch: pl.DataFrame) -> Batch:
        return header, LOADERS[header.layout.name].read_batch(batch, options, problems)

    for header, rows in _in_threads(
        read_batch, tables.read(source, finder, problems, options.encoding)
    ):
        kind = header.layout.name
        batches[kind].append(rows)
        formats[kind] = f"{kind} ({header.container})"
        headers |= header.as_asked
        count += rows.height
        report(f"{source}, {count:,} rows")
    if not count and problems.rejected:
        _, line, reason, _ = min(problems.rejected)
        raise UnrecognisedError(f"No record in {source} can be used. On line {line}: {reason}.")
    if not count:
        raise UnrecognisedError(f"{source} has a header but no rows.")
    parts = [
        LOADERS[kind].finish(pl.concat(rows, how="diagonal"), options, problems)
        for kind, rows in batches.items()
    ]
    return " and ".join(formats.values()), Records.concat(parts)


def _in_threads(work: Callable[..., Batch], batches: Iterable[Batch]) -> Iterator[Batch]:
    """Work on a few batches, in order, while the next is parsed. Polars frees the interpreter."""
    with ThreadPoolExecutor(WORKERS) as pool:
        working: deque[Future[Batch]] = deque()
        for batch in batches:
            working.append(pool.submit(work, *batch))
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
    return (
        named_accounts(records.posts, records.follows)
        .to_frame()
        .filter(~is_handle(account), cells.could_be_handle(name_in(account)))
        .select(
            account,
            handle=account.str.replace(":", "@").str.normalize("NFC").str.to_lowercase(),
            spelling=pl.lit(None, pl.String),
            seen=pl.lit(-1, pl.Int64),
        )
    )
