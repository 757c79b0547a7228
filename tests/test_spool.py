import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stancegraph.core import spool

SCHEMA = {"name": pl.String, "day": pl.Int64, "batch": pl.Int64}
ROW = st.tuples(st.text("abé", max_size=2), st.none() | st.integers(0, 2))


@given(st.lists(st.lists(ROW, max_size=12), max_size=6))
def test_sorting_in_parts_is_a_stable_sort(batches):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spool, "PART_ROWS", 5)
        rows, added = spool.Spool(pl.DataFrame(schema=SCHEMA)), []
        for number, pairs in enumerate(batches):
            batch = [(*pair, number) for pair in pairs]
            rows.add(pl.DataFrame(batch, SCHEMA, orient="row"))
            added += batch
        assert rows.sorted("name").whole().rows() == sorted(added, key=lambda row: row[0])
        by_both = sorted(added, key=lambda row: (-1 if row[1] is None else row[1], row[0]))
        assert rows.sorted("day", "name").whole().rows() == by_both
