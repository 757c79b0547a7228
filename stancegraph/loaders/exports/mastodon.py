"""Mastodon's statuses and accounts. Its ids hold on one server only, so addresses stand in."""

from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from stancegraph.loaders.exports.found import Found, Object, Reader, at, listed, mentions, tags

LONGEST_HTML = 500_000


def _status(status: Object, found: Found, is_context: bool = False) -> None:
    author, original = status["account"], status.get("reblog")
    quoted = at(status, "quote", "quoted_status")
    mentioned = [user | {"acct": _handle(user)} for user in status.get("mentions") or ()]
    # A reply names its parent's author by the server's own id, and all but always mentions them.
    urls = {user.get("id"): user["url"] for user in [author, *mentioned]}
    parent = status.get("in_reply_to_id")
    parts = status.get("spoiler_text"), _text(status.get("content"))
    found.post(
        status,
        is_context,
        id=status["uri"],
        local_id=status.get("id"),
        user_id=author["url"],
        created_at=status.get("created_at"),
        lang=status.get("language"),
        text="\n\n".join(filter(None, parts)),
        tags=tags(listed(status.get("tags"), "name")),
        is_retweet="1" if original else "0",
        retweeted_id=at(original, "uri"),
        quoted_id=at(quoted, "uri"),
        is_reply=bool(parent),
        local_parent=parent,
        replied_to_user_id=parent and urls.get(status.get("in_reply_to_account_id")),
        **mentions(mentioned, "url", "acct"),
    )
    _account(author, found)
    found.each(_status, filter(None, [original, quoted]), True)


def _account(account: Object, found: Found, is_listed: str | None = None) -> None:
    found.account(
        user_id=account["url"],
        username=_handle(account),
        name=account.get("display_name"),
        bio=_text(account.get("note")),
        followers_count=account.get("followers_count"),
        following_count=account.get("following_count"),
        posts_count=account.get("statuses_count"),
        protected=account.get("locked"),
        bot=account.get("bot"),
        joined_at=account.get("created_at"),
        is_listed=is_listed,
    )


def _handle(account: Object) -> str:
    """A server leaves its own domain out."""
    name: str = account["acct"]
    return name if "@" in name else f"{name}@{urlsplit(account['url']).hostname}"


def _text(html: str | None) -> str:
    broken = (html or "")[:LONGEST_HTML].replace("<br", "\n<br").replace("</p>", "\n\n</p>")
    return LexborHTMLParser(broken.encode(errors="replace")).text().strip()


def _is_account(record: Object) -> bool:
    return "acct" in record and "url" in record


def _read(record: Object, found: Found) -> None:
    if _is_account(record):
        _account(record, found, is_listed="1")
    elif "statuses" in record:
        found.each(_status, record["statuses"])
    else:
        _status(record, found)


def _recognises(record: Object) -> bool:
    is_search = "statuses" in record and "hashtags" in record
    return bool(at(record, "account", "acct")) or _is_account(record) or is_search


READER = Reader("Mastodon", "mastodon", _recognises, _read)
