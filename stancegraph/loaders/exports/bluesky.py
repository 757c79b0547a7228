"""Bluesky: Jetstream's events, and the views that its API returns."""

from typing import Any

from stancegraph.loaders.exports.found import NOTHING, Found, Object, Reader, at, tags

POST = "app.bsky.feed.post"
FACET = "app.bsky.richtext.facet#"


def _record(uri: str, record: Object, found: Found, is_context: bool, received_at: Any) -> None:
    features = [
        feature for facet in record.get("facets") or () for feature in facet.get("features") or ()
    ]

    def of_kind(kind: str, key: str) -> list[str]:
        return [item[key] for item in features if _type(item) == FACET + kind and item.get(key)]

    embed = record.get("embed") or NOTHING
    parent = at(record, "reply", "parent", "uri")
    quoted = at(embed, "record", "uri") or at(embed, "record", "record", "uri")
    # Feeds, lists and starter packs are embedded in the same way.
    quoted = quoted if _is_post(quoted or "") and "embed.record" in _type(embed) else None
    card = at(embed, "external", "uri") or at(embed, "media", "external", "uri") or ""
    found.post(
        record,
        is_context,
        id=uri,
        user_id=_author(uri),
        created_at=_created(record),
        received_at=received_at,
        lang=(record.get("langs") or [None])[0],
        text=record["text"],
        tags=tags([*of_kind("tag", "tag"), *(record.get("tags") or ())]),
        mentioned_user_ids=" ".join(of_kind("mention", "did")),
        urls=" ".join([*of_kind("link", "uri"), card]),
        is_retweet="0",
        replied_to_id=parent,
        replied_to_user_id=_author(parent),
        quoted_id=quoted,
        quoted_user_id=_author(quoted),
    )


def _repost(uri: str, source: Object, original: str, found: Found, **times: Any) -> None:
    authors = {"user_id": _author(uri), "retweeted_user_id": _author(original)}
    found.post(source, False, id=uri, retweeted_id=original, **authors, **times)


def _is_post(uri: str) -> bool:
    return f"/{POST}/" in uri


def _author(uri: str | None) -> str | None:
    return uri and uri.split("/")[2]


def _type(value: Object) -> str:
    """Python's client spells some keys its own way."""
    return value.get("$type") or value.get("py_type") or ""


def _created(record: Object) -> Any:
    return record.get("createdAt") or record.get("created_at")


def _profile(did: str, actor: Object, found: Found, **more: Any) -> None:
    handle = actor.get("handle")
    found.account(
        user_id=did,
        username=None if handle == "handle.invalid" else handle,
        name=actor.get("displayName") or actor.get("display_name"),
        bio=actor.get("description"),
        followers_count=actor.get("followersCount"),
        following_count=actor.get("followsCount"),
        posts_count=actor.get("postsCount"),
        joined_at=_created(actor),
        **more,
    )


def _event(event: Object, found: Found) -> None:
    did, commit, time = event["did"], event.get("commit") or NOTHING, event["time_us"]
    found.now = time
    record = commit.get("record")
    collection = record and commit["collection"]
    uri = f"at://{did}/{collection}/{commit.get('rkey')}"
    if record and collection == POST:
        _record(uri, record, found, False, time)
    elif record and collection == "app.bsky.feed.repost":
        original = record["subject"]["uri"]
        _repost(uri, record, original, found, created_at=_created(record), received_at=time)
    elif record and collection == "app.bsky.graph.follow":
        found.follow(did, record["subject"])
    elif record and collection == "app.bsky.actor.profile":
        _profile(did, record, found)
    elif at(event, "identity", "handle"):
        _profile(did, event["identity"], found)
    else:
        found.notice()


def _post_view(view: Object, found: Found, is_context: bool = False) -> None:
    record = view.get("record") or view["value"]
    _record(view["uri"], record, found, is_context, view.get("indexedAt"))
    _profile(view["author"]["did"], view["author"], found)
    for embed in [view.get("embed"), *(view.get("embeds") or ())]:
        _context(found, at(embed, "record"), at(embed, "record", "record"))


def _context(found: Found, *views: Any) -> None:
    """A view may only say that the post is blocked or gone."""
    whole = [view for view in views if at(view, "author") and _is_post(view["uri"])]
    found.each(_post_view, [view for view in whole if "record" in view or "value" in view], True)


def _item(item: Object, found: Found) -> None:
    """A post, an entry of a feed, or a node of a thread."""
    if "post" not in item:
        is_gone = item.get("notFound") or item.get("blocked")
        return found.notice() if is_gone else _post_view(item, found)
    view, reason = item["post"], item.get("reason") or NOTHING
    is_repost = _type(reason).endswith("reasonRepost")
    if is_repost:
        by, time = reason["by"], reason.get("indexedAt") or reason.get("indexed_at")
        uri = reason.get("uri") or repost_id(by["did"], view["uri"])
        _repost(uri, reason, view["uri"], found, created_at=time)
        _profile(by["did"], by, found)
    _post_view(view, found, is_context=is_repost)
    _context(found, at(item, "reply", "parent"), at(item, "reply", "root"))
    return found.each(_item, filter(None, [item.get("parent"), *(item.get("replies") or ())]))


def repost_id(did: Any, original: Any) -> Any:
    """Older feeds don't give a repost's own address."""
    return "at://" + did + "/repost-of/" + original


def _items(record: Object) -> list[Any]:
    """The posts or accounts in a response, or the record itself."""
    for name in ("feed", "posts", "profiles", "actors", "followers", "follows"):
        if isinstance(record.get(name), list):
            return record[name]
    return [record.get("thread", record)]


def _is_actor(item: Any) -> bool:
    return isinstance(item, dict) and "did" in item and "handle" in item and "text" not in item


def _recognises(record: Object) -> bool:
    first = next(iter(_items(record)), None)
    if first is None:
        return "cursor" in record or len(record) == 1 or _is_actor(record.get("subject"))
    return bool(at(at(first, "post") or first, "author", "did")) or _is_actor(first)


def _view(record: Object, found: Found) -> None:
    def actor(other: Object, found: Found) -> None:
        _profile(other["did"], other, found, is_listed="1")
        if "subject" in record:
            pair = other["did"], record["subject"]["did"]
            found.follow(*(pair if "followers" in record else reversed(pair)))

    items = _items(record)
    if "subject" in record:
        _profile(record["subject"]["did"], record["subject"], found)
    if items:
        found.each(actor if _is_actor(items[0]) else _item, items)
    else:
        found.notice()


EVENTS = Reader("Bluesky Jetstream", "bluesky", lambda event: "time_us" in event, _event)
VIEWS = Reader("Bluesky", "bluesky", _recognises, _view)
