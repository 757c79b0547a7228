"""The commands that would make a study's current results again."""

import shlex
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

from stancegraph.core.filters import Filters
from stancegraph.core.texts import TextSettings, public_name
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.graph import runs
from stancegraph.graph.history import History

READING = ("keep", "platform", "dates", "encoding", "followers_of", "followed_by")
MODEL = ("embedding_size", "layer_count", "weights", "text", "social", "pathsim", "fusion")
TEXT_MODEL = ("size", "epochs", "distil")
OPTIONS = {
    "evaluate": ("full",),
    "similar": ("via",),
    "text stance": TEXT_MODEL,
    "text affect": TEXT_MODEL,
    "text evaluate": ("ablation",),
    "tree": ("top", "hashtags_only", "weighting", "pruning", "cutoff"),
    "emotions": ("columns", "min_posts"),
    "regress": ("targets", "min_posts"),
}
SINGULAR = {"languages": "language", "locations": "location", "targets": "target"}
NEGATABLE = ("text", "social", "retweets", "distil")


def commands(history: History) -> list[str]:
    """Files that say anything of single accounts are named, but are not in the package."""
    lines = [words for run in history.of_kind("load") if run.complete for words in _load(run)]
    if (filters := history.last("filter")) and filters.fingerprint:
        lists = {name: f"{name}.csv" for name in ("exclude", "outlets") if filters.settings[name]}
        lines.append(["filter", *_options(_changed(filters.settings, Filters()) | lists)])
    current = [run for run in history.analyses() if history.is_current(run)]
    if history.topics():
        current += [history.training(), max(history.stances().values(), key=lambda r: r.number)]
    lines += map(_analysis, sorted(current, key=lambda run: run.number))
    lines.append(["report", *(["--themes", "themes.csv"] if history.of_kind("themes") else [])])
    return [shlex.join(["stancegraph", *words]) for words in lines]


def _load(run: runs.Run) -> Iterator[list[str]]:
    if files := sorted({f"./{PurePath(file['path']).name}" for file in run.settings["files"]}):
        columns = [f"{field}={name}" for field, name in run.settings["columns"].items()]
        reading = {name: run.settings.get(name) for name in READING}
        yield ["load", *files, *_options(reading | {"column": columns})]


def _analysis(run: runs.Run) -> list[str]:
    settings, seed = run.settings, {"seed": run.seed or None}
    if run.kind == "train":
        model = _changed({name: settings[name] for name in MODEL}, TrainingSettings())
        return ["train", *_options(model | seed)]
    if run.kind == "stance":
        return ["stance", "--seeds", "seeds.csv", "--method", settings["method"]]
    chosen = {name: settings[name] for name in OPTIONS.get(run.kind, ())} | seed
    if run.kind in runs.LABELLINGS:
        chosen["model"] = public_name(run.scores["labelling"]["model"])
        chosen |= _changed({"processes": settings.get("processes", 1)}, TextSettings())
    if run.kind == "text stance":
        chosen |= {"seeds": "text-seeds.csv", "topic": settings["name"]}
        chosen["keywords"] = ",".join(settings["keywords"]) or None
    if run.kind == "evaluate":
        chosen |= {"truth": "labels.csv"} if settings["truth"] else {"folds": settings["folds"]}
    if run.kind == "text evaluate":
        chosen |= {"topic": settings["name"], "gold": settings["truth"] and "gold.csv"}
    if settings.get("examples"):
        chosen["train"] = f"{settings['name']}-examples.csv"
    return [*run.command.split(), *_options(chosen)]


def _changed(settings: Mapping[str, Any], defaults: object) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value != getattr(defaults, name)}


def _options(chosen: Mapping[str, Any]) -> Iterator[str]:
    for name, value in chosen.items():
        option = SINGULAR.get(name, name).replace("_", "-")
        if isinstance(value, bool):
            yield from [f"--{option}"] if value else [f"--no-{option}"] * (name in NEGATABLE)
        elif value is not None:
            for one in value if isinstance(value, list) else [value]:
                yield from (f"--{option}", str(one))
