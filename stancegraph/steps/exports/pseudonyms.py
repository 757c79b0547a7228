"""Names that stand in for accounts and posts, and that only the holder of a key can make."""

import hmac
import os
import secrets

import polars as pl

from stancegraph.errors import InputError
from stancegraph.files import PRIVATE, private_folder, write_text
from stancegraph.steps.folder import Folder

VARIABLE = "STANCEGRAPH_PSEUDONYM_KEY"
SHORTEST_KEY, DIGEST_BYTES = 16, 10


def of(secret: bytes, keys: pl.Series) -> pl.Series:
    """The letter keeps a spreadsheet from reading one as a number."""
    distinct = keys.drop_nulls().unique()
    names = [
        "p" + hmac.digest(secret, key.encode(), "sha256")[:DIGEST_BYTES].hex() for key in distinct
    ]
    return keys.replace(distinct, pl.Series(names, dtype=pl.String))


def secret_of(folder: Folder) -> bytes:
    if given := os.environ.get(VARIABLE):
        if len(given) < SHORTEST_KEY:
            raise InputError(f"{VARIABLE} needs {SHORTEST_KEY} characters, or it can be guessed.")
        return given.encode()
    path = private_folder(folder.keys) / "pseudonyms"
    if not path.exists():
        write_text(path, secrets.token_hex(32), PRIVATE)
    return path.read_text().strip().encode()
