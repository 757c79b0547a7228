"""Hand the tables to Neo4j's bulk importer."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import polars as pl

from stancegraph.core.spool import Spool
from stancegraph.graph.import_files import ImportFiles, properties
from stancegraph.graph.mark import Mark
from stancegraph.graph.tables import ENDS, Tables


def write_files(folder: Path, parts: Iterable[Tables], mark: Mark) -> list[str]:
    """Write what the importer reads, with the study's mark in it, and return its arguments."""
    study = pl.DataFrame([mark.properties() | {"kept": mark.kept or None}])
    files = ImportFiles(folder)
    first_ids: dict[str, int] = {}
    next_id = 0
    waiting: dict[str, Spool] = {}
    for part in chain(parts, [Tables({"Study": study})]):
        for label, nodes in part.nodes.items():
            first_ids.setdefault(label, next_id)
            ids = pl.int_range(next_id, next_id + nodes.height, eager=True).alias(":ID")
            files.write(f"nodes={label}", pl.DataFrame([*properties(nodes), ids]))
            next_id += nodes.height
        # Relationships wait until it is known where each label's ids begin.
        for name, relationships in part.relationships.items():
            # In this order the importer, and later each query, touches few pages at a time.
            by_post = ["end", "start"] if name == "POSTED" else ["start", "end"]
            waiting.setdefault(name, Spool(relationships.clear())).add(relationships.sort(by_post))
    for name, spool in waiting.items():
        start, end = (first_ids[label] for label in ENDS[name])
        for rows in spool.parts():
            ends = (rows["start"] + start).alias(":START_ID"), (rows["end"] + end).alias(":END_ID")
            own = properties(rows.drop("start", "end"))
            files.write(f"relationships={name}", pl.DataFrame([*own, *ends]))
    return files.arguments()
