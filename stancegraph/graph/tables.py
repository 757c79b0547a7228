"""The one step from records to deduplicated nodes and relationships. Writers only write these."""

from dataclasses import dataclass

import polars as pl

from stancegraph.core.hashtags import fold
from stancegraph.core.posts import KEPT, LIST, PARENTS, Records, name_in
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


@dataclass(frozen=True)
class Tables:
    nodes: dict[str, pl.DataFrame]
    """By label, with a column per property. The first column identifies the node."""
    relationships: dict[str, pl.DataFrame]
    """By type: `start` and `end`, which are row numbers among the nodes, then properties."""


def build(records: Records, elsewhere: pl.DataFrame | None = None) -> Tables:
    """`elsewhere` holds merged posts that the records refer to, whose own nodes aren't wanted."""
    posts = duplicates.merge(records.posts).with_row_index("tweet")
    elsewhere = posts.clear() if elsewhere is None else elsewhere
    aliases = accounts.merge_aliases(records.aliases)
    links, stubs = _links(posts, elsewhere)
    mentioned = _listed(posts, "mentions")
    named = [posts["author"], links["target"], mentioned["mentions"], *records.follows]
    resolved = accounts.resolve(pl.concat([*named, aliases["account"]]).drop_nulls(), aliases)
    users = accounts.describe(resolved["user"], aliases)
    user_numbers = resolved.join(users.with_row_index("number"), left_on="user", right_on="key")

    def user(account: str) -> pl.Expr:
        numbers = user_numbers["account"], user_numbers["number"]
        return pl.col(account).replace_strict(*numbers, default=None, return_dtype=pl.UInt32)

    posted = posts.select(start=user("author"), end="tweet")
    targets = links.select(start="tweet", end=user("target"), relationship="relationship")
    mentions = mentioned.select(start="tweet", end=user("mentions")).unique()
    retweeted = targets.filter(relationship="RETWEETS")
    tags, hashtags = _tags(posts, links)
    counts = posted.filter(posts["collected"]).group_by("start").agg(posts=pl.len().cast(pl.Int64))
    return Tables(
        {
            "User": users.with_columns(
                posts=pl.zeros(users.height, pl.Int64, eager=True).scatter(*counts)
            ).with_columns(author=pl.col("posts") > 0),
            "Tweet": pl.concat([_tweets(posts), stubs], how="diagonal"),
            "Hashtag": hashtags,
            "Alias": aliases,
        },
        {
            "POSTED": posted,
            "TAGS": tags,
            **{
                name: links.filter(relationship=name).select(start="tweet", end="end").drop_nulls()
                for name in PARENTS.values()
            },
            "TARGETS": targets.select("start", "end").drop_nulls().unique(),
            "MENTIONS": mentions.join(retweeted, on=["start", "end"], how="anti"),
            "FOLLOWS": _follows(
                records.follows.unique().with_columns(start=user("follower"), end=user("followee")),
                users["key"],
            ),
            "USED": pl.DataFrame(
                {"start": posted["start"].gather(tags["start"]), "end": tags["end"]}
            )
            .group_by("start", "end")
            .agg(count=pl.len().cast(pl.Int64)),
        },
    )


def hashtag_nodes(spellings: pl.DataFrame) -> pl.DataFrame:
    """From rows of `name`, `spellings` and `spelling_counts` to one row a name, commonest first."""
    return (
        spellings.sort("name", "spelling_counts", "spellings", descending=[False, True, False])
        .group_by("name", maintain_order=True)
        .agg("spellings", "spelling_counts", display=pl.col("spellings").first())
    )


def _links(posts: pl.DataFrame, elsewhere: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A row per reference to another post, and stubs for the posts that aren't among these."""
    is_retweet = pl.col("kind") == "retweet"
    links = pl.concat(
        # A retweet of a quote or of a reply is neither.
        posts.select("tweet", "kind", key=parent, target=f"{parent}_user")
        .filter(is_retweet == (parent == "retweeted"), pl.coalesce("key", "target").is_not_null())
        .drop("kind")
        .with_columns(relationship=pl.lit(relationship))
        for parent, relationship in PARENTS.items()
    )
    missing = links.select("key").drop_nulls().unique().join(posts, on="key", how="anti")
    facts = ["key", "author", "kind", "tags"]
    parents = pl.concat(
        [
            posts.select(*facts, end="tweet"),
            missing.with_row_index("end", offset=posts.height)
            .join(elsewhere.select(facts), on="key", how="left")
            .select(*facts, "end"),
        ]
    )
    links = links.join(parents, on="key", how="left").with_columns(
        target=pl.coalesce("author", "target"),
        inherits=(pl.col("relationship") == "RETWEETS") & (pl.col("kind") != "retweet"),
    )
    return links, missing.with_columns(id=name_in(pl.col("key")), collected=False)


def _tags(posts: pl.DataFrame, links: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    inherited = links.filter("inherits").select("tweet", "tags")
    own = posts.select("tweet", "tags").join(inherited, on="tweet", how="anti")
    uses = _listed(pl.concat([own, inherited]), "tags")
    spellings = (
        uses.group_by(spellings="tags")
        .agg(spelling_counts=pl.len().cast(pl.Int64))
        .with_columns(name=fold(pl.col("spellings")))
    )
    hashtags = hashtag_nodes(spellings)
    numbers = spellings.join(hashtags.select("name").with_row_index("end"), on="name")
    tags = uses.join(numbers.select("end", tags="spellings"), on="tags")
    return tags.select(start="tweet", end="end").unique(), hashtags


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


def _follows(follows: pl.DataFrame, user_keys: pl.Series) -> pl.DataFrame:
    """`given` is left out where it would only repeat the users' keys."""
    pairs = (
        follows.with_columns(given=given.of_follow("follower", "followee"))
        .sort("given")
        .group_by("start", "end")
        .agg(pl.col("given").str.join(LIST))
    )
    keys = pairs.with_columns(
        follower=user_keys.gather(pairs["start"]), followee=user_keys.gather(pairs["end"])
    )
    is_plain = pl.col("given") == given.of_follow("follower", "followee")
    return keys.select("start", "end", pl.when(~is_plain).then("given"))
