"""What a user can say about how her files are to be read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from stancegraph.core.choices import DATE_ORDERS
from stancegraph.errors import InputError
from stancegraph.loaders import cells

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
    followers_of: str | None = None
    """The files list the accounts that follow this one."""
    followed_by: str | None = None
    """The files list the accounts that this one follows."""

    def __post_init__(self) -> None:
        if isinstance(self.keep, str):
            raise InputError(f"keep is a list of columns, such as [{self.keep!r}].")
        if self.platform is not None and not re.fullmatch(r"[\w.-]{1,50}", self.platform):
            raise InputError(f"A platform is one word, such as bluesky, not {self.platform!r}.")
        if self.dates not in (None, *DATE_ORDERS):
            raise InputError(f"Dates are {' or '.join(DATE_ORDERS)}, not {self.dates!r}.")
        for account in filter(None, (self.followers_of, self.followed_by)):
            if (
                pl.select(cells.id_or_handle_key("", pl.lit(account))).item() is None
                or " " in account
            ):
                raise InputError(f"An account is an id or a handle, not {account!r}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise InputError(f"There is no text encoding {self.encoding!r}.") from error

    @property
    def lists_follows(self) -> bool:
        return bool(self.followers_of or self.followed_by)

    @property
    def platform_name(self) -> str:
        name = (self.platform or DEFAULT_PLATFORM).lower()
        return DEFAULT_PLATFORM if name == "x" else name
