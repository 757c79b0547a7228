"""The last step of reading, for what depends on a file's other rows: times, keys and parents."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl
import xxhash

from stancegraph.core.lookups import Multiset
from stancegraph.core.posts import LIST, PARENTS, POSTS, Records, is_handle
from stancegraph.core.spool import Spool
from stancegraph.loaders import cells, dates
from stancegraph.loaders.options import ReadOptions
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.rows import profiles
from stancegraph.loaders.rows.batch import Kind
from stancegraph.loaders.rows.posts import USERS_OWN

DAY = 86_400_000


class Finisher:
    """Of one file. A batch that cannot be finished yet waits, spooled, for the file's end."""

    def __init__(self, options: ReadOptions, problems: Problems, saved_at: int) -> None:
        self._options, self._problems, self._saved_at = options, problems, saved_at
        self._order = dates.Order(options.dates, problems.file)
        self._waiting: dict[tuple[Kind, str], Spool] = {}
        self._repeats = Multiset()
        self._local_ids: list[pl.DataFrame] = []

    def add(self, kind: Kind, platform: str, rows: pl.DataFrame) -> Iterator[Records]:
        must_wait = [
            self._order.learn(rows[name]) for name in ("created_at", "joined_at") if name in rows
        ]
        if "local_id" in rows:
            self._local_ids.append(rows.select(local_parent="local_id", parent="id").drop_nulls())
        if any(must_wait) or "local_parent" in rows:
            self._waiting.setdefault((kind, platform), Spool(rows.clear())).add(rows)
        else:
            yield from self._finish(kind, platform, rows)

    def end(self) -> Iterator[Records]:
        for (kind, platform), spool in self._waiting.items():
            for rows in spool.parts():
                yield from self._finish(kind, platform, rows)

    def _finish(self, kind: Kind, platform: str, rows: pl.DataFrame) -> Iterator[Records]:
        if kind == "follows":
            yield Records(follows=rows)
        elif kind == "profiles":
            yield self._accounts(rows, platform)
        else:
            yield from self._posts(rows, platform)

    def _accounts(self, rows: pl.DataFrame, platform: str) -> Records:
        # A table has no time but the file's. That puts it after the posts, and before its updates.
        seen = dates.parse(rows["seen"], self._order) if "seen" in rows else pl.lit(self._saved_at)
        found = profiles.records(rows.with_columns(seen=seen.cast(pl.Int64)), platform, self._order)
        listed = rows.drop_nulls("is_listed") if "is_listed" in rows else rows.clear()
        follows = [found.follows]
        for end, other, account in (
            ("follower", "followee", self._options.followers_of),
            ("followee", "follower", self._options.followed_by),
        ):
            if account:
                key = cells.id_or_handle_key(platform, pl.lit(account))
                pairs = listed.select(pl.col("author").alias(end)).with_columns(key.alias(other))
                follows.append(pairs.select("follower", "followee"))
        return replace(found, follows=pl.concat(follows))

    def _posts(self, rows: pl.DataFrame, platform: str) -> Iterator[Records]:
        rows = rows.with_columns(created_at=self._times(rows))
        if "local_parent" in rows:
            parents = pl.concat(self._local_ids).sort("parent").unique("local_parent", keep="first")
            rows = rows.join(parents, on="local_parent", how="left", maintain_order="left")
            rows = rows.with_columns(
                pl.col("replied_to").fill_null(f"{platform}:" + pl.col("parent"))
            )
        keys = (f"{platform}:" + rows["id"]).alias("key")
        if keys.has_nulls():
            keys.scatter(keys.is_null().arg_true(), f"{platform}#" + self._content_keys(rows))
        authors = rows.drop(USERS_OWN).with_columns(seen="created_at")
        posts = rows.with_columns(keys).select(*POSTS, USERS_OWN)
        yield replace(profiles.records(authors, platform, self._order), posts=posts)
        for others in _others_named(rows):
            yield profiles.records(others, platform, self._order)

    def _times(self, rows: pl.DataFrame) -> pl.Series:
        times = dates.parse(rows["created_at"], self._order)
        if "received_at" in rows:
            received = dates.parse(rows["received_at"], self._order)
            is_false = ((times - received > DAY) | times.is_null()).fill_null(False)
            times = received.zip_with(is_false, times)
        unreadable = rows.filter(times.is_null() & rows["created_at"].is_not_null())
        self._problems.doubt(
            unreadable, "created_at", "some times can't be read, and are left empty"
        )
        return times

    def _content_keys(self, rows: pl.DataFrame) -> pl.Series:
        """For the posts with no id: a hash of the content, and which repeat of it each is."""
        # What is found in a text adds nothing to it, and a later release may find it differently.
        derivable = pl.col("tags", "mentions", "kind", *(f"{parent}_user" for parent in PARENTS))
        fields = [
            pl.col("author", "created_at", "text", *PARENTS).cast(pl.String).fill_null(""),
            pl.when(pl.col("text").is_null()).then(derivable).fill_null(""),
        ]
        contents = rows.filter(pl.col("id").is_null()).select(pl.concat_str(fields, separator="\t"))
        # Polars' own hash changes between its releases, and stored keys must not.
        digests = [xxhash.xxh3_128_digest(text.encode()) for text in contents.to_series()]
        before = self._repeats.add(np.array(digests, "S16"))
        numbered = pl.DataFrame({"digest": pl.Series(digests).bin.encode("hex"), "before": before})
        repeat = pl.col("before") + pl.int_range(pl.len()).over("digest")
        return numbered.select(pl.format("{}.{}", "digest", repeat)).to_series()


def _others_named(rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Accounts other than the author that rows give both the id and the handle of."""
    pairs = [
        rows.select(author=f"{parent}_user", spelling=f"{parent}_username", seen="created_at")
        for parent in PARENTS
        if f"{parent}_username" in rows
    ]
    if "mentioned_usernames" in rows:
        lists = rows.drop_nulls("mentioned_usernames").select(
            author=pl.col("mentions").str.split(LIST),
            spelling=cells.items(pl.col("mentioned_usernames")),
            seen="created_at",
        )
        in_step = pl.col("author").list.len() == pl.col("spelling").list.len()
        pairs.append(lists.filter(in_step).explode("author", "spelling"))
    if pairs:
        spelling = cells.handle(cells.present(pl.col("spelling")))
        yield pl.concat(pairs).filter(~is_handle(pl.col("author"))).with_columns(spelling=spelling)
