"""FastText vectors for hashtags, at a bounded cost (the WLGCN paper, section 4.4)."""

import numpy as np
import polars as pl
import xxhash
from numpy.typing import NDArray

from stancegraph.text import cleaning

MOST_POSTS = 60_000
POSTS_TO_READ = 240_000
"""Over all epochs. A small collection gets more of them."""
MOST_EPOCHS = 20
FEWEST_WORDS = 20
MOST_BUCKETS = 300_000
BUCKETS_PER_WORD = 10


def learn(
    texts: pl.Series, languages: pl.Series, hashtags: pl.Series, size: int, seed: int
) -> NDArray[np.float32] | None:
    """A row per hashtag, or None if there is too little text. Spelling places the unseen ones."""
    from gensim.models import FastText

    texts = texts.unique().sort()
    texts = texts.gather(np.random.default_rng(seed).permutation(len(texts))[:MOST_POSTS])
    sentences = cleaning.clean(texts, cleaning.language_of(texts, languages))
    repeated = sentences.explode().drop_nulls().value_counts(name="uses").filter(pl.col("uses") > 1)
    if repeated.height < FEWEST_WORDS:
        return None
    model = FastText(
        sentences.to_list(),
        vector_size=size,
        sg=1,
        min_count=2,
        epochs=min(POSTS_TO_READ // len(sentences), MOST_EPOCHS),
        bucket=min(BUCKETS_PER_WORD * repeated.height, MOST_BUCKETS),
        min_n=4,
        max_n=5,
        seed=seed % 2**32,
        # With more threads, or Python's own hash, no two runs would agree.
        workers=1,
        hashfxn=xxhash.xxh32_intdigest,
    )
    return model.wv[("#" + hashtags).to_list()]
