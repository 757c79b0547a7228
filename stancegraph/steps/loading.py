"""Add files to a study: by bulk import if it is empty and its server is ours, else over Bolt."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from stancegraph.core.posts import KEPT, POSTS, Gathered
from stancegraph.core.spool import Spool
from stancegraph.errors import InputError, StudyError
from stancegraph.files import private_folder
from stancegraph.graph import append, bulk, mark, reader, runs, tables
from stancegraph.graph.forgotten import Forgotten
from stancegraph.graph.history import History
from stancegraph.loaders import collection, sources
from stancegraph.loaders.options import ReadOptions
from stancegraph.loaders.source import Source
from stancegraph.progress import log, step
from stancegraph.server import admin
from stancegraph.steps import loaded_files
from stancegraph.steps.exports import writing
from stancegraph.steps.workspace import Workspace

RESERVED = re.compile(r"key|id|collected|kind|text|created_at|lang|domains|given|(stance|p)_.*")


@dataclass(frozen=True)
class Loaded:
    """What the study now holds, and what this load did."""

    posts: int
    authors: int
    hashtags: int
    profiles: int
    follows: int
    new_posts: int
    changed: bool
    rejected: int
    rejected_file: Path | None


def load(
    workspace: Workspace,
    paths: Sequence[str | Path],
    options: ReadOptions,
    keep_partial: bool = False,
    demo: bool = False,
) -> Loaded:
    _check_kept(options.keep)
    if not paths and not keep_partial:
        raise InputError("Name at least one file or folder to load.")
    found = sources.find(paths)
    workspace.folder.create()
    with workspace.folder.exclusive():
        history, before = workspace.history(), workspace.mark()
        history.refuse_while_forgetting()
        held = reader.sizes(workspace.database()) if before.revision else None
        options = replace(options, platform=options.platform or before.platform)
        rejected, rejected_file = _add(workspace, found, options, history, demo)
        if keep_partial and history.unfinished_files():
            accepted = runs.Run("load", "", {"files": [], "keep_partial": True})
            with runs.recording(workspace.database(), accepted):
                log.info("Keeping what the interrupted load had written")
        changed = workspace.mark().revision != before.revision
        counts = held if held and not changed else reader.sizes(workspace.database())
        return Loaded(
            **counts,
            new_posts=counts["posts"] - (held["posts"] if held else 0),
            changed=changed,
            rejected=rejected,
            rejected_file=rejected_file,
        )


def _add(
    workspace: Workspace,
    found: list[Source],
    options: ReadOptions,
    history: History,
    demo: bool,
) -> tuple[int, Path | None]:
    """Returns how many records were left out, and where they are listed."""
    fresh = loaded_files.not_yet_loaded(found, options, history)
    if not fresh:
        return 0, None
    loaded_files.check_reloads(workspace, fresh, options, history)
    contents = sorted(file["fingerprint"] for file in fresh.values())
    run = runs.Run("load", runs.fingerprint(contents), asdict(options))
    with run.timing("read"):
        read = collection.read(list(fresh), options, len(fresh) < len(found), workspace.workers)
    if not read.formats:
        return 0, None
    refuse_mixing(workspace, demo)
    if forgotten := Forgotten.of(history):
        if (learnt := forgotten.learning_from(read.records)) != forgotten:
            runs.note(workspace.database(), runs.Run("forget", "", asdict(learnt)))
        read.records, read.rejected = learnt.left_out_of(read.records, read.rejected)
    run.scores |= {"rejected": read.rejected.height, "notices": read.notices}
    options = replace(options, platform=read.platform)
    run.settings["files"] = [
        loaded_files.described(source, fresh[source]["content"], fresh[source]["stamp"], options)
        | {"format": formats}
        for source, formats in read.formats.items()
    ]
    before = workspace.mark()
    own = (name.removeprefix(KEPT) for name in read.records.posts.columns if name not in POSTS)
    kept = sorted({*before.kept, *own})
    marked = replace(before, platform=before.platform or read.platform, kept=kept, demo=demo)
    is_empty = workspace.is_blank() or not (workspace.uri or mark.has_data(workspace.database()))
    (_import if is_empty and not forgotten else _append)(workspace, read.records, marked, run)
    return read.rejected.height, _save_rejected(workspace, read.rejected, run)


def _import(workspace: Workspace, records: Gathered, marked: mark.Mark, run: runs.Run) -> None:
    """The database is built aside and swapped in whole, with the study's mark already in it."""
    marked = replace(marked, revision=mark.new_revision(), indexed=False)
    server = workspace.server
    server.prepare()
    with admin.scratch_home(server.home) as scratch:
        with step("Building the graph"), run.timing("build"):
            # Every analysis reads posts by their authors, and then finds them side by side.
            inputs = bulk.write_files(scratch, tables.stream(records, by_author=True), marked)
        workspace.disconnect()
        with step("Importing into Neo4j"), run.timing("import"):
            server.swap_in(admin.bulk_import(scratch, inputs))
    with run.timing("open"):
        database = workspace.database()
    # The swap was all or nothing, so there is no unfinished state to guard against.
    runs.note(database, run)


def _append(workspace: Workspace, records: Gathered, marked: mark.Mark, run: runs.Run) -> None:
    database = workspace.database()
    with step("Comparing with the study"), run.timing("compare"):
        planned = append.plan(database, records, marked.kept)
    with runs.recording(database, run), step("Writing to Neo4j") as report:
        mark.update(database, platform=marked.platform, kept=marked.kept, demo=marked.demo)
        append.write(database, planned, marked.kept, report)


def _save_rejected(workspace: Workspace, rejected: Spool, run: runs.Run) -> Path | None:
    if not rejected.height:
        return None
    path = private_folder(workspace.folder.rejected) / f"load-{run.number}.csv"
    writing.write_parts(rejected.parts(), path)
    return path


def _check_kept(names: Sequence[str]) -> None:
    for name in names:
        if RESERVED.fullmatch(name):
            raise InputError(f"--keep {name}: posts already have a property of that name.")
        if not re.fullmatch(r"\w[\w .-]{0,99}", name):
            raise InputError(
                f"--keep {name!r}: a property's name has letters, digits, spaces and . _ - only. "
                "Punctuation is ignored in finding the column, so just leave it out."
            )


def refuse_mixing(workspace: Workspace, demo: bool) -> None:
    """Invented accounts among real ones would spoil every figure."""
    before = workspace.mark()
    if before.revision and before.demo != demo:
        holds = "the demo's invented accounts" if before.demo else "your own posts"
        raise StudyError(
            f"{workspace.folder.shown} holds {holds}, and the two must not mix. Add --study with "
            f"a new folder, such as --study {'my-study' if before.demo else 'demo'}."
        )
