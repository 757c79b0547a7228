"""What decides a training run, apart from the data, the seed and the device."""

from dataclasses import dataclass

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
    final_share: float = 0.25
    """The steps on all edges, as a part of the steps that the search kept."""
    min_final_steps: int = 30

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise InputError(f"{name} is from {least} to {most}, not {getattr(self, name)}.")
