"""How a tool's table becomes rows of posts, and the pieces that such maps are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

from stancegraph.core.escapes import ESCAPES
from stancegraph.loaders import cells
from stancegraph.loaders.exports.nested_cells import parsed
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.rows import posts
from stancegraph.loaders.rows.batch import with_fields
from stancegraph.loaders.tables.header import RAW, Header, Layout

Columns = Mapping[str, str | pl.Expr]
"""For each field: a header, several with `|` between them, or an expression."""


@dataclass(frozen=True)
class ColumnMap:
    """A field that the map leaves out, or whose columns are absent, is read as in a plain table."""

    name: str
    platform: str
    marks: Sequence[str]
    """The headers that tell this table from others."""
    post: Columns
    more: Sequence[Columns] = ()
    """Further posts that a row holds, where it has their ids."""
    refusals: Mapping[str, pl.Expr] = field(default_factory=dict)
    """Why a row cannot be used."""

    @cached_property
    def layout(self) -> Layout:
        used = [how for columns in (self.post, *self.more) for how in columns.values()]
        used += [*self.refusals.values(), *self.marks]
        raw = {name: () for how in used for name in _sources(how)}
        fields = {**posts.LAYOUT.fields, **raw}
        return Layout(self.name, fields, list(map(_sources, self.marks)), may_repeat=fields)

    def headers(self, found: Mapping[str, str | None]) -> dict[str, str | None]:
        """For each field that is made from a single one of the columns found, its header."""
        sources = {name: found.keys() & _sources(how) for name, how in self.post.items()}
        return {name: found[raw.pop()] for name, raw in sources.items() if len(raw) == 1}

    def posts(
        self, batch: pl.DataFrame, header: Header, asked: Mapping[str, str], problems: Problems
    ) -> pl.DataFrame:
        """A field that the user has `asked` for is left as she has it."""
        given = batch.columns
        batch = with_fields(batch, [name for name in self.layout.fields if name.startswith(RAW)])
        for reason, is_refused in self.refusals.items():
            problems.reject_rows(batch.filter(is_refused).select(given), reason)
            batch = batch.remove(is_refused)

        def mapped(columns: Columns) -> dict[str, pl.Expr]:
            return {
                name: _expression(how).cast(pl.String)
                for name, how in columns.items()
                if asked.get(name) != "" and header.positions.keys() & _sources(how)
            }

        own = {name: how for name, how in mapped(self.post).items() if name not in header.as_asked}
        tables = [batch.with_columns(**own).drop(f"^{RAW}.*$")]
        for fields in map(mapped, self.more):
            if "id" in fields:
                others = batch.select("line", **fields)
                tables.append(others.filter(cells.present(pl.col("id")).is_not_null()))
        return pl.concat(tables, how="diagonal")


def column(headers: str) -> pl.Expr:
    """The first of these columns that has a value."""
    return pl.coalesce(RAW + header for header in headers.split("|"))


def value(headers: str) -> pl.Expr:
    return cells.present(column(headers))


def unescaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(ESCAPES)


def each(headers: str, *keys: str, where: tuple[str, str] | None = None) -> pl.Expr:
    """From a cell that lists objects, the first of these keys that each has. Strings stay."""

    def pick(item: Any) -> Any:
        if not isinstance(item, dict):
            return item
        is_wanted = not where or item.get(where[0]) == where[1]
        return next((item[key] for key in keys if item.get(key) and is_wanted), None)

    def listed(cell: str) -> str:
        items = parsed(cell)
        return " ".join(
            str(item) for item in map(pick, items if isinstance(items, list) else ()) if item
        )

    def of_objects(column: pl.Series) -> pl.Series:
        picked = [cell and (listed(cell) if "{" in cell else cell) for cell in column]
        return pl.Series(picked, dtype=pl.String).replace("", None)

    return value(headers).map_batches(of_objects, pl.String, is_elementwise=True)


def _expression(how: str | pl.Expr) -> pl.Expr:
    return column(how) if isinstance(how, str) else how


def _sources(how: str | pl.Expr) -> list[str]:
    return _expression(how).meta.root_names()
