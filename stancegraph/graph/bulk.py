"""Write the tables as a new database, with Neo4j's bulk importer."""

from pathlib import Path

import polars as pl

from stancegraph.core.posts import LIST
from stancegraph.graph.mark import Mark
from stancegraph.graph.tables import ENDS, Tables
from stancegraph.server import admin
from stancegraph.server.private import PrivateServer

TYPES: dict[object, str] = {
    pl.String: "string",
    pl.Int64: "long",
    pl.Boolean: "boolean",
    pl.Datetime: "datetime",
}


def replace_database(server: PrivateServer, tables: Tables, mark: Mark) -> None:
    """The database is built aside and swapped in whole, with the study's mark already in it."""
    study = pl.DataFrame([mark.properties() | {"kept": mark.kept or None}])
    with admin.scratch_home(server.home, "import") as scratch:
        inputs = [f"--array-delimiter=U+{ord(LIST):04X}"]
        first_ids, next_id = {}, 0
        for label, nodes in (tables.nodes | {"Study": study}).items():
            first_ids[label] = next_id
            numbers = {":ID": pl.int_range(next_id, next_id + nodes.height)}
            inputs += _write(scratch, "nodes", label, nodes, numbers)
            next_id += nodes.height
        for name, relationships in tables.relationships.items():
            start, end = (first_ids[label] for label in ENDS[name])
            ends = {":START_ID": pl.col("start") + start, ":END_ID": pl.col("end") + end}
            # In this order the importer, and later each query, touches few pages at a time.
            by_post = ["end", "start"] if name == "POSTED" else ["start", "end"]
            inputs += _write(scratch, "relationships", name, relationships.sort(by_post), ends)
        server.swap_in(admin.bulk_import(scratch, inputs))


def _write(
    folder: Path, kind: str, name: str, table: pl.DataFrame, ids: dict[str, pl.Expr]
) -> list[str]:
    if table.is_empty():
        return []
    properties = [
        _property(column.name, column.dtype)
        for column in table
        if column.null_count() < table.height
        and (kind == "nodes" or column.name not in ("start", "end"))
    ]
    table.select(*properties, **ids).write_csv(
        folder / f"{name}.csv", datetime_format="%Y-%m-%dT%H:%M:%S%.fZ"
    )
    return [f"--{kind}={name}={name}.csv"]


def _property(name: str, kind: pl.DataType) -> pl.Expr:
    if isinstance(kind, pl.List):
        header = f"{name}:{TYPES[kind.inner.base_type()]}[]"
        return pl.col(name).cast(pl.List(pl.String)).list.join(LIST).alias(header)
    return pl.col(name).alias(f"{name}:{TYPES[kind.base_type()]}")
