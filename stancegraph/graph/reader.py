"""The one way out: every analysis gets its matrices here."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from stancegraph.core.usage import Usage
from stancegraph.cypher.runner import Database
from stancegraph.graph.frames import frame
from stancegraph.progress import step

SCHEMA = {"key": pl.String, "author": pl.Boolean, "hashtags": pl.List(pl.String)}


def usage(database: Database) -> Usage:
    with step("Reading users and their hashtags"):
        rows = frame(database.run("read/usage"), SCHEMA).sort("key")
    uses = rows.with_row_index("row").select("row", "hashtags").explode("hashtags").drop_nulls()
    hashtags = uses["hashtags"].unique().sort()
    columns = uses["hashtags"].cast(pl.Enum(hashtags)).to_physical().cast(pl.Int32)
    counts = csr_array(
        (
            np.ones(uses.height, np.float32),
            (uses["row"].cast(pl.Int32).to_numpy(), columns.to_numpy()),
        ),
        shape=(rows.height, len(hashtags)),
    )
    return Usage(rows.select("key", "author"), hashtags, counts)
