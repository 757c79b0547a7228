"""Failures in the middle of a write. `benchmarks/faults.py` does the same with real kills."""

import errno
from itertools import count

import pytest
import tiny_model
import torch
from click.testing import CliRunner
from support import snapshot, stancegraph

from stancegraph import StudyError
from stancegraph.cli import main
from stancegraph.core.texts import TextSettings
from stancegraph.cypher import runner
from stancegraph.gnn import trainer
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.loaders.source import Source
from stancegraph.server import home
from stancegraph.server.private import PrivateServer
from stancegraph.steps.exports import writing
from stancegraph.synthetic import generate

QUICK = TrainingSettings(max_steps=10, min_final_steps=2)
WRITES = ("SET ", "CREATE ", "DELETE ", "REMOVE ", "MERGE ")


class Killed(BaseException):
    pass


def dying_before(write, monkeypatch):
    numbers, text = count(), runner.text

    def counted(name):
        if any(word in text(name) for word in WRITES) and next(numbers) == write:
            raise Killed
        return text(name)

    monkeypatch.setattr(runner, "text", counted)


def test_a_death_before_any_write_is_mended_by_running_again(study, tmp_path, monkeypatch):
    made = generate(users=100, posts=1500, hashtags=40)
    files = made.write(tmp_path)
    posts = made.posts.with_columns(mood=made.posts["text"].str.contains("Honestly"))
    posts.write_csv(files["posts"])
    moods = posts.select("text", label="mood").head(300).to_pandas()
    tiny = TextSettings(tiny_model.save(tmp_path / "tiny", posts["text"]), size=40, epochs=1)
    steps = [
        lambda: study.load(files["posts"], keep=["mood"]),
        lambda: study.filter(since="2026-02-01"),
        lambda: study.train(QUICK),
        lambda: study.stance(files["seeds"], method="affinity"),
        lambda: study.stance(
            {"a": "YesToTram", "b": ["NoToTram", "StopTheTram"]}, drop_others=True
        ),
        lambda: study.similar(),
        lambda: study.tree(),
        lambda: study.emotions(columns="mood", min_posts=1),
        lambda: study.text_affect("sentiment", moods, settings=tiny, device="cpu"),
        lambda: study.load(files["follows"]),
        lambda: study.forget("10000037"),
    ]
    clean = []
    for step in steps:
        step()
        clean.append(snapshot(study))
    study.query("MATCH (n) WHERE NOT n:Study DETACH DELETE n", write=True)
    deaths = 0
    for step, expected in zip(steps, clean, strict=True):
        for write in count():
            with monkeypatch.context() as patch:
                dying_before(write, patch)
                try:
                    step()
                    break
                except Killed:
                    deaths += 1
            try:
                users = study.export_users()
            except StudyError as error:
                assert "stancegraph " in str(error)
            else:
                assert users.filter(like="p_").sum(axis=1).round(6).eq(1).all()
        assert snapshot(study) == expected
    assert deaths > 30


def test_a_repeated_run_reads_no_file_and_writes_nothing(study, town, monkeypatch):
    report = study.run(town["posts"], town["seeds"], settings=QUICK).report
    written = report.stat().st_mtime_ns
    dying_before(0, monkeypatch)
    monkeypatch.setattr(Source, "digest", None)
    assert not study.run(town["posts"], town["seeds"], settings=QUICK).training.changed
    assert report.stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB"), "--device cpu"),
        (MemoryError(), "Out of memory"),
        (OSError(errno.ENOSPC, "No space left on device"), "The disk is full"),
    ],
)
def test_a_shortage_is_named_and_the_earlier_results_stay(
    study, town, monkeypatch, tmp_path, error, message
):
    def fail(*_):
        raise error

    def call(*words):
        return CliRunner().invoke(main, [*words, "--study", str(study.folder)])

    study.load(town["posts"])
    study.train(QUICK)
    study.export_embeddings(output := tmp_path / "e.csv")
    before = output.read_bytes()
    monkeypatch.delenv("STANCEGRAPH_DEBUG", raising=False)
    monkeypatch.setattr(trainer, "train", fail)
    monkeypatch.setitem(writing.WRITERS, ".csv", fail)
    assert message in call("train").stderr
    assert message in call("export", "embeddings", "-o", str(output)).stderr
    assert output.read_bytes() == before
    assert not study.train(QUICK).changed


@pytest.mark.slow
def test_a_server_that_runs_out_of_heap_says_so_and_starts_again(tmp_path, monkeypatch):
    monkeypatch.setenv("STANCEGRAPH_HEAP", "300 MB")
    monkeypatch.delenv("STANCEGRAPH_DEBUG", raising=False)
    assert not stancegraph("db", "start", cwd=tmp_path).returncode
    try:
        greedy = "RETURN size(reduce(text = 'ab', n IN range(1, 29) | text + text))"
        assert "ran out of heap" in stancegraph("query", greedy, cwd=tmp_path).stderr
        assert "42" in stancegraph("query", "RETURN 42", cwd=tmp_path).stdout
    finally:
        stancegraph("db", "stop", cwd=tmp_path)


def test_a_death_between_the_two_renames_of_a_swap_keeps_the_old_database(tmp_path, monkeypatch):
    server = PrivateServer(tmp_path)
    monkeypatch.setattr("stancegraph.server.admin.set_password", lambda _: None)
    (home.database_folder(tmp_path) / "old").mkdir(parents=True)
    with pytest.raises(FileNotFoundError):
        server.swap_in(tmp_path / "absent")
    assert server.has_database()
    server.prepare()
    assert (home.database_folder(tmp_path) / "old").exists()
