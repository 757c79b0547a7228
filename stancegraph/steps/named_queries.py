"""Turn a named query and a user's words for its parameters into Cypher and values."""

import json
from collections.abc import Mapping
from typing import Any

from stancegraph.core.seeds import Topic
from stancegraph.cypher import library
from stancegraph.errors import InputError, StudyError
from stancegraph.graph import lookup, properties
from stancegraph.progress import step
from stancegraph.steps.workspace import Workspace

LIMIT, MOST_ROWS = 20, 10**9


def prepare(
    workspace: Workspace, name: str, given: Mapping[str, Any]
) -> tuple[str, dict[str, Any]]:
    """Unlike the user's own Cypher, these refuse results that are not current."""
    queries = library.queries()
    if not (query := queries.get(name.strip().lower().replace("_", "-"))):
        raise InputError(f"There is no query named {name}. There are {', '.join(queries)}.")
    for unknown in given.keys() - query.takes:
        raise InputError(f"{query.name} takes {', '.join(query.takes)}, and no {unknown}.")
    for missing in sorted({*query.takes} - {*given, "topic", "limit"}):
        raise InputError(f"{query.name} needs a {missing}. Add --param {missing}=...")
    history, values = workspace.history(), {"limit": _limit(given.get("limit", LIMIT))}
    history.require_collection()
    if "topic" in query.takes:
        topic = history.stance_on(given.get("topic")).seeds
        values |= _of_topic(topic, given.get("side"))
    if "user" in query.takes:
        values["user"] = lookup.account(workspace.database(), str(given["user"]).strip()).key
    if "hashtag" in query.takes:
        values["hashtag"] = _hashtag(workspace, str(given["hashtag"]))
    if "PARENT_OF" in query.cypher and not history.current("tree"):
        raise StudyError("The study has no current tree. Run `stancegraph tree`.")
    if "user_embedding" in query.cypher:
        history.training()
        _build_vector_index(workspace)
    return query.cypher, {name: values[name] for name in sorted(library.variables(query.cypher))}


def for_browser(cypher: str, values: Mapping[str, Any]) -> str:
    pairs = ", ".join(f"{name}: {json.dumps(value)}" for name, value in values.items())
    return f":params {{{pairs}}};\n{cypher.rstrip()};"


def _limit(given: Any) -> Any:
    if not str(given).strip().isdecimal() or not 0 < int(given) <= MOST_ROWS:
        raise InputError(f"The limit is a whole number above 0, not {given!r}.")
    return int(given)


def _of_topic(topic: Topic, side: str | None) -> dict[str, str]:
    named = properties.of_topic(topic)
    values = {"stance": named.stance, "silent": named.silent}
    if side is None:
        return values
    for own in topic.sides:
        if own.casefold() == str(side).strip().casefold():
            return values | {"side": own, "probability": named.probabilities[own]}
    raise InputError(f"{topic.name} has the sides {', '.join(topic.sides)}, and no {side!r}.")


def _hashtag(workspace: Workspace, typed: str) -> str:
    import polars as pl

    from stancegraph.core.hashtags import fold

    name = pl.select(fold(pl.lit(typed.strip()))).item().removeprefix("#")
    if not lookup.spellings(workspace.database(), [name]):
        raise InputError(f"The study has no hashtag #{name}.")
    return str(name)


def _build_vector_index(workspace: Workspace) -> None:
    database = workspace.database()
    if not database.run("study/has_vector_index"):
        with step("Indexing the embeddings, once"):
            database.run("study/vector_index")
            database.run("study/await_indexes")
