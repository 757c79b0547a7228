"""Store each user's most similar users, as SIMILAR_TO."""

from dataclasses import dataclass

from stancegraph.gnn.settings import TrainingSettings
from stancegraph.graph import runs, similarity
from stancegraph.graph.history import History
from stancegraph.graph.reader import Reader
from stancegraph.progress import step
from stancegraph.steps import filtering
from stancegraph.steps.gathering import Inputs
from stancegraph.steps.workspace import Workspace


@dataclass(frozen=True)
class Similar:
    via: str
    users: int
    """Who have any similar user."""
    pairs: int


def find(workspace: Workspace, via: str, device: str) -> Similar:
    from stancegraph.gnn.devices import choose_device

    TrainingSettings(pathsim=via)
    chosen = choose_device(device)
    with workspace.folder.exclusive():
        filtering.refresh(workspace)
        history = workspace.history()
        if not (done := _current(history, via)):
            reader = Reader(workspace.database(), workspace.usage(history.population))
            done = store(history, Inputs(reader, 0, chosen), via)
        return Similar(via, **done.scores)


def store(history: History, inputs: Inputs, via: str) -> runs.Run:
    if done := _current(history, via):
        return done
    run = runs.Run("similar", via, {"via": via}, history.population)
    with run.timing("pathsim"):
        nearest = inputs.nearest(via)
    run.scores = {"users": int((nearest.count_nonzero(axis=1) > 0).sum()), "pairs": nearest.nnz}
    database = inputs.reader.database
    with step("Writing SIMILAR_TO") as report, runs.recording(database, run):
        similarity.replace(database, inputs.reader.usage.users["key"], nearest, report)
    return run


def _current(history: History, via: str) -> runs.Run | None:
    latest = history.current("similar")
    return latest if latest and latest.fingerprint == via else None
