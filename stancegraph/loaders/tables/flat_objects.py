"""JSON objects as the rows of a table, with a column per key."""

import json
from collections.abc import Sequence
from typing import Any

import polars as pl

from stancegraph.loaders.problems import encodable
from stancegraph.loaders.tables.header import RAW, Header, HeaderFinder

Numbered = Sequence[tuple[int, dict[str, Any]]]


class FlatObjects:
    def __init__(self, finder: HeaderFinder, container: str) -> None:
        self._finder, self._container = finder, container
        self._names: dict[str, None] = {}

    def table(self, objects: Numbered) -> tuple[Header, pl.DataFrame]:
        # Objects leave out what they lack, so later batches can bring new keys.
        for _, record in objects:
            self._names |= dict.fromkeys(record)
        keys = list(self._names)
        names = list(map(encodable, keys))
        header = self._finder.match(names, self._container)
        if not header:
            raise self._finder.refusal([names])
        columns = [
            texts(name, [record.get(keys[position]) for _, record in objects])
            for name, position in header.positions.items()
        ]
        return header, pl.DataFrame([*columns, pl.Series("line", [line for line, _ in objects])])


def texts(field: str, values: Sequence[Any]) -> pl.Series:
    """Values of any type as a column of text. An export's own columns keep their nesting."""
    try:
        return pl.Series(field, values, pl.String)
    except (TypeError, UnicodeError):
        nested = json.dumps if field.startswith(RAW) else _words
        cells = [
            None
            if value is None
            else str(value)
            if isinstance(value, int)
            else _text(value, nested)
            for value in values
        ]
        return pl.Series(field, cells, pl.String)


def _text(value: Any, nested: Any) -> str:
    return encodable(nested(value) if isinstance(value, list | dict) else str(value))


def _words(value: list[Any] | dict[str, Any]) -> str:
    items = value if isinstance(value, list) else []
    return " ".join(str(item) for item in items if isinstance(item, str | int))
