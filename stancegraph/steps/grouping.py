"""Split the authors by a column of their profiles, or by the months in which they posted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stancegraph.core.activity import Activity
from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.errors import InputError
from stancegraph.graph import results
from stancegraph.loaders.tables.header import plain
from stancegraph.steps.workspace import Workspace

MONTH = "month"
MOST_VALUES = 30
MOST_NUMBERS = 12
"""More different ones are cut into quarters."""
HIDDEN = ("key", "id", "username", "author", "given", "embedding", "bio", "name")
HIDDEN_PREFIXES = ("p_", "evidence_", "affinity_", "silent_")

Parts = dict[str, NDArray[np.bool_]]
"""The members of each, over the authors in key order."""


def parts(workspace: Workspace, population: str, by: str) -> Parts:
    if by.strip().lower() == MONTH:
        return _months(workspace.activity(population))
    database = workspace.database()
    columns = [
        name
        for (name,) in database.run("read/profile_columns")
        if name not in HIDDEN and not name.startswith(HIDDEN_PREFIXES)
    ]
    (column,) = among([by], [MONTH, *columns], "No author has")
    values = results.read_authors(database, [column])[1][column]
    # A time counts by its year.
    values = [getattr(value, "year", value) for value in values]
    known = np.array([value is not None for value in values])
    is_time = column == "joined_at"
    found = (None if is_time else _quarters(values, known)) or _commonest(values, known)
    return found | ({} if known.all() else {"(none)": ~known})


def among(wanted: Sequence[str], known: Sequence[str], complaint: str) -> list[str]:
    """These columns' own names, whatever their case and spacing."""
    by_letters = {plain(name): name for name in known}
    for name in (name for name in wanted if plain(name) not in by_letters):
        raise InputError(f"{complaint} a column {name!r}. There are {', '.join(known) or 'none'}.")
    return list(dict.fromkeys(by_letters[plain(name)] for name in wanted))


def _months(activity: Activity) -> Parts:
    if not len(activity.days):
        raise InputError("The posts have no times, so there are no months to go by.")
    starts, posting = activity.by_period("month")
    return {str(start)[:-3]: posting[[number]].toarray()[0] for number, start in enumerate(starts)}


def _quarters(values: list[Any], known: NDArray[np.bool_]) -> Parts | None:
    try:
        numbers = np.array(values, dtype=float)
    except ValueError:
        return None
    if numbers.ndim > 1 or len(np.unique(numbers[known])) <= MOST_NUMBERS:
        return None
    quarter = np.searchsorted(np.quantile(numbers[known], [0.25, 0.5, 0.75]), numbers)
    members = [known & (quarter == number) for number in np.unique(quarter[known])]
    return {f"{numbers[part].min():,.12g} to {numbers[part].max():,.12g}": part for part in members}


def _commonest(values: list[Any], known: NDArray[np.bool_]) -> Parts:
    """Spellings that differ only in case are one value."""
    texts = np.array([str(value).strip() for value in values], dtype=object)
    folded = np.array([text.casefold() for text in texts], dtype=object)
    names, counts = np.unique(folded[known], return_counts=True)
    names, counts = names[counts >= FEWEST_SHOWN], counts[counts >= FEWEST_SHOWN]
    found = {}
    for name in sorted(names[np.argsort(-counts, kind="stable")[:MOST_VALUES]], key=_natural):
        members = known & (folded == name)
        spellings, uses = np.unique(texts[members], return_counts=True)
        found[spellings[uses.argmax()]] = members
    others = known & ~np.any(list(found.values()), axis=0)
    return found | ({"(other)": others} if others.any() else {})


def _natural(name: str) -> tuple[int, str]:
    return len(name) if name.isdigit() else 10**6, name
