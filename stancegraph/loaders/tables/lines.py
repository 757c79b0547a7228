"""A text file, by lines or by blocks of them."""

import io
from collections.abc import Iterator
from typing import TextIO

from stancegraph.errors import InputError

LONGEST_LINE = 16 << 20
HEAD_LINES = 2000
BLOCK_CHARACTERS = 2 << 20


class Lines:
    """The first lines can be looked at in `head`. They are still there to be read."""

    def __init__(self, text: TextIO, file: str) -> None:
        self._text, self._file = text, file
        self._ahead = io.StringIO()
        self.head: list[str] = []
        self.has_more = False
        size = 0
        for line in self:
            self.head.append(line)
            size += len(line)
            if len(self.head) == HEAD_LINES or size > LONGEST_LINE:
                self.has_more = True
                break
        self._ahead = io.StringIO("".join(self.head))

    def __iter__(self) -> Iterator[str]:
        return iter(self._line, "")

    def block(self) -> str:
        """Many whole lines. Empty at the end of the file."""
        return self._ahead.read() + self._text.read(BLOCK_CHARACTERS) + self._line()

    def _line(self) -> str:
        line = self._ahead.readline() or self._text.readline(LONGEST_LINE)
        if len(line) == LONGEST_LINE:
            raise InputError(f"{self._file} has a line of over {LONGEST_LINE:,} characters.")
        return line
