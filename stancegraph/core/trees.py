"""The hashtag tree, and how it is asked for."""

from dataclasses import dataclass

from stancegraph.errors import InputError

PRUNINGS = ("tree", "cutoff", "none")
WEIGHTINGS = ("users", "correlation")
VECTORS = ("semantic", "baseline")
USUAL_HASHTAGS, MOST_HASHTAGS = 1_500, 5_000
"""The pairs grow with the square of their number."""


@dataclass(frozen=True)
class TreeSettings:
    top: int | None = None
    """How many hashtags. None takes those that are used at least as often as the mean."""
    hashtags_only: bool = False
    """Whether a word without `#` is ignored."""
    weighting: str = WEIGHTINGS[0]
    pruning: str = PRUNINGS[0]
    """Which links the communities and the semantic vectors go by."""
    cutoff: float | None = None
    """The least weight of a link. None keeps the strongest twentieth."""

    def __post_init__(self) -> None:
        if self.top is not None and not 2 <= self.top <= MOST_HASHTAGS:
            raise InputError(f"--top is from 2 to {MOST_HASHTAGS:,}, not {self.top:,}.")
        for name, choices in {"weighting": WEIGHTINGS, "pruning": PRUNINGS}.items():
            if getattr(self, name) not in choices:
                raise InputError(
                    f"The {name} is {' or '.join(choices)}, not {getattr(self, name)!r}."
                )
        if self.cutoff is not None and self.pruning != "cutoff":
            raise InputError("--cutoff goes with --pruning cutoff.")


@dataclass(frozen=True)
class Branch:
    hashtag: str
    users: int
    parent: str | None
    """None for a root."""
    shared: int | None
    """Its users that the parent has too."""
    community: int
    """From 1, the largest."""


@dataclass(frozen=True)
class Tree:
    branches: list[Branch]
    """Those with the most users first."""
    users: int
    """The authors who interact with any."""
    pairs: int
    """Of hashtags that share users."""
    links: int
    """The pairs that the pruning keeps."""
    changed: bool = True
