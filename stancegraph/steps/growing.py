"""Grow the hashtag tree, and store it with who interacts with each hashtag."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stancegraph.analytics import hashtag_tree
from stancegraph.analytics.hashtag_tree import Links
from stancegraph.core.trees import USUAL_HASHTAGS, Branch, Tree, TreeSettings
from stancegraph.cypher.runner import Database
from stancegraph.errors import InputError, ServerError
from stancegraph.files import delete, private_folder, replacing
from stancegraph.graph import hashtag_network, interactions, reader, runs
from stancegraph.progress import log, step
from stancegraph.steps import filtering
from stancegraph.steps.workspace import Workspace


@dataclass(frozen=True)
class Grown:
    """Hashtags are in the order of the tree's branches, and authors in key order."""

    tree: Tree
    interactions: csr_array
    links: Links
    """Those that the pruning keeps."""

    def related(self) -> csr_array:
        return hashtag_tree.relatedness(self.links, self.interactions)


def grow(workspace: Workspace, settings: TreeSettings | None) -> Grown:
    """With no settings, the study's last ones hold."""
    with workspace.folder.exclusive():
        filtering.refresh(workspace)
        history = workspace.history()
        last = history.last("tree")
        record = asdict(settings) if settings else last.settings if last else asdict(TreeSettings())
        run = runs.Run(
            "tree", runs.fingerprint(history.population, record), record, history.population
        )
        if last and not (history.is_current(last) and _file(workspace, last).exists()):
            last = None
        if last and last.fingerprint == run.fingerprint:
            return _stored(workspace, last)
        if not workspace.database().run("study/gds"):
            raise ServerError("The tree needs Graph Data Science, and this Neo4j doesn't have it.")
        _grow(workspace, run, TreeSettings(**record), last)
        grown = _stored(workspace, run)
        return replace(grown, tree=replace(grown.tree, changed=True))


def _grow(
    workspace: Workspace, run: runs.Run, settings: TreeSettings, last: runs.Run | None
) -> None:
    """If only the weighting or the pruning differs from the `last` run's, its pairs are reused."""
    database = workspace.database()
    if last and any(last.settings[name] != run.settings[name] for name in ("top", "hashtags_only")):
        last = None
    if last:
        with np.load(_file(workspace, last)) as arrays:
            names, used = pl.Series(arrays["names"]), _interactions(arrays)
            pairs = Links(*arrays["pairs"])
    else:
        with run.timing("read"):
            names, used = _read(workspace, run.basis, settings)
        with step("Counting shared users"), run.timing("project"):
            pairs = hashtag_network.shared_audiences(database, used)
    with step("Finding the tree and its communities"), run.timing("span"):
        weights = hashtag_tree.weights(pairs, used, settings.weighting)
        ranks = hashtag_tree.ranks(pairs, weights)
        parents = hashtag_network.parents(database, pairs, ranks, len(names))
        kept = hashtag_tree.kept(pairs, weights, parents, settings.pruning, settings.cutoff)
        groups = hashtag_network.communities(database, pairs.of(kept), weights[kept], len(names))
    downwards = hashtag_tree.downwards(pairs, parents)
    audiences = np.bincount(used.indices, minlength=len(names))
    nodes = pl.DataFrame(
        {"name": names, "community": hashtag_tree.numbered(groups), "audience": audiences}
    )
    users = int(np.count_nonzero(np.diff(used.indptr)))
    run.scores = {"users": users, "pairs": len(weights), "links": int(kept.sum())}
    with step("Writing the tree"), runs.recording(database, run):
        if not last:
            hashtag_network.replace_links(database, "CO_USED", names, pairs)
        hashtag_network.replace_links(database, "PARENT_OF", names, downwards)
        database.run("tree/mark", rows=nodes.to_dicts())
        branches = msgspec.json.encode(_branches(database, nodes, downwards))
        private_folder(workspace.folder.model)
        with replacing(_file(workspace, run)) as draft:
            np.savez(
                draft,
                names=np.array(names.to_list()),
                columns=used.indices,
                starts=used.indptr,
                pairs=np.array(list(vars(pairs).values())),
                kept=kept,
                branches=np.frombuffer(branches, np.uint8),
            )
    delete(workspace.folder.model, "tree-*", but=[_file(workspace, run)])


def _branches(database: Database, nodes: pl.DataFrame, downwards: Links) -> list[Branch]:
    shown = reader.spelt(database, nodes["name"]).to_list()
    links = pl.DataFrame(vars(downwards)).rows()
    above = {child: (shown[parent], shared) for parent, child, shared in links}
    return [
        Branch(shown[number], users, *above.get(number, (None, None)), community)
        for number, (_, community, users) in enumerate(nodes.rows())
    ]


def _read(
    workspace: Workspace, population: str, settings: TreeSettings
) -> tuple[pl.Series, csr_array]:
    """The trendy hashtags from the most popular, and who interacts with each."""
    usage = workspace.usage(population)
    uses = usage.users["author"].to_numpy() @ usage.counts
    if not uses.any():
        raise InputError("No post in the study has a hashtag.")
    names = usage.hashtags[np.sort(hashtag_tree.trendy(uses, settings.top))]
    if settings.top is None and len(names) == USUAL_HASHTAGS:
        log.info("Taking the %s most used hashtags. --top takes more.", f"{len(names):,}")
    authors = usage.users.filter("author")["key"]
    used = interactions.read(workspace.database(), authors, names, words=not settings.hashtags_only)
    order = np.argsort(-np.bincount(used.indices, minlength=len(names)), kind="stable")
    return names[order], used[:, order].sorted_indices()


def stored_tree(workspace: Workspace, run: runs.Run) -> Tree | None:
    """None if its file is gone."""
    return _stored(workspace, run).tree if _file(workspace, run).exists() else None


def _stored(workspace: Workspace, run: runs.Run) -> Grown:
    with np.load(_file(workspace, run)) as arrays:
        branches = msgspec.json.decode(arrays["branches"].tobytes(), type=list[Branch])
        tree = Tree(branches, **run.scores, changed=False)
        return Grown(tree, _interactions(arrays), Links(*arrays["pairs"]).of(arrays["kept"]))


def _interactions(arrays: Mapping[str, NDArray[Any]]) -> csr_array:
    columns, starts = arrays["columns"], arrays["starts"]
    return csr_array(
        (np.ones(len(columns), np.float32), columns, starts),
        (len(starts) - 1, len(arrays["names"])),
    )


def _file(workspace: Workspace, run: runs.Run) -> Path:
    return workspace.folder.model / f"tree-{run.number}.npz"
