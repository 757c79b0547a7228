"""Choose the population: label what the filters leave out, and record what each one took."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

import polars as pl

from stancegraph.analytics.population import choose
from stancegraph.core.filters import Filters, Population, Removed
from stancegraph.cypher.runner import Database
from stancegraph.errors import InputError
from stancegraph.graph import population, reader, runs
from stancegraph.graph.history import History
from stancegraph.loaders import account_lists
from stancegraph.loaders.options import ReadOptions
from stancegraph.progress import log, step
from stancegraph.steps.workspace import Workspace


def set_filters(workspace: Workspace, given: Mapping[str, Any], platform: str | None) -> Population:
    """These take the place of the study's earlier ones."""
    with workspace.folder.exclusive():
        history = workspace.history()
        history.require_collection()
        platform = ReadOptions(platform=platform or workspace.mark().platform).platform_name
        return _apply(workspace, history, _filters(given, platform))


def current(workspace: Workspace) -> Population:
    """The population under the study's filters, which first takes in any new data."""
    with workspace.folder.exclusive():
        history = workspace.history()
        history.require_collection()
        latest = history.last("filter")
        return _apply(workspace, history, Filters(**latest.settings) if latest else Filters())


def refresh(workspace: Workspace) -> None:
    """The same for a caller that needs no figures, which take a pass over the users to count."""
    history = workspace.history()
    history.require_collection()
    latest = history.last("filter")
    is_applied = latest and latest.complete and latest.basis == history.revision
    if history.population != history.revision and not is_applied:
        current(workspace)


def _filters(given: Mapping[str, Any], platform: str) -> Filters:
    names = [field.name for field in fields(Filters)]
    if unknown := [name for name in given if name not in names]:
        raise InputError(f"There is no filter {unknown[0]!r}. There are {', '.join(names)}.")
    values = {name: value for name, value in given.items() if value is not None}
    for name, value in values.items():
        if name in ("exclude", "outlets"):
            values[name] = account_lists.read(value, platform)
        elif name in ("languages", "locations"):
            values[name] = [value] if isinstance(value, str) else list(value)
        elif name in ("since", "until"):
            values[name] = str(value)
    codes = " ".join(values.get("languages", ())).lower()
    values["languages"] = re.findall(r"[^\s,;]+", codes)
    return Filters(**values)


def _apply(workspace: Workspace, history: History, filters: Filters) -> Population:
    database, latest, settings = workspace.database(), history.last("filter"), asdict(filters)
    is_off = runs.fingerprint(settings) == runs.fingerprint(asdict(Filters()))
    run = runs.Run(
        "filter", "" if is_off else runs.fingerprint(settings), settings, history.revision
    )
    is_same = latest.complete and latest.fingerprint == run.fingerprint if latest else is_off
    if is_same and is_off:
        counts = reader.sizes(database)
        return Population(counts["posts"], counts["authors"], [])
    if is_same and latest and latest.basis == run.basis:
        removed = [Removed(**row) for row in latest.scores["removed"]]
        return Population(latest.scores["posts"], latest.scores["authors"], removed)
    with step("Applying the filters"):
        excluded = _known(database, filters.exclude, "--exclude")
        outlets = _known(database, filters.outlets, "--outlets")
        authors = population.authors(database, filters, excluded, outlets)
        if filters.outlets and authors["outlets"].is_null().all():
            raise InputError("No author follows any of the outlets. Load their followers first.")
        staying, chosen = choose(authors, filters)
        leaving = authors["key"].filter(~authors["key"].is_in(staying.implode()))
        run.scores = asdict(chosen)
        with runs.recording(database, run):
            population.mark(database, filters, pl.concat([leaving, excluded]))
    return chosen


def _known(database: Database, keys: Sequence[str], option: str) -> pl.Series:
    found = population.listed(database, keys)
    if unknown := sorted(set(keys) - set(found["listed"])):
        log.warning(
            "The study doesn't know %s of the %s accounts of %s, such as %s.",
            *(f"{len(unknown):,}", f"{len(keys):,}", option, unknown[0]),
        )
    return found["key"]
