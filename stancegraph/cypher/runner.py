"""Run the shipped queries, and the user's own, and turn the driver's failures into ours."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import neo4j
from neo4j import exceptions

from stancegraph.errors import InputError, ServerError
from stancegraph.faults import shortage
from stancegraph.server import keeper
from stancegraph.server.address import Address

# The driver logs each failure that it also raises.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


@cache
def text(name: str) -> str:
    """The query in the file with this name, such as `runs/begin`."""
    return (Path(__file__).parent / f"{name}.cypher").read_text(encoding="utf-8")


class Transaction:
    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def run(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self._transaction.run(text(name), parameters))


class Database:
    def __init__(self, address: Address) -> None:
        self.address = address
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password) if address.password else None,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                connection_timeout=10,
                liveness_check_timeout=1,
            )

    def close(self) -> None:
        self._driver.close()

    def run(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run a shipped query in a transaction of its own."""
        with self._session() as session:
            return list(session.run(text(name), parameters))

    def run_script(self, name: str) -> None:
        """Run the statements of a shipped file, together."""
        with self._session() as session, session.begin_transaction() as transaction:
            for statement in text(name).split(";")[:-1]:
                transaction.run(statement).consume()

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Commit when the block ends, or roll back if it fails."""
        with self._session() as session, session.begin_transaction() as transaction:
            yield Transaction(transaction)

    def run_users_query(
        self, query: str, parameters: Mapping[str, Any], write: bool
    ) -> neo4j.EagerResult:
        with self._session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
            try:
                return session.run(query, dict(parameters)).to_eager_result()
            except exceptions.AuthError:
                raise
            except exceptions.ClientError as error:
                if error.code == "Neo.ClientError.Statement.AccessMode":
                    raise InputError(
                        "This query would change the graph. Add --write to allow that."
                    ) from error
                raise InputError(f"Neo4j refused the query: {error.message}") from error

    @contextmanager
    def _session(self, access: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        with (
            self._explained(),
            self._driver.session(
                database=self.address.database, default_access_mode=access, fetch_size=5000
            ) as session,
        ):
            yield session

    @contextmanager
    def _explained(self) -> Iterator[None]:
        uri = self.address.uri
        try:
            yield
        except exceptions.AuthError as error:
            problem = (
                f"refused the password of user {self.address.user!r}"
                if self.address.password
                else "needs a password"
            )
            remedy = (
                "The study's neo4j/password file must hold its current password."
                if self.address.browser
                else "Set NEO4J_USERNAME and NEO4J_PASSWORD."
            )
            raise ServerError(f"Neo4j at {uri} {problem}. {remedy}") from error
        except (exceptions.ServiceUnavailable, exceptions.SessionExpired) as error:
            lost = (
                "The study's Neo4j has stopped. Run the command again, which restarts it."
                if self.address.home
                else f"Cannot reach Neo4j at {uri}. Check that it is running and that this is its "
                "Bolt port, then run the command again."
            )
            raise ServerError(self._shortage("") or lost) from error
        except exceptions.Neo4jError as error:
            said = f"Neo4j at {uri} reports: {error.message}"
            raise ServerError(self._shortage(said) or said) from error
        except exceptions.DriverError as error:
            raise ServerError(f"Cannot use Neo4j at {uri}: {error}") from error

    def _shortage(self, words: str) -> str | None:
        return shortage(words) or (
            keeper.shortage_in(home) if (home := self.address.home) else None
        )
