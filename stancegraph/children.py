"""Run one of this package's modules as a process of its own."""

import json
import os
import sys
from pathlib import Path


def command(module: str, job: object) -> list[str]:
    """The job is its one argument, as JSON."""
    return [sys.executable, "-P", "-m", module, json.dumps(job)]


def environment() -> dict[str, str]:
    """In which it finds this package however the command found it."""
    search_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    return os.environ | {"PYTHONPATH": search_path}
