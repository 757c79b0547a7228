"""The names of the properties that hold a topic's results."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from stancegraph.core.seeds import UNDECIDED, Topic
from stancegraph.core.texts import NO_OPINION
from stancegraph.errors import InputError


@dataclass(frozen=True)
class TopicProperties:
    stance: str
    silent: str
    evidence: str
    affinity: str
    probabilities: dict[str, str]
    """By side."""

    def all(self) -> list[str]:
        return [
            self.stance,
            self.silent,
            self.evidence,
            self.affinity,
            *self.probabilities.values(),
        ]


@dataclass(frozen=True)
class LabelProperties:
    label: str
    probabilities: dict[str, str]

    def all(self) -> list[str]:
        return [self.label, *self.probabilities.values()]


def names(sides_by_topic: Mapping[str, Sequence[str]]) -> dict[str, TopicProperties]:
    """Names that Cypher takes without quoting. Pass all topics together, so that none clash."""
    owners: dict[str, str] = {}

    def name(owner: str, *parts: str) -> str:
        words = [word(part) for part in parts]
        if not all(words):
            raise InputError(f"The name of {owner} needs a letter or a digit.")
        joined = "_".join(words)
        if owners.setdefault(joined.casefold(), owner) != owner:
            raise InputError(
                f"Both {owners[joined.casefold()]} and {owner} would be stored as {joined}. "
                "Rename one."
            )
        return joined

    named = {}
    for topic, sides in sides_by_topic.items():
        if UNDECIDED in (side.casefold() for side in sides):
            raise InputError(
                f"A side cannot be named {UNDECIDED!r}, which marks accounts with no side. "
                "Name it neutral, say."
            )
        kinds = ("stance", "silent", "evidence", "affinity")
        named[topic] = TopicProperties(
            **{kind: name(f"topic {topic!r}", kind, topic) for kind in kinds},
            probabilities={
                side: name(f"side {side!r} of {topic!r}", "p", topic, side) for side in sides
            },
        )
    return named


def of_topic(topic: Topic) -> TopicProperties:
    return names({topic.name: list(topic.sides)})[topic.name]


def labels(topic: Topic) -> dict[str, str]:
    """The label of users with each stance. Browser and Bloom choose colours by label."""
    return {side: f"Stance_{word(topic.name)}_{word(side)}" for side in (*topic.sides, UNDECIDED)}


def of_texts(topic: Topic) -> tuple[LabelProperties, LabelProperties]:
    """On posts, and on users."""
    if NO_OPINION in (word(side).casefold() for side in topic.sides):
        raise InputError(f"A side cannot be named {NO_OPINION!r}, which marks posts with no side.")
    named = names({topic.name: [*topic.sides, NO_OPINION]})[topic.name]
    of_users = {side: f"text_{named.probabilities[side]}" for side in topic.sides}
    return LabelProperties(named.stance, named.probabilities), LabelProperties(
        f"text_{named.stance}", of_users
    )


def of_affect(affect: str, labels: Sequence[str]) -> LabelProperties:
    named = {label: f"{affect}_{word(label)}" for label in labels}
    if len(set(named.values())) < len(labels):
        raise InputError(f"The labels {', '.join(labels)} differ too little to be stored apart.")
    return LabelProperties(affect, named)


def word(text: str) -> str:
    letters = (
        letter if f"a{letter}".isidentifier() else "_"
        for letter in unicodedata.normalize("NFC", text)
    )
    return re.sub("_+", "_", "".join(letters)).strip("_")
