"""How to reach a server, private or the user's own."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from stancegraph.errors import InputError

SCHEMES = [f"{base}{security}" for base in ("bolt", "neo4j") for security in ("", "+s", "+ssc")]


@dataclass(frozen=True)
class Address:
    uri: str
    user: str
    password: str | None = field(repr=False)
    database: str | None = None
    browser: str | None = None
    home: Path | None = None
    """Of a private server."""


def own_server(uri: str) -> Address:
    """The user's own server, with credentials from the environment."""
    if "@" in uri:
        raise InputError(
            "Leave the user and password out of --neo4j: set NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    try:
        parts = urlsplit(uri)
        usable = parts.scheme in SCHEMES and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError(f"{uri!r} is not a Bolt address such as bolt://localhost:7687.")
    return Address(
        uri,
        os.environ.get("NEO4J_USERNAME", "neo4j"),
        os.environ.get("NEO4J_PASSWORD"),
        os.environ.get("NEO4J_DATABASE"),
    )
