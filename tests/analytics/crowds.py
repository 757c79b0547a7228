"""Generated accounts with known sides, as the arrays that the default method takes."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from stancegraph.analytics.seeds import locate
from stancegraph.analytics.spread import Spread
from stancegraph.core.seeds import Topic
from stancegraph.core.traces import Channel, Traces, ones
from stancegraph.core.usage import Usage

POOL = 60
SEEDS = 3
STYLE_WORDS = 10


@dataclass
class Crowd:
    usage: Usage
    traces: Traces
    sides: np.ndarray
    parties: np.ndarray
    silent: np.ndarray

    def seeds(self, sides=None, accounts=None):
        count = self.sides.max() + 1
        sides = sides or {str(k): [f"seed{k}_{n}" for n in range(SEEDS)] for k in range(count)}
        key_of = {key: key for keys in (accounts or {}).values() for key in keys}
        return locate(Topic("t", sides, [], accounts or {}), self.usage, key_of)

    def spread(self, seeds=None, seed=0):
        embeddings = np.random.default_rng(0).normal(size=(len(self.usage.hashtags), 16))
        return Spread(self.usage, self.traces, embeddings, seeds or self.seeds(), seed)


def crowd(
    users=3000,
    active=300,
    shares=(0.5, 0.5),
    active_shares=None,
    posts=3.0,
    signal=0.15,
    party=0.0,
    agreement=0.5,
    noise=(0.03,) * SEEDS,
    retweeting=(0.3, 0.3),
    twins=False,
    seed=0,
):
    """`signal` of the features follow the side, and `party` of them a party that has `agreement`
    with it. `noise` is by seed. `retweeting` is of the first side's active accounts and of the
    rest, and retweets have words of their own. With `twins`, the last two sides look the same.
    """
    random, count = np.random.default_rng(seed), len(shares)
    is_active = np.arange(users) < active
    drawn = [random.choice(count, users, p=p) for p in (active_shares or shares, shares)]
    sides = np.where(is_active, *drawn)
    looks = np.minimum(sides, count - 2) if twins else sides
    parties = (sides % 2) ^ (random.random(users) > agreement)
    written = np.ceil(random.lognormal(np.log(posts) - 0.5 + 0.7 * is_active, 1)).astype(int)
    writers = np.repeat(np.arange(users, dtype=np.int32), written)
    rate = np.where(is_active & (sides == 0), *retweeting)[writers]
    is_retweet = random.random(len(writers)) < rate

    def features(per_post, strength):
        rows = np.repeat(np.arange(len(writers)), random.poisson(per_post, len(writers)))
        lot, who = random.random(len(rows)) / strength, writers[rows]
        own = np.where(
            random.random(len(rows)) < 0.85, looks[who], random.integers(count, size=len(rows))
        )
        pool = np.select([lot < signal, lot < signal + party], [3 + own, 1 + parties[who]], 0)
        return rows, pool * POOL + (POOL ** random.random(len(rows))).astype(int)

    def channel(prefix, *parts, more=()):
        names = pl.Series([*(f"{prefix}{n}" for n in range((3 + count) * POOL)), *more])
        rows, columns = map(np.concatenate, zip(*parts, strict=True))
        uses = ones(rows, columns, (len(writers), len(names)))
        uses.data[:] = 1
        return Channel(names, uses)

    is_first = np.diff(writers, prepend=-1) > 0
    seeded = np.flatnonzero(is_active[writers] & (is_first | (random.random(len(writers)) < 0.1)))
    which = random.integers(SEEDS, size=len(seeded))
    strays = random.random(len(seeded)) < np.array(noise)[which]
    camp = (sides[writers[seeded]] + strays * random.integers(1, count, len(seeded))) % count
    first, styled = (3 + count) * POOL, np.repeat(np.arange(len(writers)), 4)
    style = (
        first + STYLE_WORDS * is_retweet[styled] + random.integers(STYLE_WORDS, size=len(styled))
    )
    seed_names = [f"seed{k}_{n}" for k in range(count) for n in range(SEEDS)]
    hashtags = channel(
        "tag", features(0.6, 2), (seeded, first + SEEDS * camp + which), more=seed_names
    )
    words = channel(
        "word",
        features(6, 0.6),
        (styled, style),
        more=[f"style{n}" for n in range(2 * STYLE_WORDS)],
    )
    traces = Traces(
        writers,
        np.column_stack([is_retweet, np.zeros((len(writers), 2), bool)]),
        {
            "hashtags": hashtags,
            "words": words,
            "mentions": channel("star", features(0.5, 2)),
            "copies": channel("copy", (seeded[:0], seeded[:0])),
        },
        {},
    )
    keys = pl.DataFrame({"key": [f"user{n:05}" for n in range(users)], "author": True})
    usage = Usage(keys, hashtags.names, traces.posts_by(users) @ hashtags.uses)
    return Crowd(usage, traces, sides, parties, ~is_active)
