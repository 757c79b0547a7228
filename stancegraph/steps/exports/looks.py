"""How Browser draws a study: users in the colours of their stances."""

import json
from collections.abc import Sequence
from pathlib import Path

from stancegraph.core.seeds import Topic
from stancegraph.files import check_ending, write_text
from stancegraph.graph import properties
from stancegraph.report import colours
from stancegraph.server import home
from stancegraph.steps.workspace import Workspace

NODES = {
    "User": (colours.PALE, "username", 50),
    "Tweet": ("#f0f2f5", "text", 30),
    "Hashtag": (colours.SLATE, "display", 65),
}
"""Each label's colour, caption and diameter."""


def keep_for_browser(workspace: Workspace, topics: Sequence[Topic]) -> None:
    """From its next start, the private server has Browser colour users by the first topic."""
    if not workspace.uri:
        style = json.dumps(_style(topics[::-1]))
        write_text(home.browser_style_file(workspace.server.home), style)


def write_style(workspace: Workspace, topic: str | None, output: Path) -> Path:
    check_ending(output, ".grass")
    history = workspace.history()
    chosen = history.stance_on(topic)
    ordered = sorted(history.stances().values(), key=lambda run: run is chosen)
    rules = [
        f"{selector} {{ {''.join(f'{name}: {value!r}; ' for name, value in look.items())}}}\n"
        for selector, look in _style([run.seeds for run in ordered]).items()
    ]
    write_text(output, "".join(rules))
    return output


def _style(topics: Sequence[Topic]) -> dict[str, dict[str, str]]:
    """A user has a label for each topic, and the last rule that fits her wins."""
    style = {
        f"node.{label}": _coloured(shade) | {"caption": f"{{{caption}}}", "diameter": f"{size}px"}
        for label, (shade, caption, size) in NODES.items()
    }
    for topic in topics:
        for stance, label in properties.labels(topic).items():
            style[f"node.{label}"] = style["node.User"] | _coloured(
                colours.of_stances(topic)[stance]
            )
    return style


def _coloured(shade: str) -> dict[str, str]:
    return {
        "color": shade,
        "border-color": colours.FAINT,
        "text-color-internal": colours.ink_on(shade),
    }
