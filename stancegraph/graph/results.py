"""Write results onto users, and read them back."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from stancegraph.core.seeds import Topic
from stancegraph.core.stances import Stances
from stancegraph.cypher.runner import Database
from stancegraph.graph import properties
from stancegraph.graph.frames import frame
from stancegraph.graph.runs import Run
from stancegraph.threads import in_threads

BATCH_USERS = 5_000
AUTHORS = pl.Schema({"key": pl.String, "user_id": pl.String, "username": pl.String})


def replace(database: Database, old_names: Iterable[str], users: pl.DataFrame | None) -> None:
    """Remove properties from every user, then set a property for each column beside `key`."""
    if nulls := dict.fromkeys(old_names):
        database.run("results/clear_from_users", nulls=nulls, spare_authors=False)

    def write(batch: pl.DataFrame) -> None:
        database.run("results/set_on_users", rows=batch.to_dicts())

    if users is not None:
        list(in_threads(write, users.iter_slices(BATCH_USERS)))


def replace_on_authors(
    database: Database, old_names: Collection[str], authors: pl.DataFrame
) -> None:
    """The same for all authors in the population, whose properties need not be removed first."""
    database.run("results/clear_from_users", nulls=dict.fromkeys(old_names), spare_authors=True)
    replace(database, set(old_names) - set(authors.columns), authors)


def relabel(database: Database, old_labels: Iterable[str], topic: Topic | None) -> None:
    """Label the authors by their stored stance on the topic, and nobody else."""
    labels = properties.labels(topic) if topic else {}
    database.run(
        "results/relabel",
        old=sorted({*old_labels, *labels.values()}),
        stance=properties.of_topic(topic).stance if topic else "",
        labels=labels,
    )


def stance_rows(keys: pl.Series, stances: Stances) -> pl.DataFrame:
    named = properties.of_topic(stances.topic)
    return pl.DataFrame(
        {
            "key": keys,
            named.stance: stances.stance,
            named.silent: stances.silent,
            named.evidence: stances.evidence,
            named.affinity: stances.affinities,
            **dict(zip(named.probabilities.values(), stances.probabilities.T, strict=True)),
        }
    )


def read_authors(
    database: Database, names: Sequence[str] = ()
) -> tuple[pl.DataFrame, dict[str, list[Any]]]:
    """The authors' `key`, `user_id` and `username` in key order, and these properties of theirs."""
    rows = database.run("read/authors", properties=list(names))[0][0]
    places = enumerate(names, start=len(AUTHORS))
    return frame(rows, AUTHORS), {name: [row[place] for row in rows] for place, name in places}


def read_stances(database: Database, runs: Iterable[Run]) -> tuple[pl.DataFrame, list[Stances]]:
    """The authors, and their stances on these runs' topics."""
    topics = [run.seeds for run in runs]
    wanted = [name for topic in topics for name in properties.of_topic(topic).all()]
    authors, columns = read_authors(database, wanted)
    stances = []
    for topic in topics:
        named = properties.of_topic(topic)
        stances.append(
            Stances(
                topic,
                np.array(columns[named.stance]),
                np.array([columns[name] for name in named.probabilities.values()]).T,
                np.array(columns[named.affinity]),
                np.array(columns[named.silent]),
                np.array(columns[named.evidence]),
            )
        )
    return authors, stances
