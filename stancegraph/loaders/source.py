"""A file or a member of a zip archive, and opening it, compressed or not."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import BinaryIO, TextIO, cast

import chardet
import xxhash
from xopen import xopen

from stancegraph.errors import InputError
from stancegraph.loaders import packing
from stancegraph.loaders.problems import UnrecognisedError
from stancegraph.progress import log

SAMPLE_BYTES, BLOCK_BYTES = 4 << 20, 1 << 20
ENCODINGS = [
    *["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
    *["cp874", "cp932", "gb18030", "cp949", "big5", *(f"cp125{digit}" for digit in range(7))],
]
"""Unicode, and the code pages in which Excel saves CSV."""


@dataclass(frozen=True)
class Source:
    """A file, or one member of a zip archive."""

    path: Path
    member: str | None = None
    named: bool = True
    """False for a file found in a folder or an archive, which may well be something else."""

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name if self.member else self.path.name

    def beside(self, name: str) -> "Source | None":
        """The file of this name in the same folder, if there is one."""
        if not self.member:
            path = self.path.with_name(name)
            return Source(path, named=False) if path.is_file() else None
        member = str(PurePosixPath(self.member).with_name(name))
        return Source(self.path, member, False) if member in zip_at(self.path).NameToInfo else None

    @contextmanager
    def open(self, may_be_cut: bool = False) -> Iterator[BinaryIO]:
        """With `may_be_cut`, compressed data that stops short just ends there."""
        with self._metered(may_be_cut) as unpacked:
            yield cast(BinaryIO, io.BufferedReader(unpacked, 1 << 16))

    @contextmanager
    def open_seekable(self) -> Iterator[BinaryIO]:
        """For Parquet and workbooks. Any that is compressed again is unpacked into memory."""
        with self._open_packed() as packed:
            is_plain = packed.peek(4)[:4] == self.head(4)  # type: ignore[attr-defined]
            if is_plain:
                yield packed
        if not is_plain:
            with self.open() as unpacked:
                yield io.BytesIO(unpacked.read())

    def check_packing(self) -> None:
        """Unpacking alone is far quicker than reading up to the limit would be."""
        with self._metered(may_be_cut=True) as unpacked:
            blocks = io.BufferedReader(unpacked)
            while blocks.read(BLOCK_BYTES) and unpacked.is_suspect():
                pass

    def size(self) -> int:
        """On the disk."""
        if self.member:
            return zip_at(self.path).getinfo(self.member).compress_size
        return self.path.stat().st_size

    @contextmanager
    def _metered(self, may_be_cut: bool) -> Iterator[packing.Metered]:
        entry = zip_at(self.path).getinfo(self.member) if self.member else None
        scale = entry.compress_size / max(entry.file_size, 1) if entry else 1
        with self._open_packed() as packed, xopen(packed, "rb", threads=0) as unpacked:
            yield packing.Metered(self, unpacked, lambda: scale * packed.tell(), may_be_cut)

    @contextmanager
    def _open_packed(self) -> Iterator[BinaryIO]:
        try:
            with (
                zip_at(self.path).open(self.member) if self.member else self.path.open("rb") as file
            ):
                yield cast(BinaryIO, file)
        except (
            OSError,
            EOFError,
            zlib.error,
            lzma.LZMAError,
            NotImplementedError,
            zipfile.BadZipFile,
        ) as error:
            raise InputError(f"Cannot read {self}: {error}") from error

    @contextmanager
    def open_text(self, encoding: str | None) -> Iterator[TextIO]:
        if not encoding:
            # The extra bytes tell the detector that its sample may end within a character.
            sample = self.head(SAMPLE_BYTES + 4)
            found = chardet.detect(sample, max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS)
            # A start in plain ASCII says nothing about the rest.
            encoding = "utf-8" if found["encoding"] == "ascii" else found["encoding"]
        if not encoding:
            raise UnrecognisedError(f"{self} is not text, Parquet or an Excel workbook.")
        if not encoding.lower().startswith("utf"):
            log.info("Reading %s as %s", self, encoding)
        try:
            with self.open() as binary:
                yield io.TextIOWrapper(binary, encoding)
        except UnicodeError as error:
            raise InputError(
                f"{self} is not all {encoding} text. Save it as UTF-8, or name its encoding, "
                "such as --encoding cp1252."
            ) from error

    def head(self, size: int) -> bytes:
        with self.open(may_be_cut=True) as binary:
            return binary.read(size)

    def saved_at(self) -> int:
        """In milliseconds since 1970."""
        return self.path.stat().st_mtime_ns // 1_000_000

    def stamp(self) -> str:
        """Changes whenever the file is written, and takes no reading."""
        status = self.path.stat()
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"

    def digest(self) -> str:
        """A fingerprint of the content."""
        digest = xxhash.xxh3_128()
        with self._open_packed() as binary:
            while block := binary.read(1 << 20):
                digest.update(block)
        return digest.hexdigest()


def zip_at(path: Path) -> zipfile.ZipFile:
    status = path.stat()
    return _opened_zip(path.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(1)
def _opened_zip(path: Path, *_version: int) -> zipfile.ZipFile:
    """Opening one takes time for every member, and X's archives have thousands."""
    return zipfile.ZipFile(path)
