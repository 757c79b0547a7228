"""Neo4j's offline tools: the first password, the bulk importer and dumps."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stancegraph.errors import ServerError
from stancegraph.server import home as homes
from stancegraph.server import java, keeper
from stancegraph.server.leases import Leases

ADMIN_TOOL = "org.neo4j.cli.AdminTool"
DUMP = "neo4j.dump"
LARGE_IMPORT_BYTES = 300 << 20
"""From here on, it pays to compile the importer's code only once, and well."""


@contextmanager
def scratch_home(home: Path, purpose: str = "import") -> Iterator[Path]:
    """An empty Neo4j home inside `home`, so that its products move into place by renaming.

    Any that a killed command has left for the same purpose is deleted, with the data in it.
    """
    for abandoned in home.glob(f"{purpose}-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(
        prefix=f"{purpose}-", dir=home, ignore_cleanup_errors=True
    ) as folder:
        homes.configure(Path(folder))
        yield Path(folder)


def set_password(home: Path) -> None:
    """Give a server that has never run the password in its home."""
    credentials = Path("data", "dbms", "auth.ini")
    if (home / credentials).exists():
        return
    with scratch_home(home, "password") as scratch:
        # An argument file keeps the password out of the process list.
        (scratch / "secret").write_text(homes.password(home))
        launch = java.launch("password", ADMIN_TOOL, "-XX:TieredStopAtLevel=1")
        _run(launch, ["dbms", "set-initial-password", "@secret"], scratch)
        (home / credentials).parent.mkdir(parents=True, exist_ok=True)
        (scratch / credentials).replace(home / credentials)


def bulk_import(scratch: Path, inputs: list[str]) -> Path:
    """Build a database from CSV files in a scratch home, and return its folder."""
    options = ["--id-type=actual", "--multiline-fields=true", "--high-parallel-io=off"]
    # The importer streams, and runs faster through memory that it reuses than through fresh.
    homes.configure(scratch, page_cache_megabytes=400)
    flags = homes.heap_flags()
    if sum(file.stat().st_size for file in scratch.glob("*.csv")) > LARGE_IMPORT_BYTES:
        flags.append("-XX:-TieredCompilation")
    launch = java.launch("import", ADMIN_TOOL, *flags)
    _run(launch, ["database", "import", "full", *options, *inputs, "--", "neo4j"], scratch)
    return homes.database_folder(scratch)


def dump(home: Path, scratch: Path) -> Path:
    """Of a stopped server's database, into a scratch home."""
    with (scratch / "conf" / "neo4j.conf").open("a") as settings:
        settings.write(f"server.directories.data={homes.escaped((home / 'data').as_posix())}\n")
    _run(java.launch("dump", ADMIN_TOOL), ["database", "dump", "--to-path=.", "neo4j"], scratch)
    return scratch / DUMP


def load_dump(path: Path, scratch: Path) -> None:
    shutil.copyfile(path, scratch / DUMP)
    # The loader insists on a folder of their own for the logs, which we keep beside the store.
    (scratch / "conf" / "neo4j.conf").write_text("")
    _run(java.launch("dump", ADMIN_TOOL), ["database", "load", "--from-path=.", "neo4j"], scratch)
    for log in (scratch / "data" / "transactions" / "neo4j").glob("*"):
        log.replace(homes.database_folder(scratch) / log.name)


def _run(launch: java.Launch, arguments: list[str], scratch: Path) -> None:
    leases = Leases(scratch)
    lease = leases.take()
    process = keeper.start(launch, arguments, scratch, leases)
    try:
        if process.wait():
            tool = " ".join(arguments[:2])
            raise ServerError(
                keeper.shortage_in(scratch)
                or f"Neo4j's `{tool}` failed:\n{keeper.last_words(scratch)}"
            )
    finally:
        keeper.stop(process)
        lease.release()
