"""Writing files so that nobody sees half of one, and private ones stay private."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if nothing fails."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str, mode: int = 0o666) -> None:
    with replacing(path) as draft:
        draft.touch(mode)
        draft.write_text(text, encoding="utf-8")


def private_folder(path: Path) -> Path:
    """Make a folder that other users can't enter and that git won't commit."""
    path.mkdir(mode=0o700, exist_ok=True)
    if not (path / ".gitignore").exists():
        (path / ".gitignore").write_text("*\n")
    return path
