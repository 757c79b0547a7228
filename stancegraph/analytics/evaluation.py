"""From what models predicted in each fold to the rows of the evaluation's tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stancegraph.analytics import measures
from stancegraph.analytics.affinity import topic_scores
from stancegraph.analytics.holdout import Tested
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.core.evaluation import MAJORITY, Score
from stancegraph.core.stances import Stances
from stancegraph.core.usage import Usage

Arrays = Mapping[str, NDArray[Any]]
EFFORTS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 25)
"""Seeds for each side."""


def pooled(folds: Sequence[Tested]) -> Tested:
    return Tested(
        *(np.concatenate([vars(fold)[name] for fold in folds]) for name in vars(folds[0]))
    )


def of_stances(
    table: str, topic: str, tested: Tested, predicted: Arrays, groups: Sequence[str], seed: int
) -> Iterator[Score]:
    """`predicted` has each model's score for each side. The group `all` holds every user."""
    for group in groups:
        members = (tested.groups == group) | (group == "all")
        if not members.any():
            continue
        truth = tested.truth[members]
        for model, scores in predicted.items():
            found = {"accuracy": measures.accuracy(scores[members], truth)}
            if table == "truth":
                found["macro-F1"] = measures.macro_f1(scores[members], truth, seed)
            else:
                found["RMSE"] = measures.rmse(scores[members], truth)
            for measure, estimate in found.items():
                yield Score(table, topic, model, group, measure, *estimate)
        yield Score(table, topic, MAJORITY, group, "accuracy", *measures.majority_rate(truth))


def of_labels(
    table: str, topic: str, model: str, predicted: NDArray[Any], labels: NDArray[Any], seed: int
) -> Iterator[Score]:
    """`predicted` has a score for each label."""
    truth = np.eye(predicted.shape[1])[labels]
    yield Score(table, topic, model, "all", "accuracy", *measures.accuracy(predicted, truth))
    yield Score(table, topic, model, "all", "macro-F1", *measures.macro_f1(predicted, truth, seed))


def of_calibration(
    topic: str, model: str, tested: Tested, stances: Stances, seed: int
) -> Iterator[Score]:
    """Over the users with evidence, as a share is."""
    counted = stances.evidence > 0
    found = {"calibration error": measures.calibration_error, "share error": measures.share_error}
    for name, measure in found.items() if counted.any() else ():
        estimate = measure(stances.probabilities[counted], tested.truth[counted], seed)
        yield Score("calibration", topic, model, "silent", name, *estimate)


def efforts(seeds: SeedColumns, usage: Usage) -> dict[int, SeedColumns]:
    """The seeds, had only so many of each side's most used hashtags been listed (section 7.2)."""
    uses = usage.counts.sum(axis=0)
    by_use = [side[np.argsort(-uses[side], kind="stable")] for side in seeds.sides]
    longest = max(map(len, by_use))
    return {
        count: replace(seeds, sides=[side[:count] for side in by_use], unsided=seeds.unsided[:0])
        for count in sorted({longest, *(count for count in EFFORTS if count < longest)})
    }


def by_fewer_seeds(
    affinities: NDArray[Any], seeds: SeedColumns, fewer: SeedColumns
) -> NDArray[Any]:
    return topic_scores(
        affinities[:, list(map(seeds.listed().tolist().index, fewer.listed()))], fewer
    )


def of_rankings(model: str, folds: Sequence[Arrays]) -> Iterator[Score]:
    users = np.concatenate([fold["users"] for fold in folds])
    for measure, name in {"nDCG@20": "ndcg", "MAP@20": "ap"}.items() if len(users) else ():
        estimate = measures.mean(np.concatenate([fold[name] for fold in folds]), users)
        yield Score("ranking", None, model, "all", measure, *estimate)
