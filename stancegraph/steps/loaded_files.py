"""Which files a study already holds, and what loading one again would do."""

from dataclasses import asdict, replace

from stancegraph.errors import InputError
from stancegraph.graph import append, runs
from stancegraph.loaders import collection
from stancegraph.loaders.options import ReadOptions
from stancegraph.loaders.sources import Source
from stancegraph.progress import log
from stancegraph.steps.workspace import Workspace

Files = dict[Source, dict[str, str]]
"""What a run records of each file: its `path`, a digest of its `content`, and a `fingerprint` of
the content together with the options that it was read with."""


def not_yet_loaded(found: list[Source], options: ReadOptions, history: runs.History) -> Files:
    reading = asdict(replace(options, platform=options.platform_name))
    loaded = {file["fingerprint"] for file in history.loaded_files()}
    files = {}
    for source in found:
        content = source.digest()
        fingerprint = runs.fingerprint(content, reading)
        if fingerprint not in loaded or history.unfinished_files():
            path = str(source.path.absolute())
            files[source] = {"path": path, "content": content, "fingerprint": fingerprint}
    return files


def check_reloads(
    workspace: Workspace, files: Files, options: ReadOptions, history: runs.History
) -> None:
    """A study only grows, so a corrected file or option cannot take back the earlier load."""
    earlier = history.loaded_files()
    paths, contents = ({file[name] for file in earlier} for name in ("path", "content"))
    for source, file in files.items():
        if file["content"] in contents:
            keys = collection.read([source], options, is_part=True).records.posts["key"]
            if not append.holds_all(workspace.database(), keys):
                raise InputError(
                    f"{source} was loaded before with other options, and these would add its "
                    "posts a second time. Use the same options, or a new folder for --study."
                )
        elif file["path"] in paths:
            log.warning(
                "%s has changed since it was loaded. What is new is added, and nothing is taken "
                "out. To start afresh, name a new folder with --study.",
                source,
            )
