"""Learn embeddings from the graph, and store them."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.core.usage import Usage
from stancegraph.errors import InputError, StudyError
from stancegraph.files import delete, private_folder, replacing
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.graph import mark, results, runs
from stancegraph.graph.reader import Reader
from stancegraph.progress import step
from stancegraph.steps import filtering
from stancegraph.steps.workspace import Workspace

NO_MODEL = "none"


@dataclass(frozen=True)
class Training:
    model: str
    lacking: list[str]
    """The inputs that were asked for and that the collection has too little of."""
    users: int
    hashtags: int
    edges: int
    steps: int
    validation_ndcg: float | None
    """nDCG@20 on held-out edges. None if the collection was too small to hold any out."""
    validation_users: int
    device: str
    changed: bool
    """False if the embeddings were already up to date."""


def check(seed: int, device: str) -> None:
    if not 0 <= seed < 2**63:
        raise InputError(f"The random seed is a whole number from 0 to 2^63 - 1, not {seed}.")
    if device not in ("auto", "cpu"):
        from stancegraph.gnn.devices import choose_device

        choose_device(device)


def train(workspace: Workspace, settings: TrainingSettings, seed: int, device: str) -> Training:
    check(seed, device)
    with workspace.folder.exclusive():
        filtering.refresh(workspace)
        history = workspace.history()
        wanted = runs.fingerprint(history.population, asdict(settings), seed)
        if last := history.last("train"):
            is_same = last.fingerprint == wanted and device in ("auto", last.scores["device"])
            if is_same and last.complete and has_weights(workspace, last):
                return Training(**last.scores, changed=False)
        run = runs.Run("train", wanted, asdict(settings), history.population, seed=seed)
        _train(workspace, run, settings, seed, device)
        return Training(**run.scores, changed=True)


def embeddings(
    workspace: Workspace, run: runs.Run, usage: Usage
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """A run's embeddings, for the rows and for the columns of the usage matrix."""
    path = _weights_file(workspace, run)
    if not path.exists():
        raise StudyError(f"The embeddings in {path.parent} are gone. Run `stancegraph train`.")
    with np.load(path) as weights:
        if weights["usage"] != usage.digest():
            mark.revise(workspace.database())
            raise StudyError("The graph was edited after training. Run `stancegraph train`.")
        return weights["users"], weights["hashtags"]


def has_weights(workspace: Workspace, run: runs.Run) -> bool:
    return _weights_file(workspace, run).exists()


def text_vectors(workspace: Workspace, run: runs.Run) -> NDArray[np.float32] | None:
    """What the hashtags started from, if the model took their texts."""
    with np.load(_weights_file(workspace, run)) as weights:
        return weights.get("text")


def settings_used(run: runs.Run) -> TrainingSettings:
    return TrainingSettings(**run.settings).without(run.scores.get("lacking", ()))


def _train(
    workspace: Workspace, run: runs.Run, settings: TrainingSettings, seed: int, device: str
) -> None:
    with run.timing("read"):
        usage = workspace.usage(run.basis)
    if usage.users.is_empty():
        raise InputError("The study has no posts. Run `stancegraph load FILE`.")
    tagging = np.flatnonzero(np.diff(usage.counts.indptr))
    run.scores = {
        "model": NO_MODEL,
        "lacking": [],
        "users": len(tagging),
        "hashtags": len(usage.hashtags),
        "edges": usage.counts.nnz,
        "steps": 0,
        "validation_ndcg": None,
        "validation_users": 0,
        "device": device,
    }
    weights = {
        name: np.zeros((count, settings.embedding_size), np.float32)
        for name, count in zip(("users", "hashtags"), usage.counts.shape, strict=True)
    }
    # With known accounts as seeds, a collection needs no hashtags.
    if len(tagging):
        weights = _fit(workspace, run, usage, settings, seed, device)
    database = workspace.database()
    with step("Writing embeddings"), runs.recording(database, run):
        private_folder(workspace.folder.model)
        path = _weights_file(workspace, run)
        with replacing(path) as draft:
            np.savez(draft, usage=usage.digest(), allow_pickle=False, **weights)
        rows = pl.DataFrame({"key": usage.users["key"], "embedding": weights["users"]})[tagging]
        # The index is quicker to build afresh, if it is wanted again, than to keep up to date.
        database.run("study/drop_vector_index")
        results.replace(database, ["embedding"], rows)
    delete(path.parent, "wlgcn-*.npz", but=[path])


def _fit(
    workspace: Workspace,
    run: runs.Run,
    usage: Usage,
    settings: TrainingSettings,
    seed: int,
    device: str,
) -> dict[str, NDArray[np.float32]]:
    from stancegraph.gnn import trainer
    from stancegraph.gnn.devices import choose_device
    from stancegraph.steps import gathering, similar_users

    chosen = choose_device(device)
    inputs = gathering.Inputs(Reader(workspace.database(), usage), seed, chosen)
    with run.timing("inputs"):
        lacking = inputs.lacking(settings)
        used = settings.without(lacking)
        if used.pathsim:
            similar_users.store(workspace.history(), inputs, used.pathsim)
    with step(f"Training {used.name}") as report, run.timing("train"):
        trained = trainer.train(usage.counts, used, seed, chosen, report, inputs.side(used))
    run.scores |= {
        "model": used.name,
        "lacking": lacking,
        "steps": trained.search_steps + trained.final_steps,
        "validation_ndcg": trained.validation and trained.validation.ndcg,
        "validation_users": trained.validation.users if trained.validation else 0,
        "device": str(chosen),
    }
    weights, text = {"users": trained.users, "hashtags": trained.hashtags}, inputs.side(used).text
    return weights if text is None else weights | {"text": text}


def _weights_file(workspace: Workspace, run: runs.Run) -> Path:
    return workspace.folder.model / f"wlgcn-{run.number}.npz"
