import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stancegraph.core import spool


@given(st.lists(st.lists(st.text("abé", max_size=2), max_size=12), max_size=6))
def test_sorting_in_parts_is_a_stable_sort(batches):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spool, "PART_ROWS", 5)
        rows, added = spool.Spool(pl.DataFrame(schema={"name": pl.String, "group": pl.Int64})), []
        for number, names in enumerate(batches):
            batch = [(name, number) for name in names]
            rows.add(pl.DataFrame(batch, {"name": pl.String, "group": pl.Int64}, orient="row"))
            added += batch
        assert rows.sorted("name").whole().rows() == sorted(added)
