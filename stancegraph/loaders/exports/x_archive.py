"""The archive that X gives an account's owner. Messages and the e-mail address are never read."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from dateutil.parser import parse as parse_time

from stancegraph.loaders.entities import TWEET_URL
from stancegraph.loaders.exports import twitter_v1
from stancegraph.loaders.exports.found import Found, Object, Reader, at, listed, mentions
from stancegraph.loaders.problems import Problems, UnrecognisedError
from stancegraph.loaders.source import Source
from stancegraph.loaders.tables.json_values import JsonFile


def holds(file: JsonFile) -> bool:
    return (file.variable or "").startswith(("window.YTD.", "window.__THAR_CONFIG"))


def reader(source: Source, file: JsonFile) -> Reader | None:
    """None for the many parts that hold no posts, profile or follows."""
    archive = _Archive(source)
    read = {
        **dict.fromkeys(("tweet", "tweets", "community_tweet"), archive.tweet),
        "account": archive.account,
        "profile": archive.profile,
        "follower": archive.follower,
        "following": archive.following,
    }.get((file.variable or "").split(".")[-2])
    return Reader("X archive", "twitter", bool, read) if read else None


class _Archive:
    def __init__(self, source: Source) -> None:
        self._source = source

    def tweet(self, record: Object, found: Found) -> None:
        tweet = record.get("tweet", record)
        row = twitter_v1.fields(tweet) | self._owner
        links = at(tweet, "entities", "urls") or ()
        # A quote is only a link to a tweet, at the end.
        for link in links:
            quoted = re.search(TWEET_URL, link.get("expanded_url") or "")
            if quoted and quoted[2] != row["id"] and row["text"].endswith(link.get("url") or "\0"):
                handle = None if quoted[1] in ("i", "i/web") else quoted[1]
                row |= {"quoted_id": quoted[2], "quoted_username": handle}
        if self._notes and (note := self._notes.get(_second(row["created_at"]))):
            row |= _lengthened(row, note)
        found.post(tweet, False, **row)

    def account(self, record: Object, found: Found) -> None:
        account = record["account"]
        name, joined_at = account.get("accountDisplayName"), account.get("createdAt")
        found.account(**self._owner, name=name, joined_at=joined_at)

    def profile(self, record: Object, found: Found) -> None:
        about = record["profile"]["description"]
        found.account(**self._owner, bio=about.get("bio"), location=about.get("location"))

    def follower(self, record: Object, found: Found) -> None:
        found.follow(record["follower"]["accountId"], self._owner["user_id"])

    def following(self, record: Object, found: Found) -> None:
        found.follow(self._owner["user_id"], record["following"]["accountId"])

    @cached_property
    def _owner(self) -> Object:
        for name, part, id_key, handle_key in (
            ("account.js", "account", "accountId", "username"),
            ("manifest.js", "userInfo", "accountId", "userName"),
            ("tweet-headers.js", "tweet", "user_id", "username"),
        ):
            for record in self._records_of(name):
                if user_id := at(record, part, id_key):
                    return {"user_id": user_id, "username": at(record, part, handle_key)}
        raise UnrecognisedError(
            f"{self._source} is part of an X archive, and doesn't say whose. Put the archive's "
            "account.js beside it."
        )

    @cached_property
    def _notes(self) -> dict[int, Object]:
        """The whole texts of long posts. They have other ids, so only their times match."""
        notes = (at(record, "noteTweet") for record in self._records_of("note-tweet.js"))
        return {_second(note["createdAt"]): note["core"] for note in notes if at(note, "core")}

    def _records_of(self, name: str) -> Iterator[Any]:
        if source := self._source.beside(name):
            yield from (value for _, value in JsonFile(source, None).values(Problems(name)))


def _second(time: str) -> int:
    return int(parse_time(time).timestamp())


def _lengthened(row: Object, note: Object) -> Object:
    """A thread's posts can share a second. A note lacks the handles that a reply starts with."""
    addressed = re.sub(r"(?s)^((?:@\w+ )*).*", r"\1", row["text"])
    opening = re.split("https?://|…", row["text"].removeprefix(addressed))[0][:40]
    text = twitter_v1.unescaped(note["text"])
    if opening not in text:
        return {}
    more = mentions(note.get("mentions"), "userId", "screenName")
    return {
        "text": text if text.startswith(addressed) else addressed + text,
        "tags": None,
        "urls": " ".join([row["urls"], *listed(note.get("urls"), "expandedUrl")]),
        **{field: f"{row[field]} {names}" for field, names in more.items()},
    }
