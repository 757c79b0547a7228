"""Find the files behind the paths that a user names."""

import mimetypes
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from stancegraph.errors import InputError
from stancegraph.loaders import packing
from stancegraph.loaders.source import Source, zip_at

ARCHIVE_VIEWER = "Your archive.html"
"""X's archives come with this page, and a folder of its scripts."""
MEDIA = ("image/", "video/", "audio/", "font/")


def single(path: str | Path) -> Source:
    found = find([path])
    if len(found) > 1:
        raise InputError(f"{path} holds several files. Name just one.")
    return found[0]


def find(paths: Iterable[str | Path]) -> list[Source]:
    """The sources in these files, folders and zip archives, each once."""
    sources: dict[tuple[Path, str | None], Source] = {}
    for path in (Path(name).expanduser() for name in paths):
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
        if not (path.is_dir() or path.is_file()):
            raise InputError(f"{path} is a pipe or a device. Save its content to a file first.")
        files = _files_below(path) if path.is_dir() else [path]
        found = [source for file in files for source in _sources_in(file, file == path)]
        if not found:
            raise InputError(f"There are no files in {path}.")
        for source in found:
            sources.setdefault((source.path.resolve(), source.member), source)
    for partner in filter(None, map(_partner, list(sources.values()))):
        sources.setdefault((partner.path.resolve(), partner.member), partner)
    return list(sources.values())


def _partner(source: Source) -> Source | None:
    """academictwitteR puts a page's handles and retweeted originals in a second file."""
    page = re.fullmatch(r"data_(\d+\.json.*)", source.name)
    return page and source.beside(f"users_{page[1]}")


def _files_below(top: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(top):
        # A study kept beside the data holds copies and results, not more data.
        folders[:] = sorted(
            name
            for name in folders
            if not _is_clutter(name) and not Path(folder, name, "study.json").exists()
        )
        if ARCHIVE_VIEWER in files and "assets" in folders:
            folders.remove("assets")
        paths = (Path(folder, name) for name in sorted(files) if not _is_clutter(name))
        yield from filter(Path.is_file, paths)


def _sources_in(path: Path, named: bool) -> list[Source]:
    whole = Source(path, named=named)
    head = whole.head(263)
    if head[257:] in (b"ustar\0", b"ustar "):
        raise InputError(f"{path} is a tar archive. Unpack it, and name the folder.")
    if not head.startswith(b"PK\x03\x04"):
        return [whole]
    try:
        entries = zip_at(path).infolist()
    except zipfile.BadZipFile as error:
        raise InputError(f"{path} is a damaged zip archive or workbook: {error}") from error
    packing.check(path, sum(entry.file_size for entry in entries), path.stat().st_size)
    members = sorted(entry.filename for entry in entries if not entry.is_dir())
    if {"[Content_Types].xml", "mimetype"} & set(members):
        return [whole]
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError(f"{path} is encrypted. Unpack it first.")
    viewers = [name for name in members if name.endswith(ARCHIVE_VIEWER)]
    assets = tuple(name.replace(ARCHIVE_VIEWER, "assets/") for name in viewers)
    members = [
        name
        for name in members
        if not (name.startswith(assets) or any(map(_is_clutter, name.split("/"))))
    ]
    return [Source(path, name, named and len(members) == 1) for name in members]


def _is_clutter(name: str) -> bool:
    is_media = (mimetypes.guess_type(name)[0] or "").startswith(MEDIA)
    return is_media or name.startswith((".", "~$", "__MACOSX", "README", ARCHIVE_VIEWER))
