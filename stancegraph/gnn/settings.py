"""What decides a training run, apart from the data, the seed and the device."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from stancegraph.errors import InputError

LIMITS = {
    "embedding_size": (2, 1024),
    "layer_count": (0, 10),
    "prior_strength": (0, 1e9),
    "check_every": (1, 1000),
    "patience": (1, 1000),
    "max_steps": (1, 1_000_000),
    "min_final_steps": (1, 1_000_000),
}
WEIGHTS = ("counts", "user", "tfidf", "binary")
PATHS = ("retweets", "replies")
FUSIONS = ("projection", "mean")


@dataclass(frozen=True)
class TrainingSettings:
    embedding_size: int = 64
    layer_count: int = 3
    learning_rates: tuple[float, ...] = (0.1, 0.03)
    """The search takes each in turn. Large graphs need the first, small ones the second."""
    prior_strength: float = 100.0
    """The weight of the L2 penalty is this over the number of edges: more data, less prior."""
    degree_damping: float = 0.8
    """A user's edges each weigh 1 / degree ** this in the loss, so the loud drown nobody."""
    check_every: int = 10
    """Steps between two validation rankings."""
    patience: int = 5
    min_gain: float = 0.03
    """A rate is given up once `patience` checks raise validation nDCG by less than this part."""
    max_steps: int = 2000
    final_share: float = 1.0
    """The steps on all edges, as a part of the steps that the search kept."""
    min_final_steps: int = 30
    most_final_edges: int = 200_000_000
    """Over all of those steps together, so that a large graph finishes in a minute or so."""
    weights: str = "binary"
    """One of WEIGHTS. The defaults from here on did best for their cost on hidden edges."""
    text: bool = False
    """Start the hashtags from FastText vectors."""
    social: bool = True
    """Smooth users over mentions and mutual follows too."""
    pathsim: str | None = None
    """And over their similarity, along one of PATHS."""
    fusion: str = "mean"

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise InputError(f"{name} is from {least} to {most}, not {getattr(self, name)}.")
        choices = {"weights": WEIGHTS, "pathsim": (None, *PATHS), "fusion": FUSIONS}
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                listed = " or ".join(filter(None, allowed))
                raise InputError(f"{name} is {listed}, not {getattr(self, name)!r}.")

    @property
    def name(self) -> str:
        """Of the variant."""
        path = {None: "", "retweets": "PathSim", "replies": "PathSim of replies"}[self.pathsim]
        inputs = [name for name in ("text" * self.text, "social" * self.social, path) if name]
        if self.weights == "binary" and not inputs:
            return "LightGCN"
        weights = {"counts": "", "user": "per user", "tfidf": "TF-IDF"}.get(self.weights, "binary")
        is_averaged = self.fusion == "mean" and (self.social or self.pathsim)
        notes = ", ".join(filter(None, [weights, "averaged" if is_averaged else ""]))
        return " + ".join(["WLGCN", *inputs]) + (f" ({notes})" if notes else "")

    def without(self, inputs: Iterable[str]) -> "TrainingSettings":
        off: dict[str, Any] = {"text": False, "social": False, "pathsim": None}
        return replace(self, **{name: off[name] for name in inputs})

    def plain(self) -> "TrainingSettings":
        """Counts only, at the same size and schedule."""
        return replace(
            self.without(["text", "social", "pathsim"]), weights="counts", fusion="projection"
        )
