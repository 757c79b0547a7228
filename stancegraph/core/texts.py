"""What the models of texts are asked, and what they found."""

from dataclasses import dataclass, field
from pathlib import PurePath

from stancegraph.errors import InputError

NO_OPINION = "no_opinion"
AFFECTS = ("sentiment", "emotion")


@dataclass(frozen=True)
class TextSettings:
    """None chooses by the language, the device and the amount of text."""

    model: str | None = None
    """A name on the Hugging Face hub, or a folder."""
    size: int | None = None
    """The most texts to train on."""
    epochs: int | None = None
    distil: bool | None = None
    """Whether a linear model, taught by the transformer on a sample, labels the rest."""
    processes: int = 1
    """That share the fine-tuning, each on a GPU of its own."""

    def __post_init__(self) -> None:
        for name, least in {"size": 20, "epochs": 1, "processes": 1}.items():
            if (value := getattr(self, name)) is not None and value < least:
                raise InputError(f"--{name} is at least {least}, not {value}.")


@dataclass(frozen=True)
class Homophily:
    """Pairs of accounts with a stance from their own posts, of which one retweeted the other."""

    within: int
    between: int
    ratio: float | None
    """None if no pair crosses sides."""
    by_chance: float | None
    """The ratio if each retweeted as many, and was retweeted by as many, regardless of side."""

    def in_words(self) -> str:
        said = (
            f"Retweets link {self.within:,} pairs of accounts within a stance and {self.between:,} "
            "between"
        )
        if self.ratio is None or self.by_chance is None:
            return f"{said}."
        return f"{said}: a ratio of {self.ratio:.2f}, where chance gives {self.by_chance:.2f}."


@dataclass(frozen=True)
class Labelling:
    name: str
    """A topic, or sentiment or emotion."""
    model: str
    posts: dict[str, int]
    """By their likeliest label."""
    texts: int
    """The different ones among them."""
    trained_on: dict[str, int]
    """By label. Empty for a model that came trained."""
    held_out: dict[str, float]
    """Each model's macro-F1 on texts that it was not trained on."""
    agreement: float | None
    """Of the distilled linear model with the transformer, if that labelled the posts."""
    users: dict[str, int] = field(default_factory=dict)
    """On a topic, by stance."""
    retweets: Homophily | None = None
    changed: bool = True


def public_name(model: str) -> str:
    """A folder's path would give away more than its name."""
    return PurePath(model).name if PurePath(model).is_absolute() else model
