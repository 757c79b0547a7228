"""Query results as data frames."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl
import pyarrow as pa


def frame(records: Sequence[Sequence[Any]], schema: Mapping[str, Any]) -> pl.DataFrame:
    """The records' first columns, under these names and types."""
    empty = pl.Schema(schema).to_frame()
    if not records:
        return empty
    # Arrow converts Python lists many times faster than Polars does.
    types = empty.to_arrow().schema.types
    columns = zip(schema, zip(*records, strict=True), types, strict=False)
    return pl.DataFrame(pa.table({name: pa.array(cells, kind) for name, cells, kind in columns}))
