"""A study's folder together with its database, which is opened on first use."""

from pathlib import Path
from typing import TYPE_CHECKING

from stancegraph.cypher.runner import Database
from stancegraph.errors import StudyError
from stancegraph.files import delete
from stancegraph.graph import mark as marks
from stancegraph.graph.history import History
from stancegraph.graph.mark import Mark
from stancegraph.server.address import own_server
from stancegraph.server.private import PrivateServer
from stancegraph.steps.folder import Folder
from stancegraph.workers import workers_at

if TYPE_CHECKING:
    from stancegraph.core.activity import Activity
    from stancegraph.core.traces import Traces
    from stancegraph.core.usage import Usage
    from stancegraph.steps.caches import Cache


class Workspace:
    def __init__(self, path: Path, uri: str | None, ray: str | None = None) -> None:
        self.workers = workers_at(ray)
        self.folder = Folder(path)
        self.server = PrivateServer(self.folder.neo4j)
        self._given_uri = uri and own_server(uri).uri
        self._database: Database | None = None
        self._usage: tuple[str, Usage] | None = None
        self._traces: tuple[str, Traces] | None = None

    @property
    def uri(self) -> str | None:
        """The user's own server, if the study is on one."""
        remembered: str | None = self.folder.settings()["neo4j"]
        if self._given_uri and not remembered and self.server.has_database():
            raise StudyError(
                f"{self.folder.shown} already has a Neo4j of its own. To use {self._given_uri}, "
                "name a new folder with --study."
            )
        return self._given_uri or remembered

    def is_blank(self) -> bool:
        """Whether it is known, without starting a server, that nothing is stored."""
        return not self.uri and not self.server.has_database()

    def database(self) -> Database:
        uri = self.uri
        address = own_server(uri) if uri else self.server.acquire()
        if self._database is None or self._database.address != address:
            self.disconnect()
            database, settings = Database(address), self.folder.settings()
            try:
                marks.claim(database, settings["id"])
            except BaseException:
                database.close()
                raise
            if uri and uri != settings["neo4j"]:
                self.folder.remember_server(uri)
            self._database = database
        return self._database

    def mark(self) -> Mark:
        return (
            Mark(self.folder.settings()["id"]) if self.is_blank() else marks.read(self.database())
        )

    def history(self) -> History:
        return History("", []) if self.is_blank() else History.read(self.database())

    def usage(self, population: str) -> "Usage":
        if self._usage is None or self._usage[0] != population:
            self._usage = population, self._cache(population).usage()
        return self._usage[1]

    def traces(self, population: str) -> "Traces":
        if self._traces is None or self._traces[0] != population:
            self._traces = population, self._cache(population).traces(self.usage(population))
        return self._traces[1]

    def activity(self, population: str) -> "Activity":
        return self._cache(population).activity()

    def drop_caches(self) -> None:
        self._usage = self._traces = None
        delete(self.folder.model, "cache-*")

    def _cache(self, population: str) -> "Cache":
        from stancegraph.steps.caches import Cache

        return Cache(self.folder.model, self.database(), population)

    def disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def close(self) -> None:
        try:
            self.disconnect()
            self.workers.close()
        finally:
            self.server.release()
