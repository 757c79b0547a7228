"""The one step from records to deduplicated nodes and relationships. Writers only write these.

Posts pass through a part at a time. Memory holds the names of accounts and hashtags, their pairs,
and a line for each post that another refers to.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from stancegraph.core.hashtags import fold
from stancegraph.core.lookups import Index
from stancegraph.core.posts import KEPT, LIST, PARENTS, POSTS, Gathered, name_in
from stancegraph.core.spool import Spool, Tally, compact
from stancegraph.graph import accounts, duplicates, given

ENDS = {
    "POSTED": ("User", "Tweet"),
    "TAGS": ("Tweet", "Hashtag"),
    **dict.fromkeys(PARENTS.values(), ("Tweet", "Tweet")),
    "TARGETS": ("Tweet", "User"),
    "MENTIONS": ("Tweet", "User"),
    "FOLLOWS": ("User", "User"),
    "USED": ("User", "Hashtag"),
}
PARENT_FACTS = ["key", "author", "kind", "tags"]


@dataclass(frozen=True)
class Tables:
    nodes: dict[str, pl.DataFrame] = field(default_factory=dict)
    """By label, with a column per property. The first column identifies the node."""
    relationships: dict[str, pl.DataFrame] = field(default_factory=dict)
    """By type: `start` and `end`, which are row numbers among the nodes, then properties."""


def stream(
    records: Gathered, elsewhere: pl.DataFrame | None = None, by_author: bool = False
) -> Iterator[Tables]:
    """The tables in parts, with rows numbered across them. A label's parts come together.

    `elsewhere` holds merged posts that the records refer to, whose own nodes aren't wanted.
    """
    posts, aliases = duplicates.merge(records.posts), records.aliases.whole()
    if by_author:
        # In their place, so that the earlier copy leaves the disk.
        records.posts = posts = posts.sorted("author")
    parents = _parents(posts, POSTS.to_frame() if elsewhere is None else elsewhere)
    builder = _Builder(accounts.owners(aliases), parents)
    yield from map(builder.of_posts, posts.parts())
    stubs = parents.filter(pl.col("end") >= posts.height).sort("end")
    yield Tables({"Tweet": stubs.select("key", id=name_in(pl.col("key")), collected=False)})
    for follows in records.follows.regrouped(lambda part: builder.users_meant(part["follower"])):
        yield builder.of_follows(follows)
    yield from builder.of_users(aliases, records.profiles)
    yield builder.totals(aliases)


def build(records: Gathered, elsewhere: pl.DataFrame | None = None) -> Tables:
    """The whole of `stream`, in memory."""
    nodes: dict[str, list[pl.DataFrame]] = defaultdict(list)
    relationships: dict[str, list[pl.DataFrame]] = defaultdict(list)
    for part in stream(records, elsewhere):
        for gathered, tables in ((nodes, part.nodes), (relationships, part.relationships)):
            for name, rows in tables.items():
                gathered[name].append(rows)
    return Tables(
        {label: pl.concat(rows, how="diagonal") for label, rows in nodes.items()},
        {name: pl.concat(rows) for name, rows in relationships.items()},
    )


def hashtag_nodes(spellings: pl.DataFrame) -> pl.DataFrame:
    """From rows of `name`, `spellings` and `spelling_counts` to one row a name, commonest first."""
    return (
        spellings.sort("name", "spelling_counts", "spellings", descending=[False, True, False])
        .group_by("name", maintain_order=True)
        .agg("spellings", "spelling_counts", display=pl.col("spellings").first())
    )


class _Numbering:
    """Row numbers for names, given out as the names turn up."""

    def __init__(self) -> None:
        self._known = Index(pl.DataFrame(schema={"number": pl.UInt32, "name": pl.String}), "name")

    @property
    def names(self) -> pl.Series:
        return self._known.rows["name"]

    def of(self, names: pl.Series) -> pl.Series:
        met = names.drop_nulls().unique().to_frame("name")
        old = self._known.narrowed(met["name"])
        new = met.join(old, on="name", how="anti").sort("name")
        self._known.add(new := new.with_row_index("number", len(self.names)))
        return _looked_up(names, pl.concat([old, new]))


class _Builder:
    def __init__(self, owners: pl.DataFrame, parents: pl.DataFrame) -> None:
        self._owners, self._parents = Index(owners, "account"), Index(parents, "key")
        self._users, self._hashtags = _Numbering(), _Numbering()
        self._posts_done = 0
        self._post_counts = _counter(start=pl.UInt32())
        self._uses = _counter(start=pl.UInt32(), end=pl.UInt32())
        self._spellings = _counter(name=pl.String(), spellings=pl.String())

    def users_meant(self, keys: pl.Series) -> pl.Series:
        return accounts.resolve(keys, self._owners.narrowed(keys))

    def of_posts(self, posts: pl.DataFrame) -> Tables:
        first = self._posts_done
        self._posts_done += posts.height
        posts = posts.with_row_index("tweet", offset=first)
        links = _links(posts)
        links = links.join(self._parents.narrowed(links["key"]), on="key", how="left")
        links = links.with_columns(target=pl.coalesce("author", "target"))
        mentioned = _listed(posts, "mentions")
        authors, targeted, named = self._user_numbers(
            posts["author"], links["target"], mentioned["mentions"]
        )
        posted = posts.select(start=authors, end="tweet")
        targets = links.select(start="tweet", end=targeted, relationship="relationship")
        mentions = mentioned.select(start="tweet", end=named).unique()
        retweeted = targets.filter(relationship="RETWEETS")
        tags = self._tags(posts, links)
        self._post_counts.add(_counted(posted.filter(posts["collected"]).select("start")))
        self._uses.add(_counted(tags.with_columns(start=authors.gather(tags["start"] - first))))
        references = links.select("relationship", start="tweet", end="end").drop_nulls()
        return Tables(
            {"Tweet": _tweets(posts)},
            {
                "POSTED": posted,
                "TAGS": tags,
                **{
                    name: references.filter(relationship=name).drop("relationship")
                    for name in PARENTS.values()
                },
                "TARGETS": targets.select("start", "end").drop_nulls().unique(),
                "MENTIONS": mentions.join(retweeted, on=["start", "end"], how="anti"),
            },
        )

    def of_follows(self, follows: pl.DataFrame) -> Tables:
        """`given` is left out where it would only repeat the users' keys."""
        follows = follows.unique()
        start, end = self._user_numbers(*follows)
        pairs = (
            follows.select(start=start, end=end, given=given.of_follow("follower", "followee"))
            .sort("given")
            .group_by("start", "end")
            .agg(pl.col("given").str.join(LIST))
        )
        keys = pairs.with_columns(
            follower=self._users.names.gather(pairs["start"]),
            followee=self._users.names.gather(pairs["end"]),
        )
        is_plain = pl.col("given") == given.of_follow("follower", "followee")
        rows = keys.select("start", "end", pl.when(~is_plain).then("given"))
        return Tables(relationships={"FOLLOWS": rows})

    def of_users(self, aliases: pl.DataFrame, profiles: Spool) -> Iterator[Tables]:
        """After the posts and follows, which name most of them."""
        self._user_numbers(aliases["account"])
        for part in profiles.parts(["account"]):
            self._user_numbers(part["account"].unique())
        counts = pl.zeros(len(self._users.names), pl.Int64, eager=True)
        users = (
            accounts.describe(self._users.names, aliases)
            .with_columns(posts=counts.scatter(*self._post_counts.whole()))
            .with_columns(author=pl.col("posts") > 0)
        )
        size = users.height // profiles.part_count + 1
        groups = profiles.split(
            lambda part: self._user_numbers(part["account"])[0] // size, profiles.part_count
        )
        for number, group in enumerate(groups):
            some = users.slice(number * size, size)
            yield Tables({"User": accounts.with_profiles(some, group, self._owners.rows)})

    def totals(self, aliases: pl.DataFrame) -> Tables:
        hashtags = hashtag_nodes(self._spellings.whole().rename({"count": "spelling_counts"}))
        return Tables(
            {
                "Hashtag": self._hashtags.names.to_frame().join(
                    hashtags, on="name", maintain_order="left"
                ),
                "Alias": aliases,
            },
            {"USED": self._uses.whole()},
        )

    def _user_numbers(self, *columns: pl.Series) -> list[pl.Series]:
        keys = pl.concat([column.unique().rename("key") for column in columns]).unique()
        numbers = pl.DataFrame({"name": keys, "number": self._users.of(self.users_meant(keys))})
        return [_looked_up(column, numbers) for column in columns]

    def _tags(self, posts: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
        inherits = (pl.col("relationship") == "RETWEETS") & (pl.col("kind") != "retweet")
        inherited = links.filter(inherits).select("tweet", "tags")
        own = posts.select("tweet", "tags").join(inherited, on="tweet", how="anti")
        uses = _listed(pl.concat([own, inherited]), "tags")
        spellings = _counted(uses.select(spellings="tags")).select(
            fold(pl.col("spellings")).alias("name"), "spellings", "count"
        )
        self._spellings.add(spellings)
        numbers = spellings.select(tags="spellings", end=self._hashtags.of(spellings["name"]))
        return uses.join(numbers, on="tags").select(start="tweet", end="end").unique()


def _parents(posts: Spool, elsewhere: pl.DataFrame) -> pl.DataFrame:
    """Each post that another refers to, with its row number as `end`. Stubs follow the posts."""
    named = Tally(elsewhere.select("key").clear(), pl.DataFrame.unique)
    for part in posts.parts(["kind", *PARENTS, *(f"{parent}_user" for parent in PARENTS)]):
        named.add(
            _links(part.with_row_index("tweet")).select("key").drop_nulls().unique().pipe(compact)
        )
    keys, found, first = named.whole(), [], 0
    index = Index(keys, "key")
    for part in posts.parts(PARENT_FACTS):
        rows = part.with_row_index("end", offset=first)
        found.append(compact(rows.join(index.narrowed(part["key"]), on="key", how="semi")))
        first += part.height
    present = pl.concat(found)
    stubs = keys.join(present, on="key", how="anti").sort("key").with_row_index("end", offset=first)
    return pl.concat([present, stubs.join(elsewhere.select(PARENT_FACTS), on="key", how="left")])


def _links(posts: pl.DataFrame) -> pl.DataFrame:
    """A row per reference to another post, or to its author."""
    is_retweet = pl.col("kind") == "retweet"
    return pl.concat(
        # A retweet of a quote or of a reply is neither.
        posts.select("tweet", "kind", key=parent, target=f"{parent}_user")
        .filter(is_retweet == (parent == "retweeted"), pl.coalesce("key", "target").is_not_null())
        .drop("kind")
        .with_columns(relationship=pl.lit(relationship))
        for parent, relationship in PARENTS.items()
    )


def _looked_up(names: pl.Series, numbers: pl.DataFrame) -> pl.Series:
    return names.to_frame("name").join(numbers, "name", "left", maintain_order="left")["number"]


def _counter(**columns: pl.DataType) -> Tally:
    empty = pl.Schema(columns | {"count": pl.Int64()}).to_frame()
    return Tally(empty, lambda rows: rows.group_by(*columns).sum())


def _counted(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.group_by(rows.columns).agg(count=pl.len().cast(pl.Int64))


def _listed(posts: pl.DataFrame, column: str) -> pl.DataFrame:
    return posts.select("tweet", pl.col(column).str.split(LIST)).drop_nulls().explode(column)


def _tweets(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.select(
        "key",
        "id",
        "collected",
        "kind",
        "text",
        pl.col("created_at").cast(pl.Datetime("ms", "UTC")),
        "lang",
        pl.col("domains").str.split(LIST),
        given.of_post().alias("given"),
        pl.col(f"^{KEPT}.*$").name.map(lambda name: name.removeprefix(KEPT)),
    )
