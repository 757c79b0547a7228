"""Where a reader of objects puts what it finds."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import polars as pl

from stancegraph.core.posts import KEPT, LIST
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.rows.batch import Kind
from stancegraph.loaders.tables.flat_objects import texts

Object = dict[str, Any]
NOTHING: Object = {}


class UnusableError(Exception):
    """Says why a record is left out."""


@dataclass(frozen=True)
class Reader:
    name: str
    platform: str
    recognises: Callable[[Object], object]
    read: Callable[[Object, "Found"], None]


class Found:
    """Readers index objects freely: whatever has another shape is rejected by `each`."""

    def __init__(self, problems: Problems, keep: Sequence[str]) -> None:
        self.line = 0
        self.now: Any = None
        """When the record's profiles were seen: by default, at the time of its first post."""
        self.profiled: set[Any] = set()
        """The accounts whose profiles this record has already given."""
        self.kept: set[str] = set()
        self._problems, self._keep = problems, keep
        self._rows: list[tuple[Kind, Object]] = []

    @property
    def count(self) -> int:
        return len(self._rows)

    def post(self, source: Object, is_context: bool, **fields: Any) -> None:
        if not fields["id"]:
            raise UnusableError("a post with no id")
        self.now = self.now or fields["created_at"]
        fields["is_context"] = "1" if is_context else None
        for name in self._keep:
            if (value := source.get(name, at(source, *name.split(".")))) is not None:
                fields[KEPT + name] = value
                self.kept.add(KEPT + name)
        self._add("posts", fields)

    def account(self, **fields: Any) -> None:
        if fields["user_id"] or fields.get("username"):
            fields["seen"] = self.now
            self._add("profiles", fields)

    def follow(self, follower: str, followee: str) -> None:
        self._add("follows", {"follower": follower, "followee": followee})

    def notice(self) -> None:
        self._problems.notices += 1

    def each(self, read: Callable[..., None], items: Iterable[Any], *more: Any) -> None:
        """Call `read(item, self, *more)`, so that one bad item costs nothing but itself."""
        for item in items:
            count = len(self._rows)
            try:
                read(item, self, *more)
                continue
            except UnusableError as error:
                reason = str(error)
            except KeyError as error:
                reason = f"{error} is missing"
            except (TypeError, AttributeError, ValueError, IndexError, RecursionError):
                reason = "a field is not of the kind that this format has"
            del self._rows[count:]
            self._problems.reject(self.line, reason, as_text(item))

    def take(self) -> Iterator[tuple[Kind, pl.DataFrame]]:
        held, self._rows = self._rows, []
        for kind in get_args(Kind):
            if rows := [row for its_kind, row in held if its_kind == kind]:
                names = sorted(set().union(*rows) - {"line"})
                values = zip(*[list(map(row.get, names)) for row in rows], strict=True)
                lines = pl.Series("line", [row["line"] for row in rows])
                yield kind, pl.DataFrame([*map(texts, names, values), lines])

    def _add(self, kind: Kind, fields: Object) -> None:
        fields["line"] = self.line
        self._rows.append((kind, fields))


def at(value: Any, *keys: str) -> Any:
    """The value at a path, or None if any step is missing."""
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def listed(items: Any, key: str) -> list[Any]:
    """One field of each object in a list. R writes `{}` for a list that is missing."""
    return [item[key] for item in items if item.get(key)] if items else []


def tags(names: Iterable[str]) -> str:
    """For a format whose own list of hashtags is the whole truth, even when it is empty."""
    return LIST.join(names) or LIST


def mentions(users: Any, id_key: str, handle_key: str) -> Object:
    """The two fields that name the mentioned accounts, in step."""
    named = [user for user in users or () if user.get(handle_key)]
    return {
        "mentioned_user_ids": " ".join(
            [str(user.get(id_key) or "@" + user[handle_key]) for user in named]
        ),
        "mentioned_usernames": " ".join([user[handle_key] for user in named]),
    }


def as_text(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, default=str)
    except (RecursionError, TypeError, ValueError):
        return "(cannot be shown)"
