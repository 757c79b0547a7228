"""Write what differs between two builds of the same part of the graph."""

import polars as pl

from stancegraph.graph.stored import Stored, without
from stancegraph.graph.tables import ENDS, Tables, hashtag_nodes

SPELLING_COLUMNS = ["spellings", "spelling_counts"]
TWEET_COLUMNS = ["key", "id", "collected", "kind", "text", "created_at", "lang", "domains", "given"]
LABELS = ("User", "Tweet", "Hashtag")
# The driver is slow to send times as such.
AS_MILLISECONDS = pl.col(pl.Datetime).dt.epoch("ms")


def write(stored: Stored, before: Tables, after: Tables) -> bool:
    """Returns whether anything differed."""
    old, new = _by_key(before), _by_key(after)
    uses = _change(old.pop("USED"), new.pop("USED"), ["start", "end"], "count")
    removed = {name: _minus(old[name], new[name]) for name in old}
    added = {name: _minus(new[name], old[name]) for name in new} | {"USED": uses}
    changed = {label: _minus(rows, before.nodes[label]) for label, rows in after.nodes.items()}
    gone = {
        label: without(_keys(before.nodes[label]), _keys(after.nodes[label])) for label in LABELS
    }
    if not any(len(rows) for group in (removed, added, changed, gone) for rows in group.values()):
        return False

    def update(query: str, rows: pl.DataFrame) -> None:
        if rows.height and rows.width > 1:
            run(f"append/{query}", rows=rows.with_columns(AS_MILLISECONDS).to_dicts())

    run = stored.transaction.run
    for name, rows in removed.items():
        if rows.height:
            start, end = ENDS[name]
            run("append/unrelate", rows=rows.rows(), type=name, start=start, end=end)
    touched = {
        label: pl.concat([_keys(changed[label]), gone[label], *_ends(added, label)]).implode()
        for label in LABELS
    }
    tweets = after.nodes["Tweet"].filter(pl.col("key").is_in(touched["Tweet"]))
    is_stored = pl.col("key").is_in(stored.tweet_keys.implode())
    _add(
        stored,
        users=_users(before.nodes["User"], after.nodes["User"], touched["User"]),
        hashtags=_hashtags(stored, before, after, touched["Hashtag"]),
        stored_tweets=tweets.filter(is_stored).select("key"),
        new_tweets=tweets.filter(~is_stored).with_columns(AS_MILLISECONDS).select(TWEET_COLUMNS),
        relationships=added,
    )
    # A stub in this build may be a whole post in the graph.
    posts = changed["Tweet"].drop_nulls("given")
    update("update_tweets", posts.filter(is_stored))
    update("update_tweets", posts.filter(~is_stored).drop(TWEET_COLUMNS[1:]))
    handles, profiles = (
        _renewed(before.nodes["User"], changed["User"], sign) for sign in ("username", "given")
    )
    update("update_users", handles.select("key", "username"))
    update("update_users", profiles.drop("id", "username", "posts", "author"))
    update("merge_aliases", changed["Alias"])
    if any(map(len, gone.values())):
        keys = {f"{label.lower()}s": keys.to_list() for label, keys in gone.items()}
        run("append/delete_unconnected", **keys)
    return True


def _add(stored: Stored, relationships: dict[str, pl.DataFrame], **nodes: pl.DataFrame) -> None:
    keys = {
        "User": _keys(nodes["users"]),
        "Hashtag": _keys(nodes["hashtags"]),
        "Tweet": pl.concat([_keys(nodes["stored_tweets"]), _keys(nodes["new_tweets"])]),
    }

    def by_place(name: str) -> list[tuple[object, ...]]:
        places = (
            pl.col(end).cast(pl.Enum(keys[label])).to_physical()
            for end, label in zip(("start", "end"), ENDS[name], strict=True)
        )
        return relationships[name].with_columns(places).sort("start", "end").rows()

    stored.transaction.run(
        "append/write",
        **{name: rows.with_row_index().rows() for name, rows in nodes.items()},
        uses=by_place("USED"),
        relationships=[
            {"type": name, "start": ENDS[name][0], "end": ENDS[name][1], "rows": by_place(name)}
            for name in relationships
            if name != "USED"
        ],
    )


def _by_key(tables: Tables) -> dict[str, pl.DataFrame]:
    """Relationships between keys, as row numbers differ from one build to the next."""
    return {
        name: rows.with_columns(
            _keys(tables.nodes[label]).gather(rows[end]).alias(end)
            for end, label in zip(("start", "end"), ENDS[name], strict=True)
        )
        for name, rows in tables.relationships.items()
    }


def _ends(relationships: dict[str, pl.DataFrame], label: str) -> list[pl.Series]:
    return [
        rows[end]
        for name, rows in relationships.items()
        for end, end_label in zip(("start", "end"), ENDS[name], strict=True)
        if end_label == label
    ]


def _users(before: pl.DataFrame, after: pl.DataFrame, wanted: pl.Series) -> pl.DataFrame:
    """A build sees only some of a user's posts, so what is written is the change in number."""
    posts = _change(before, after, ["key"], "posts")
    users = _latest(before, after, wanted).select("key", "id", "username")
    return users.join(posts, on="key", how="left").with_columns(pl.col("posts").fill_null(0))


def _renewed(before: pl.DataFrame, changed: pl.DataFrame, sign: str) -> pl.DataFrame:
    """The users whose handle, or whose profile, differs. What both builds lack wasn't read."""
    if sign not in changed:
        return changed.clear()
    earlier = before.select("key", earlier=sign if sign in before else pl.lit(None, pl.String))
    rows = changed.join(earlier, on="key", how="left")
    return rows.filter(pl.col(sign).ne_missing(pl.col("earlier"))).drop("earlier")


def _hashtags(stored: Stored, before: Tables, after: Tables, wanted: pl.Series) -> pl.DataFrame:
    builds = before.nodes["Hashtag"], after.nodes["Hashtag"]
    names = _latest(*builds, wanted).select("name")
    old, new = (nodes.drop("display").explode(SPELLING_COLUMNS) for nodes in builds)
    with_new = pl.concat([stored.spellings(names["name"]), new])
    totals = _change(old, with_new, ["name", "spellings"], "spelling_counts")
    return names.join(hashtag_nodes(totals), on="name", how="left")


def _change(before: pl.DataFrame, after: pl.DataFrame, by: list[str], count: str) -> pl.DataFrame:
    both = pl.concat([after.select(*by, count), before.select(*by, -pl.col(count))])
    return both.group_by(by).sum().filter(pl.col(count) != 0)


def _latest(before: pl.DataFrame, after: pl.DataFrame, wanted: pl.Series) -> pl.DataFrame:
    both = pl.concat([before, after], how="diagonal").filter(pl.first().is_in(wanted))
    return both.unique(before.columns[0], keep="last").sort(pl.first())


def _minus(rows: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """A column that only one of them has, such as a profile's field, is empty in the other."""
    none = pl.concat([rows.clear(), others.clear()], how="diagonal")
    rows, others = (pl.concat([none, table], how="diagonal") for table in (rows, others))
    return rows.join(others, on=rows.columns, how="anti", nulls_equal=True)


def _keys(nodes: pl.DataFrame) -> pl.Series:
    return nodes.to_series(0)
