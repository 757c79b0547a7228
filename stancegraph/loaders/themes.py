"""A user's table of hashtags by theme, such as sport or the pandemic."""

import polars as pl

from stancegraph.errors import InputError
from stancegraph.loaders import cells, seeds, tables
from stancegraph.loaders.labels import Labels
from stancegraph.loaders.tables.header import Layout

LAYOUT = Layout(
    "themes",
    {"hashtag": seeds.LAYOUT.fields["hashtag"], "theme": ["topic", "category"]},
    required=[("hashtag",), ("theme",)],
    needs="A table of themes needs hashtag and theme.",
    rows_may_stop_anywhere=True,
)


def read(themes: Labels) -> dict[str, list[str]]:
    """Folded names by theme. A hashtag can be in several, and one with no theme is in none."""
    where, table = tables.read_typed(themes, LAYOUT)
    theme = seeds.one_spelling(cells.typed_name(pl.col("theme")))
    rows = table.select(theme, seeds.typed_hashtags()).explode("hashtag").drop_nulls()
    if rows.is_empty():
        raise InputError(f"{where}: no hashtag has a theme.")
    names = pl.col("hashtag").str.strip_prefix("#").unique().sort()
    return dict(rows.group_by("theme").agg(names).sort("theme").rows())
