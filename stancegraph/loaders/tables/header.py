"""Tell which kind of table a header row begins, and which column holds which field."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from stancegraph.core.posts import KEPT
from stancegraph.errors import InputError
from stancegraph.loaders.problems import UnrecognisedError

ROWS_ABOVE_HEADER = 50
BATCH_ROWS = 200_000


@dataclass(frozen=True)
class Layout:
    name: str
    fields: Mapping[str, Sequence[str]]
    """Each field, and other headers that mean it where its own is absent."""
    required: Sequence[Sequence[str]]
    """A table has at least one field from each group."""
    advice: str = ""
    rows_may_stop_anywhere: bool = False

    def needs(self) -> str:
        groups = ", and ".join(" or ".join(group) for group in self.required)
        return f"A table of {self.name} needs {groups}{self.advice}."


@dataclass(frozen=True)
class Header:
    layout: Layout
    container: str
    positions: dict[str, int]
    as_asked: set[str]
    """The fields found under a header that the user named."""


@dataclass(frozen=True)
class HeaderFinder:
    file: str
    layouts: Sequence[Layout]
    columns: Mapping[str, str]
    """The user's own headers for fields. An empty one means that the field is not to be read."""
    keep: Sequence[str]

    def match(self, row: Sequence[str | None], container: str) -> Header | None:
        names = [plain(name or "") for name in row]
        asked = {**self.columns, **{KEPT + name: name for name in self.keep}}
        as_asked = {
            field: names.index(plain(name))
            for field, name in asked.items()
            if name and plain(name) in names
        }
        # A column that the user has given to one field is not also another's.
        free = set(names) - {plain(name) for name in self.columns.values()}
        for layout in self.layouts:
            positions = {
                field: position
                for field, position in as_asked.items()
                if field in layout.fields or field.startswith(KEPT)
            }
            for field, others in layout.fields.items():
                usual = [name for name in map(plain, [field, *others]) if name in free]
                if usual and self.columns.get(field) != "":
                    positions.setdefault(field, names.index(usual[0]))
            if all(any(field in positions for field in group) for group in layout.required):
                self._refuse_twins(row, positions)
                return Header(layout, container, positions, set(as_asked))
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
        needs = " ".join(layout.needs() for layout in self.layouts)
        return UnrecognisedError(f"{self.file} has the columns {shown}. {needs}")

    def _refuse_twins(self, row: Sequence[str | None], positions: dict[str, int]) -> None:
        names = [plain(name or "") for name in row]
        for position in positions.values():
            if names.count(names[position]) > 1:
                raise InputError(
                    f"{self.file} has more than one column named {row[position]!r}. "
                    "Rename or remove all but one."
                )


def plain(header: str) -> str:
    """`User ID`, `userId` and `user_id` are one header."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold()) or header.strip()
