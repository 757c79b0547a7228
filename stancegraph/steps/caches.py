"""What takes long to read from the graph, kept in the study so that new seeds are quick."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stancegraph import __version__
from stancegraph.core.activity import Activity
from stancegraph.core.traces import Channel, Traces
from stancegraph.core.usage import Usage
from stancegraph.cypher.runner import Database
from stancegraph.files import delete, private_folder, replacing
from stancegraph.graph import activity, reader, runs

Arrays = dict[str, NDArray[Any]]
Kept = TypeVar("Kept")


class Cache:
    def __init__(self, folder: Path, database: Database, population: str) -> None:
        self._folder, self._database = folder, database
        tally = list(database.run("read/tally")[0])
        self._fingerprint = runs.fingerprint(__version__, population, tally)

    def usage(self) -> Usage:
        return self._kept("usage", lambda: reader.usage(self._database), _of_usage, _as_usage)

    def traces(self, usage: Usage) -> Traces:
        return self._kept(
            "traces", reader.Reader(self._database, usage).traces, _of_traces, _as_traces
        )

    def activity(self) -> Activity:
        return self._kept(
            "activity", lambda: activity.read(self._database), vars, lambda kept: Activity(**kept)
        )

    def _kept(
        self,
        name: str,
        read: Callable[[], Kept],
        pack: Callable[[Kept], Arrays],
        unpack: Callable[[Arrays], Kept],
    ) -> Kept:
        path = self._folder / f"cache-{name}-{self._fingerprint}.npz"
        try:
            with np.load(path) as arrays:
                return unpack(dict(arrays))
        except (OSError, BadZipFile, EOFError, ValueError):
            found = read()
        delete(private_folder(self._folder), f"cache-{name}-*")
        with replacing(path) as draft:
            np.savez(draft, allow_pickle=False, **pack(found))
        return found


def _of_usage(usage: Usage) -> Arrays:
    users = {"keys": _of_names(usage.users["key"]), "author": usage.users["author"].to_numpy()}
    return (
        users
        | _of_channel("hashtags", Channel(usage.hashtags, usage.counts))
        | {"counts": usage.counts.data}
    )


def _as_usage(arrays: Arrays) -> Usage:
    hashtags = _as_channel("hashtags", arrays)
    hashtags.uses.data = arrays["counts"]
    users = pl.DataFrame({"key": _as_names(arrays["keys"]), "author": arrays["author"]})
    return Usage(users, hashtags.names, hashtags.uses)


def _of_traces(traces: Traces) -> Arrays:
    arrays: Arrays = {"writers": traces.writers, "styles": traces.styles}
    for group, channels in {"of_posts": traces.of_posts, "of_users": traces.of_users}.items():
        arrays[group] = np.array(list(channels))
        for name, channel in channels.items():
            arrays |= _of_channel(name, channel)
    return arrays


def _as_traces(arrays: Arrays) -> Traces:
    of_posts, of_users = (
        {name: _as_channel(name, arrays) for name in arrays[group].tolist()}
        for group in ("of_posts", "of_users")
    )
    return Traces(arrays["writers"], arrays["styles"], of_posts, of_users)


def _of_channel(name: str, channel: Channel) -> Arrays:
    parts = _of_names(channel.names), channel.uses.indices, channel.uses.indptr
    return dict(zip(_parts(name), parts, strict=True))


def _as_channel(name: str, arrays: Arrays) -> Channel:
    packed, columns, starts = (arrays[part] for part in _parts(name))
    names = _as_names(packed)
    shape = len(starts) - 1, len(names)
    return Channel(names, csr_array((np.ones(len(columns), np.float32), columns, starts), shape))


def _parts(name: str) -> list[str]:
    return [f"{name}_{part}" for part in ("names", "columns", "starts")]


def _of_names(names: pl.Series) -> NDArray[np.uint8]:
    return np.frombuffer(msgspec.msgpack.encode(names.to_list()), np.uint8)


def _as_names(packed: NDArray[np.uint8]) -> pl.Series:
    return pl.Series(msgspec.msgpack.decode(packed.tobytes()), dtype=pl.String)
