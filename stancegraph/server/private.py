"""A study's own Neo4j. It runs while any command holds a lease on it, or `db start` does."""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import psutil
from filelock import FileLock

from stancegraph.errors import ServerError, StudyError
from stancegraph.files import private_folder, write_text
from stancegraph.progress import step
from stancegraph.server import admin, java, keeper
from stancegraph.server import home as homes
from stancegraph.server.address import Address
from stancegraph.server.leases import Leases

ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"
SECONDS_TO_START = 600
START_ATTEMPTS = 3


class PrivateServer:
    def __init__(self, home: Path) -> None:
        self.home = home
        self._leases = Leases(home / "leases")
        self._state = home / "server.json"
        self._replaced = home / "replaced"
        self._home_argument = f"--home-dir={home}"
        self._lease: FileLock | None = None

    def has_database(self) -> bool:
        return homes.database_folder(self.home).exists() or self._replaced.exists()

    def is_running(self) -> bool:
        """Up or starting. A keeper that outlasts its JVM by a moment doesn't count."""
        process = self._keeper()
        return process is not None and (not self._has_started() or bool(keeper.jvms(process)))

    def prepare(self) -> None:
        """Everything that a first start needs, short of starting."""
        private_folder(self.home)
        with self._leases.control:
            admin.set_password(self.home)
            self._settle_swap()

    def acquire(self) -> Address:
        """Start the server if need be, and keep it up until `release`."""
        self.prepare()
        with self._leases.control:
            self._lease = self._lease or self._leases.take()
            # A start holds the lock, so an unfinished one was abandoned, and may be ending.
            if not (self.is_running() and self._has_started()):
                # A `db start` from before a crash or a reboot must not keep this server up.
                self._leases.standing.unlink(missing_ok=True)
                self._start()
        return self.address()

    def release(self) -> None:
        """Stop the server, unless someone else needs it."""
        if self._lease:
            with self._leases.control:
                self._lease.release()
                self._lease = None
                if not self._leases.any():
                    self._stop()

    def keep_running(self) -> None:
        self._leases.standing.touch()

    def stop(self) -> None:
        """Undo `keep_running`."""
        self.release()
        if not self.home.exists():
            return
        with self._leases.control:
            self._leases.standing.unlink(missing_ok=True)
            if self._leases.any():
                raise StudyError(
                    "Another command or program is using this study's Neo4j. "
                    "It will stop when that ends."
                )
            self._stop()

    def swap_in(self, database: Path) -> None:
        """Replace the server's database by one that was built aside."""
        with self.paused():
            target = homes.database_folder(self.home)
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                target.rename(self._replaced)
            database.rename(target)
            self._settle_swap()

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._leases.control:
            was_running = self.is_running()
            self._stop()
            try:
                yield
            finally:
                if was_running:
                    self._start()

    @contextmanager
    def aside(self) -> Iterator["PrivateServer"]:
        """A second, empty server. If nothing fails, its database takes the place of this one's."""
        self.prepare()
        with admin.scratch_home(self.home) as scratch:
            other = PrivateServer(scratch)
            try:
                yield other
            finally:
                other.release()
            self.swap_in(homes.database_folder(scratch))

    def address(self) -> Address:
        ports = self._ports()
        assert ports, "the server has never started"
        uri = f"bolt://{homes.LOOPBACK}:{ports.bolt}"
        browser = f"http://{homes.LOOPBACK}:{ports.http}/browser/?dbms={uri}"
        return Address(uri, homes.USER, homes.password(self.home), "neo4j", browser, self.home)

    def _settle_swap(self) -> None:
        """A command that is killed between the two renames leaves only the old database."""
        if self._replaced.exists() and not homes.database_folder(self.home).exists():
            self._replaced.rename(homes.database_folder(self.home))
        shutil.rmtree(self._replaced, ignore_errors=True)

    def _start(self) -> None:
        launch = java.launch("server", ENTRY_POINT, *homes.heap_flags())
        arguments = [self._home_argument, f"--config-dir={self.home / 'conf'}"]
        self._stop()
        with step("Starting Neo4j"):
            for attempts_left in reversed(range(START_ATTEMPTS)):
                ports = homes.free_ports(self._ports())
                homes.configure(self.home, ports)
                process = keeper.start(
                    launch, [*arguments, "--console-mode"], self.home, self._leases
                )
                state = {"ports": asdict(ports), "keeper": process.pid}
                write_text(self._state, json.dumps(state))
                try:
                    self._await_start()
                    return
                except ServerError:
                    # Another program can take a port between our choosing and Neo4j binding it.
                    if not attempts_left or "already in use" not in self._output():
                        raise

    def _await_start(self) -> None:
        deadline = time.monotonic() + SECONDS_TO_START
        while not self._has_started():
            # On a full disk it can start, and be unable to write that it has.
            lacking = keeper.shortage_in(self.home)
            if lacking or not self.is_running() or time.monotonic() > deadline:
                self._stop()
                raise ServerError(
                    lacking
                    or f"Neo4j did not start:\n{keeper.last_words(self.home)}\n"
                    f"Its logs are in {self.home / 'logs'}; `stancegraph doctor` checks the set-up."
                )
            time.sleep(0.03)

    def _stop(self) -> None:
        if process := self._keeper():
            with step("Stopping Neo4j"):
                keeper.stop(process)
        keeper.end_orphans(self._home_argument)

    def _has_started(self) -> bool:
        return " Started." in self._output()

    def _output(self) -> str:
        return (self.home / "console.log").read_text(errors="replace")

    def _ports(self) -> homes.Ports | None:
        if not self._state.exists():
            return None
        return homes.Ports(**json.loads(self._state.read_text())["ports"])

    def _keeper(self) -> psutil.Process | None:
        if not self._state.exists():
            return None
        return keeper.find(json.loads(self._state.read_text())["keeper"], self.home)
