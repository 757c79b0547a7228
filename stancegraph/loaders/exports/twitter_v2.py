"""Twitter's v2 tweets: in pages, flattened by twarc, or split in two by academictwitteR."""

from stancegraph.core.posts import LIST
from stancegraph.loaders.exports.found import NOTHING, Found, Object, Reader, at, listed, mentions
from stancegraph.loaders.exports.twitter_v1 import unescaped

ONLY_IN_V2 = {
    *("referenced_tweets", "public_metrics", "entities", "conversation_id", "__twarc"),
    *("edit_history_tweet_ids", "reply_settings", "in_reply_to_user_id"),
}
ONLY_IN_TABLES = {
    *("user_id", "hashtags", "urls", "mentioned_user_ids", "author.username"),
    *("is_retweet", "retweeted_id", "quoted_id", "replied_to_id"),
}
ENVELOPE = {"data", "includes", "meta", "errors", "__twarc", "matching_rules"}
INCLUDES = {"users", "tweets", "places", "media", "polls"}


def _tweet(tweet: Object, found: Found, is_context: bool = False) -> None:
    whole = tweet.get("note_tweet") or tweet
    entities = whole.get("entities") or NOTHING
    author = tweet.get("author") or NOTHING
    references = tweet.get("referenced_tweets") or ()
    parents = {f"{reference['type']}_id": reference["id"] for reference in references}
    links = [
        url.get("unwound_url") or url.get("expanded_url") for url in entities.get("urls") or ()
    ]
    found.post(
        tweet,
        is_context,
        id=tweet["id"],
        user_id=tweet.get("author_id") or author.get("id"),
        username=author.get("username") or tweet.get("username"),
        created_at=tweet.get("created_at"),
        lang=tweet.get("lang"),
        text=unescaped(whole.get("text") or ""),
        tags=LIST.join(listed(entities.get("hashtags"), "tag")),
        urls=" ".join(filter(None, links)),
        # A request may have left the references out, and then the text has to tell.
        is_retweet="0" if "conversation_id" in tweet and not references else None,
        retweeted_id=parents.get("retweeted_id"),
        quoted_id=parents.get("quoted_id"),
        replied_to_id=parents.get("replied_to_id"),
        replied_to_user_id=tweet.get("in_reply_to_user_id") if "replied_to_id" in parents else None,
        **mentions(entities.get("mentions"), "id", "username"),
    )
    for user in (author, tweet.get("in_reply_to_user"), *(entities.get("mentions") or ())):
        if user and "name" in user and user.get("id") not in found.profiled:
            found.profiled.add(user.get("id"))
            _user(user, found)
    found.each(_tweet, [other for other in references if "text" in other], True)


def _user(user: Object, found: Found, is_listed: str | None = None) -> None:
    counts = user.get("public_metrics") or NOTHING
    found.account(
        user_id=user.get("id"),
        username=user.get("username"),
        name=user.get("name"),
        bio=user.get("description"),
        location=user.get("location"),
        followers_count=counts.get("followers_count"),
        following_count=counts.get("following_count"),
        posts_count=counts.get("tweet_count"),
        listed_count=counts.get("listed_count"),
        verified=user.get("verified"),
        protected=user.get("protected"),
        joined_at=user.get("created_at"),
        is_listed=is_listed,
    )


def _item(item: Object, found: Found) -> None:
    if "text" in item:
        _tweet(item, found)
    elif "username" in item:
        _user(item, found, is_listed="1")
    elif "tweet_count" in item:
        found.notice()
    else:
        raise KeyError("text")


def _is_page(record: Object) -> bool:
    if not record.keys() & ENVELOPE or len(record.keys() - ENVELOPE) > 1:
        return False
    data = record.get("data")
    first = data[0] if isinstance(data, list) and data else data
    if not first:
        return record.keys() <= ENVELOPE
    return isinstance(first, dict) and bool(first.keys() & {"text", "username", "tweet_count"})


def _is_includes(record: Object) -> bool:
    return bool(record) and record.keys() <= INCLUDES and isinstance(record.get("users"), list)


def _is_item(record: Object) -> bool:
    keys = record.keys()
    is_v2 = keys & ONLY_IN_V2 or isinstance(record.get("author"), dict)
    is_tweet = "text" in keys and keys & {"author_id", "author"}
    is_whole = "id" in keys and (is_tweet or (keys >= {"username", "name"} and "text" not in keys))
    return bool(is_v2 and is_whole and not keys & ONLY_IN_TABLES)


def _read(record: Object, found: Found) -> None:
    found.now = at(record, "__twarc", "retrieved_at")
    if _is_item(record):
        return _item(record, found)
    data = record.get("data") or []
    found.each(_item, data if isinstance(data, list) else [data])
    includes = record if _is_includes(record) else record.get("includes") or NOTHING
    # Beside a list of users, these are only their pinned tweets.
    if not (isinstance(data, list) and data and "text" not in data[0]):
        found.each(_tweet, includes.get("tweets") or (), True)
    found.each(_user, includes.get("users") or ())
    return None if data or includes else found.notice()


READER = Reader(
    "Twitter v2",
    "twitter",
    lambda record: _is_item(record) or _is_page(record) or _is_includes(record),
    _read,
)
