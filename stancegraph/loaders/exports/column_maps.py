"""The tables that collection tools write."""

import polars as pl

from stancegraph.core.posts import LIST
from stancegraph.loaders import cells
from stancegraph.loaders.entities import TWEET_URL
from stancegraph.loaders.exports.bluesky import POST, repost_id
from stancegraph.loaders.exports.column_map import (
    ColumnMap,
    Columns,
    column,
    each,
    unescaped,
    value,
)

FIRST_TIMED_ID, ID_EPOCH, ID_TICK = 10**12, 1_288_834_974_657, 1 << 22
"""Since November 2010, a tweet's id holds its time."""


def _if(condition: pl.Expr, then: pl.Expr) -> pl.Expr:
    return pl.when(condition).then(then)


def _first(items: pl.Expr) -> pl.Expr:
    return cells.items(items).list.first()


def _is_objects(header: str) -> pl.Expr:
    return column(header).str.contains("{", literal=True)


def _referenced(kind: str) -> pl.Expr:
    """Before version 0.5 the references shared one cell."""
    shared = each("referenced_tweets", "id", where=("type", kind))
    return pl.coalesce(value(f"referenced_tweets.{kind}.id"), shared)


TWARC_CSV = ColumnMap(
    "twarc-csv",
    "twitter",
    marks=["author.username", "text", "author_id", "id"],
    post={
        "username": "author.username",
        "text": unescaped(column("text").str.replace_all(r"\n", "\n", literal=True)),
        "hashtags": each("entities.hashtags", "tag"),
        "mentioned_user_ids": _if(
            _is_objects("entities.mentions"), each("entities.mentions", "id")
        ),
        "mentioned_usernames": each("entities.mentions", "username"),
        "urls": each("entities.urls", "unwound_url", "expanded_url"),
        **{f"{kind}_id": _referenced(kind) for kind in ("retweeted", "quoted", "replied_to")},
        "replied_to_user_id": _if(
            _referenced("replied_to").is_not_null(), column("in_reply_to_user_id")
        ),
        "replied_to_username": _if(
            _referenced("replied_to").is_not_null(),
            column("in_reply_to_user.username|in_reply_to_username"),
        ),
        "is_context": column("type").is_in(["retweeted", "quoted", "replied_to"]),
        "bio": column("author.description").str.replace_all(r"\n", "\n", literal=True),
        "followers_count": "author.public_metrics.followers_count",
        "following_count": "author.public_metrics.following_count",
        "posts_count": "author.public_metrics.tweet_count",
        "listed_count": "author.public_metrics.listed_count",
    },
)

TWARC_1 = ColumnMap(
    "twarc 1",
    "twitter",
    marks=["tweet_type", "retweet_or_quote_id", "user_screen_name", "text"],
    post={
        "username": "user_screen_name",
        "name": "user_name",
        "text": unescaped(column("text")),
        "is_retweet": column("tweet_type") == "retweet",
        **{
            f"{parent}_{field}": _if(
                (column("tweet_type") == "retweet") == (parent == "retweeted"),
                column(f"retweet_or_quote_{header}"),
            )
            for parent in ("retweeted", "quoted")
            for field, header in {
                "id": "id",
                "user_id": "user_id",
                "username": "screen_name",
            }.items()
        },
        "replied_to_id": "in_reply_to_status_id",
        **{
            f"replied_to_{field}": _if(value("in_reply_to_status_id").is_not_null(), column(header))
            for field, header in {
                "user_id": "in_reply_to_user_id",
                "username": "in_reply_to_screen_name",
            }.items()
        },
    },
)

FOURCAT = ColumnMap(
    "4CAT",
    "twitter",
    marks=["thread_id", "body", "author", "is_retweet"],
    post={
        "username": "author",
        "created_at": "unix_timestamp|timestamp",
        "lang": "language_guess",
        "text": unescaped(column("body")),
        # A retweet's body is whole, but its hashtags are those of the cut text.
        "hashtags": _if(~cells.flag(column("is_retweet")), column("hashtags")),
        "mentioned_usernames": "mentions",
        "retweeted_username": "retweeted_user",
        "is_quote": "is_quote_tweet",
        "quoted_id": "quote_tweet_id",
        "quoted_username": "quote_author|quoted_user",
        "is_reply": "is_reply",
        "replied_to_username": _if(
            cells.flag(column("is_reply")), column("replied_author|replied_user")
        ),
        "location": "author_location",
        "verified": "author_verified",
    },
    refusals={"4CAT has anonymised the author": column("author_id|author") == "REDACTED"},
)

