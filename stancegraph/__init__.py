"""Where every account stands in a debate, the silent majority included."""

import os
from typing import TYPE_CHECKING, Any

from stancegraph.errors import InputError, ServerError, StancegraphError, StudyError

if TYPE_CHECKING:
    from stancegraph.study import Study

# By default torch's threads spin while they wait for each other, which makes training ten times
# slower beside another busy process. This is read when torch is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# Each step allocates its large tensors afresh. Huge pages spare a fifth of the time in page faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")

__version__ = "0.1.0"
__all__ = ["InputError", "ServerError", "StancegraphError", "Study", "StudyError"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and the server's keeper start quickly.
    if name == "Study":
        from stancegraph.study import Study

        return Study
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
