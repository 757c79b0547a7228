"""Texts that the user has labelled: `text` and `label`, and optionally `topic` and `split`."""

import polars as pl

from stancegraph.errors import InputError
from stancegraph.loaders import cells, tables
from stancegraph.loaders.labels import Labels
from stancegraph.loaders.seeds import LONGEST_NAME, one_spelling
from stancegraph.loaders.tables.header import Layout

LAYOUT = Layout(
    "labelled texts",
    {
        "text": ["tweet", "post", "full_text", "content"],
        "label": ["side", "stance", "sentiment", "emotion", "class"],
        "topic": [],
        "split": [],
    },
    required=[("text",), ("label",)],
    needs="A table of labelled texts needs text, and label or side.",
)


def read(source: Labels) -> pl.DataFrame:
    """A row with no text or no label is skipped."""
    where, table = tables.read_typed(source, LAYOUT)
    label = pl.col("label").str.replace_all(r"\s+", " ")
    rows = table.with_columns(
        cells.typed_name(pl.col("topic")),
        label=one_spelling(label),
        split=pl.col("split").str.to_lowercase(),
    )
    rows = rows.drop_nulls(["text", "label"])
    if rows.is_empty():
        raise InputError(f"{where} has no row with both a text and a label.")
    for line in rows.filter(pl.col("label").str.len_chars() > LONGEST_NAME)["line"]:
        raise InputError(f"{where}, line {line}: the label has over {LONGEST_NAME} characters.")
    return rows
