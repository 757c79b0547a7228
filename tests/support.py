"""Helpers that several test files share."""

import subprocess
import sys
import time
from types import SimpleNamespace

import psutil

from stancegraph.core.posts import Gathered, Records
from stancegraph.graph import tables
from stancegraph.loaders import collection, sources
from stancegraph.loaders.options import ReadOptions

COMMAND = [sys.executable, "-m", "stancegraph"]


def read(*paths, **options):
    """What some files hold, in memory."""
    found = collection.read(sources.find(paths), ReadOptions(**options))
    records = Records(**{name: rows.whole() for name, rows in vars(found.records).items()})
    return SimpleNamespace(**vars(found) | {"records": records, "rejected": found.rejected.whole()})


def build(*paths, **options):
    return tables.build(Gathered(read(*paths, **options).records))


def edges(graph, name):
    """A relationship table as a set of tuples, with nodes by key and without the platform."""
    start, end = (graph.nodes[label].to_series(0) for label in tables.ENDS[name])
    return {
        (
            *(key.removeprefix("twitter").lstrip(":") for key in (start[row[0]], end[row[1]])),
            *row[2:],
        )
        for row in graph.relationships[name].rows()
    }


def snapshot(study):
    """Every node and relationship of the collection, with every property."""
    nodes = study.query_rows(
        "MATCH (n) WHERE NOT n:Run AND NOT n:Study RETURN labels(n) AS labels, properties(n) AS all"
    )
    relationships = study.query_rows(
        "MATCH (a)-[r]->(b) RETURN type(r) AS type, a.key AS start, "
        "coalesce(b.key, b.name) AS end, properties(r) AS all"
    )
    return sorted(
        repr([*list(row.values())[:-1], sorted(row["all"].items())])
        for row in nodes.rows + relationships.rows
    )


def stancegraph(*arguments, **settings):
    """Run the command line in a process of its own."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **settings
    )


def jvms(folder):
    """The JVMs that are working in a folder."""
    return [
        process
        for process in psutil.process_iter(["name", "cwd"])
        if process.info["name"].startswith("java")
        and (process.info["cwd"] or "").startswith(str(folder))
    ]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
