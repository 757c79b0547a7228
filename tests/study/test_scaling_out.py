"""A real Ray of two nodes on this machine, and fine-tuning in two processes."""

import os
import socket
import threading
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil
import pytest
import tiny_model
from support import snapshot, stancegraph

from stancegraph import InputError, ServerError, Study
from stancegraph.core.texts import TextSettings
from stancegraph.synthetic import generate


@pytest.fixture(scope="module")
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # This keeps every node on the loopback address.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 200 << 20}
        started = Cluster(True, head_node_args=node | {"include_dashboard": False})
        started.add_node(**node)
        yield started
        started.shutdown()


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    made = generate(users=200, posts=4000, hashtags=100).posts
    folder = tmp_path_factory.mktemp("parts")
    for number, part in enumerate(made.iter_slices(500)):
        (part.write_csv if number % 2 else part.write_ndjson)(folder / str(number))
    (folder / "broken.csv").write_text("user_id,text\n,nobody's\n1,#mine\n")
    return folder, made["text"].to_pandas()


@pytest.fixture(scope="module")
def lesson(tmp_path_factory, posts):
    texts = posts[1][:1200]
    examples = pd.DataFrame(
        {"text": texts, "label": np.where(texts.str.contains("Honestly"), "cross", "calm")}
    )
    return examples, tiny_model.save(tmp_path_factory.mktemp("tiny"), texts)


def killing_one_worker(cluster):
    """The first of the cluster's that is seen at work. The event is set once it is dead."""
    killed = threading.Event()
    raylets = [
        psutil.Process(node.all_processes["raylet"][0].process.pid)
        for node in cluster.list_all_nodes()
    ]

    def watch():
        while not killed.wait(0.002) and all(raylet.is_running() for raylet in raylets):
            for worker in (child for raylet in raylets for child in raylet.children()):
                with suppress(psutil.Error):
                    if "ray::_on_worker" in " ".join(worker.cmdline()):
                        worker.kill()
                        killed.set()
                        return

    threading.Thread(target=watch, daemon=True).start()
    return killed


def sentiments(study):
    return study.query(
        "MATCH (t:Tweet {collected: true}) RETURN t.sentiment_cross AS p ORDER BY t.key"
    ).p


def test_ray_gives_the_same_results_even_if_workers_die(cluster, study, posts, lesson, tmp_path):
    examples, settings = lesson[0], TextSettings(lesson[1], epochs=4)
    here = study.load(posts[0])
    graph = snapshot(study)
    study.text_affect("sentiment", examples, settings=settings, device="cpu")
    expected = sentiments(study)
    study.query("MATCH (n) WHERE NOT n:Study DETACH DELETE n", write=True)
    for scores in study.folder.glob("model/text-*/scores-*"):
        scores.unlink()

    with Study(study.folder, ray=cluster.address) as shared:
        killed = killing_one_worker(cluster)
        there = shared.load(posts[0])
        assert killed.is_set()
        assert (there.posts, there.rejected) == (here.posts, here.rejected) == (4001, 1)
        assert snapshot(shared) == graph
        killed = killing_one_worker(cluster)
        shared.text_affect("sentiment", examples, settings=settings, device="cpu")
        assert killed.is_set()
        assert np.allclose(sentiments(shared), expected, atol=0.02)


def test_a_workers_complaint_reaches_the_command_line(cluster, write):
    failed = stancegraph("inspect", write("a,b,c\nx y,z w,v u\n"), "--ray", cluster.address)
    assert (failed.returncode, "Traceback" in failed.stderr) == (1, False)
    assert "user_id" in failed.stderr


def test_an_address_where_no_ray_is(tmp_path):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(ServerError, match="No Ray cluster answers"):
            Study(tmp_path, ray=f"127.0.0.1:{ours.getsockname()[1]}")
    with pytest.raises(InputError, match="head's address"):
        Study(tmp_path, ray="ray://head")


@pytest.mark.skipif(os.name == "nt", reason="gloo's meeting by file is untested there")
@pytest.mark.slow
def test_two_processes_learn_what_one_does(study, posts, lesson):
    study.load(posts[0] / "1")
    settings = TextSettings(lesson[1], epochs=12, processes=2)
    found = study.text_affect("sentiment", lesson[0], settings=settings, device="cpu")
    assert found.held_out["Transformer"] > 0.95
