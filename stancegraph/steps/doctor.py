"""Check what the product needs of this machine, and the state of a study."""

import platform
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version

import psutil

from stancegraph import __version__
from stancegraph.errors import StancegraphError, StudyError
from stancegraph.server import jars, java
from stancegraph.steps.workspace import Workspace

GIGABYTE = 1 << 30
LEAST_FREE_DISK = 1 * GIGABYTE


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def examine(workspace: Workspace) -> list[Check]:
    checks: dict[str, Callable[[], str]] = {
        "stancegraph": lambda: (
            f"{__version__} on Python {platform.python_version()}, {platform.platform()}"
        ),
        "machine": lambda: _machine(workspace),
        "torch": _torch,
        "java": _java,
        "jars": _jars,
    }
    if workspace.folder.exists():
        checks |= {"server": lambda: _server(workspace), "results": lambda: _results(workspace)}
    else:
        checks["study"] = lambda: f"none yet in {workspace.folder.shown}"
    results = []
    for name, check in checks.items():
        try:
            results.append(Check(name, True, check()))
        except (StancegraphError, ImportError, OSError) as error:
            results.append(Check(name, False, str(error)))
            if name == "server":
                break
    return results


def _machine(workspace: Workspace) -> str:
    path = workspace.folder.path
    free = shutil.disk_usage(next(place for place in (path, *path.parents) if place.exists())).free
    if free < LEAST_FREE_DISK:
        raise StudyError(f"Only {free / GIGABYTE:.1f} GB of disk is free. A study needs over 1 GB.")
    memory = psutil.virtual_memory().total / GIGABYTE
    cores = psutil.cpu_count()
    return f"{cores} cores, {memory:.0f} GB of memory, {free / GIGABYTE:.0f} GB of disk free"


def _torch() -> str:
    from stancegraph.gnn.devices import choose_device

    return f"{version('torch')}, will train on {choose_device('auto')}"


def _java() -> str:
    found = java.installed()
    return f"{found.version} at {found.executable}" if found else "no 17 or 21 here; 21 is fetched"


def _jars() -> str:
    missing, count = len(jars.missing()), len(jars.locked())
    if missing:
        return f"{missing} of {count} will be fetched into {jars.folder()} on first use"
    return f"all {count} match their checksums, in {jars.folder()}"


def _server(workspace: Workspace) -> str:
    if workspace.is_blank():
        return "not started yet"
    database = workspace.database()
    server = database.run("study/server")[0]
    gds = "with" if database.run("study/gds") else "without"
    return f"Neo4j {server['version']} {server['edition']} {gds} GDS, at {database.address.uri}"


def _results(workspace: Workspace) -> str:
    history = workspace.history()
    if history.topics() or history.unfinished_files():
        return f"current on {', '.join(history.stances())}"
    return "no stances yet"
