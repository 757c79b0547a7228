"""Correct the shares with sheets from `sample` that have been coded by hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.analytics import coded
from stancegraph.core.seeds import is_cannot_tell
from stancegraph.core.shares import Agreement, Corrected
from stancegraph.core.stances import Stances
from stancegraph.errors import InputError
from stancegraph.graph.history import History
from stancegraph.loaders.labels import Labels
from stancegraph.steps import labelled, sampling
from stancegraph.steps.workspace import Workspace

FEWEST_PLACED = 10
LEAST_FILLED = 0.95
"""Of a draw's rows down to the last coded one. Coders who skip the hard ones would bias it."""
BLANK = -1


@dataclass(frozen=True)
class Sample:
    """One topic's, with a row per author of the study."""

    answers: NDArray[np.int64]
    """A column per coder: the side's number, the number of sides for "can't tell", or BLANK."""
    drawn_from: NDArray[np.bool_]
    is_seeded: bool
    """Whether coded accounts are seeds too, so that their predictions are no test."""

    def corrected(self, stances: Stances, members: NDArray[np.bool_]) -> Corrected | None:
        sides = list(stances.topic.sides)
        rows = np.flatnonzero(members & (self.answers != BLANK).any(axis=1))
        answers = self.answers[rows]
        # Two coders who differ each get half.
        votes = (answers[:, :, None] == np.arange(len(sides))).sum(axis=1)
        codes = votes / (answers != BLANK).sum(axis=1, keepdims=True)
        if codes.sum() < FEWEST_PLACED or (members & ~self.drawn_from).any():
            return None
        predicted = stances.probabilities * (not self.is_seeded)
        found = coded.corrected(
            codes, predicted[rows], predicted[members].mean(axis=0), int(members.sum())
        )
        return Corrected(
            {side: estimate.value for side, estimate in zip(sides, found, strict=True)},
            {
                side: (estimate.low or 0, estimate.high or 0)
                for side, estimate in zip(sides, found, strict=True)
            },
            len(rows),
            float(1 - codes.sum() / len(rows)),
        )

    def agreement(self, topic: str) -> Agreement | None:
        both = self.answers[(self.answers != BLANK).sum(axis=1) == 2]
        if not len(both):
            return None
        found = coded.kappa(*both.T)
        kappa = (found.value, (found.low or 0, found.high or 0)) if found else (None, None)
        return Agreement(topic, len(both), float((both[:, 0] == both[:, 1]).mean()), *kappa)


def read(
    workspace: Workspace,
    history: History,
    sheets: Sequence[Labels],
    authors: pl.DataFrame,
    topics: Sequence[Stances],
    notes: list[str],
) -> dict[str, Sample]:
    """By topic, for those that have been coded."""
    if len(sheets) > 2:
        raise InputError("--coded takes one sheet, or one each from two coders.")
    coders = [
        labelled.match(workspace, sheet, authors, list(history.topics()), notes) for sheet in sheets
    ]
    samples = {}
    for stances in topics:
        answers = np.column_stack([_answers(rows, stances) for rows in coders])
        is_coded = (answers != BLANK).any(axis=1)
        if is_coded.any():
            drawn_from = _drawn_from(history, authors["key"], stances, is_coded)
            is_seeded = bool(stances.topic.accounts) and bool(
                (stances.probabilities[is_coded] == 1).any()
            )
            samples[stances.topic.name] = Sample(answers, drawn_from, is_seeded)
            if is_seeded:
                notes.append(
                    f"On {stances.topic.name}, coded accounts are seeds too, so the sample is used "
                    "without the predictions, and its intervals are wider."
                )
    if not samples:
        raise InputError("No author's side is filled in. Code the sheet's column `side`.")
    return samples


def _answers(rows: pl.DataFrame, stances: Stances) -> NDArray[np.int64]:
    name, sides = stances.topic.name, list(stances.topic.sides)
    numbers = {side.lower(): number for number, side in enumerate(sides)}
    answers = np.full(len(stances.stance), BLANK)
    for key, author, side in labelled.on_topic(rows, name).select("key", "author", "side").rows():
        number = numbers.get(side.lower(), len(sides) if is_cannot_tell(side) else BLANK)
        if number == BLANK:
            raise InputError(
                f"{key} is coded {side!r}. On {name}, write {', '.join(sides)} or can't tell."
            )
        if answers[author] not in (BLANK, number):
            raise InputError(f"{key} has more than one label on {name}. Give each coder a file.")
        answers[author] = number
    return answers


def _drawn_from(
    history: History, keys: pl.Series, stances: Stances, is_coded: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """The group of the draw whose first accounts are the coded ones."""
    draws = {(run.settings["group"], run.seed or 0) for run in history.of_kind("sample")}
    for group, seed in sorted(draws):
        places = np.flatnonzero(is_coded[sampling.in_order(keys, stances, group, seed)])
        if len(places) == is_coded.sum() and len(places) >= LEAST_FILLED * places[-1]:
            return stances.groups()[group]
    raise InputError(
        f"The accounts coded on {stances.topic.name} are not a random sample of today's authors, "
        "so they cannot correct the shares. Code a sheet from `stancegraph sample` from the top "
        "down, and write can't tell instead of skipping a row. If authors were added or changed "
        "group since, draw again with the same --seed: many of the accounts will be the same. "
        "`stancegraph evaluate --truth` takes any labels."
    )
