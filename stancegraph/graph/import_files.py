"""The CSV files that Neo4j's bulk importer reads."""

from pathlib import Path

import polars as pl

from stancegraph.core.posts import LIST

TYPES: dict[object, str] = {
    pl.String: "string",
    pl.Int64: "long",
    pl.Float64: "double",
    pl.Boolean: "boolean",
    pl.Datetime: "datetime",
}


class ImportFiles:
    """Parts with the same columns share a file, since the importer is slow to begin one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._begun: list[tuple[str, list[str]]] = []

    def write(self, option: str, rows: pl.DataFrame) -> None:
        """`option` is `nodes` or `relationships`, perhaps with `=` and their label or type."""
        if rows.is_empty():
            return
        is_new = self._begun[-1:] != [(option, rows.columns)]
        if is_new:
            self._begun.append((option, rows.columns))
        with (self._folder / f"{len(self._begun)}.csv").open("ab") as file:
            rows.write_csv(file, include_header=is_new, datetime_format="%Y-%m-%dT%H:%M:%S%.fZ")

    def arguments(self) -> list[str]:
        files = enumerate(self._begun, start=1)
        return [
            f"--array-delimiter=U+{ord(LIST):04X}",
            *(f"--{option}={number}.csv" for number, (option, _) in files),
        ]


def properties(table: pl.DataFrame) -> list[pl.Series]:
    """The columns that have any value, under headers that give their types."""
    return [_typed(column) for column in table if column.null_count() < table.height]


def _typed(column: pl.Series) -> pl.Series:
    if isinstance(kind := column.dtype, pl.List):
        header = f"{column.name}:{TYPES[kind.inner.base_type()]}[]"
        return column.cast(pl.List(pl.String)).list.join(LIST).alias(header)
    return column.alias(f"{column.name}:{TYPES[kind.base_type()]}")
