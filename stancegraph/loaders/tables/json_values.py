"""The values in a JSON file, one at a time: lines, arrays, or documents end to end.

A value that is broken is set aside, and reading goes on at the next one that starts a line.
"""

import io
import json
import re
from collections.abc import Callable, Iterator
from typing import Any, TextIO

import msgspec

from stancegraph.errors import InputError
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.source import Source
from stancegraph.loaders.tables.header import ROWS_ABOVE_HEADER

LONGEST_VALUE = 64 << 20
START_BYTES = 1 << 16
WINDOW = 1 << 18
ASSIGNMENT = re.compile(r"\s*(?:var )?([A-Za-z_][\w.]*) ?=\s*(?=[\[{])")
"""X's archives hold their JSON in JavaScript files."""
OPENING = re.compile(r"""\s*((#|//|```).*\n\s*)*(\[\s*)*\{\s*(["'}]|$)|\s*\[\s*\]\s*$""")
PUNCTUATION = re.compile(r"[\s\ufeff\x00\[\],;]*")
UNDECODED = re.compile("[\udc80-\udcff]")

Values = Iterator[tuple[int, Any]]

# A float stays as it was written, so that an id mangled into one is seen to be.
_decode_line = msgspec.json.Decoder(float_hook=str).decode
# Slower, but it takes NaN and half an emoji, and says where a value ends.
_decode_at = json.JSONDecoder(parse_float=str, parse_constant=lambda _: None).raw_decode


class JsonFile:
    def __init__(self, source: Source, encoding: str | None) -> None:
        self._source = source
        with source.open(may_be_cut=True) as binary:
            # A page of tweets is one long line, which has to be seen to end.
            head = binary.read(START_BYTES) + binary.readline(LONGEST_VALUE // 8)
        self._encoding = encoding or json.detect_encoding(head)
        self._start = head.decode(self._encoding, errors="replace").lstrip("\ufeff")
        assignment = ASSIGNMENT.match(self._start)
        self.variable = assignment[1] if assignment else None
        lines = filter(str.strip, self._start.split("\n")[:ROWS_ABOVE_HEADER])
        self._lines = [line.rstrip() for line in lines]

    @property
    def container(self) -> str:
        return "JSON Lines" if self._is_lines() else "JSON"

    def is_json(self) -> bool:
        objects = sum(bool(OPENING.match(line)) for line in self._lines)
        return bool(self.variable or OPENING.match(self._start)) or 2 * objects > len(self._lines)

    def values(self, problems: Problems) -> Values:
        """Each with the line that it starts on. An array at the top gives its items."""
        with self._source.open(may_be_cut=True) as binary:
            text = io.TextIOWrapper(binary, self._encoding, errors="surrogateescape")
            try:
                if self._is_lines():
                    yield from _of_lines(text, problems)
                else:
                    yield from _Scanner(text.read, problems).values(bool(self.variable))
            except UnicodeError as error:
                raise InputError(f"{self._source} is not all {self._encoding} text.") from error

    def _is_lines(self) -> bool:
        lines = [line for line in self._lines if line.startswith("{") and line.endswith("}")]
        return not self.variable and 2 * len(lines) > len(self._lines)


def _of_lines(text: TextIO, problems: Problems) -> Values:
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_VALUE), ""), start=1):
        try:
            value = _decode_line(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            _check_length(len(line), problems, number)
            if not line.isspace():
                scanner = _Scanner(io.StringIO(line).read, problems, number)
                yield from scanner.values(whole_file=False)
        else:
            for item in value if isinstance(value, list) else [value]:
                yield number, item


class _Scanner:
    """Decodes from a window of the text, which grows until it holds a whole value."""

    def __init__(self, read: Callable[[int], str], problems: Problems, line: int = 1) -> None:
        self._read, self._problems, self._line = read, problems, line
        self._window, self._at = "", 0
        self._open_arrays = 0
        self._indent = ""

    def values(self, is_assigned: bool = False, whole_file: bool = True) -> Values:
        self._extend()
        if is_assigned:
            self._advance(self._window.index("=") + 1)
        while self._skip_punctuation():
            try:
                value, end = _decode_at(self._window, self._at)
            except (ValueError, RecursionError) as error:
                self._after(error)
                continue
            if end == len(self._window) and self._extend():
                continue
            line, record = self._line, self._advance(end)
            if not record.isascii() and UNDECODED.search(record):
                self._problems.reject(line, "not UTF-8 (--encoding names another)", record)
            else:
                yield line, value
        if self._open_arrays > 0 and whole_file:
            self._problems.reject(self._line, "the file ends before its array does", "")

    def _skip_punctuation(self) -> bool:
        """Returns whether anything is left."""
        while True:
            found = PUNCTUATION.match(self._window, self._at)
            assert found
            skipped = self._advance(found.end())
            self._open_arrays += skipped.count("[") - skipped.count("]")
            self._indent = (self._indent + skipped).rpartition("\n")[2][-100:]
            if self._at < len(self._window):
                return True
            if not self._extend():
                return False

    def _after(self, error: Exception) -> None:
        """Widen the window if the value may just be cut by it, or else step over the value."""
        indent = self._indent if self._indent.isspace() else ""
        following = re.compile(rf"\n{indent}(?=[\[{{])")
        beyond_error = following.search(self._window, getattr(error, "pos", self._at))
        if not beyond_error and self._extend():
            return
        # The next value can lie before the error, if the broken one seemed to take it in.
        next_value = following.search(self._window, self._at)
        line, record = self._line, self._advance(next_value.start() if next_value else None)
        cause = re.sub("( starting)? at$", "", getattr(error, "msg", "too deep or too long"))
        self._problems.reject(line, f"broken JSON ({cause.lower()})", record.rstrip("\n"))
        self._open_arrays *= bool(next_value)

    def _advance(self, end: int | None) -> str:
        passed = self._window[self._at : end]
        self._at += len(passed)
        self._line += passed.count("\n")
        if passed.strip(" \t\n[],"):
            self._indent = ""
        return passed

    def _extend(self) -> bool:
        held = len(self._window) - self._at
        _check_length(held, self._problems, self._line)
        more = self._read(min(max(WINDOW, held), LONGEST_VALUE - held))
        if more:
            self._window, self._at = self._window[self._at :] + more, 0
        return bool(more)


def _check_length(length: int, problems: Problems, line: int) -> None:
    if length >= LONGEST_VALUE:
        raise InputError(
            f"{problems.file} has a record of over {LONGEST_VALUE:,} characters, on line {line}."
        )
