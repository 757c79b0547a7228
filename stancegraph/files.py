"""Writing files so that nobody sees half of one, and private ones stay private."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from stancegraph.errors import InputError

PRIVATE = 0o600
"""The mode of a file that says anything of single accounts."""


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if nothing fails."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        draft.touch(mode)
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str, mode: int = 0o666) -> None:
    with replacing(path, mode) as draft:
        draft.write_text(text, encoding="utf-8")


def delete(folder: Path, pattern: str, but: Iterable[Path] = ()) -> None:
    """The files and folders that match the pattern."""
    for path in set(folder.glob(pattern)) - set(but):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def private_folder(path: Path) -> Path:
    """Make a folder that other users can't enter and that git won't commit."""
    path.mkdir(mode=0o700, exist_ok=True)
    if not (path / ".gitignore").exists():
        (path / ".gitignore").write_text("*\n")
    return path


def check_folder(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")


def check_ending(path: Path, *endings: str) -> None:
    if path.suffix.lower() not in endings:
        raise InputError(f"Cannot tell the format of {path}. End it in {', '.join(endings)}.")
    check_folder(path)
