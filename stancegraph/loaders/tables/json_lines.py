"""JSON Lines: one flat object per line."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec
import polars as pl

from stancegraph.loaders.problems import Problems, UnrecognisedError
from stancegraph.loaders.tables.header import BATCH_ROWS, ROWS_ABOVE_HEADER, Header, HeaderFinder
from stancegraph.loaders.tables.lines import Lines

# A float stays as it was written, so that an id mangled into one is seen to be.
_decode = msgspec.json.Decoder(dict[str, Any], float_hook=str).decode


def recognises(head: list[str]) -> bool:
    starts = [line.lstrip("\ufeff \t")[:1] for line in head[:ROWS_ABOVE_HEADER] if line.strip()]
    return 2 * starts.count("{") > len(starts) or starts[:1] == ["{"] or _is_array(head)


def _is_array(head: list[str]) -> bool:
    return bool(re.match(r"\s*\[\s*\{", "".join(line[:100] for line in head[:3])))


def read(
    lines: Lines, finder: HeaderFinder, problems: Problems
) -> Iterator[tuple[Header, pl.DataFrame]]:
    if _is_array(lines.head):
        raise UnrecognisedError(
            f"{finder.file} is one JSON array. Save it as JSON Lines, with one object per line."
        )
    objects = _objects(lines, problems)
    names: dict[str, None] = {}
    while batch := list(islice(objects, BATCH_ROWS)):
        # Objects leave out what they lack, so later batches can bring new keys.
        for _, record in batch:
            names |= dict.fromkeys(record)
        keys = list(names)
        header = finder.match(keys, "JSON Lines")
        if not header:
            raise finder.refusal([keys])
        columns = [
            pl.Series(name, [_text(record.get(keys[position])) for _, record in batch], pl.String)
            for name, position in header.positions.items()
        ]
        yield header, pl.DataFrame([*columns, pl.Series("line", [number for number, _ in batch])])


def _objects(lines: Lines, problems: Problems) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(lines, start=1):
        if not line.isspace():
            try:
                yield number, _decode(line.lstrip("\ufeff"))
            except (msgspec.DecodeError, RecursionError) as error:
                problems.reject(number, f"not one JSON object ({error})", line.rstrip("\n"))


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list):
        return " ".join(str(item) for item in value if isinstance(item, str | int))
    return None if isinstance(value, dict) else str(value)
