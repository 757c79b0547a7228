"""Find a topic's seeds in the study, and run the default method on them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from stancegraph.analytics import seeds as seed_finder
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.analytics.spread import Spread
from stancegraph.core.seeds import Topic
from stancegraph.graph import population
from stancegraph.graph.history import History
from stancegraph.loaders.options import DEFAULT_PLATFORM
from stancegraph.steps.texts import hints
from stancegraph.steps.workspace import Workspace


def locate(workspace: Workspace, history: History, topic: Topic) -> SeedColumns:
    key_of: dict[str, str] = {}
    if listed := [name for names in topic.accounts.values() for name in names]:
        platform = workspace.mark().platform or DEFAULT_PLATFORM
        found = population.meant(workspace.database(), [platform + name for name in listed])
        key_of = {name.removeprefix(platform): key for name, key in found.rows()}
    return seed_finder.locate(topic, workspace.usage(history.population), key_of)


def spread(
    workspace: Workspace, history: History, seeds: SeedColumns, embeddings: NDArray[np.float32]
) -> Spread:
    """`embeddings` are the hashtags'."""
    usage, seed = workspace.usage(history.population), history.training().seed or 0
    traces = workspace.traces(history.population)
    if texts := hints.current(workspace.folder, history, seeds.topic.name):
        channel = hints.channel(workspace.folder, texts, usage.users["key"])
        traces = replace(traces, of_users=traces.of_users | {hints.CHANNEL: channel})
    return Spread(usage, traces, embeddings, seeds, seed)
