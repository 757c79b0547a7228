import logging
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from stancegraph import Study
from stancegraph.cypher.runner import Database
from stancegraph.progress import log
from stancegraph.report import drawing
from stancegraph.server.private import PrivateServer
from stancegraph.synthetic import generate

# The tests' JVMs are too short-lived to repay the optimising compiler, which takes a whole core.
os.environ["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("STANCEGRAPH_DATA")
    if folder and Path(folder).is_dir():
        return Path(folder)
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop("STANCEGRAPH_DATA does not name the folder of real collections")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A Neo4j that the tests start themselves, and then use as a user's own."""
    private = PrivateServer(tmp_path_factory.mktemp("server") / "neo4j")
    database = Database(private.acquire())
    yield database
    database.close()
    private.release()


def emptied(server, monkeypatch):
    server.run_users_query("MATCH (node) DETACH DELETE node", {}, write=True)
    monkeypatch.setenv("NEO4J_USERNAME", server.address.user)
    monkeypatch.setenv("NEO4J_PASSWORD", server.address.password)
    monkeypatch.delenv("NEO4J_DATABASE", raising=False)
    return server


@pytest.fixture
def empty_server(server, monkeypatch):
    return emptied(server, monkeypatch)


@pytest.fixture(scope="module")
def module_server(server):
    """For a module with one study, which it spares a JVM. `study` would empty it."""
    with pytest.MonkeyPatch.context() as patch:
        yield emptied(server, patch)


@pytest.fixture
def study(empty_server, tmp_path):
    with Study(tmp_path / "study", neo4j=empty_server.address.uri) as opened:
        yield opened


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """The files of a small generated collection."""
    return generate(users=200, posts=3000, hashtags=150).write(tmp_path_factory.mktemp("town"))


@pytest.fixture(scope="module", autouse=True)
def figures_only_where_they_are_tested(request):
    """Drawing them would take most of the time of each small `run`."""
    with pytest.MonkeyPatch.context() as patch:
        if not any(word in request.path.name for word in ("report", "real", "manual")):
            patch.setattr(drawing, "render", lambda _, kinds: dict.fromkeys(kinds, b"<svg></svg>"))
        yield


@pytest.fixture(scope="session")
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="posts.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture
def warnings_given():
    messages, handler = [], logging.Handler(logging.WARNING)
    handler.emit = lambda record: messages.append(record.getMessage())
    log.addHandler(handler)
    yield messages
    log.removeHandler(handler)
