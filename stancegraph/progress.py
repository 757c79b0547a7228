"""Progress and warnings, on stderr. Raise the `stancegraph` logger's level to silence them."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

SECONDS_BETWEEN_LINES = 10

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
log = logging.getLogger("stancegraph")


def printable(text: str) -> str:
    """Text from a file must not be able to send commands to the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


class _ConsoleHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            console.print(f"Warning: {printable(record.getMessage())}", style="yellow")
        else:
            console.print(printable(record.getMessage()), style="dim")


log.addHandler(_ConsoleHandler())
log.setLevel(logging.INFO)
log.propagate = False


@contextmanager
def step(title: str) -> Iterator[Callable[[str], None]]:
    """Show that work is under way. Yields a function that says how far it has got."""
    started = last_line = time.monotonic()
    if console.is_terminal and log.isEnabledFor(logging.INFO):
        with console.status(Text(title)) as status:
            yield lambda detail: status.update(Text(f"{title}: {detail}"))
        log.info("%s (%.1f s)", title, time.monotonic() - started)
        return

    def print_now_and_then(detail: str) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            log.info("  %s", detail)

    log.info("%s", title)
    yield print_now_and_then
