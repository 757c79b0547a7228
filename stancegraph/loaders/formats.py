"""Tell a file's format from its content, and read it as batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from stancegraph.loaders import tables
from stancegraph.loaders.exports import column_maps, nested_cells, x_archive
from stancegraph.loaders.exports.found import as_text
from stancegraph.loaders.exports.objects import READERS, Objects
from stancegraph.loaders.options import ReadOptions
from stancegraph.loaders.problems import Problems, UnrecognisedError
from stancegraph.loaders.rows import follows, posts, profiles
from stancegraph.loaders.rows.batch import Batch, Kind
from stancegraph.loaders.source import Source
from stancegraph.loaders.tables.flat_objects import FlatObjects
from stancegraph.loaders.tables.header import Header, HeaderFinder
from stancegraph.loaders.tables.json_values import JsonFile

OBJECT_ROWS = 20_000
KINDS: dict[str, Kind] = {
    posts.LAYOUT.name: "posts",
    follows.LAYOUT.name: "follows",
    profiles.LAYOUT.name: "profiles",
    profiles.LIST_LAYOUT.name: "profiles",
}


class NotWantedError(Exception):
    """A known part of an export that has nothing for us, and needs no mention."""


@dataclass(frozen=True)
class FileReader:
    source: Source
    options: ReadOptions
    problems: Problems

    def batches(self) -> Iterator[Batch]:
        self.source.check_packing()
        file = JsonFile(self.source, self.options.encoding)
        if file.is_json():
            yield from self._of_json(file)
            return
        found = tables.read(self.source, self._finder, self.problems, self.options.encoding)
        for header, rows in found:
            yield from self._of_table(header, rows)

    @cached_property
    def _finder(self) -> HeaderFinder:
        layouts = [
            *(export.layout for export in column_maps.ALL),
            *([] if any(self.options.columns.values()) else nested_cells.LAYOUTS),
            *(kind.LAYOUT for kind in (posts, follows, profiles)),
            profiles.LIST_LAYOUT if self.options.lists_follows else profiles.UNOWNED_LIST,
        ]
        return HeaderFinder(str(self.source), layouts, self.options.columns, self.options.keep)

    def _of_json(self, file: JsonFile) -> Iterator[Batch]:
        # Naming a key with --column says that the objects are the rows of a plain table.
        readers = [] if any(self.options.columns.values()) and self._has_asked(file) else READERS
        if x_archive.holds(file):
            if not (reader := x_archive.reader(self.source, file)):
                raise NotWantedError
            readers = [reader]
        objects = Objects(readers, file.container, self.options.keep, self.problems)
        flat, others, any_known = FlatObjects(self._finder, file.container), [], False
        for line, value in file.values(self.problems):
            if objects.read(line, value):
                any_known = True
            elif isinstance(value, dict):
                others.append((line, value))
            else:
                self.problems.reject(line, "not a JSON object", as_text(value))
            if objects.rows_held >= OBJECT_ROWS:
                yield from objects.batches()
            if len(others) >= OBJECT_ROWS:
                yield from self._of_others(flat, others, any_known)
                others = []
        yield from objects.batches()
        if others:
            yield from self._of_others(flat, others, any_known)
        if file.variable and not (any_known or others or self.problems.first_rejected):
            raise NotWantedError

    def _has_asked(self, file: JsonFile) -> bool:
        _, first = next(file.values(Problems("")), (0, None))
        header = isinstance(first, dict) and self._finder.match(list(first), "")
        return bool(header and header.as_asked & self.options.columns.keys())

    def _of_others(
        self, flat: FlatObjects, objects: list[tuple[int, dict[str, Any]]], is_export: bool
    ) -> Iterator[Batch]:
        try:
            header, rows = flat.table(objects)
        except UnrecognisedError:
            if not is_export:
                raise
            for line, record in objects:
                self.problems.reject(line, "in no format that is known", as_text(record))
        else:
            yield from self._of_table(header, tables.tidied(rows))

    def _of_table(self, header: Header, rows: pl.DataFrame) -> Iterator[Batch]:
        layout, asked = header.layout, frozenset(header.as_asked)
        name = f"{layout.name} ({header.container})"
        if layout is profiles.UNOWNED_LIST:
            raise UnrecognisedError(
                f"{self.source} lists accounts, but not whose followers they are. Add "
                "--followers-of ACCOUNT or --followed-by ACCOUNT."
            )
        headers = {field: header.names[n] for field, n in header.positions.items() if header.names}
        self.problems.headers |= headers
        if layout in nested_cells.LAYOUTS:
            self.problems.headers |= nested_cells.headers_of_ids(header.names)
            objects = Objects(READERS, header.container, self.options.keep, self.problems)
            for line, record in nested_cells.objects(rows):
                if not objects.read(line, record):
                    self.problems.reject(line, "its user cell cannot be read", as_text(record))
            yield from objects.batches()
        elif export := next((one for one in column_maps.ALL if one.layout is layout), None):
            self.problems.headers |= export.headers(headers)
            found = export.posts(rows, header, self.options.columns, self.problems)
            yield Batch("posts", name, export.platform, found, asked)
        else:
            if layout is profiles.LAYOUT:
                profiles.refuse_posts(rows, str(self.source))
            if KINDS[layout.name] == "profiles":
                rows = rows.with_columns(is_listed=pl.lit("1"))
            elif not header.names:
                self.problems.assume("there is no header, so the first column follows the second")
            yield Batch(KINDS[layout.name], name, None, rows, asked)
