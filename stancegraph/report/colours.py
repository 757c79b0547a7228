"""Okabe and Ito's colours, which stay apart under colour blindness.

A side has the colour of its place in name order: in the report, Browser, Bloom and Gephi alike.
"""

from stancegraph.core.seeds import UNDECIDED, Topic

PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#000000"]
INK, SLATE, FAINT, PALE = "#1f2933", "#52606d", "#9aa5b1", "#cbd2d9"


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def of_stances(topic: Topic) -> dict[str, str]:
    return {side: colour(number) for number, side in enumerate(topic.sides)} | {UNDECIDED: FAINT}


def ink_on(shade: str) -> str:
    return "#ffffff" if shade in (PALETTE[0], PALETTE[-1], INK, SLATE) else "#000000"


def for_gephi(shade: str) -> dict[str, float]:
    return dict(zip("rgb", bytes.fromhex(shade[1:]), strict=True)) | {"a": 1.0}
