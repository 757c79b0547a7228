"""Okabe and Ito's colours, which stay apart under colour blindness."""

PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999"]


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]
