"""How stances on two topics go together, and how well one follows from others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from scipy.stats import chi2_contingency
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import StratifiedKFold
from xgboost import XGBClassifier

from stancegraph.analytics import evaluation
from stancegraph.core.evaluation import MAJORITY, Score

FOLDS = 5
MOST_TERMS = 500
MOST_USERS = 20_000


@dataclass(frozen=True)
class Association:
    topics: tuple[str, str]
    users: dict[str, dict[str, int]]
    """By their side on the first, and then on the second."""
    cramers_v: float | None
    p_value: float | None
    """Of Pearson's test. Both are None unless each topic has two sides with users."""


def association(
    topics: tuple[str, str], sides: Sequence[Sequence[str]], stances: Sequence[NDArray[np.int64]]
) -> Association:
    """`stances` has each user's side on either topic, or a negative number."""
    first, second = stances
    table = np.zeros((len(sides[0]), len(sides[1])), np.int64)
    both = (first >= 0) & (second >= 0)
    np.add.at(table, (first[both], second[both]), 1)
    users = {
        side: dict(zip(sides[1], row, strict=True))
        for side, row in zip(sides[0], table.tolist(), strict=True)
    }
    filled = table[table.sum(axis=1) > 0][:, table.sum(axis=0) > 0]
    if min(filled.shape) < 2:
        return Association(topics, users, None, None)
    test = chi2_contingency(filled, correction=False)
    strength = (test.statistic / filled.sum() / (min(filled.shape) - 1)) ** 0.5
    return Association(topics, users, float(strength), float(test.pvalue))


def content(words: csr_array) -> csr_array:
    """TF-IDF of the terms that most split these users in two, whatever their stance."""
    part = np.bincount(words.indices, minlength=words.shape[1]) / words.shape[0]
    chosen = np.argsort(-part * (1 - part), kind="stable")[
        : min(MOST_TERMS, np.count_nonzero(part))
    ]
    if not len(chosen):
        return words[:, chosen]
    return csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(words[:, chosen]))


def ablation(
    topic: str,
    truth: NDArray[np.int64],
    stances: Mapping[str, csr_array],
    others: Mapping[str, csr_array],
    seed: int,
) -> Iterator[Score]:
    """Each user is predicted by a model that never saw her. Absent entries count as missing."""
    _, truth = np.unique(truth, return_inverse=True)
    groups = {"stance": csr_array(hstack(list(stances.values()))), **others}
    groups = {name: features for name, features in groups.items() if features.nnz}
    choices = {
        f"stance on {name}": [features]
        for name, features in stances.items()
        if len(stances) > 1 and features.nnz
    }
    for count in range(1, len(groups) + 1):
        choices |= {
            " + ".join(names): [groups[name] for name in names]
            for names in combinations(groups, count)
        }
    every = np.eye(truth.max() + 1)
    predictions = {MAJORITY: every[np.full(len(truth), np.bincount(truth).argmax())]}
    predictions |= {
        name: _out_of_fold(csr_array(hstack(parts)), truth, seed) for name, parts in choices.items()
    }
    for name, predicted in predictions.items():
        yield from evaluation.of_labels("crossing", topic, name, predicted, truth, seed)


def _out_of_fold(features: csr_array, truth: NDArray[np.int64], seed: int) -> NDArray[np.float64]:
    predicted = np.zeros((len(truth), truth.max() + 1))
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=seed % 2**32)
    for train, test in folds.split(truth, truth):
        model = XGBClassifier(
            n_estimators=80,
            max_depth=4,
            learning_rate=0.15,
            colsample_bytree=0.5,
            max_bin=32,
            random_state=seed % 2**32,
        )
        predicted[test] = model.fit(features[train], truth[train]).predict_proba(features[test])
    return predicted
