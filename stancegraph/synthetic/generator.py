"""Draw accounts with known stances, and the posts and follows that betray them.

Activity and hashtag popularity are heavy-tailed. Few accounts post on a debate, and they lean
differently from the rest; but each camp favours its own everyday hashtags and its own people.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.synthetic import town

Numbers = NDArray[np.int64]

SIDES = [(topic, side) for topic, sides in town.DEBATES.items() for side in sides]
SUBJECTS = [*town.EVERYDAY, *(town.DEBATES[topic][side] for topic, side in SIDES)]
POOLS_PER_SUBJECT = 1 + len(SIDES)
"""Each everyday subject has hashtags that everyone uses, and some for each side."""
KINDS = {"post": 0.55, "retweet": 0.33, "reply": 0.08, "quote": 0.04}
FIRST_SECOND, SECONDS = 1_767_225_600, 180 * 86_400


@dataclass(frozen=True)
class Generated:
    posts: pl.DataFrame
    follows: pl.DataFrame
    seeds: pl.DataFrame
    truth: pl.DataFrame
    """Each account's real side: `user_id`, `topic`, `side`."""

    def write(self, folder: Path) -> dict[str, Path]:
        folder.mkdir(parents=True, exist_ok=True)
        paths = {name: folder / f"{name}.csv" for name in vars(self)}
        for name, path in paths.items():
            getattr(self, name).write_csv(path)
        return paths


def generate(
    users: int = 2_000, posts: int = 30_000, hashtags: int = 1_500, seed: int = 0
) -> Generated:
    """A collection with this many authors and posts, and about this many hashtags."""
    people = _People(users, np.random.default_rng(seed))
    seeds = [
        (topic, hashtag, side)
        for topic, side in SIDES
        for hashtag in town.DEBATES[topic][side].hashtags
    ]
    truth = [
        pl.DataFrame({"user_id": people.ids, "topic": topic, "side": np.array([*sides])[camp % 2]})
        for (topic, sides), camp in zip(town.DEBATES.items(), people.camps, strict=True)
    ]
    return Generated(
        _posts(people, max(posts, users), hashtags),
        _follows(people),
        pl.DataFrame(seeds, schema=["topic", "hashtag", "side"], orient="row"),
        pl.concat(truth),
    )


class _People:
    def __init__(self, count: int, random: np.random.Generator) -> None:
        self.random = random
        self.count = count
        self.ids = pl.Series(10_000_000 + 37 * np.arange(count)).cast(pl.String)
        self.usernames = (
            self.pick(town.FIRST_NAMES, count)
            + "_"
            + self.pick(town.LAST_NAMES, count)
            + pl.Series(np.arange(count)).cast(pl.String)
        )
        self.activity = random.lognormal(0, 1.4, count)
        first = random.random(count) < 0.42
        second = first ^ (random.random(count) < 0.7)
        self.camps = np.stack([first, 2 + second]).astype(np.int64)
        """Per debate, each account's place in SIDES."""
        self.vocal = random.random(self.camps.shape) < np.array([0.2, 0.45, 0.3, 0.3])[self.camps]
        self.interests = random.integers(len(town.EVERYDAY), size=(3, count))

    def pick(self, choices: list[str], count: int) -> pl.Series:
        return pl.Series(choices).gather(self.random.integers(len(choices), size=count))

    def by_activity(self, count: int) -> Numbers:
        return self.random.choice(self.count, count, p=self.activity / self.activity.sum())

    def like_minded(self, accounts: Numbers, owners: Numbers) -> Numbers:
        """For each account, a place in `owners`: the likest of a few drawn at random."""
        drawn = self.random.integers(len(owners), size=(4, len(accounts)))
        agreement = (self.camps[:, owners[drawn]] == self.camps[:, None, accounts]).sum(axis=0)
        liking = agreement + 1.5 * self.random.random(drawn.shape) - 9 * (owners[drawn] == accounts)
        chosen: Numbers = drawn[liking.argmax(axis=0), np.arange(len(accounts))]
        return chosen