TCAT = ColumnMap(
    "DMI-TCAT",
    "twitter",
    marks=["from_user_name", "text"],
    post={
        "user_id": "from_user_id",
        "username": "from_user_name",
        "created_at": "time|created_at",
        "mentioned_usernames": "mentions",
        "urls": "urls_followed|urls_expanded|urls",
        "quoted_id": "quoted_status_id",
        "replied_to_id": _if(
            column("in_reply_to_status_id") != "0", column("in_reply_to_status_id")
        ),
        "replied_to_username": _if(value("in_reply_to_status_id") != "0", column("to_user_name")),
        "name": "from_user_realname",
        "bio": "from_user_description",
        "followers_count": "from_user_followercount",
        "following_count": "from_user_friendcount",
        "posts_count": "from_user_tweetcount",
        "listed_count": "from_user_listed",
        "verified": "from_user_verified",
        "joined_at": "from_user_created_at",
    },
)


def _without_x(header: str) -> pl.Expr:
    """rtweet shields ids from spreadsheets with an x."""
    return column(header).str.replace_all(r"\bx(\d+)\b", "$1")


def _rtweet_post(prefix: str) -> Columns:
    return {
        "id": _without_x(f"{prefix}status_id"),
        "user_id": _without_x(f"{prefix}user_id"),
        "username": f"{prefix}screen_name",
        "text": unescaped(column(f"{prefix}text")),
        "created_at": f"{prefix}created_at",
        "name": f"{prefix}name",
        "bio": f"{prefix}description",
        "location": f"{prefix}location",
        "followers_count": f"{prefix}followers_count",
        "following_count": f"{prefix}friends_count",
        "posts_count": f"{prefix}statuses_count",
        "verified": f"{prefix}verified",
    }


RTWEET = ColumnMap(
    "rtweet",
    "twitter",
    marks=["status_id", "user_id", "screen_name", "text"],
    post={
        **_rtweet_post(""),
        "mentioned_user_ids": _without_x("mentions_user_id"),
        "mentioned_usernames": "mentions_screen_name",
        "urls": "urls_expanded_url",
        "retweeted_id": _without_x("retweet_status_id"),
        "retweeted_user_id": _without_x("retweet_user_id"),
        "is_quote": "is_quote",
        "quoted_id": _without_x("quoted_status_id"),
        "quoted_user_id": _without_x("quoted_user_id"),
        "replied_to_id": _without_x("reply_to_status_id"),
        "replied_to_user_id": _if(
            value("reply_to_status_id").is_not_null(), _without_x("reply_to_user_id")
        ),
    },
    more=[
        {
            **_rtweet_post(prefix),
            # With no text it would be taken for a post without hashtags.
            "id": _if(value(f"{prefix}text").is_not_null(), _without_x(f"{prefix}status_id")),
            "is_context": column(f"{prefix}text").is_not_null(),
            "is_retweet": column(f"{prefix}text").is_null(),
        }
        for prefix in ("retweet_", "quoted_")
    ],
)


