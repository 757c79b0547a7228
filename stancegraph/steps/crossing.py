"""Relate stances across topics, from posts that are on only one of them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stancegraph.analytics import cross_topic, text_stance
from stancegraph.analytics.cross_topic import FOLDS, MOST_USERS, Association
from stancegraph.core.evaluation import Evaluation, Score
from stancegraph.core.lots import shuffled
from stancegraph.core.traces import ones, places
from stancegraph.errors import InputError
from stancegraph.graph import posts, properties, results, runs
from stancegraph.graph.history import matching
from stancegraph.progress import step
from stancegraph.steps import training
from stancegraph.steps.texts.subjects import Subject
from stancegraph.steps.workspace import Workspace
from stancegraph.text import cleaning

CONTENT_POSTS = 100
PROFILE = (
    "followers_count",
    "following_count",
    "posts_count",
    "listed_count",
    "verified",
    "protected",
)
PRESENCE = ("bio", "location")
OWN_POSTS = (
    "Each stance comes from a topic's own posts. A post on two of the topics counts for neither, "
    "and content leaves out the predicted topic's posts and retweets."
)


@dataclass(frozen=True)
class Crossing:
    associations: list[Association]
    scores: list[Score]
    notes: list[str]

    def evaluation(self) -> Evaluation:
        return Evaluation("", 0, self.scores, self.notes)


@dataclass(frozen=True)
class _Stances:
    subject: Subject
    probabilities: NDArray[np.float64]
    """Zero for an author with no post on the topic."""
    sides: NDArray[np.int64]


def cross(workspace: Workspace, target: str | None, seed: int) -> Crossing:
    training.check(seed, "auto")
    with workspace.folder.exclusive():
        history, database = workspace.history(), workspace.database()
        chosen = history.text_stances(None)
        if len(chosen) < 2:
            raise InputError("That needs two topics. Run `stancegraph text stance` on another.")
        targets = matching([run.settings["name"] for run in chosen], target)
        run = runs.Run(
            "cross-topic",
            "",
            {"targets": targets, "from": [one.identity for one in chosen]},
            history.population,
            seed=seed,
        )
        names, profiles = results.read_authors(database, [*PROFILE, *PRESENCE])
        authors = names["key"]
        topics = dict(_stances(workspace, chosen, authors))
        found = Crossing([], [], [OWN_POSTS])
        for first, second in combinations(topics, 2):
            pair = topics[first], topics[second]
            sides = [list(one.subject.topic.sides) for one in pair]
            found.associations.append(
                cross_topic.association((first, second), sides, [one.sides for one in pair])
            )
        texts = _other_posts(workspace, {name: topics[name].subject for name in targets}, seed)
        profile = _profiles(profiles)
        for name in targets:
            with step(f"Predicting stances on {name}"):
                _predict(found, name, topics, authors, texts.filter(f"off {name}"), profile, seed)
        run.fingerprint = runs.fingerprint(run.settings, seed)
        run.scores = asdict(found)
        with runs.recording(database, run):
            return found


def _stances(
    workspace: Workspace, chosen: Sequence[runs.Run], authors: pl.Series
) -> Iterator[tuple[str, _Stances]]:
    subjects = [Subject.of_run(run) for run in chosen]
    names = [
        list(properties.of_texts(subject.topic)[0].probabilities.values()) for subject in subjects
    ]
    labelled = [posts.read_labels(workspace.database(), wanted) for wanted in names]
    keys = pl.concat([rows["key"] for rows in labelled])
    shared = keys.filter(keys.is_duplicated()).implode()
    for run, subject, rows in zip(chosen, subjects, labelled, strict=True):
        own = rows.filter(~pl.col("key").is_in(shared))
        numbers = places(own["author"], authors).to_numpy().astype(np.int64)
        frequencies = run.scores["correction"]["frequencies"]
        probabilities, sides = text_stance.roll_up(
            own["values"].to_numpy(), numbers, len(authors), frequencies
        )
        has_posts = np.bincount(numbers, minlength=len(authors)) > 0
        yield subject.topic.name, _Stances(subject, probabilities * has_posts[:, None], sides)


def _other_posts(workspace: Workspace, targets: dict[str, Subject], seed: int) -> pl.DataFrame:
    """Some of each author's, marked by the topics that they are off."""

    def some(batch: pl.DataFrame) -> pl.DataFrame:
        drawn = batch[shuffled(batch["key"], seed)].group_by("author").head(CONTENT_POSTS)
        return drawn.select(
            "author", "text", **{f"off {name}": ~subject.has() for name, subject in targets.items()}
        )

    return posts.read(workspace.database(), True, some)


def _profiles(columns: dict[str, list[object]]) -> csr_array:
    """One is added to all that is known, as zero stands for what is not."""
    numbers = np.array([columns[name] for name in PROFILE], dtype=float).T
    has = np.array([[value is not None for value in columns[name]] for name in PRESENCE]).T
    return csr_array(np.column_stack([np.nan_to_num(numbers + 1), has]))


def _predict(
    found: Crossing,
    name: str,
    topics: dict[str, _Stances],
    authors: pl.Series,
    texts: pl.DataFrame,
    profiles: csr_array,
    seed: int,
) -> None:
    truth, others = (
        topics[name].sides,
        {other: one for other, one in topics.items() if other != name},
    )
    users = np.flatnonzero(
        (truth >= 0) & np.any([one.probabilities.any(axis=1) for one in others.values()], axis=0)
    )
    users = np.sort(np.random.default_rng(seed).permutation(users)[:MOST_USERS])
    users = users[np.bincount(truth[users], minlength=1)[truth[users]] >= FOLDS]
    if len(set(truth[users])) < 2:
        found.notes.append(
            f"{name} is not predicted: that needs two sides with {FOLDS} users each who also "
            "posted on another topic."
        )
        return
    stances = {other: csr_array(one.probabilities[users]) for other, one in others.items()}
    features = {
        "content": cross_topic.content(_words(texts, authors[users])),
        "profile": profiles[users],
    }
    found.scores.extend(cross_topic.ablation(name, truth[users], stances, features, seed))


def _words(texts: pl.DataFrame, authors: pl.Series) -> csr_array:
    texts = texts.filter(pl.col("author").is_in(authors.implode())).sort("author", "text")
    forms = cleaning.clean(texts["text"], cleaning.language_of(texts["text"]))
    pairs = texts.select(places(pl.col("author"), authors), form=forms).explode("form").drop_nulls()
    names = pairs["form"].unique().sort()
    return ones(
        pairs["author"].to_numpy(),
        places(pairs["form"], names).to_numpy(),
        (len(authors), len(names)),
    )
