"""The (:Study) node, by which one study owns one database."""

import re
import uuid
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from stancegraph.cypher.runner import Database, Transaction
from stancegraph.errors import ServerError, StudyError
from stancegraph.progress import step

SCHEMA = 1
OLDEST_SERVER = (5, 26)


@dataclass(frozen=True)
class Mark:
    id: str
    schema: int = SCHEMA
    revision: str = ""
    """Changes whenever the collection does. Empty until something is loaded."""
    platform: str | None = None
    kept: list[str] = field(default_factory=list)
    """The user's own columns that posts have."""
    demo: bool = False
    indexed: bool = False

    def properties(self) -> dict[str, Any]:
        return asdict(self)


def new_revision() -> str:
    return uuid.uuid4().hex


def claim(database: Database, study_id: str) -> None:
    """Make the database this study's and ready for use, or refuse it untouched."""
    where = f"The database at {database.address.uri}"
    version = database.run("study/server")[0]["version"]
    is_aura = version.endswith("aura")
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_SERVER and not is_aura:
        raise ServerError(f"{where} is Neo4j {version}. A study needs 5.26 or later.")
    found = database.run("study/mark")
    mark = found[0]["mark"]
    if mark is None and not found[0]["has_data"] and not found[0]["has_runs"]:
        mark = Mark(study_id).properties()
        database.run("study/claim", mark=mark)
    elif len(found) > 1 or not {"id", "schema"} <= set(mark or ()):
        raise StudyError(f"{where} holds data that is not a study's. Use an empty one.")
    elif not isinstance(mark["schema"], int) or mark["schema"] > SCHEMA:
        raise StudyError(f"{where} was written by a newer stancegraph. Upgrade to open it.")
    elif mark["id"] != study_id:
        raise StudyError(
            f"{where} belongs to another study. Name that study's folder with --study, "
            "or use an empty database."
        )
    if not mark.get("indexed"):
        with step("Building indexes"):
            database.run_script("study/constraints")
            database.run("study/await_indexes")
        update(database, indexed=True)


def adopt(database: Database, study_id: str, source: str) -> None:
    """Make another study's database this one's."""
    found = database.run("study/mark")
    if len(found) > 1 or not {"id", "schema"} <= set(found[0]["mark"] or ()):
        raise StudyError(f"{source} holds a graph that is not a study's.")
    claim(database, found[0]["mark"]["id"])
    update(database, id=study_id)


def read(database: Database) -> Mark:
    stored = database.run("study/mark")[0]["mark"]
    return Mark(**{item.name: stored[item.name] for item in fields(Mark) if item.name in stored})


def has_data(database: Database) -> bool:
    return bool(database.run("study/mark")[0]["has_data"])


def update(database: Database, **changes: Any) -> None:
    database.run("study/update", changes=changes)


def revise(writer: Database | Transaction) -> None:
    """Record that the collection has changed, which outdates every result."""
    writer.run("study/update", changes={"revision": new_revision()})
