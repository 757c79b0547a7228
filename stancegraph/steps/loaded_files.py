"""Which files a study already holds, and what loading one again would do."""

from dataclasses import asdict, replace

from stancegraph.errors import InputError
from stancegraph.graph import append, runs
from stancegraph.graph.forgotten import Forgotten
from stancegraph.graph.history import History
from stancegraph.loaders import collection
from stancegraph.loaders.options import ReadOptions
from stancegraph.loaders.source import Source
from stancegraph.progress import log
from stancegraph.steps.workspace import Workspace

Files = dict[Source, dict[str, str]]
"""What a run records of each file: its `path` and zip `member`, a digest of its `content`, a
`stamp` that spares taking that again, and a `fingerprint` of the content with the options."""


def described(source: Source, content: str, stamp: str, options: ReadOptions) -> dict[str, str]:
    reading = asdict(replace(options, platform=options.platform_name))
    place = {"path": str(source.path.absolute()), "member": source.member or "", "stamp": stamp}
    return place | {"content": content, "fingerprint": runs.fingerprint(content, reading)}


def not_yet_loaded(found: list[Source], options: ReadOptions, history: History) -> Files:
    loaded = {file["fingerprint"] for file in history.loaded_files()}
    if history.unfinished_files():
        loaded = set()
    known = {(file.get("stamp"), file.get("member")): file for file in history.loaded_files()}
    files = {}
    for source in found:
        stamp = source.stamp()
        same = known.get((stamp, source.member or ""))
        files[source] = described(
            source, same["content"] if same else source.digest(), stamp, options
        )
    return {source: file for source, file in files.items() if file["fingerprint"] not in loaded}


def check_reloads(
    workspace: Workspace, files: Files, options: ReadOptions, history: History
) -> None:
    """A study only grows, so a corrected file or option cannot take back the earlier load."""
    earlier = history.loaded_files()
    contents = {file["content"] for file in earlier}
    places = {(file["path"], file.get("member", "")) for file in earlier}
    for source, file in files.items():
        if file["content"] in contents:
            read = collection.read([source], options, is_part=True)
            if forgotten := Forgotten.of(history):
                read.records, _ = forgotten.left_out_of(read.records, read.rejected)
            if not append.holds_all(workspace.database(), read.records.posts):
                raise InputError(
                    f"{source} was loaded before with other options, and these would add its "
                    "posts a second time. Use the same options, or a new folder for --study."
                )
        elif (file["path"], file["member"]) in places:
            log.warning(
                "%s has changed since it was loaded. What is new is added, and nothing is taken "
                "out. To start afresh, name a new folder with --study.",
                source,
            )
