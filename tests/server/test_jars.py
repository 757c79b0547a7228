import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from stancegraph import ServerError
from stancegraph.server import jars, java


@pytest.fixture
def mirrored(tmp_path, monkeypatch):
    """The one jar of a Maven repository on loopback, which a lock of ours names."""
    jar = tmp_path / "repository/org/example/thing/1.0/thing-1.0-linux.jar"
    jar.parent.mkdir(parents=True)
    jar.write_bytes(b"classes")
    lock = tmp_path / "jars.lock"
    lock.write_text(f"org.example:thing:1.0:linux {hashlib.sha256(b'classes').hexdigest()}\n")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(jars, "LOCK", lock)
        monkeypatch.setenv("STANCEGRAPH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("STANCEGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{mirror.server_port}/")
        yield jar
        mirror.shutdown()


def test_a_jar_is_fetched_once_and_again_if_damaged(mirrored):
    cached = jars.fetch() / "lib" / "org.example.thing-1.0-linux.jar"
    cached.write_bytes(b"class")
    jars.fetch()
    mirrored.unlink()
    jars.fetch()
    assert cached.read_bytes() == b"classes"


def test_a_wrong_checksum_is_refused_and_not_kept(mirrored):
    mirrored.write_bytes(b"other classes")
    with pytest.raises(ServerError, match="wrong checksum"):
        jars.fetch()
    assert not list(jars.folder().rglob("*.jar"))


def test_a_download_that_is_cut_is_not_kept_and_the_next_one_is(mirrored, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(
            SimpleHTTPRequestHandler, "copyfile", lambda _, file, out: out.write(file.read(3))
        )
        with pytest.raises(ServerError, match="run the command again"):
            jars.fetch()
    assert not list(jars.folder().rglob("*.jar"))
    assert next(jars.fetch().rglob("*.jar")).read_bytes() == b"classes"


def test_a_failed_download_names_the_setting(mirrored):
    mirrored.unlink()
    with pytest.raises(ServerError, match="STANCEGRAPH_MAVEN_MIRROR"):
        jars.fetch()


@pytest.mark.skipif("os.name != 'posix'")
@pytest.mark.parametrize(
    ("version", "is_used"), [("17.0.2", True), ("21", True), ("1.8.0", False), ("25", False)]
)
def test_only_a_supported_java_is_used(write, monkeypatch, version, is_used):
    stand_in = write(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n", "bin/java")
    stand_in.chmod(0o755)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(stand_in.parent))
    assert java.installed() == (java.Java(str(stand_in), version) if is_used else None)
