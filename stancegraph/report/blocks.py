"""What a section of the report consists of. All of it is plain text, which the page escapes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    caption: str = ""
    is_prose: bool = False
    """Whether its cells are words rather than figures."""


@dataclass(frozen=True)
class Chart:
    name: str
    """Of its files."""
    title: str
    caption: str
    data: "pl.DataFrame"
    draw: "Callable[[Figure, pl.DataFrame], None]"
    height: float
    width: float = 8
    """In inches."""
    can_zoom: bool = False


Block = str | Table | Chart
Blocks = Iterator[Block]
