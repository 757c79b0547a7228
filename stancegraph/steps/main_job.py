"""From files and seeds to a report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stancegraph.core.choices import SPREAD
from stancegraph.core.filters import Population
from stancegraph.errors import InputError
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.loaders import seeds as seed_loader
from stancegraph.loaders import sources
from stancegraph.loaders.options import ReadOptions
from stancegraph.steps import classifying, filtering, loading, reporting, training
from stancegraph.steps.workspace import Workspace


@dataclass(frozen=True)
class Job:
    method: str = SPREAD
    drop_others: bool = False
    settings: TrainingSettings = field(default_factory=TrainingSettings)
    seed: int = 0
    device: str = "auto"


@dataclass(frozen=True)
class Outcome:
    loaded: loading.Loaded
    population: Population
    training: training.Training
    answer: classifying.Answer
    report: Path


def run(
    workspace: Workspace,
    paths: Sequence[str | Path],
    options: ReadOptions,
    seeds: seed_loader.Seeds,
    job: Job,
    demo: bool = False,
) -> Outcome:
    # Whatever can be refused quickly is refused before the long steps.
    topics = seed_loader.read(seeds)
    classifying.check(topics, job.method)
    training.check(job.seed, job.device)
    sources.find(paths)
    workspace.folder.create()
    with workspace.folder.exclusive():
        loaded = loading.load(workspace, paths, options, demo=demo)
        population = filtering.current(workspace)
        classifying.check_seeds_occur(workspace, topics)
        trained = training.train(workspace, job.settings, job.seed, job.device)
        answer = classifying.classify(workspace, topics, job.method, job.drop_others)
        return Outcome(loaded, population, trained, answer, reporting.report(workspace, None))


def demo_files(folder: Path) -> dict[str, Path]:
    from stancegraph import synthetic

    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and may hold someone's work. Name a new folder.")
    return synthetic.generate().write(folder)


def demo(workspace: Workspace, job: Job) -> Outcome:
    from stancegraph import synthetic

    training.check(job.seed, job.device)
    workspace.folder.create()
    with workspace.folder.exclusive():
        loading.refuse_mixing(workspace, demo=True)
        files = synthetic.generate().write(workspace.folder.demo)
        paths = [files["posts"], files["follows"]]
        return run(workspace, paths, ReadOptions(), files["seeds"], job, demo=True)
