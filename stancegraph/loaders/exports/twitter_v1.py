"""Twitter's v1.1 tweets. X's archives and its web pages have the same shape inside."""

from typing import Any

from stancegraph.core.escapes import ESCAPES
from stancegraph.core.posts import LIST
from stancegraph.loaders.exports.found import NOTHING, Found, Object, Reader, listed, mentions

NOTICES = {
    *("delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"),
    *("info", "friends", "friends_str", "control"),
}


def unescaped(text: str) -> str:
    """Twitter escapes these three and nothing else."""
    for escape, character in ESCAPES.items() if "&" in text else ():
        text = text.replace(escape, character)
    return text


def content(text: str, entities: Any) -> Object:
    """A text and what it links to. Entities come from the level that the text does."""
    entities = entities or NOTHING
    return {
        "text": unescaped(text),
        "tags": LIST.join(listed(entities.get("hashtags"), "text")),
        "urls": " ".join(listed(entities.get("urls"), "expanded_url")),
        **mentions(entities.get("user_mentions"), "id_str", "screen_name"),
    }


def fields(tweet: Object) -> Object:
    """All but the author, and the other posts that the tweet holds."""
    whole = tweet.get("extended_tweet") or tweet
    parent = id_in(tweet, "in_reply_to_status_id")
    return {
        "id": id_in(tweet, "id"),
        "created_at": tweet.get("created_at"),
        "lang": tweet.get("lang"),
        "quoted_id": id_in(tweet, "quoted_status_id"),
        "replied_to_id": parent,
        # Any tweet that starts with a handle has these, even if it answers nothing.
        "replied_to_user_id": parent and id_in(tweet, "in_reply_to_user_id"),
        "replied_to_username": parent and tweet.get("in_reply_to_screen_name"),
        **content(whole.get("full_text") or whole.get("text") or "", whole.get("entities")),
    }


def id_in(value: Object, name: str) -> Any:
    return value.get(f"{name}_str") or value.get(name) or None


def profile(user: Object) -> Object:
    return {
        "user_id": id_in(user, "id"),
        "username": user.get("screen_name"),
        "name": user.get("name"),
        "bio": user.get("description"),
        "location": user.get("location"),
        "followers_count": user.get("followers_count"),
        "following_count": user.get("friends_count"),
        "posts_count": user.get("statuses_count"),
        "listed_count": user.get("listed_count"),
        "verified": user.get("verified"),
        "protected": user.get("protected"),
        "joined_at": user.get("created_at"),
    }


def _tweet(tweet: Object, found: Found, is_context: bool = False) -> None:
    user, row = profile(tweet["user"]), fields(tweet)
    original, quoted = tweet.get("retweeted_status"), tweet.get("quoted_status")
    row |= {"user_id": user["user_id"], "username": user["username"], "is_retweet": "0"}
    if original:
        row |= {"is_retweet": "1", "retweeted_id": id_in(original, "id")}
    if quoted:
        row["quoted_id"] = row["quoted_id"] or id_in(quoted, "id")
    found.post(tweet, is_context, **row)
    found.account(**user)
    for other in (original, quoted):
        if other and other.get("user") and id_in(other, "id"):
            _tweet(other, found, is_context=True)


def _is_tweet(record: Object) -> bool:
    has_text = "text" in record or "full_text" in record
    return has_text and isinstance(record.get("user"), dict) and id_in(record, "id") is not None


def _is_user(record: Object) -> bool:
    return "id_str" in record and "screen_name" in record and "favourites_count" in record


def _recognises(record: Object) -> bool:
    if _is_tweet(record) or (_is_user(record) and not record.keys() & {"text", "full_text"}):
        return True
    is_notice = len(record) <= 2 and any(
        isinstance(record.get(key), dict | list) for key in NOTICES
    )
    return is_notice or ("statuses" in record and "search_metadata" in record)


def _read(record: Object, found: Found) -> None:
    if _is_tweet(record):
        _tweet(record, found)
    elif "statuses" in record:
        found.each(_tweet, record["statuses"])
    elif _is_user(record):
        found.account(**profile(record), is_listed="1")
    else:
        found.notice()


READER = Reader("Twitter v1.1", "twitter", _recognises, _read)
