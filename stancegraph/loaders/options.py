"""What a user can say about how her files are to be read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from stancegraph.errors import InputError
from stancegraph.loaders import dates

DEFAULT_PLATFORM = "twitter"


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """The header that holds a field, where it isn't the field's name. Empty ignores the field."""
    keep: Sequence[str] = ()
    """Columns of the user's own, to store on each post."""
    platform: str | None = None
    """Of plain tables. By default the study's."""
    dates: str | None = None
    """`day-first` or `month-first`, for a file whose dates could be either."""
    encoding: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.keep, str):
            raise InputError(f"keep is a list of columns, such as [{self.keep!r}].")
        if self.platform is not None and not re.fullmatch(r"[\w.-]{1,50}", self.platform):
            raise InputError(f"A platform is one word, such as bluesky, not {self.platform!r}.")
        if self.dates not in (None, *dates.ORDERS):
            raise InputError(f"Dates are {' or '.join(dates.ORDERS)}, not {self.dates!r}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise InputError(f"There is no text encoding {self.encoding!r}.") from error

    @property
    def platform_name(self) -> str:
        name = (self.platform or DEFAULT_PLATFORM).lower()
        return DEFAULT_PLATFORM if name == "x" else name
