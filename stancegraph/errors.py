"""Failures that a user can mend. The command line prints them without a traceback."""

from importlib.util import find_spec


class StancegraphError(Exception):
    """Base of every error that says what was found and what to do about it."""


class InputError(StancegraphError):
    """A file, option or query cannot be used as given."""


class ServerError(StancegraphError):
    """Neo4j cannot be fetched, started, reached or used."""


class StudyError(StancegraphError):
    """The study is not in the state that a command needs."""


def require_extra(name: str) -> None:
    """Each extra is named after the package that it brings."""
    if not find_spec(name):
        raise InputError(f'That needs an extra. In the clone, run: pip install -e ".[{name}]"')
