"""The named queries for users. Each file's first comment says what it answers."""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).with_name("library")
PARAMETERS = {
    "topic": "A topic. It can be left out if the study has only one.",
    "side": "One of the topic's sides.",
    "user": "An account's handle or id.",
    "hashtag": "With or without `#`.",
    "limit": "How many rows. The default is 20.",
}
OF_TOPIC = {"stance", "silent", "probability", "side"}
"""What a query's text takes in place of a topic: its properties' names, and a side."""


@dataclass(frozen=True)
class NamedQuery:
    name: str
    about: str
    takes: list[str]
    cypher: str


def variables(cypher: str) -> set[str]:
    return set(re.findall(r"\$(\w+)", cypher))


def queries() -> dict[str, NamedQuery]:
    found = {}
    for path in sorted(FOLDER.glob("*.cypher")):
        cypher = path.read_text(encoding="utf-8")
        used = variables(cypher) | ({"topic"} if variables(cypher) & OF_TOPIC else set())
        about, takes = cypher.splitlines()[0].lstrip("/ "), [n for n in PARAMETERS if n in used]
        found[path.stem] = NamedQuery(path.stem, about, takes, cypher)
    return found
