from collections import Counter

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from stancegraph.core.lookups import Index, Multiset

BATCHES = st.lists(st.lists(st.text("ab\0", max_size=2), max_size=8), max_size=8)


@given(BATCHES, st.lists(st.none() | st.text("ab\0", max_size=2)))
def test_an_index_finds_what_a_filter_does(batches, wanted):
    index = Index(pl.DataFrame(schema={"name": pl.String}), "name")
    for batch in batches:
        index.add(pl.DataFrame({"name": batch}, {"name": pl.String}))
    found = index.narrowed(pl.Series(wanted, dtype=pl.String))["name"]
    assert sorted(found) == sorted(name for batch in batches for name in batch if name in wanted)


@given(BATCHES)
def test_a_multiset_counts_as_a_counter_does(batches):
    multiset, counter = Multiset(), Counter()
    for batch in ([name.ljust(2, "c").encode() for name in batch] for batch in batches):
        assert multiset.add(np.array(batch, "S2")).tolist() == [counter[name] for name in batch]
        counter.update(batch)
