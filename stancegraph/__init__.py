"""Where every account stands in a debate, the silent majority included."""

from typing import TYPE_CHECKING, Any

from stancegraph.errors import InputError, ServerError, StancegraphError, StudyError

if TYPE_CHECKING:
    from stancegraph.study import Study

__version__ = "0.1.0"
__all__ = ["InputError", "ServerError", "StancegraphError", "Study", "StudyError"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and the server's keeper start quickly.
    if name == "Study":
        from stancegraph.study import Study

        return Study
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
