import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from support import COMMAND, jvms, stancegraph, wait_until

from stancegraph import ServerError, Study, StudyError

posix = pytest.mark.skipif(os.name != "posix", reason="uses signals and file modes")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A study whose server has run before. Its path is awkward on purpose."""
    path = tmp_path_factory.mktemp("private") / "my study, año 1"
    posts = path.with_name("posts.csv")
    posts.write_text("user_id,text\n1,#a\n2,#b\n")
    with Study(path) as study:
        study.load(posts)
    return path


@pytest.fixture(autouse=True)
def no_jvm_is_left(folder, tmp_path):
    yield
    left = jvms(folder) + jvms(tmp_path)
    for jvm in left:
        jvm.kill()
    assert not left


def tweets(study):
    return study.query("MATCH (t:Tweet) RETURN count(t) AS n")["n"][0]


def test_db_start_leaves_a_private_server_up_until_db_stop(folder):
    started = stancegraph("db", "start", "--study", folder)
    try:
        status = json.loads(stancegraph("db", "status", "--json", "--study", folder).stdout)
        password = (folder / "neo4j" / "password").read_text()
        assert status["browser"] in started.stdout
        assert password not in started.stdout + started.stderr
        page = build_opener(ProxyHandler({})).open(status["browser"])
        assert b"Neo4j Browser" in page.read()
        assert page.headers["Content-Security-Policy"].startswith("default-src 'self'; img-src")
        assert "segment" not in page.headers["Content-Security-Policy"]

        (jvm,) = jvms(folder)
        listening = [c.laddr.ip for c in jvm.net_connections() if c.status == psutil.CONN_LISTEN]
        assert [ip.removeprefix("::ffff:") for ip in listening] == ["127.0.0.1"] * 2
        with Study(folder) as study:
            assert study.query("RETURN gds.version() AS v")["v"][0].startswith("2.13")
            names = ["dbms.usage_report.enabled", "client.allow_telemetry"]
            shown = study.query("SHOW SETTINGS $names YIELD value", {"names": names})
            assert shown["value"].tolist() == ["false", "false"]
        assert jvms(folder) == [jvm]
    finally:
        assert stancegraph("db", "stop", "--study", folder).stdout == "Neo4j is stopped.\n"


@posix
def test_only_the_owner_can_read_the_data_and_the_password(folder):
    assert (folder / "neo4j").stat().st_mode & 0o777 == 0o700
    assert (folder / "neo4j" / "password").stat().st_mode & 0o777 == 0o600


def test_a_server_outlives_the_command_that_started_it_while_another_needs_it(folder):
    with Study(folder) as second:
        with Study(folder) as first:
            assert tweets(first) == tweets(second) == 2
            (jvm,) = jvms(folder)
        with pytest.raises(StudyError, match="Another command or program"):
            Study(folder).db_stop()
        assert tweets(second) == 2
        assert jvms(folder) == [jvm]


@posix
def test_a_start_that_a_killed_command_left_is_not_waited_for(folder):
    command = subprocess.Popen([*COMMAND, "query", "RETURN 1", "--study", folder])
    wait_until(lambda: jvms(folder))
    (jvm,) = jvms(folder)
    # Hold the moment at which the keeper has ended its JVM, but is still there.
    (keeper := jvm.parent()).suspend()
    command.kill()
    command.wait()
    jvm.kill()
    threading.Timer(1, keeper.resume).start()
    with Study(folder) as study:
        assert tweets(study) == 2


@pytest.mark.slow
def test_a_copy_runs_beside_its_original_on_other_ports(folder, tmp_path, write):
    with Study(folder) as original:
        assert tweets(original) == 2
        shutil.copytree(folder, tmp_path / "copy")
        with Study(tmp_path / "copy") as copy:
            copy.load(write("user_id,text\n3,#c\n"))
            assert (tweets(original), tweets(copy)) == (2, 3)
            assert original.db_status().uri != copy.db_status().uri


def test_a_taken_port_and_a_killed_server_are_recovered_from(folder):
    with Study(folder) as study:
        assert tweets(study) == 2
        port = int(study.db_status().uri.rpartition(":")[2])
        (jvm,) = jvms(folder)
        jvm.kill()
        wait_until(lambda: not psutil.pid_exists(jvm.pid))
        assert not study.db_status().running
        with socket.create_server(("127.0.0.1", port)):
            assert tweets(study) == 2


@posix
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
@pytest.mark.parametrize("stage", ["import-", "neo4j"])
@pytest.mark.slow
def test_no_jvm_outlives_its_command_and_a_rerun_completes(tmp_path, town, ending, stage):
    arguments = ["load", str(town["posts"]), "--study", str(tmp_path)]
    command = subprocess.Popen(
        [*COMMAND, *arguments], stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    wait_until(lambda: any(Path(jvm.info["cwd"]).name.startswith(stage) for jvm in jvms(tmp_path)))
    os.killpg(command.pid, getattr(signal, ending))
    assert "Traceback" not in command.communicate()[1]
    assert command.returncode == {"SIGINT": 130, "SIGKILL": -9}[ending]
    wait_until(lambda: not jvms(tmp_path))
    if ending == "SIGKILL":
        assert json.loads(stancegraph(*arguments, "--json").stdout)["posts"] == 3000


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ties a process to its parent")
def test_a_start_on_a_full_disk_says_so_at_once(folder, monkeypatch):
    monkeypatch.setattr("stancegraph.server.keeper.LEAST_FREE_BYTES", 2**62)
    with Study(folder) as study, pytest.raises(ServerError, match="The disk is full"):
        study.query("RETURN 1")
    assert not jvms(folder)


def test_no_jvm_outlives_a_killed_keeper(folder):
    with Study(folder) as study:
        assert tweets(study) == 2
        jvms(folder)[0].parent().kill()
        wait_until(lambda: not jvms(folder))


@pytest.mark.slow
def test_two_loads_at_once_take_turns(tmp_path, write):
    files = [write(f"user_id,text\n{n},#a\n", f"{n}.csv") for n in range(2)]
    commands = [
        subprocess.Popen([*COMMAND, "load", path, "--study", tmp_path / "s"]) for path in files
    ]
    assert [command.wait() for command in commands] == [0, 0]
    with Study(tmp_path / "s") as study:
        assert tweets(study) == 2


@pytest.mark.slow
def test_an_empty_running_study_is_bulk_imported_and_stays_up(tmp_path, town):
    study = Study(tmp_path)
    before = study.db_start()
    try:
        assert study.load(town["posts"]).posts == 3000
        assert "import" in study.query("MATCH (run:Run) RETURN run.timings AS t")["t"][0]
        study.close()
        assert study.db_status() == before
    finally:
        study.db_stop()
