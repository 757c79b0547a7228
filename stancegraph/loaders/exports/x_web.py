"""What X's web pages fetch: as Zeeschuimer and 4CAT capture it, or as whole responses."""

from collections.abc import Iterator
from typing import Any

from stancegraph.loaders.exports import twitter_v1
from stancegraph.loaders.exports.found import NOTHING, Found, Object, Reader, UnusableError, at

MOVED = {
    "user_id": ("rest_id",),
    "username": ("core", "screen_name"),
    "name": ("core", "name"),
    "joined_at": ("core", "created_at"),
    "bio": ("profile_bio", "description"),
    "location": ("location", "location"),
    "followers_count": ("relationship_counts", "followers"),
    "following_count": ("relationship_counts", "following"),
    "posts_count": ("tweet_counts", "tweets"),
    "verified": ("verification", "verified"),
    "protected": ("privacy", "protected"),
}
"""Where X has moved each field of a profile to, out of `legacy`."""
WITHOUT_POST = ("TweetTombstone", "TweetUnavailable")


def _unwrapped(result: Any) -> Object:
    result = result.get("result", result) if result else NOTHING
    return result.get("tweet") or result


def _profile(tweet: Object) -> Object:
    user = at(tweet, "core", "user_results", "result") or NOTHING
    profile = twitter_v1.profile(user.get("legacy") or tweet.get("user") or NOTHING)
    for field, path in MOVED.items():
        if (value := at(user, *path)) is not None:
            profile[field] = value
    profile["user_id"] = tweet["legacy"].get("user_id_str") or profile["user_id"]
    return profile


def _tweet(result: Object, found: Found, is_context: bool = False) -> None:
    tweet = _unwrapped(result)
    if not tweet or tweet.get("__typename") in WITHOUT_POST or "tombstone" in tweet:
        return found.notice()
    legacy, user = tweet["legacy"], _profile(tweet)
    row = twitter_v1.fields(legacy)
    if note := at(tweet, "note_tweet", "note_tweet_results", "result"):
        row |= twitter_v1.content(note["text"], note.get("entity_set"))
    original = _unwrapped(legacy.get("retweeted_status_result"))
    quoted = _unwrapped(tweet.get("quoted_status_result"))
    retweeted_id = original.get("rest_id") or legacy.get("retweeted_status_id_str")
    row |= {
        "id": tweet.get("rest_id") or row["id"],
        "user_id": user["user_id"],
        "username": user["username"],
        "is_retweet": "1" if retweeted_id or "retweeted_status_result" in legacy else "0",
        "retweeted_id": retweeted_id,
        "quoted_id": row["quoted_id"] or quoted.get("rest_id"),
    }
    found.post(tweet, is_context, **row)
    found.account(**user)
    return found.each(_tweet, [other for other in (original, quoted) if "legacy" in other], True)


def _in_timeline(value: Any) -> Iterator[Object]:
    """Each page nests its timeline in another way, but all name the tweets alike."""
    if isinstance(value, list):
        for item in value:
            yield from _in_timeline(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in ("tweet_results", "tweetResult"):
                yield from item if isinstance(item, list) else [item]
            else:
                yield from _in_timeline(item)


def _is_tweet(record: Object) -> bool:
    return "legacy" in record or "rest_id" in record or "__import_meta" in record


def _is_captured(record: Object) -> bool:
    return "source_platform" in record and "data" in record


def _recognises(record: Object) -> bool:
    if _is_captured(record) or _is_tweet(record):
        return True
    return isinstance(record.get("data"), dict) and any(True for _ in _in_timeline(record["data"]))


def _read(record: Object, found: Found) -> None:
    site = (record.get("__import_meta") or record).get("source_platform")
    if site not in (None, "twitter.com", "x.com"):
        raise UnusableError(f"captured from {site}, and only X's captures can be read")
    if _is_captured(record):
        _tweet(record["data"], found)
    elif _is_tweet(record):
        _tweet(record, found)
    else:
        found.each(_tweet, _in_timeline(record["data"]))


READER = Reader("Zeeschuimer", "twitter", _recognises, _read)
