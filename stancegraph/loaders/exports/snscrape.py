"""snscrape's tweets, and twscrape's, which copy their shape."""

from typing import Any

from stancegraph.core.posts import LIST
from stancegraph.loaders.exports.found import NOTHING, Found, Object, Reader, listed, mentions
from stancegraph.loaders.exports.twitter_v1 import unescaped


def _tweet(tweet: Object, found: Found, is_context: bool = False) -> None:
    user, addressed = tweet["user"], tweet.get("inReplyToUser") or NOTHING
    original, quoted = (tweet.get(name) or NOTHING for name in ("retweetedTweet", "quotedTweet"))
    parent = _parent(tweet)
    found.post(
        tweet,
        is_context,
        id=tweet["id"],
        post_url=tweet.get("url"),
        user_id=user.get("id"),
        username=user.get("username"),
        created_at=tweet["date"],
        lang=tweet.get("lang"),
        text=unescaped(tweet.get("rawContent") or tweet.get("content") or ""),
        tags=LIST.join(tweet.get("hashtags") or ()),
        urls=" ".join(listed(tweet.get("links"), "url") or tweet.get("outlinks") or ()),
        is_retweet="1" if original else "0",
        retweeted_id=original.get("id"),
        quoted_id=quoted.get("id"),
        is_reply=_is_reply(tweet),
        replied_to_id=parent,
        replied_to_user_id=parent and addressed.get("id"),
        replied_to_username=parent and addressed.get("username"),
        **mentions(tweet.get("mentionedUsers"), "id", "username"),
    )
    found.account(
        user_id=user.get("id"),
        username=user.get("username"),
        name=user.get("displayname"),
        bio=user.get("rawDescription") or user.get("description"),
        location=user.get("location"),
        followers_count=user.get("followersCount"),
        following_count=user.get("friendsCount"),
        posts_count=user.get("statusesCount"),
        listed_count=user.get("listedCount"),
        verified=user.get("verified"),
        protected=user.get("protected"),
        joined_at=user.get("created"),
    )
    found.each(_tweet, [other for other in (original, quoted) if other.get("user")], True)


def _parent(tweet: Object) -> Any:
    """pandas rounds this id. Where the parent began the conversation, that id is intact."""
    parent, root = tweet.get("inReplyToTweetId"), str(tweet.get("conversationId"))
    is_root = isinstance(parent, str) and root.isdigit() and parent == repr(float(root))
    return root if is_root else parent


def _is_reply(tweet: Object) -> bool:
    """Early versions name no parent."""
    root = str(tweet.get("conversationId"))
    return "inReplyToTweetId" not in tweet and root.isdigit() and root != str(tweet["id"])


def _recognises(record: Object) -> bool:
    has_text = "content" in record or "rawContent" in record
    return has_text and "date" in record and isinstance(record.get("user"), dict)


READER = Reader("snscrape", "twitter", _recognises, _tweet)
