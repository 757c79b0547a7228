"""Find the accounts and hashtags that a user names."""

from collections.abc import Sequence
from dataclasses import dataclass

from stancegraph.cypher.runner import Database
from stancegraph.errors import InputError


@dataclass(frozen=True)
class Account:
    key: str
    is_author: bool
    is_left_out: bool


def candidates(database: Database, name: str) -> list[Account]:
    """By key, id or handle. An author beats an account that is only referred to."""
    rows = database.run("read/named", name=name, handle=name.removeprefix("@").lower())
    found = [Account(*row) for row in rows]
    return [one for one in found if one.is_author] or found


def account(database: Database, name: str) -> Account:
    found = candidates(database, name)
    if not found:
        raise InputError(f"The study has no account with the id or handle {name}.")
    if len(found) > 1:
        keys = ", ".join(one.key for one in found[:5])
        raise InputError(f"{name} could mean several accounts. Name one by its key: {keys}.")
    return found[0]


def spellings(database: Database, hashtags: Sequence[str]) -> dict[str, str]:
    """The commonest spelling of each that the study has."""
    return dict(database.run("read/spellings", names=hashtags)[0][0])
