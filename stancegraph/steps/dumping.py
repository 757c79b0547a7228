"""A study's graph as one file that Neo4j's own tools load, and back."""

import shutil
from contextlib import closing
from pathlib import Path

from stancegraph.cypher.runner import Database
from stancegraph.errors import InputError, ServerError, StudyError
from stancegraph.files import PRIVATE, check_ending, replacing
from stancegraph.graph import mark, reader
from stancegraph.progress import step
from stancegraph.server import admin
from stancegraph.steps.exports import looks
from stancegraph.steps.workspace import Workspace


def dump(workspace: Workspace, output: Path) -> Path:
    check_ending(output, ".dump")
    with workspace.folder.exclusive():
        _require_private(workspace)
        # This also starts the server, which recovers a store that was not closed cleanly.
        workspace.history().require_collection()
        server = workspace.server
        workspace.disconnect()
        server.release()
        with (
            server.paused(),
            admin.scratch_home(server.home) as scratch,
            step("Writing the dump"),
            replacing(output) as draft,
        ):
            written = admin.dump(server.home, scratch)
            written.chmod(PRIVATE)
            shutil.move(written, draft)
    return output


def restore(workspace: Workspace, path: Path) -> dict[str, int]:
    """Returns how large the collection is."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    workspace.folder.create()
    with workspace.folder.exclusive():
        _require_private(workspace)
        if not workspace.is_blank() and mark.has_data(workspace.database()):
            raise StudyError(
                f"{workspace.folder.shown} holds a collection, which this would replace. Name a "
                "new folder with --study."
            )
        workspace.disconnect()
        with workspace.server.aside() as fresh:
            with step("Loading the dump"):
                try:
                    admin.load_dump(path, fresh.home)
                except ServerError as error:
                    raise InputError(f"Cannot restore {path}. {error}") from error
            with closing(Database(fresh.acquire())) as database:
                mark.adopt(database, workspace.folder.settings()["id"], str(path))
        looks.keep_for_browser(workspace, list(workspace.history().seeds().values()))
        return reader.sizes(workspace.database())


def _require_private(workspace: Workspace) -> None:
    if workspace.uri:
        raise StudyError(
            f"This study uses your own server, {workspace.uri}. Use its `neo4j-admin database "
            "dump` and `load`."
        )
