"""Models on counts of words: the paper's two baselines, and a quick stand-in for a transformer."""

from collections.abc import Callable, Sequence

import numpy as np
import stopwordsiso
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

Scorer = Callable[[Sequence[str]], NDArray[np.floating]]
"""Gives each text a score for each class."""

TOKEN = r"(?u)\w+|[^\w\s]"


def baselines(
    texts: Sequence[str],
    labels: NDArray[np.int64],
    classes: int,
    language: str | None,
    balanced: bool,
) -> dict[str, Scorer]:
    """On unigrams less stop words. If `balanced`, every class weighs the same."""
    stop_words = stopwordsiso.stopwords(language or "")
    split = CountVectorizer().build_analyzer()
    # The empty token keeps the vocabulary from being empty.
    words = CountVectorizer(
        analyzer=lambda text: ["", *(word for word in split(text) if word not in stop_words)]
    )
    counts = words.fit_transform(texts)
    weights = len(labels) / classes / np.bincount(labels)[labels] if balanced else None
    bayes = MultinomialNB().fit(counts, labels, weights)
    if len(bayes.classes_) < 2:
        return {}
    machine = LinearSVC(C=0.1, random_state=0).fit(counts, labels, weights)

    def widened(scores: NDArray[np.floating]) -> NDArray[np.floating]:
        every = np.full((len(scores), classes), -np.inf)
        every[:, bayes.classes_] = (
            np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        )
        return every

    return {
        "Naive Bayes": lambda new: widened(bayes.predict_log_proba(words.transform(new))),
        "Linear SVM": lambda new: widened(machine.decision_function(words.transform(new))),
    }


def distilled(texts: Sequence[str], logits: NDArray[np.floating]) -> Scorer:
    """A ridge regression of the teacher's logits on words, signs and pairs of them."""
    terms = TfidfVectorizer(
        token_pattern=TOKEN, ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32
    )
    fitted = Ridge(alpha=0.5).fit(
        terms.fit_transform(texts), logits - logits.mean(axis=1, keepdims=True)
    )
    return lambda new: fitted.predict(terms.transform(new))
