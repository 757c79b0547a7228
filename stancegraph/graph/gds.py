"""Graphs in GDS's memory."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from stancegraph.cypher.runner import Database


@contextmanager
def projected(database: Database, query: str, **parameters: Any) -> Iterator[str]:
    """The name of the graph that a query projects as `$graph`. It is freed afterwards."""
    name = f"stancegraph-{uuid.uuid4().hex}"
    try:
        database.run(query, graph=name, **parameters)
        yield name
    finally:
        database.run("study/drop_projection", graph=name)
