"""Fetch the locked jars of Neo4j, Browser and GDS into the user's cache."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from stancegraph.errors import ServerError
from stancegraph.files import replacing
from stancegraph.progress import step

LOCK = Path(__file__).with_name("jars.lock")
PARALLEL_DOWNLOADS = 8


@dataclass(frozen=True)
class Jar:
    address: str
    """Its path within a Maven repository."""
    path: Path
    sha256: str

    def is_intact(self) -> bool:
        return self.path.is_file() and _sha256(self.path.read_bytes()) == self.sha256


def folder() -> Path:
    """Where this release's jars are kept. Another lock gets another folder."""
    cache = os.environ.get("STANCEGRAPH_CACHE") or user_cache_path("stancegraph", appauthor=False)
    return Path(cache).absolute() / f"neo4j-{_sha256(LOCK.read_bytes())[:12]}"


def locked() -> list[Jar]:
    jars, root = [], folder()
    for line in LOCK.read_text().splitlines():
        coordinates, sha256 = line.split()
        group, artifact, version, *classifier = coordinates.split(":")
        name = "-".join([artifact, version, *classifier]) + ".jar"
        place = "plugins" if group == "org.neo4j.gds" else "lib"
        address = "/".join([*group.split("."), artifact, version, name])
        jars.append(Jar(address, root / place / f"{group}.{name}", sha256))
    return jars


def missing() -> list[Jar]:
    return [jar for jar in locked() if not jar.is_intact()]


def fetch() -> Path:
    """Download every jar that is absent or damaged, and return their folder."""
    if missing():
        folder().mkdir(parents=True, exist_ok=True)
        with FileLock(folder() / "download.lock"):
            _download(missing())
            # The JVM would ignore class-data archives that were made from the earlier files.
            for archive in folder().glob("*.jsa"):
                archive.chmod(0o600)
                archive.unlink()
    return folder()


def _download(jars: list[Jar]) -> None:
    import requests
    from jgo.constants import MAVEN_CENTRAL_URL
    from urllib3 import Retry

    repository = (os.environ.get("STANCEGRAPH_MAVEN_MIRROR") or MAVEN_CENTRAL_URL).rstrip("/")
    retries = Retry(total=3, backoff_factor=0.3, status_forcelist=[429, 500, 502, 503, 504])
    session = requests.Session()
    session.mount(repository, requests.adapters.HTTPAdapter(max_retries=retries))

    def download(jar: Jar) -> None:
        try:
            response = session.get(f"{repository}/{jar.address}", timeout=60)
            response.raise_for_status()
        except requests.RequestException as error:
            raise ServerError(
                f"Could not download {jar.path.name} ({type(error).__name__}). Check the network "
                "and run the command again, or set STANCEGRAPH_MAVEN_MIRROR to a Maven repository."
            ) from error
        if _sha256(response.content) != jar.sha256:
            raise ServerError(
                f"The download of {jar.path.name} has the wrong checksum and was not kept. "
                "Run the command again, or set STANCEGRAPH_MAVEN_MIRROR to another repository."
            )
        jar.path.parent.mkdir(exist_ok=True)
        with replacing(jar.path) as draft:
            draft.write_bytes(response.content)

    with (
        step("Downloading Neo4j and GDS, once for all studies") as report,
        session,
        ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool,
    ):
        for done, _ in enumerate(pool.map(download, jars), start=1):
            report(f"{done} of {len(jars)} files")


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
