"""Read each user's posts and profile as features, a batch of users at a time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from stancegraph.core.spool import compact
from stancegraph.core.traces import Channel, Traces, ones, places
from stancegraph.core.usage import Usage
from stancegraph.cypher.runner import Database
from stancegraph.graph.frames import frame
from stancegraph.progress import step
from stancegraph.text import cleaning
from stancegraph.threads import with_progress

POSTS_PER_USER = 60
POSTS_IN_ALL = 500_000
"""Each user gives that many posts, or as many more as make this number. The rest add little."""
BATCH_POSTS = 50_000
ITEM, FIELD = "\x1e", "\x1f"
"""Neither can occur in a key, a hashtag or a domain."""
ROWS = {
    "key": pl.String,
    "bio": pl.String,
    "follows": pl.List(pl.String),
    "posts": pl.List(pl.String),
}
OF_USERS = ("follows", "bios")
CONTENT = ("hashtags", "mentions", "words", "sites")
MARKS = {"hashtags": "#", "mentions": "@", "words": "", "sites": ""}
NAMED_FEATURES = 8

Batch = tuple[NDArray[np.int32], NDArray[np.bool_], dict[str, Channel]]


def read(
    database: Database,
    usage: Usage,
    hidden: Mapping[str, bool] | None,
    hidden_pairs: csr_array | None,
) -> Traces:
    with step("Reading posts for their words and links") as report:
        posts, language = activity(database)
        most, keys = _most_per_user(np.array(posts)), usage.users["key"]
        size = max(BATCH_POSTS * len(posts) // max(int(np.minimum(posts, most).sum()), 1), 1)
        fetch = partial(_batch, database, keys, size, most, hidden)
        batches = list(with_progress(fetch, range(0, len(keys), size), report))
        writers, styles = (np.concatenate([batch[n] for batch in batches]) for n in (0, 1))
        parts = defaultdict(list)
        for *_, found in batches:
            for name, channel in found.items():
                parts[name].append(channel)
        channels = {
            name: _stacked(found, usage.hashtags if name == "hashtags" else None)
            for name, found in parts.items()
        }
        if hidden_pairs is not None:
            channels["hashtags"] = _hiding(channels["hashtags"], writers, hidden_pairs)
        channels["words"] = _as_stems(channels["words"], language, hashtags=False)
        channels["bios"] = _as_stems(channels["bios"], language, hashtags=True)
        channels["copies"] = _copies(channels, writers)
        of_users = {name: channels.pop(name) for name in OF_USERS}
        return Traces(writers, styles, channels, of_users)


def activity(database: Database) -> tuple[list[int], str | None]:
    """How many posts each author has, and the language of most."""
    posts, sample = database.run("read/activity")[0]
    texts = pl.DataFrame(sample, {"text": pl.String, "lang": pl.String})
    return posts, cleaning.language_of(texts["text"], texts["lang"])


def _most_per_user(posts: NDArray[np.int64]) -> int:
    most = POSTS_PER_USER
    while most < posts.max(initial=0) and np.minimum(posts, most).sum() < POSTS_IN_ALL:
        most += most // 8
    return most


def _batch(
    database: Database,
    keys: pl.Series,
    size: int,
    most: int,
    hidden: Mapping[str, bool] | None,
    first: int,
) -> Batch:
    wanted = keys.slice(first, size)
    records = database.run(
        "read/traces", keys=wanted.to_list(), most=most, hidden=hidden, item=ITEM, field=FIELD
    )
    users = wanted.to_frame().join(
        frame(records, ROWS), on="key", how="left", maintain_order="left"
    )
    posts = (
        users.with_row_index("user", first)
        .select("user", "posts")
        .explode("posts")
        .drop_nulls()
        .select(
            "user", pl.col("posts").str.splitn(FIELD, 2).struct.rename_fields(["items", "text"])
        )
        .unnest("posts")
        .with_columns(pl.col("items").str.split(ITEM))
        .with_columns(kind=pl.col("items").list.first())
    )
    items = (
        posts.select("items", is_retweet=pl.col("kind") == "retweet")
        .with_row_index("row")
        .explode("items")
    )
    items = items.with_columns(mark=pl.col("items").str.head(1), name=pl.col("items").str.slice(1))
    mark, is_retweet = pl.col("mark"), pl.col("is_retweet")
    marked = {
        "hashtags": mark == "#",
        "retweets": (mark == ">") & is_retweet,
        "replies": (mark == ">") & ~is_retweet,
        "mentions": mark == "@",
        "sites": mark == "/",
    }
    channels = {name: _channel(items.filter(which), posts.height) for name, which in marked.items()}
    lists = {
        "words": cleaning.tokens(posts["text"]),
        "follows": users["follows"],
        "bios": cleaning.tokens(users["bio"]),
    }
    for name, values in lists.items():
        pairs = values.to_frame("name").with_row_index("row").explode("name").drop_nulls()
        channels[name] = _channel(pairs, len(values))
    has_link = posts["text"].str.contains("://", literal=True) | pl.Series(
        np.diff(channels["sites"].uses.indptr) > 0
    )
    styles = np.column_stack([posts["kind"] == "retweet", posts["kind"] == "reply", has_link])
    return posts["user"].cast(pl.Int32).to_numpy(), styles.astype(bool), channels


def _channel(pairs: pl.DataFrame, rows: int) -> Channel:
    names = compact(pairs.select(pl.col("name").unique())).to_series()
    columns = places(pairs["name"], names)
    return Channel(names, ones(pairs["row"].to_numpy(), columns.to_numpy(), (rows, len(names))))


def _stacked(parts: list[Channel], names: pl.Series | None) -> Channel:
    if names is None:
        names = pl.concat([part.names for part in parts]).unique().sort()
    everywhere = places(pl.concat([part.names for part in parts]), names)
    starts = np.cumsum([0, *(len(part.names) for part in parts)])
    moved = [
        _moved(part.uses, everywhere.slice(start, len(part.names)), len(names))
        for part, start in zip(parts, starts, strict=False)
    ]
    return Channel(names, csr_array(vstack(moved)))


def _moved(uses: csr_array, columns: pl.Series, count: int) -> csr_array:
    """With each column in its new place, or dropped if that is null. Every entry is 1."""
    old = columns.is_not_null().arg_true().to_numpy()
    moved = uses @ ones(old, columns.drop_nulls().to_numpy(), (len(columns), count))
    moved.data[:] = 1
    moved.sort_indices()
    return moved


def _as_stems(words: Channel, language: str | None, hashtags: bool) -> Channel:
    """Each is named by its commonest word. One that occurs once links nobody, and is dropped."""
    forms = (
        pl.DataFrame({"word": words.names, "uses": words.uses.sum(axis=0)})
        .join(
            cleaning.forms(words.names, language, emoji=True),
            on="word",
            how="left",
            maintain_order="left",
        )
        .with_columns(name=pl.col("word").sort_by("uses", "word").last().over("form"))
        .select(
            pl.when(
                pl.col("form").is_not_null(),
                pl.col("uses").sum().over("form") > 1,
                hashtags | ~pl.col("word").str.starts_with("#"),
            ).then("name")
        )
        .to_series()
    )
    names = forms.drop_nulls().unique().sort()
    return Channel(names, _moved(words.uses, places(forms, names), len(names)))


def _hiding(hashtags: Channel, writers: NDArray[np.int32], pairs: csr_array) -> Channel:
    posts, columns = hashtags.uses.nonzero()
    shown = pairs[writers[posts], columns] == 0 if len(posts) else slice(None)
    return Channel(hashtags.names, ones(posts[shown], columns[shown], hashtags.uses.shape))


def _copies(channels: dict[str, Channel], writers: NDArray[np.int32]) -> Channel:
    """Posts of two features or more that several users made alike: mostly retweets of one post."""
    content = csr_array(hstack([channels[name].uses for name in CONTENT]))
    codes = np.random.default_rng(0).integers(2**63, size=content.shape[1])
    sums = np.concatenate([[0], np.cumsum(codes[content.indices])])
    posts = (
        pl.DataFrame({"code": np.diff(sums[content.indptr]), "writer": writers})
        .with_row_index("post")
        .filter(np.diff(content.indptr) > 1)
        .filter(pl.col("writer").n_unique().over("code") > 1)
        .with_columns(first=pl.col("post").min().over("code"))
    )
    firsts, columns = np.unique(posts["first"].to_numpy(), return_inverse=True)
    names = pl.Series(list(_described(content[firsts], channels)), dtype=pl.String)
    return Channel(names, ones(posts["post"].to_numpy(), columns, (len(writers), len(firsts))))


def _described(posts: csr_array, channels: dict[str, Channel]) -> Iterator[str]:
    labels = np.concatenate([(MARKS[name] + channels[name].names).to_numpy() for name in CONTENT])
    for start, end in zip(posts.indptr, posts.indptr[1:], strict=False):
        yield " ".join(labels[posts.indices[start : min(end, start + NAMED_FEATURES)]])