def _twint() -> Columns:
    # Before twint 2.1.21, the row of a retweet is its original, with the retweeter beside it.
    is_retweet = cells.flag(column("retweet")).fill_null(False)
    is_turned = is_retweet & ~column("tweet").str.starts_with("RT @")

    def turned(then: pl.Expr, otherwise: pl.Expr) -> pl.Expr:
        return pl.when(is_turned).then(then).otherwise(otherwise)

    post_id = turned(value("retweet_id"), column("id"))
    in_link = _if(~is_turned, column("link").str.extract(TWEET_URL, 2))
    number = pl.coalesce(post_id.cast(pl.Int64, strict=False), in_link.cast(pl.Int64, strict=False))
    # The other times are in the collector's zone, and `timezone` is often wrong.
    in_id = _if(number > FIRST_TIMED_ID, (number // ID_TICK + ID_EPOCH) // 1000)
    in_unix_time = _if(column("created_at").str.contains(r"^\d+$"), column("created_at"))
    is_reply = (value("conversation_id") != column("id")) | column("reply_to").str.contains(
        "screen_name"
    )
    # Older versions list the author first, whether or not the post is a reply.
    addressed = cells.items(each("reply_to", "id", "user_id"))
    other = addressed.list.get(
        (addressed.list.first() == column("user_id")).cast(pl.Int8), null_on_oob=True
    )
    return {
        "id": post_id,
        "user_id": turned(column("user_rt_id"), column("user_id")),
        "username": turned(column("user_rt"), column("username")),
        "name": _if(~is_turned, column("name")),
        "text": "tweet",
        "created_at": pl.coalesce(
            in_id.cast(pl.String), in_unix_time, column("date") + " " + column("time")
        ),
        "mentioned_usernames": pl.concat_str(
            _if(
                is_reply & column("reply_to").str.contains("screen_name"),
                each("reply_to", "screen_name"),
            ),
            each("mentions", "screen_name"),
            separator=" ",
            ignore_nulls=True,
        ),
        "is_retweet": is_retweet,
        "retweeted_id": turned(column("id"), value("retweet_id")),
        "retweeted_user_id": turned(column("user_id"), value("user_rt_id")),
        "quoted_id": column("quote_url").str.extract(TWEET_URL, 2),
        "quoted_username": column("quote_url")
        .str.extract(TWEET_URL, 1)
        .replace(["i", "i/web"], None),
        "is_reply": is_reply,
        "replied_to_user_id": _if(is_reply, pl.coalesce(other, column("user_id"))),
    }


TWINT = ColumnMap("twint", "twitter", ["tweet", "username", "conversation_id|nlikes"], _twint())

_MINET: Columns = {
    "created_at": "timestamp_utc",
    "is_context": ~cells.flag(column("match_query")),
    "urls": "links",
}

MINET = ColumnMap(
    "minet",
    "twitter",
    marks=["timestamp_utc", "user_screen_name", "text"],
    post={
        **_MINET,
        # twitter-explorer can put a second `id` column in front.
        "id": pl.coalesce(column("url").str.extract(TWEET_URL, 2), column("id")),
        "username": "user_screen_name",
        # The quoted post is pasted in, and would be credited to the quoter.
        "text": column("text").str.replace(r"(?s)« \w{1,20}: .* — https://\S+/status/\d+ »", ""),
        "is_retweet": value("retweeted_id").is_not_null(),
        "hashtags": _if(value("retweeted_id").is_null(), column("hashtags")),
        "mentioned_user_ids": "mentioned_ids",
        "mentioned_usernames": "mentioned_names",
        "retweeted_username": "retweeted_user",
        "quoted_username": "quoted_user",
        "replied_to_id": "to_tweetid",
        "replied_to_user_id": _if(value("to_tweetid").is_not_null(), column("to_userid")),
        "replied_to_username": _if(value("to_tweetid").is_not_null(), column("to_username")),
        "name": "user_name",
        "posts_count": "user_tweets",
        "listed_count": "user_lists",
        "joined_at": "user_timestamp_utc|user_created_at",
    },
)

MINET_BLUESKY = ColumnMap(
    "minet",
    "bluesky",
    marks=["uri", "user_did", "text"],
    post={
        **_MINET,
        "id": "uri",
        "user_id": "user_did",
        "username": column("user_handle").replace("handle.invalid", None),
        "text": "original_text",
        "tags": pl.coalesce(value("hashtags"), pl.lit("|")).str.replace_all(
            "|", LIST, literal=True
        ),
        "lang": _first(column("user_langs")),
        "is_context": ~cells.flag(column("match_query"))
        | value("repost_by_user_did").is_not_null(),
        "is_retweet": column("uri").is_null(),
        "mentioned_user_ids": "mentioned_user_dids",
        "quoted_id": _if(column("quoted_uri").str.contains(POST), column("quoted_uri")),
        "quoted_user_id": _if(column("quoted_uri").str.contains(POST), column("quoted_user_did")),
        "replied_to_id": "to_post_uri",
        "replied_to_user_id": "to_user_did",
        "joined_at": "user_timestamp_utc",
    },
    more=[
        {
            "id": repost_id(value("repost_by_user_did"), column("uri")),
            "user_id": "repost_by_user_did",
            "username": column("repost_by_user_handle").replace("handle.invalid", None),
            "created_at": "repost_timestamp_utc",
            "retweeted_id": "uri",
        }
    ],
)

ALL = [TWARC_CSV, TWARC_1, FOURCAT, TCAT, RTWEET, TWINT, MINET, MINET_BLUESKY]
