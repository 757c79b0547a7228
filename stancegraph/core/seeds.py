"""A debate, as the researcher describes it."""

from dataclasses import dataclass
from typing import Any

UNDECIDED = "undecided"
DEFAULT_TOPIC = "main"


@dataclass(frozen=True)
class Topic:
    """Hashtags are folded names. Sides are in name order, which is also their column order."""

    name: str
    sides: dict[str, list[str]]
    unsided: list[str]
    """Hashtags that are on the topic but make no camp."""

    @property
    def hashtags(self) -> list[str]:
        return [*(name for names in self.sides.values() for name in names), *self.unsided]

    @staticmethod
    def from_record(record: dict[str, Any]) -> "Topic":
        return Topic(**record)
