"""The limit on how far a file may grow as it is unpacked."""

import io
from collections.abc import Callable
from typing import Any

from stancegraph.errors import InputError

MOST_GROWTH = 200
"""Posts shrink 5 to 40 times."""
ALWAYS_ALLOWED = 64 << 20
LOOKAHEAD = 1 << 20
"""How far a decompressor may have read beyond what it has given."""


def is_suspect(unpacked: float, packed: float) -> bool:
    return unpacked > MOST_GROWTH * packed


def check(file: object, unpacked: float, packed: float) -> None:
    if unpacked > ALWAYS_ALLOWED and is_suspect(unpacked, packed):
        raise InputError(
            f"{file} unpacks to over {MOST_GROWTH} times its size, which no collection of posts "
            "does. If you trust it, save it uncompressed first."
        )


class Metered(io.RawIOBase):
    """Unpacked data, which is checked against `packed_so_far` as it is read."""

    def __init__(
        self, file: object, unpacked: Any, packed_so_far: Callable[[], float], may_be_cut: bool
    ) -> None:
        self._file, self._unpacked, self._may_be_cut = file, unpacked, may_be_cut
        self._packed_so_far, self._count = packed_so_far, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._unpacked.readinto1(buffer)
        except EOFError:
            if self._may_be_cut:
                return 0
            raise
        except Exception as error:
            # Each decompressor has a kind of error of its own.
            raise OSError(error) from error
        self._count += count
        check(self._file, self._count, self._packed_so_far())
        return count

    def is_suspect(self) -> bool:
        return is_suspect(self._count + LOOKAHEAD * MOST_GROWTH, self._packed_so_far())
