"""Which posts and accounts a study is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from stancegraph.errors import InputError


@dataclass(frozen=True)
class Filters:
    since: str | None = None
    until: str | None = None
    """A date counts in full."""
    languages: Sequence[str] = ()
    retweets: bool = True
    exclude: Sequence[str] = ()
    """Account keys, as `outlets` are."""
    locations: Sequence[str] = ()
    """A profile's location has all the words of one of these."""
    outlets: Sequence[str] = ()
    min_outlets: int | None = None
    max_outlets: int | None = None
    max_posts_per_day: float | None = None
    min_posts: int | None = None

    def __post_init__(self) -> None:
        since, until = self.period()
        if since is not None and until is not None and since >= until:
            raise InputError(f"--since {self.since} is not before --until {self.until}.")
        if bool(self.outlets) != (self.min_outlets is not None or self.max_outlets is not None):
            raise InputError("--outlets goes with --min-outlets, --max-outlets or both.")
        for name in ("min_outlets", "max_outlets", "max_posts_per_day", "min_posts"):
            if not 0 <= (getattr(self, name) or 0) < 2**31:
                raise InputError(f"--{name.replace('_', '-')} cannot be {getattr(self, name)}.")

    def period(self) -> tuple[int | None, int | None]:
        """The first millisecond within it, and the first after it."""
        return _milliseconds(self.since, False), _milliseconds(self.until, True)


@dataclass(frozen=True)
class Removed:
    """What one filter took from what the ones before it had left."""

    filter: str
    posts: int
    authors: int


@dataclass(frozen=True)
class Population:
    posts: int
    authors: int
    removed: list[Removed]
    """Empty if no filter is on."""


def _milliseconds(text: str | None, is_end: bool) -> int | None:
    if text is None:
        return None
    try:
        time = datetime.fromisoformat(text)
        if is_end and len(text) <= len(date.max.isoformat()):
            time += timedelta(days=1)
        return round(time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1000)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"Write a date as 2024-03-01, or as 2024-03-01T18:00 with a time, not {text!r}."
        ) from error
