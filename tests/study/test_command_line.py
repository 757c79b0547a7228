import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import jvms, stancegraph

from stancegraph.cli import main


@pytest.fixture
def call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STANCEGRAPH_DEBUG", raising=False)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)))


def test_help_imports_nothing_heavy():
    arguments = [sys.executable, "-X", "importtime", "-m", "stancegraph", "run", "--help"]
    shown = subprocess.run(arguments, capture_output=True, text=True, check=True)
    imported = set(re.findall(r"\| +(\w+)$", shown.stderr, re.MULTILINE))
    assert "click" in imported
    assert not imported & {"torch", "polars", "pandas", "numpy", "neo4j"}


def test_the_demo_as_a_new_user_meets_it(tmp_path, town):
    demo = stancegraph("demo", cwd=tmp_path)
    assert demo.returncode == 0, demo.stderr
    assert re.search(r"Topic: tram\n.*\n  all .*\n  active .*\n  silent +\d+%", demo.stdout)
    assert "stancegraph export users -o users.csv" in demo.stdout
    assert "Training" in demo.stderr
    assert "Warning" not in demo.stderr
    assert (tmp_path / "study" / "report.html").exists()
    mixed = stancegraph("load", town["posts"], cwd=tmp_path)
    assert mixed.returncode == 1
    assert "must not mix" in mixed.stderr
    assert not jvms(tmp_path)


def test_every_step_prints_json(call, town, empty_server):
    def result(*arguments):
        finished = call("--study", "mine", *arguments, "--json")
        assert finished.exit_code == 0, finished.output
        return json.loads(finished.stdout)

    assert result("inspect", town["posts"])["posts"] == 3000
    assert not Path("mine").exists()
    assert result("load", town["posts"], "--neo4j", empty_server.address.uri)["authors"] == 200
    assert result("train", "--embedding-size", 16, "--seed", 3)["changed"]
    assert len(result("stance", "--seeds", town["seeds"])["shares"]) == 6
    assert not result(
        "run", town["posts"], "--seeds", town["seeds"], "--embedding-size", 16, "--seed", 3
    )["training"]["changed"]
    assert result("export", "users", "-o", "users.csv")["rows"] == 400
    assert Path(result("report", "-o", "out.html")["report"]).exists()
    assert all(check["ok"] for check in result("doctor"))
    assert result("db", "status")["running"]
    query = "RETURN $id AS id, $n + 1 AS n, datetime('2024-01-02T03:04:05Z') AS at, null AS nothing"
    assert result("query", query, "--param", "id=007", "--param", "n:=2") == [
        {"id": "007", "n": 3, "at": "2024-01-02T03:04:05Z", "nothing": None}
    ]
    assert "\x1b" not in call("query", "RETURN '\\u001b]0;title' AS x", "--study", "mine").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "users", "-o", "users.csv"], "no study in study"),
        (["export", "users", "-o", "users.doc"], "Cannot tell the format"),
        (["export", "users", "-o", "absent/users.csv"], "no folder absent"),
        (["query", "RETURN 1"], "no study in study"),
        (["db", "stop"], "no study in study"),
        (["load"], "at least one file"),
        (["load", "absent.csv"], "no file or folder absent.csv"),
        (["load", "posts.csv", "--keep", "text"], "already have a property"),
        (["load", "posts.csv", "--study", "posts.csv"], "is a file"),
        (["load", "posts.csv", "--study", "."], "would overwrite its report.html"),
        (["inspect", "posts.csv", "--encoding", "klingon"], "no text encoding"),
        (["run", "posts.csv", "--seeds", "posts.csv"], "A table of seeds needs"),
        (["demo", "--seed", "-1"], "random seed"),
        (["demo", "--device", "gpu"], "no device 'gpu'"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_nothing_behind(call, write, arguments, message):
    before = {write("user_id,text\n1,#a\n"), write("mine", "report.html")}
    failed = call(*arguments)
    assert failed.exit_code == 1
    assert message in failed.stderr
    assert set(Path.cwd().iterdir()) == before
