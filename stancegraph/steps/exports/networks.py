"""Who retweets, answers, mentions or follows whom, and who uses which hashtag."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from stancegraph.core.choices import NETWORKS
from stancegraph.core.stances import Stances
from stancegraph.errors import InputError, StudyError
from stancegraph.files import PRIVATE, replacing
from stancegraph.graph import posts, properties, reader, results
from stancegraph.graph.frames import frame
from stancegraph.progress import step
from stancegraph.report import colours
from stancegraph.steps import filtering
from stancegraph.steps.exports import pseudonyms, writing
from stancegraph.steps.workspace import Workspace

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

LINKS = {"source": pl.String, "target": pl.List(pl.String), "weight": pl.List(pl.Float64)}
GRAPH_FILES = (".gexf", ".graphml")
NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"


@dataclass(frozen=True)
class Network:
    nodes: "pd.DataFrame"
    """`node`, `label`, `kind`, `user_id`, and each topic's results."""
    edges: "pd.DataFrame"
    """`source`, `target` and `weight`."""

    def to_networkx(self) -> "nx.DiGraph":
        import networkx as nx

        graph = nx.DiGraph()
        for row in pl.from_pandas(self.nodes).iter_rows(named=True):
            node = row.pop("node")
            graph.add_nodes_from([(node, {k: v for k, v in row.items() if v is not None})])
        graph.add_weighted_edges_from(pl.from_pandas(self.edges).iter_rows())
        return graph


def export(workspace: Workspace, output: Path | None, kind: str, pseudonymise: bool) -> Network:
    writing.check_destination(output, *GRAPH_FILES)
    with workspace.folder.exclusive():
        edges = links(workspace, kind)
        nodes, topics = accounts(workspace, edges["target"] if kind != "hashtags" else None)
        if pseudonymise:
            hidden = pseudonyms.of(pseudonyms.secret_of(workspace.folder), nodes["node"])
            edges = edges.with_columns(pl.col("source", "target").replace(nodes["node"], hidden))
            nodes = nodes.with_columns(node=hidden, label=hidden, user_id=hidden).sort("node")
    if kind == "hashtags":
        names = edges["target"].unique().sort()
        tags = pl.DataFrame({"node": names, "label": names}).with_columns(kind=pl.lit("hashtag"))
        nodes = pl.concat([nodes, tags], how="diagonal")
    nodes = nodes.with_columns(pl.col(pl.String).exclude("node").str.replace_all(NOT_IN_XML, ""))
    edges = edges.sort("source", "target")
    network = Network(nodes.to_pandas(), edges.to_pandas())
    if output and output.suffix.lower() in GRAPH_FILES:
        _write_graph(network, topics, output)
    elif output:
        writing.write(_with_labels(edges, nodes), output)
    return network


def links(workspace: Workspace, kind: str) -> pl.DataFrame:
    """From authors, by their keys. A hashtag is its usual spelling after `#`."""
    if kind not in NETWORKS:
        raise InputError(f"The networks are {', '.join(NETWORKS)}, and not {kind!r}.")
    filtering.refresh(workspace)
    history, database = workspace.history(), workspace.database()
    if kind == "similar" and not history.current("similar"):
        raise StudyError("The study has no current SIMILAR_TO. Run `stancegraph similar`.")
    if kind == "hashtags":
        usage = workspace.usage(history.population).of_authors()
        uses = usage.counts.tocoo()
        columns = {
            "source": usage.users["key"][uses.row],
            "target": ("#" + reader.spelt(database, usage.hashtags))[uses.col],
            "weight": uses.data.astype(float),
        }
        return pl.DataFrame(columns)

    def fetch(keys: list[str]) -> pl.DataFrame:
        rows = frame(database.run("export/links", keys=keys, kind=kind), LINKS)
        return rows.explode("target", "weight").group_by("source", "target").sum()

    return posts.by_authors(database, f"Reading the {kind}", fetch)


def accounts(workspace: Workspace, named: pl.Series | None) -> tuple[pl.DataFrame, list[Stances]]:
    """The authors in key order, and then any others that are `named`."""
    database = workspace.database()
    authors, topics = results.read_stances(database, workspace.history().any_stances())
    others = [] if named is None else sorted(set(named.unique()) - set(authors["key"]))
    for stances in topics:
        rows = results.stance_rows(authors["key"], stances)
        authors = authors.hstack(rows.drop("key", properties.of_topic(stances.topic).affinity))
    referred = frame(database.run("export/users", keys=others)[0][0], results.AUTHORS)
    kinds = {"author": authors, "referred to": referred}
    both = pl.concat(
        [rows.with_columns(kind=pl.lit(n)) for n, rows in kinds.items()], how="diagonal"
    )
    names = both.select(node="key", label=pl.coalesce("username", "user_id"), kind="kind")
    return names.hstack(both.drop("key", "username", "kind")), topics


def _with_labels(edges: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    """A table has no nodes, so each edge says who its ends are."""
    for end in ("source", "target"):
        about = nodes.select(pl.col("node", "label", "^stance_.*$").name.prefix(f"{end}_"))
        edges = edges.join(about, left_on=end, right_on=f"{end}_node", maintain_order="left")
    return edges


def _write_graph(network: Network, topics: list[Stances], path: Path) -> None:
    import networkx as nx

    with step(f"Writing {path}"), replacing(path, PRIVATE) as draft:
        graph = network.to_networkx()
        if path.suffix.lower() == ".graphml":
            nx.write_graphml(graph, draft)
            return
        for topic in (stances.topic for stances in topics[:1]):
            shades, name = colours.of_stances(topic), properties.of_topic(topic).stance
            for _, about in graph.nodes.data():
                about["viz"] = {
                    "color": colours.for_gephi(shades.get(about.get(name), colours.PALE))
                }
        nx.write_gexf(graph, draft)
