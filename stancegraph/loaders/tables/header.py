"""Tell which kind of table a header row begins, and which column holds which field."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from stancegraph.core.posts import KEPT
from stancegraph.errors import InputError
from stancegraph.loaders.problems import UnrecognisedError

ROWS_ABOVE_HEADER = 50
BATCH_ROWS = 100_000
RAW = "="
"""Before a field's name: the column with that very header, which an export's own map reads."""

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    fields: Mapping[str, Sequence[str]]
    """Each field, and other headers that mean it where its own is absent."""
    required: Sequence[Sequence[str]]
    """A table has at least one field from each group. KEPT stands for any that the user keeps."""
    needs: str = ""
    """What to tell a user whose table fits no layout."""
    unless: Sequence[str] = ()
    """Headers that such a table never has."""
    others: str | None = None
    """If set, the remaining columns are read too, with this before their headers."""
    may_repeat: Collection[str] = ()
    """Fields for which the first of several columns with one header will do."""
    is_literal: bool = False
    """Every column is read, as RAW and its header, and only that very spelling is `required`."""
    rows_may_stop_anywhere: bool = False
    unheaded: Callable[[Rows], dict[str, int] | None] | None = None
    """The fields' positions, if these rows are such a table without a header."""


@dataclass(frozen=True)
class Header:
    layout: Layout
    container: str
    positions: dict[str, int]
    as_asked: set[str]
    """The fields found under a header that the user named."""
    names: Sequence[str | None] = ()
    """The header row. A table whose layout was guessed has none."""


@dataclass(frozen=True)
class HeaderFinder:
    file: str
    layouts: Sequence[Layout]
    columns: Mapping[str, str]
    """The user's own headers for fields. An empty one means that the field is not to be read."""
    keep: Sequence[str]

    def match(self, row: Sequence[str | None], container: str) -> Header | None:
        names = [plain(name or "") for name in row]
        first_with = {name: position for position, name in reversed(list(enumerate(names)))}
        exact = {name: position for position, name in reversed(list(enumerate(row)))}
        asked = {**self.columns, **{KEPT + name: name for name in self.keep}}
        as_asked = {
            field: first_with[plain(name)]
            for field, name in asked.items()
            if name and plain(name) in first_with
        }
        for layout in self.layouts:
            positions = self._positions(layout, first_with, exact, as_asked)
            if layout.is_literal:
                positions = {RAW + name: place for place, name in enumerate(row) if name}
            found = {KEPT if field.startswith(KEPT) else field for field in positions}
            is_ruled_out = any(plain(name) in first_with for name in layout.unless)
            if all(found.intersection(group) for group in layout.required) and not is_ruled_out:
                if not layout.is_literal:
                    self._refuse_twins(row, layout, positions)
                if layout.others:
                    positions |= {
                        layout.others + (row[position] or "").strip(): position
                        for name, position in first_with.items()
                        if name and position not in positions.values()
                    }
                return Header(layout, container, positions, set(as_asked), row)
        return None

    def guess(self, rows: Rows, container: str) -> tuple[int, Header] | None:
        """For a file with no header: how many rows lie above the table, and its columns."""
        for above, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
            filled = [cell for cell in row if cell.strip()]
            for layout in self.layouts if filled else ():
                if layout.unheaded and (positions := layout.unheaded(rows[above:])):
                    return above, Header(layout, container, positions, set())
            # Titles and comments can lie above. A header that says something else cannot.
            if len(filled) > 1 and not filled[0].startswith(("#", "%")):
                break
        return None

    def refusal(self, rows: Iterable[Sequence[str | None]]) -> UnrecognisedError:
        """The error for a file in which none of these rows is a header."""
        named = [[name for name in row if name and name.strip()] for row in rows]
        known = {plain(name) for layout in self.layouts for name in layout.fields}
        likeliest = max(
            named, key=lambda row: (len(known & set(map(plain, row))), len(row)), default=[]
        )
        if not likeliest:
            return UnrecognisedError(f"{self.file} is empty.")
        shown = ", ".join(repr(name[:30]) for name in likeliest[:20])
        needs = " ".join(layout.needs for layout in self.layouts if layout.needs)
        return UnrecognisedError(f"{self.file} has the columns {shown}. {needs}")

    def _positions(
        self,
        layout: Layout,
        first_with: dict[str, int],
        exact: dict[str | None, int],
        as_asked: dict[str, int],
    ) -> dict[str, int]:
        positions = {
            field: position
            for field, position in as_asked.items()
            if field in layout.fields or field.startswith(KEPT)
        }
        # A column that the user has given to one field is not also another's.
        taken = {plain(name) for name in self.columns.values()}
        for field, others in layout.fields.items():
            for header in (
                [field.removeprefix(RAW), *others] if self.columns.get(field) != "" else ()
            ):
                name = plain(header)
                if name in first_with and (name not in taken or field.startswith(RAW)):
                    positions.setdefault(field, exact.get(header, first_with[name]))
        return positions

    def _refuse_twins(
        self, row: Sequence[str | None], layout: Layout, positions: dict[str, int]
    ) -> None:
        names = [plain(name or "") for name in row]
        for field, position in positions.items():
            if names.count(names[position]) > 1 and field not in layout.may_repeat:
                raise InputError(
                    f"{self.file} has more than one column named {row[position]!r}. "
                    "Rename or remove all but one."
                )


@lru_cache(4096)
def plain(header: str) -> str:
    """`User ID`, `userId` and `user_id` are one header."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold()) or header.strip()