def _posts(people: _People, count: int, hashtag_count: int) -> pl.DataFrame:
    random = people.random
    authors = np.concatenate([np.arange(people.count), people.by_activity(count - people.count)])
    kinds = random.choice(list(KINDS), count, p=list(KINDS.values()))
    kinds[0] = "post"
    debate = random.integers(len(town.DEBATES), size=count)
    camp = people.camps[debate, authors]
    on_debate = people.vocal[debate, authors] & (random.random(count) < 0.2)
    # Now and then an account posts into the other side's hashtags.
    side = camp ^ (random.random(count) < 0.04)
    interest = people.interests[random.integers(3, size=count), authors]
    subjects = np.where(on_debate, len(town.EVERYDAY) + side, interest)

    # Only those who would post on a debate themselves pass such posts on.
    parents = np.zeros(count, dtype=np.int64)
    for wanted in (~on_debate, *(on_debate & (debate == each) for each in range(2))):
        originals = np.flatnonzero(wanted & (kinds == "post"))
        if not len(originals):
            kinds[wanted] = "post"
            continue
        popular = random.choice(originals, len(originals) // 3 + 1)
        parents[wanted] = popular[people.like_minded(authors[wanted], authors[popular])]
    seconds = random.integers(SECONDS, size=count)
    delays = 1 + random.exponential(7200, count).astype(np.int64)
    seconds = np.where(kinds == "post", seconds, seconds[parents] + delays)

    own = pl.DataFrame(
        {
            "id": pl.Series(2 * 10**18 + (seconds << 32) + np.arange(count)).cast(pl.String),
            "user_id": people.ids.gather(authors),
            "username": people.usernames.gather(authors),
            "seconds": FIRST_SECOND + seconds,
            "kind": kinds,
            "text": _texts(people, authors, subjects, camp, hashtag_count),
            "parent_was_collected": random.random(count) < 0.85,
        }
    )
    return _linked(own, own[parents])


def _linked(own: pl.DataFrame, parents: pl.DataFrame) -> pl.DataFrame:
    kind, parent = pl.col("kind"), parents.select(pl.all().name.prefix("parent_"))
    parent_id = (
        pl.when("parent_was_collected")
        .then("parent_id")
        .otherwise(pl.col("parent_id").str.replace("2", "1"))
    )
    return (
        own.hstack(parent.select("parent_id", "parent_user_id", "parent_username", "parent_text"))
        .sort("id")
        .select(
            "id",
            "user_id",
            "username",
            created_at=pl.from_epoch("seconds").dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
            text=pl.when(kind == "retweet")
            .then(pl.format("RT @{}: {}", "parent_username", "parent_text"))
            .when(kind == "reply")
            .then(pl.format("@{} {}", "parent_username", "text"))
            .otherwise("text"),
            retweeted_id=pl.when(kind == "retweet").then(parent_id),
            retweeted_user_id=pl.when(kind == "retweet").then("parent_user_id"),
            quoted_id=pl.when(kind == "quote").then(parent_id),
            replied_to_id=pl.when(kind == "reply").then(parent_id),
        )
    )


def _texts(
    people: _People, authors: Numbers, subjects: Numbers, camp: Numbers, hashtag_count: int
) -> pl.Series:
    random, count = people.random, len(authors)

    def sometimes(chance: float, texts: pl.Series) -> pl.Series:
        return texts.zip_with(pl.Series(random.random(count) < chance), pl.Series([""]))

    phrases = pl.Series([phrase for subject in SUBJECTS for phrase in subject.phrases])
    mentioned = people.usernames.gather(authors[people.like_minded(authors, authors)])
    parts = [
        people.pick(town.OPENERS, count),
        phrases.gather(3 * subjects + random.integers(3, size=count)),
        people.pick(town.CLOSERS, count),
        sometimes(0.15, " @" + mentioned),
        sometimes(0.1, " https://" + people.pick(town.SITES, count) + "/story"),
        *[
            sometimes(chance, " #" + _hashtags(random, subjects, camp, hashtag_count))
            for chance in (0.7, 0.35, 0.1)
        ],
    ]
    return pl.select(pl.concat_str(parts)).to_series()


def _hashtags(
    random: np.random.Generator, subjects: Numbers, camp: Numbers, hashtag_count: int
) -> pl.Series:
    """One hashtag for each post, by Zipf's law within the pool that its author draws on."""
    count, everyday = len(subjects), len(town.EVERYDAY)
    # A good part of the tail is never drawn.
    pool_size = max(2, round(1.25 * hashtag_count / (everyday * POOLS_PER_SUBJECT)))
    rank = ((pool_size + 1) ** random.random(count)).astype(np.int64) - 1
    pool = np.where(random.random(count) < 0.6, 1 + (camp ^ (random.random(count) < 0.08)), 0)
    per_subject = pool_size * POOLS_PER_SUBJECT
    names = [_hashtag_name(subject, n) for subject in SUBJECTS for n in range(per_subject)]
    number = np.where(
        subjects < everyday, rank * POOLS_PER_SUBJECT + pool, random.integers(3, size=count)
    )
    return pl.Series(names).gather(subjects * per_subject + number)


def _hashtag_name(subject: town.Subject, number: int) -> str:
    endings = ["", *town.HASHTAG_ENDINGS]
    rest, stem = divmod(number, len(subject.hashtags))
    serial, ending = divmod(rest, len(endings))
    return f"{subject.hashtags[stem]}{endings[ending]}{serial or ''}"


def _follows(people: _People) -> pl.DataFrame:
    followers = people.random.integers(people.count, size=8 * people.count)
    popular = people.by_activity(4 * people.count)
    followees = popular[people.like_minded(followers, popular)]
    pairs = {"follower": people.ids.gather(followers), "followee": people.ids.gather(followees)}
    return (
        pl.DataFrame(pairs).filter(pl.col("follower") != pl.col("followee")).unique().sort(*pairs)
    )
