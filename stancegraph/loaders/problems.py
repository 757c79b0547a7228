"""What went wrong in a file that could still be read."""

from dataclasses import dataclass, field

import polars as pl

from stancegraph.errors import InputError

REJECTED = pl.Schema(
    {"file": pl.String, "line": pl.Int64, "reason": pl.String, "record": pl.String}
)


class UnrecognisedError(InputError):
    """The file is no table of the wanted kind."""


@dataclass
class Problems:
    file: str
    rejected: list[tuple[str, int, str, str]] = field(default_factory=list)
    _doubts: dict[str, tuple[int, int, str]] = field(default_factory=dict)

    def reject(self, line: int, reason: str, record: str) -> None:
        """Note a record that is left out."""
        self.rejected.append((self.file, line, reason, record))

    def doubt(self, rows: pl.DataFrame, column: str, what: str) -> None:
        """Note cells that are left out of records that are kept."""
        if rows.height:
            count, line, example = self._doubts.get(what, (0, rows["line"][0], rows[column][0]))
            self._doubts[what] = (count + rows.height, line, example)

    def warnings(self) -> list[str]:
        return [
            f"{self.file}: {what} ({count:,} in all, such as {example[:60]!r} on line {line})."
            for what, (count, line, example) in self._doubts.items()
        ]
