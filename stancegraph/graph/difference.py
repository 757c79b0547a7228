"""Write what differs between two builds of the same part of the graph."""

from dataclasses import replace

import polars as pl

from stancegraph.graph.stored import Stored
from stancegraph.graph.tables import ENDS, Tables, hashtag_nodes

MERGES = {"User": "merge_users", "Tweet": "merge_tweets", "Hashtag": "merge_hashtags"}
SPELLING_COLUMNS = ["spellings", "spelling_counts"]


def write(stored: Stored, before: Tables, after: Tables) -> bool:
    """Returns whether anything differed."""
    run = stored.transaction.run
    before, after = _with_same_columns(before, after)
    old, new = _by_key(before), _by_key(after)
    uses = _change(old.pop("USED"), new.pop("USED"), ["start", "end"], "count")
    changes = [
        *(("unrelate", name, _minus(old[name], new[name])) for name in old),
        *(("relate", name, _minus(new[name], old[name])) for name in new),
        ("add_uses", "USED", uses),
    ]
    changes = [change for change in changes if change[2].height]
    changed = {
        label: _keys(_minus(after.nodes[label], before.nodes[label])) for label in after.nodes
    }
    if not changes and all(keys.is_empty() for keys in changed.values()):
        return False

    users = _users(before.nodes["User"], after.nodes["User"])
    nodes = {
        "User": users.select("key", "id", "username", "posts"),
        "Tweet": _latest(before.nodes["Tweet"], after.nodes["Tweet"]).with_columns(
            pl.col("created_at").dt.epoch("ms")  # The driver is slow to send times as such.
        ),
        "Hashtag": _hashtags(stored, before.nodes["Hashtag"], after.nodes["Hashtag"]),
    }
    elements, dropped = {}, []
    for label, query in MERGES.items():
        gone = _keys(before.nodes[label])
        gone = gone.filter(~gone.is_in(_keys(after.nodes[label]).implode()))
        touched = [changed[label], gone, *_ends(changes, label)]
        rows = nodes[label].filter(pl.first().is_in(pl.concat(touched).implode()))
        elements[label] = dict(run(f"append/{query}", rows=rows.to_dicts())[0]["elements"])
        dropped += [elements[label][key] for key in gone]
    if "given" in users:
        profiles = _minus(*(_profiles(graph.nodes["User"]) for graph in (after, before)))
        run("append/set_profiles", rows=profiles.to_dicts())
    run("append/merge_aliases", rows=_minus(after.nodes["Alias"], before.nodes["Alias"]).to_dicts())

    for query, name, relationships in changes:
        rows = relationships.sort("start", "end").with_columns(
            pl.col(end).replace_strict(elements[label])
            for end, label in zip(("start", "end"), ENDS[name], strict=True)
        )
        run(f"append/{query}", type=name, rows=rows.rows())
    run("append/delete_unconnected", elements=dropped)
    return True


def _with_same_columns(*graphs: Tables) -> list[Tables]:
    """A profile's field has a column only if one of the users has it."""
    none = pl.concat([graph.nodes["User"].clear() for graph in graphs], how="diagonal")
    return [
        replace(
            graph,
            nodes=graph.nodes | {"User": pl.concat([none, graph.nodes["User"]], how="diagonal")},
        )
        for graph in graphs
    ]


def _profiles(users: pl.DataFrame) -> pl.DataFrame:
    profiles = users.drop("id", "username", "posts", "author")
    return profiles.with_columns(pl.col(pl.Datetime).dt.epoch("ms"))


def _by_key(tables: Tables) -> dict[str, pl.DataFrame]:
    """Relationships between keys, as row numbers differ from one build to the next."""
    return {
        name: rows.with_columns(
            _keys(tables.nodes[label]).gather(rows[end]).alias(end)
            for end, label in zip(("start", "end"), ENDS[name], strict=True)
        )
        for name, rows in tables.relationships.items()
    }


def _ends(changes: list[tuple[str, str, pl.DataFrame]], label: str) -> list[pl.Series]:
    return [
        rows[end]
        for _, name, rows in changes
        for end, end_label in zip(("start", "end"), ENDS[name], strict=True)
        if end_label == label
    ]


def _users(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """A build sees only some of a user's posts, so what is written is the change in number."""
    posts = _change(before, after, ["key"], "posts")
    users = _latest(before, after).drop("posts", "author").join(posts, on="key", how="left")
    return users.with_columns(pl.col("posts").fill_null(0))


def _hashtags(stored: Stored, before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    names = _latest(before, after).select("name")
    old, new = (nodes.drop("display").explode(SPELLING_COLUMNS) for nodes in (before, after))
    with_new = pl.concat([stored.spellings(names["name"]), new])
    totals = _change(old, with_new, ["name", "spellings"], "spelling_counts")
    return names.join(hashtag_nodes(totals), on="name", how="left")


def _change(before: pl.DataFrame, after: pl.DataFrame, by: list[str], count: str) -> pl.DataFrame:
    both = pl.concat([after.select(*by, count), before.select(*by, -pl.col(count))])
    return both.group_by(by).sum().filter(pl.col(count) != 0)


def _latest(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([before, after], how="diagonal").unique(before.columns[0], keep="last")


def _minus(rows: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    return rows.join(others, on=rows.columns, how="anti", nulls_equal=True)


def _keys(nodes: pl.DataFrame) -> pl.Series:
    return nodes.to_series(0)
