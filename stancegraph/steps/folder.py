"""A study's folder."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from stancegraph.errors import StudyError
from stancegraph.files import write_text
from stancegraph.graph.mark import SCHEMA
from stancegraph.progress import step


class Folder:
    def __init__(self, path: Path) -> None:
        self.shown = path
        self.path = path.expanduser().absolute()
        self.neo4j = self.path / "neo4j"
        self.model = self.path / "model"
        self.rejected = self.path / "rejected"
        self.keys = self.path / "keys"
        self.demo = self.path / "demo-files"
        self.report = self.path / "report.html"
        self._settings = self.path / "study.json"
        self._lock = FileLock(self.path / "study.lock")

    def text_model(self, fingerprint: str) -> Path:
        return self.model / f"text-{fingerprint}"

    def exists(self) -> bool:
        return self._settings.exists()

    def create(self) -> None:
        if self.exists():
            return
        if self.path.exists() and not self.path.is_dir():
            raise StudyError(f"{self.shown} is a file. --study names a folder.")
        ours = (self.neo4j, self.model, self.rejected, self.demo, self.report)
        taken = [path.name for path in ours if path.exists()]
        if taken and not self.exists():
            raise StudyError(
                f"{self.shown} is not a study, and a study would overwrite its {taken[0]}. "
                "Name another folder with --study."
            )
        self.path.mkdir(parents=True, exist_ok=True)
        with self._lock:
            if not self.exists():
                self._write({"id": uuid.uuid4().hex, "schema": SCHEMA, "neo4j": None})

    def settings(self) -> dict[str, Any]:
        if not self.exists():
            raise StudyError(
                f"There is no study in {self.shown}. Name yours with --study, or make one with "
                "`stancegraph run FILE --seeds FILE`."
            )
        try:
            stored = json.loads(self._settings.read_text(encoding="utf-8"))
            settings = {name: stored[name] for name in ("id", "schema", "neo4j")}
            is_newer = settings["schema"] > SCHEMA
        except (ValueError, KeyError, TypeError) as error:
            raise StudyError(f"{self._settings} is damaged, or is not a study's.") from error
        if is_newer:
            raise StudyError(
                f"{self.shown} was written by a newer stancegraph. Upgrade to open it."
            )
        return settings

    def remember_server(self, uri: str) -> None:
        self._write(self.settings() | {"neo4j": uri})

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Commands that write, or that read results in several steps, take turns."""
        self.settings()
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            with step("Waiting for another command on this study"):
                self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    def _write(self, settings: dict[str, Any]) -> None:
        write_text(self._settings, json.dumps(settings, indent=2) + "\n")
