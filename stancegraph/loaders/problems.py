"""What went wrong in a file that could still be read."""

from collections.abc import Iterator
from threading import Lock

import polars as pl

from stancegraph.core.spool import Spool
from stancegraph.errors import InputError

REJECTED = pl.Schema(
    {"file": pl.String, "line": pl.Int64, "reason": pl.String, "record": pl.String}
)
LONGEST_RECORD = 30_000
"""A spreadsheet's cell holds little more."""
RECORDS_HELD = 1000


class UnrecognisedError(InputError):
    """The file holds nothing of the wanted kind."""


class Problems:
    def __init__(self, file: str) -> None:
        self.file = file
        self.notices = 0
        """Sound records that are no post, profile or follow: limits, likes, deletions."""
        self.headers: dict[str, str | None] = {}
        """What the file calls each field, where that is known."""
        self.first_rejected: tuple[int, str] | None = None
        self._held: list[tuple[str, int, str, str]] = []
        self._rejected = Spool(REJECTED.to_frame())
        self._doubts: dict[str, tuple[int, int, str]] = {}
        self._assumptions: set[str] = set()
        self._lock = Lock()

    def reject(self, line: int, reason: str, record: str) -> None:
        """Note a record that is left out."""
        reason = encodable(reason[:200])
        with self._lock:
            self.first_rejected = min(self.first_rejected or (line, reason), (line, reason))
            self._held.append((self.file, line, reason, encodable(record[:LONGEST_RECORD])))
            if len(self._held) >= RECORDS_HELD:
                self._spool_held()

    def reject_rows(self, rows: pl.DataFrame, reason: str) -> None:
        for row in rows.iter_rows(named=True):
            line = row.pop("line")
            self.reject(line, reason, str({name: cell for name, cell in row.items() if cell}))

    def rejected(self) -> Iterator[pl.DataFrame]:
        self._spool_held()
        return (part.sort("line") for part in self._rejected.parts())

    def refuse_any(self) -> None:
        if self.first_rejected:
            line, reason = self.first_rejected
            raise InputError(f"{self.file}, line {line}: {reason}.")

    def doubt(self, rows: pl.DataFrame, column: str, what: str) -> None:
        """Note cells that are left out of records that are kept."""
        if rows.height:
            first = (0, rows["line"][0], rows[column][0])
            with self._lock:
                count, line, example = self._doubts.get(what, first)
                self._doubts[what] = (count + rows.height, line, example)

    def assume(self, what: str) -> None:
        self._assumptions.add(what)

    def warnings(self) -> Iterator[str]:
        yield from (f"{self.file}: {what}." for what in self._assumptions)
        for what, (count, line, example) in self._doubts.items():
            first = f"such as {example[:60]!r} on line {line}"
            yield f"{self.file}: {what} ({count:,} in all, {first})."
        if self.first_rejected:
            line, reason = self.first_rejected
            count = self._rejected.height + len(self._held)
            many = f"{count:,} records are left out, the first"
            records = "1 record is left out," if count == 1 else many
            yield f"{self.file}: {records} on line {line}: {reason}."

    def _spool_held(self) -> None:
        if self._held:
            self._rejected.add(pl.DataFrame(self._held, REJECTED, orient="row"))
            self._held = []


def encodable(text: str) -> str:
    """Half an emoji, which a cut text can end in, becomes a question mark."""
    return text.encode(errors="replace").decode()
