"""How well models do."""

from dataclasses import dataclass
from typing import Any

MAJORITY = "Majority side"
SPREAD_MODEL = "Spread"


@dataclass(frozen=True)
class Score:
    table: str
    """stance, effort, ranking, truth, calibration; held out, gold, ablation or crossing."""
    topic: str | None
    model: str
    group: str
    """Which users; in the effort table, how many seeds a side."""
    measure: str
    value: float
    low: float | None
    high: float | None
    """A 95% interval over users. None for a single one."""
    users: int


@dataclass(frozen=True)
class Evaluation:
    model: str
    """The one that made the study's results."""
    folds: int
    scores: list[Score]
    notes: list[str]

    @staticmethod
    def of_record(record: dict[str, Any]) -> "Evaluation":
        scores = [Score(**score) for score in record["scores"]]
        return Evaluation(record.get("model", ""), record.get("folds", 0), scores, record["notes"])
