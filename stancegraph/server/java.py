"""Find a Java that Neo4j 5.26 runs on, and make command lines for it."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import uuid
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from stancegraph.errors import ServerError
from stancegraph.progress import step
from stancegraph.server import jars

SUPPORTED = ("17", "21")
FLAGS = [
    "-Dfile.encoding=UTF-8",
    "-Djava.awt.headless=true",
    "-XX:+UseParallelGC",
    "-XX:-UsePerfData",
    *(["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []),
    *[
        f"--add-opens=java.base/{name}=ALL-UNNAMED"
        for name in ("java.nio", "java.io", "sun.nio.ch")
    ],
]


@dataclass(frozen=True)
class Java:
    executable: str
    version: str


@dataclass(frozen=True)
class Launch:
    command: list[str]
    archive: tuple[str, str] | None
    """Where this JVM will write a class-data archive, and where later ones look for it."""


def installed() -> Java | None:
    """The machine's own Java, if it is one that Neo4j supports."""
    home = os.environ.get("JAVA_HOME")
    candidates = [home and shutil.which("java", path=Path(home, "bin")), shutil.which("java")]
    return next(filter(None, map(_supported, filter(None, candidates))), None)


def launch(purpose: str, main_class: str, *flags: str) -> Launch:
    """The start of a command that runs a class from the jars, fetching whatever is missing.

    The first JVM for each purpose archives the classes it loaded, which later ones start from.
    """
    java, folder = _runtime()
    class_path = os.pathsep.join(str(folder / place / "*") for place in ("plugins", "lib"))
    identity = hashlib.sha256(repr(java).encode()).hexdigest()[:12]
    archive = folder / f"{purpose}-{identity}.jsa"
    draft = archive.with_suffix(f".{uuid.uuid4().hex}.draft")
    reuse = archive.exists() or not os.access(folder, os.W_OK)
    sharing = f"-XX:SharedArchiveFile={archive}" if reuse else f"-XX:ArchiveClassesAtExit={draft}"
    return Launch(
        [java.executable, *FLAGS, sharing, "-Xlog:disable", *flags, "-cp", class_path, main_class],
        None if reuse else (str(draft), str(archive)),
    )


@cache
def _runtime() -> tuple[Java, Path]:
    return installed() or _fetch(), jars.fetch()


def _supported(executable: str) -> Java | None:
    answer = subprocess.run([executable, "-version"], capture_output=True, check=False).stderr
    found = re.search(r'version "((\d+)[^"]*)"', answer.decode(errors="replace"))
    return Java(executable, found[1]) if found and found[2] in SUPPORTED else None


def _fetch() -> Java:
    import cjdk

    try:
        with step("Finding Java 21 (downloaded on first use)"):
            home = cjdk.java_home(vendor="zulu-jre", version="21", progress=False)
    except cjdk.CjdkError as error:
        raise ServerError(
            f"Neo4j needs Java 17 or 21. None is installed, and fetching one failed: {error}\n"
            "Install either, and put it on PATH or name it in JAVA_HOME."
        ) from error
    return Java(str(home / "bin" / "java"), "21")
