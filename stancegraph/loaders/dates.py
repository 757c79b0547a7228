"""Times as people and programs write them, to milliseconds since 1970. No zone means UTC."""

import re
from datetime import UTC, datetime

import polars as pl
from dateutil import parser

from stancegraph.errors import InputError

COMMON = [
    "%Y-%m-%dT%H:%M:%S%.f%#z",
    "%Y-%m-%d %H:%M:%S%.f",
    "%Y-%m-%d %H:%M:%S%.f%#z",
    "%Y-%m-%dT%H:%M:%S%.f",
    "%a %b %d %H:%M:%S %z %Y",
    "%Y-%m-%d %H:%M:%S%.f UTC",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %I:%M %p",
    "%Y-%m-%d %I:%M:%S %p",
    "%Y-%m-%d",
]
"""Read a column at a time. Any other spelling is read a value at a time."""
YEAR_LAST = r"^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)\b"
SPREADSHEET_DAYS_TO_1970 = 25_569
LAST_MILLISECOND = 32_503_680_000_000


class Order:
    """Whether days or months come first in a file, which any one of its dates may settle."""

    def __init__(self, given: str | None, file: str) -> None:
        self._given, self._file = given, file
        self._day_first = self._month_first = self._undotted = False
        self._open_case: str | None = None

    def learn(self, cells: pl.Series) -> bool:
        """Returns whether reading these cells has to wait for the rest of the file."""
        if self._given or (dated := cells.filter(cells.str.contains(YEAR_LAST))).is_empty():
            return False
        first, second = (dated.str.extract(YEAR_LAST, group).cast(pl.Int8) for group in (1, 3))
        self._day_first |= (first > 12).any()
        self._month_first |= (second > 12).any()
        self._undotted |= (dated.str.extract(YEAR_LAST, 2) != ".").any()
        self._open_case = self._open_case or next(iter(dated.filter(first != second)), None)
        return True

    def is_day_first(self) -> bool:
        if self._given:
            return self._given == "day-first"
        if self._day_first != self._month_first:
            return self._day_first
        if not (self._undotted or self._month_first) or not self._open_case:
            return True
        raise InputError(
            f"{self._file} has dates such as {self._open_case!r}, which could be day "
            "first or month first. Add --dates day-first or --dates month-first."
        )


def parse(cells: pl.Series, order: Order) -> pl.Series:
    times = _fill_common(pl.repeat(None, len(cells), dtype=pl.Int64, eager=True), cells)
    if times.null_count() > cells.null_count():
        times = times.fill_null(_from_numbers(cells))
    if times.null_count() > cells.null_count():
        day_first = not cells.str.contains(YEAR_LAST).any() or order.is_day_first()
        cells = (
            cells.str.replace(YEAR_LAST, "${4}-${3}-${1}" if day_first else "${4}-${1}-${3}")
            .str.replace(r"^(\d\d-\d\d?-\d)", "20$1")
            .str.replace(r"^(\d{4})[/.](\d\d?)[/.]", "${1}-${2}-")
        )
        times = _fill_common(times, cells)
    others = cells.filter(times.is_null()).drop_nulls().unique()
    if others.is_empty():
        return times
    read = pl.Series([_parse_one(cell) for cell in others], dtype=pl.Int64)
    return times.fill_null(cells.replace_strict(others, read, default=None, return_dtype=pl.Int64))


def _fill_common(times: pl.Series, cells: pl.Series) -> pl.Series:
    for layout in COMMON:
        pending = (times.is_null() & cells.is_not_null()).arg_true()
        if pending.is_empty():
            break
        parsed = cells[pending].str.to_datetime(layout, time_unit="ms", strict=False).dt.epoch("ms")
        # A two-digit year would pass for one of the first century.
        is_recent = (parsed > 0).fill_null(False)
        times = times.scatter(pending.filter(is_recent), parsed.filter(is_recent))
    return times


def _from_numbers(cells: pl.Series) -> pl.Series:
    """Spreadsheet days, or Unix time in any unit. Their ranges don't overlap for social media."""
    unrounded = cells.str.replace(r"^\d([.,]\d{1,5})?E.*", "")
    number = pl.lit(unrounded.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False))
    milliseconds = pl.coalesce(
        pl.when(number.is_between(30_000, 80_000)).then(
            ((number - SPREADSHEET_DAYS_TO_1970) * 86_400).round() * 1000
        ),
        *(
            pl.when((number / per_second).is_between(4e8, 5e9)).then(number / per_second * 1000)
            for per_second in (1, 1e3, 1e6, 1e9)
        ),
    )
    return pl.select(milliseconds.round().cast(pl.Int64)).to_series()


def _parse_one(cell: str) -> int | None:
    def zone(name: str | None, offset: int | None) -> int:
        if offset is None and name:
            raise ValueError(f"the zone {name} has more than one meaning")
        return offset or 0

    # JavaScript's GMT+0100 is ahead of UTC; dateutil would take it for POSIX's, which is behind.
    cell = re.sub(r"(GMT|UTC)(?=[+-]\d)| \(.*\)$", "", cell[:100])
    try:
        one, other = (
            parser.parse(cell, default=datetime(year, month, month), tzinfos=zone)
            for year, month in ((2000, 1), (2004, 3))
        )
        # A date with a part missing takes it from the default, and so comes out differently.
        time = round(one.replace(tzinfo=one.tzinfo or UTC).timestamp() * 1000)
    except (ValueError, OverflowError):
        return None
    return time if one == other and 0 < time < LAST_MILLISECOND else None
