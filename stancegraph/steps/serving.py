"""Start, stop and look at a study's server."""

from dataclasses import dataclass
from pathlib import Path

from stancegraph.errors import ServerError, StudyError
from stancegraph.progress import log
from stancegraph.server import home
from stancegraph.steps.workspace import Workspace


@dataclass(frozen=True)
class ServerStatus:
    running: bool
    private: bool
    """False for a server of the user's own."""
    uri: str | None = None
    browser: str | None = None
    user: str | None = None
    password_file: Path | None = None


def start(workspace: Workspace) -> ServerStatus:
    workspace.folder.create()
    workspace.database()
    if not workspace.uri:
        workspace.server.keep_running()
    return status(workspace)


def stop(workspace: Workspace) -> ServerStatus:
    if workspace.uri:
        raise StudyError(f"This study uses your own server, {workspace.uri}. Stop that yourself.")
    workspace.disconnect()
    workspace.server.stop()
    return status(workspace)


def status(workspace: Workspace) -> ServerStatus:
    if uri := workspace.uri:
        try:
            database = workspace.database()
            database.run("study/server")
        except ServerError as error:
            log.warning("%s", error)
            return ServerStatus(running=False, private=False, uri=uri)
        return ServerStatus(running=True, private=False, uri=uri, user=database.address.user)
    server = workspace.server
    if not server.is_running():
        return ServerStatus(running=False, private=True)
    address = server.address()
    return ServerStatus(
        True, True, address.uri, address.browser, address.user, home.password_file(server.home)
    )
