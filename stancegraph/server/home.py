"""The folder that a private Neo4j lives in: its settings, ports and password."""

import os
import re
import secrets
import socket
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import psutil

from stancegraph.errors import InputError
from stancegraph.faults import HEAP_VARIABLE
from stancegraph.files import PRIVATE, write_text
from stancegraph.server import jars

LOOPBACK = "127.0.0.1"
USER = "neo4j"
HEAP_FLAGS = [
    *("-XX:MaxRAMPercentage=20", "-XX:InitialRAMPercentage=5", "-XX:MetaspaceSize=256m"),
    *("-XX:MaxNewSize=256m", "-XX:MaxTenuringThreshold=1"),
]
"""The JVM reads the machine's memory itself, container limits included. A small young generation
keeps short-lived objects in memory that is already in use. The rest spares full collections
while the heap grows, and copying a transaction's state again and again."""
PAGE_CACHE_SHARE = 0.15

SETTINGS = {
    "server.default_listen_address": LOOPBACK,
    "server.directories.import": "import",
    # Logs beside the store make a database one folder, which one rename swaps in.
    "server.directories.transaction.logs.root": "databases",
    "dbms.security.auth_enabled": "true",
    "dbms.security.procedures.unrestricted": "gds.*",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    # Browser fetches analytics scripts even with telemetry off, unless its page may not.
    "dbms.security.http_static_content_security_policy_header": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        "base-uri 'none'; object-src 'none'; "
        f"connect-src 'self' ws://{LOOPBACK}:* ws://localhost:*; frame-ancestors 'none'"
    ),
    "db.tx_log.preallocate": "false",
    # The importer leaves a 256 MB log, which is cut to size when the next one begins.
    "db.tx_log.rotation.size": "1m",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.checkpoint.interval.time": "2m",
    # Without this the server waits 10 s before it stops.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
}


@dataclass(frozen=True)
class Ports:
    bolt: int
    http: int


def heap_flags() -> list[str]:
    """A JVM that runs out of heap ends, as it would otherwise hang."""
    flags = [*HEAP_FLAGS, "-XX:+ExitOnOutOfMemoryError"]
    if not (size := os.environ.get(HEAP_VARIABLE)):
        return flags
    if not (found := re.fullmatch(r"\s*(\d+)\s*([mg])b?\s*", size.lower())):
        raise InputError(f"{HEAP_VARIABLE} is a size such as 8g or 500m, not {size!r}.")
    return [*flags, f"-Xmx{found[1]}{found[2]}"]


def database_folder(home: Path) -> Path:
    return home / "data" / "databases" / "neo4j"


def free_ports(preferred: Ports | None) -> Ports:
    """Two free ports: the earlier ones if possible, so that open Browser tabs keep working."""
    chosen = []
    with ExitStack() as stack:
        for port in (preferred.bolt, preferred.http) if preferred else (0, 0):
            try:
                listener = socket.create_server((LOOPBACK, port))
            except OSError:
                listener = socket.create_server((LOOPBACK, 0))
            chosen.append(stack.enter_context(listener).getsockname()[1])
    return Ports(*chosen)


def configure(home: Path, ports: Ports | None = None, page_cache_megabytes: int = 0) -> None:
    page_cache = page_cache_megabytes or int(psutil.virtual_memory().total * PAGE_CACHE_SHARE) >> 20
    settings = SETTINGS | {
        "server.directories.plugins": escaped((jars.folder() / "plugins").as_posix()),
        "server.memory.pagecache.size": f"{page_cache}m",
    }
    if (style := browser_style_file(home)).exists():
        settings["browser.post_connect_cmd"] = escaped(f"style {style.read_text('utf-8')}")
    if ports:
        for protocol, port in (("bolt", ports.bolt), ("http", ports.http)):
            for role in ("listen", "advertised"):
                settings[f"server.{protocol}.{role}_address"] = f"{LOOPBACK}:{port}"
    (home / "conf").mkdir(exist_ok=True)
    lines = "".join(f"{name}={value}\n" for name, value in settings.items())
    write_text(home / "conf" / "neo4j.conf", "# Rewritten at every start.\n" + lines)


def browser_style_file(home: Path) -> Path:
    """Browser applies it on signing in."""
    return home / "browser-style.json"


def password_file(home: Path) -> Path:
    return home / "password"


def password(home: Path) -> str:
    path = password_file(home)
    if not path.exists():
        write_text(path, secrets.token_hex(16), PRIVATE)
    return path.read_text().strip()


def escaped(value: str) -> str:
    """Java's properties format, in which only ASCII is safe."""
    units = memoryview(value.encode("utf-16")[2:]).cast("H")
    return "".join(
        chr(unit) if 32 <= unit < 127 and unit != 92 else f"\\u{unit:04x}" for unit in units
    )
