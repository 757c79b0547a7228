"""A small process that runs a JVM and ends it once nobody holds a lease on it.

No clean-up code runs in a command that is killed, so the JVM needs a parent that outlives it.
"""

import ctypes
import json
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import psutil
from filelock import Timeout

from stancegraph import children
from stancegraph.faults import DISK, shortage
from stancegraph.server.leases import Leases

if TYPE_CHECKING:
    from stancegraph.server.java import Launch

SECONDS_TO_APPEAR = 5
SECONDS_TO_STOP = 120
PR_SET_PDEATHSIG = 1
LEAST_FREE_BYTES = 8 << 20


def start(launch: "Launch", arguments: list[str], home: Path, leases: Leases) -> psutil.Popen:
    """Start a keeper and its JVM in a Neo4j home, with their output in `console.log` there."""
    job = [[*launch.command, *arguments], launch.archive, str(leases.folder)]
    with (home / "console.log").open("wb") as output:
        keeper = psutil.Popen(
            children.command(__name__, job),
            cwd=home,
            env=_environment(home),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            # Out of reach of the terminal's Ctrl-C: another command may be using the JVM.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    # For a moment a new process has no command line, and would be taken for one that has ended.
    deadline = time.monotonic() + SECONDS_TO_APPEAR
    while not find(keeper.pid, home) and keeper.poll() is None and time.monotonic() < deadline:
        time.sleep(0.005)
    return keeper


def stop(keeper: psutil.Process) -> None:
    """End a keeper's JVM, and wait until both are gone."""
    with suppress(psutil.NoSuchProcess):
        while _is_alive(keeper):
            for jvm in jvms(keeper):
                _end(jvm)
            with suppress(psutil.TimeoutExpired):
                keeper.wait(0.05)


def jvms(keeper: psutil.Process) -> list[psutil.Process]:
    """Windows can put launchers between the keeper and its JVM, so this looks at every depth."""
    with suppress(psutil.NoSuchProcess):
        below = keeper.children(recursive=True)
        return [child for child in below if child.name().startswith("java") and _is_alive(child)]
    return []


def end_orphans(argument: str) -> None:
    """End any JVM that was started with this argument and has lost its keeper."""
    for process in psutil.process_iter(["name"]):
        with suppress(psutil.Error):
            if (process.info["name"] or "").startswith("java") and argument in process.cmdline():
                _end(process)


def find(pid: int, home: Path) -> psutil.Process | None:
    """The keeper with this id in this home. Ids are reused, and copied along with a study."""
    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        if __name__ in process.cmdline() and home.samefile(process.cwd()):
            return process
    return None


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def last_words(home: Path) -> str:
    """The lines of a failed JVM's output that are most likely to name the cause."""
    lines = (home / "console.log").read_text(errors="replace").splitlines()
    telling = [line[:400] for line in lines if line.strip() and not line.startswith("\t")]
    return "\n".join(telling[-5:])


def shortage_in(home: Path) -> str | None:
    """What its JVM has run out of, if anything. On a full disk it cannot even say so."""
    with suppress(OSError):
        if shutil.disk_usage(home).free < LEAST_FREE_BYTES:
            return shortage(DISK[0])
        return shortage((home / "console.log").read_text(errors="replace"))
    return None


def _environment(home: Path) -> dict[str, str]:
    given = children.environment()
    inherited = {name: value for name, value in given.items() if not name.startswith("NEO4J_")}
    return inherited | {"NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")}


def _end(jvm: psutil.Process) -> None:
    deadline = time.monotonic() + SECONDS_TO_STOP
    with suppress(psutil.NoSuchProcess):
        jvm.terminate()
        while _is_alive(jvm):
            if time.monotonic() > deadline:
                jvm.kill()
            time.sleep(0.01)


def _die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def _keep(command: list[str], archive: list[str] | None, lease_folder: str) -> int:
    leases = Leases(Path(lease_folder))
    # On Linux the JVM also ends if the keeper itself is killed.
    jvm = psutil.Popen(command, preexec_fn=_die_with_parent if sys.platform == "linux" else None)
    while jvm.poll() is None:
        with suppress(psutil.TimeoutExpired):
            jvm.wait(0.2)
        if not leases.folder.exists():
            _end(jvm)
            break
        with suppress(Timeout), leases.control.acquire(blocking=False):
            if not leases.any():
                _end(jvm)
    status = jvm.wait()
    if archive and (draft := Path(archive[0])).exists():
        if status in (0, 128 + signal.SIGTERM):
            draft.replace(archive[1])
        else:
            draft.unlink()
    return int(status)


if __name__ == "__main__":
    sys.exit(_keep(*json.loads(sys.argv[1])))
