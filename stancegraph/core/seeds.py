"""A debate, as the researcher describes it."""

from dataclasses import dataclass, field

UNDECIDED = "undecided"
CANNOT_TELL = "can't tell"
DEFAULT_TOPIC = "main"


@dataclass(frozen=True)
class Topic:
    """Hashtags are folded names. Sides are in name order, which is also their column order."""

    name: str
    sides: dict[str, list[str]]
    unsided: list[str]
    """Hashtags that are on the topic but make no camp."""
    accounts: dict[str, list[str]] = field(default_factory=dict)
    """Known accounts by side, as `:id` or `@handle`: their keys less the platform."""

    @property
    def hashtags(self) -> list[str]:
        return [*(name for names in self.sides.values() for name in names), *self.unsided]

    def side_of(self) -> dict[str, str]:
        """Of each seed hashtag."""
        return {name: side for side, names in self.sides.items() for name in names}

    def as_typed(self) -> dict[str, list[str]]:
        """The seeds by side, and under the empty name those of no side."""
        by_side = self.sides | ({"": self.unsided} if self.unsided else {})
        return {
            side: [
                *(f"#{name}" for name in names),
                *map(shown_account, self.accounts.get(side, ())),
            ]
            for side, names in by_side.items()
        }


def is_cannot_tell(answer: str) -> bool:
    letters = "".join(filter(str.isalnum, answer.casefold()))
    return letters in ("", "canttell", "cannottell", "dontknow", "unclear", "unknown", "unsure")


def shown_account(name: str) -> str:
    return name.removeprefix(":")
