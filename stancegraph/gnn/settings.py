"""What decides a training run, apart from the data, the seed and the device."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrainingSettings:
    embedding_size: int = 64
    layer_count: int = 3
    learning_rate: float = 0.1
    prior_strength: float = 100.0
    degree_damping: float = 0.8
    """A user's edges each weigh 1 / degree ** this in the loss, so the loud don't drown the rest."""
    check_every: int = 10
    """Steps between two validation rankings."""
    patience: int = 5
    """The search ends after this many checks without a gain."""
    min_gain: float = 0.01
    """The relative rise in validation nDCG that counts as a gain."""
    final_share: float = 0.3
    min_final_steps: int = 30
    max_steps: int = 2000
