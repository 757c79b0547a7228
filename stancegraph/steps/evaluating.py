"""Judge the study's method beside others: on what is hidden from them, or on the user's labels."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stancegraph import __version__
from stancegraph.analytics import evaluation, holdout, measures
from stancegraph.analytics.affinity import topic_scores
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.core.choices import SPREAD
from stancegraph.core.evaluation import SPREAD_MODEL, Evaluation, Score
from stancegraph.errors import InputError
from stancegraph.files import delete, private_folder
from stancegraph.gnn import models
from stancegraph.gnn.devices import choose_device
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.graph import runs
from stancegraph.graph.history import History
from stancegraph.graph.reader import Reader
from stancegraph.loaders.labels import Labels
from stancegraph.progress import log
from stancegraph.steps import labelled, spreading, training
from stancegraph.steps.trials import Predictions, Trial
from stancegraph.steps.workspace import Workspace

QUICK_EDGES = 300_000
"""By default there are as many folds as hold this many edges together, and at least one."""
PROXY = (
    "Active users whose posts on the topic were hidden stand in for silent ones. They post more, "
    "and their own hashtags are taken as the truth, so real silent users may be harder to place."
)


@dataclass(frozen=True)
class Request:
    full: bool = False
    folds: int | None = None
    truth: "Labels | None" = None
    seed: int = 0
    device: str = "auto"


def evaluate(workspace: Workspace, request: Request) -> Evaluation:
    training.check(request.seed, request.device)
    if request.folds is not None and not 1 <= request.folds <= holdout.FOLDS:
        raise InputError(f"There can be 1 to {holdout.FOLDS} folds, not {request.folds}.")
    with workspace.folder.exclusive():
        history = workspace.history()
        trained = history.training()
        needs_stances = history.topics() or request.truth is not None
        stances = list(history.stances().values()) if needs_stances else []
        if not trained.scores["edges"]:
            raise InputError(
                "The models that `evaluate` compares need hashtags. Use `sample` and `shares "
                "--coded`."
            )
        spreads = any(run.settings["method"] == SPREAD for run in stances)
        blank = _blank_trial(workspace, history, stances, request)
        labels = None
        if request.truth is not None:
            labels = labelled.read(
                workspace, request.truth, blank.whole.usage, stances, blank.topics
            )
        run = runs.Run("evaluate", "", {}, history.population, seed=request.seed)
        with run.timing("evaluate"):
            own = models.wlgcn(training.settings_used(trained))
            others, notes = _others(blank, own.settings, request.full)
            seconds = trained.timings["train"] / own.cost
            if labels:
                result = _on_labels(blank, own, others, labels, seconds, spreads)
            else:
                result = _on_hidden(
                    replace(blank, spreading=own if spreads else None),
                    own,
                    others,
                    request,
                    seconds,
                )
        result = replace(result, notes=[*result.notes, *notes])
        run.settings = {"full": request.full, "folds": result.folds, "truth": bool(labels)}
        run.settings["from"] = [source.identity for source in (trained, *stances)]
        run.fingerprint = runs.fingerprint(blank.folder.name, run.settings, request.seed)
        run.scores = asdict(result)
        with runs.recording(workspace.database(), run):
            return result


def _blank_trial(
    workspace: Workspace, history: History, stances: list[runs.Run], request: Request
) -> Trial:
    """One that hides nothing and tests nobody yet."""
    usage, seeds = workspace.usage(history.population), [run.settings["seeds"] for run in stances]
    return Trial(
        Reader(workspace.database(), usage),
        topics=[spreading.locate(workspace, history, run.seeds) for run in stances],
        tested=[],
        fold=None,
        seed=request.seed,
        device=choose_device(request.device),
        folder=_folder(workspace, runs.fingerprint(__version__, history.population, seeds)),
    )


def _others(
    trial: Trial, settings: TrainingSettings, full: bool
) -> tuple[list[models.Model], list[str]]:
    """The models to compare with, less those whose inputs the collection lacks."""
    if not full:
        return models.quick_baselines(settings), []
    grid = models.full_grid(settings)
    wanted = replace(settings, text=True, social=True, pathsim=settings.pathsim or "retweets")
    lacking = trial.inputs.lacking(wanted)
    possible = [
        model
        for model in grid
        if model.name != settings.name
        and (model.name == "CSMF" or not any(getattr(model.settings, name) for name in lacking))
    ]
    return possible, [f"Variants with {name} are left out, for lack of input." for name in lacking]


def _on_hidden(
    blank: Trial, own: models.Model, others: list[models.Model], request: Request, seconds: float
) -> Evaluation:
    usage, topics = blank.whole.usage, blank.topics
    quick_folds = int(np.clip(QUICK_EDGES // usage.counts.nnz, 1, holdout.FOLDS))
    folds = request.folds or (holdout.FOLDS if request.full else quick_folds)
    is_author = usage.users["author"].to_numpy()
    tested = [
        [holdout.silenced(usage.counts, is_author, seeds, fold, blank.seed) for seeds in topics]
        for fold in range(folds)
    ]
    trials = [replace(blank, tested=users, fold=fold) for fold, users in enumerate(tested)]
    found = _predict(trials, [own, *others], seconds)
    method = SPREAD_MODEL if blank.spreading else own.name
    scores: list[Score] = []
    notes = [PROXY] if topics else ["The study has no topic yet, so no stances were tested."]
    for number, seeds in enumerate(topics):
        users, name = evaluation.pooled([fold[number] for fold in tested]), seeds.topic.name
        if not len(users.rows):
            notes.append(f"No active author takes a side on {name}, so it was not tested.")
            continue
        predicted, efforts = _by_affinity(found, number, seeds), evaluation.efforts(seeds, usage)
        if blank.spreading:
            predicted = {method: _pooled(found[own.name], f"probabilities{number}")} | predicted
            by_effort = {n: _pooled(found[own.name], f"probabilities{number}-{n}") for n in efforts}
            placed = _pooled(found[own.name], f"evidence{number}") > 0
        else:
            affinities = _pooled(found[own.name], f"affinities{number}")
            by_effort = {
                n: evaluation.by_fewer_seeds(affinities, seeds, fewer)
                for n, fewer in efforts.items()
            }
            placed = np.count_nonzero(affinities, axis=1) > 0
        groups = ("all", *holdout.LEVELS)
        scores += evaluation.of_stances("stance", name, users, predicted, groups, blank.seed)
        scores += (
            Score(
                "effort",
                name,
                method,
                str(count),
                "accuracy",
                *measures.accuracy(values, users.truth),
            )
            for count, values in by_effort.items()
        )
        if not placed.all():
            notes.append(_without_evidence(name, int((~placed).sum()), len(users.rows)))
    for model, results in found.items():
        if "users" in results[0]:
            scores += evaluation.of_rankings(model, results)
    return Evaluation(method, folds, scores, notes)


def _on_labels(
    blank: Trial,
    own: models.Model,
    others: list[models.Model],
    labels: labelled.Labelled,
    seconds: float,
    spreads: bool,
) -> Evaluation:
    found = _predict([replace(blank, tested=labels.tested)], others, seconds)
    scores: list[Score] = []
    notes, method = list(labels.notes), SPREAD_MODEL if spreads else own.name
    for number, (seeds, users) in enumerate(zip(blank.topics, labels.tested, strict=True)):
        stored, name = labels.stances[number], seeds.topic.name
        predicted = {method: stored.probabilities}
        if spreads and seeds.has_hashtags():
            predicted[own.name] = stored.affinities
        predicted |= _by_affinity(found, number, seeds)
        scores += evaluation.of_stances("truth", name, users, predicted, ["silent"], blank.seed)
        scores += evaluation.of_calibration(name, method, users, stored, blank.seed)
        if unplaced := int((stored.evidence == 0).sum()):
            notes.append(_without_evidence(name, unplaced, len(users.rows)))
    return Evaluation(method, 0, scores, notes)


def _predict(
    trials: list[Trial], chosen: list[models.Model], seconds: float
) -> dict[str, list[Predictions]]:
    """`seconds` is how long plain WLGCN takes to train on this collection."""
    pending = [model for trial in trials for model in chosen if not trial.is_done(model)]
    if minutes := round(seconds * sum(model.cost for model in pending) / 60):
        log.info(
            "%d models to fit, in roughly %d minutes. If interrupted, the same command resumes.",
            *(len(pending), minutes),
        )
    found: dict[str, list[Predictions]] = {model.name: [] for model in chosen}
    # Each fold's inputs are cached on a copy, and so freed when it is done.
    for number, trial in enumerate(map(replace, trials), start=1):
        for model in chosen:
            title = (
                f"Fold {number} of {len(trials)}: {model.name}" if len(trials) > 1 else model.name
            )
            found[model.name].append(trial.predictions(model, title))
    return found


def _by_affinity(
    found: dict[str, list[Predictions]], topic: int, seeds: SeedColumns
) -> Predictions:
    return {
        model: topic_scores(_pooled(folds, f"affinities{topic}"), seeds)
        for model, folds in found.items()
        if seeds.has_hashtags()
    }


def _pooled(folds: list[Predictions], name: str) -> NDArray[Any]:
    return np.concatenate([fold[name] for fold in folds])


def _without_evidence(topic: str, count: int, users: int) -> str:
    return (
        f"On {topic}, the study's method has no evidence for {count:,} of the {users:,} tested "
        "users. They count with the side that is likeliest without any, or by lot if there is none."
    )


def _folder(workspace: Workspace, fingerprint: str) -> Path:
    """Predictions for other data or seeds are of no more use."""
    parent = private_folder(workspace.folder.model)
    folder = parent / f"evaluation-{fingerprint}"
    delete(parent, "evaluation-*", but=[folder])
    folder.mkdir(exist_ok=True)
    return folder
