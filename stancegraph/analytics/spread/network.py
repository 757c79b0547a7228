"""Users linked through the features that they share, one channel at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from stancegraph.analytics.spread.stand_ins import StandIns
from stancegraph.core.choices import OF_ACCOUNTS
from stancegraph.core.traces import Channel, Traces, ones, places

TELLING_POWER = 0.25
"""What a user tells each of her features shrinks with their number, to this power."""
HEARING_POWER = 0.5
"""So does what she hears from each, since her features are far from independent."""
UNSEEN_USERS = 2
"""Each feature counts as if this many more users had it, who lean nowhere."""

Array = NDArray[np.float32]


@dataclass(frozen=True)
class Ears:
    """Turns the features' summed leanings into a score for each of some users or stand-ins."""

    weights: csr_array
    echoes: Array
    """For each entry of `weights`, how much of the user's own leaning would come back by it."""
    total_echoes: Array


@dataclass(frozen=True)
class Layer:
    channel: str
    names: pl.Series
    voices: csr_array
    """How much each user's leaning counts for each feature."""
    loudness: Array
    of_users: Ears
    of_stand_ins: Ears


def layers(
    traces: Traces,
    themes: Channel,
    keys: pl.Series,
    listed: NDArray[np.int64],
    stand_ins: StandIns,
) -> Iterator[Layer]:
    """`keys` are the users'. No layer shows which of the listed hashtags a user had."""
    posts_by = traces.posts_by(len(keys))
    for name, channel in (_without(listed, traces, themes) | traces.of_users).items():
        if name in traces.of_users:
            whole = channel.uses.copy()
            whole.resize(len(keys), len(channel.names))
            cut, is_referred_to = whole[stand_ins.users], np.ones_like(stand_ins.is_referred_to)
        else:
            whole, cut = posts_by @ channel.uses, stand_ins.posts @ channel.uses
            is_referred_to = stand_ins.is_referred_to
        if name in OF_ACCOUNTS:
            # An account counts among its own audience, so each learns from the other.
            own = places(keys, channel.names)
            selves = ones(
                own.is_not_null().arg_true().to_numpy(), own.drop_nulls().to_numpy(), whole.shape
            )
            whole, cut = whole + selves, cut + _rows_times(selves[stand_ins.users], is_referred_to)
        shared = np.flatnonzero(np.bincount(whole.indices, minlength=whole.shape[1]) > 1)
        if len(shared):
            yield _layer(name, channel.names[shared], whole[:, shared], cut[:, shared], stand_ins)


def _without(listed: NDArray[np.int64], traces: Traces, themes: Channel) -> dict[str, Channel]:
    hashtags, copies = traces.of_posts["hashtags"], traces.of_posts["copies"]
    others = np.setdiff1d(np.arange(len(hashtags.names)), listed)
    unlisted = hashtags.uses[:, others]
    return traces.of_posts | {
        "hashtags": Channel(hashtags.names[others], unlisted),
        "themes": Channel(themes.names, unlisted @ themes.uses[others]),
        "copies": Channel(copies.names, _rows_times(copies.uses, ~traces.having(listed))),
    }


def _layer(
    channel: str, names: pl.Series, whole: csr_array, cut: csr_array, stand_ins: StandIns
) -> Layer:
    voices = _tempered(whole, TELLING_POWER)
    voices /= voices.data.mean()
    crowds = voices.sum(axis=0) + np.float32(UNSEEN_USERS)

    def ears(weights: csr_array, own_voices: Array) -> Ears:
        weights.data /= crowds[weights.indices] - own_voices
        echoes = csr_array(
            (weights.data * own_voices, weights.indices, weights.indptr), weights.shape
        )
        return Ears(weights, echoes.data, echoes.sum(axis=1))

    heard = _tempered(cut, HEARING_POWER)
    speakers = np.repeat(stand_ins.users, np.diff(heard.indptr))
    own_voices = voices[speakers, heard.indices] if heard.nnz else heard.data
    return Layer(
        channel,
        names,
        voices,
        voices.sum(axis=1),
        ears(_tempered(whole, HEARING_POWER), voices.data),
        ears(heard, own_voices),
    )


def _tempered(counts: csr_array, power: float) -> csr_array:
    counts.sort_indices()
    damped = csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), counts.shape)
    damped.data *= np.repeat(np.maximum(damped.sum(axis=1), 1) ** -power, np.diff(counts.indptr))
    return damped


def _rows_times(matrix: csr_array, factors: NDArray[np.bool_]) -> csr_array:
    return csr_array(diags_array(factors.astype(np.float32)) @ matrix)
