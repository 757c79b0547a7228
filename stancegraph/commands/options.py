"""Options that several commands share."""

import logging
import os
import shlex
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from stancegraph.core.choices import DATE_ORDERS, METHODS, SPREAD
from stancegraph.gnn.settings import FUSIONS, PATHS, WEIGHTS, TrainingSettings

if TYPE_CHECKING:
    from stancegraph.study import Study

Function = TypeVar("Function", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)


def together(*options: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(command: Function) -> Function:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _remember(context: click.Context, parameter: click.Parameter, value: Any) -> None:
    """Shared options can stand before or after the command's name."""
    if value:
        context.meta[f"stancegraph.{parameter.name}"] = value


def _shared(*names: str, **settings: Any) -> Callable[[Any], Any]:
    return click.option(*names, expose_value=False, callback=_remember, **settings)


def pairs(_: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"{value!r} is not {parameter.metavar}.")
    return dict(value.split("=", 1) for value in values)


def commas(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [name.strip() for value in values for name in value.split(",") if name.strip()]


shared = together(
    _shared("--study", type=PATH, metavar="DIR", help="The study's folder.  [default: study]"),
    _shared("--neo4j", metavar="URI", help="Use your own Neo4j. The study remembers it."),
    _shared("--json", is_flag=True, help="Print the result as JSON."),
    _shared("-q", "--quiet", is_flag=True, help="Show warnings, but no progress."),
)
ray = _shared("--ray", metavar="ADDRESS", help="Share the work out on this Ray cluster.")
reading = together(
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=NAME",
        callback=pairs,
        help="Read FIELD from the column NAME. With no NAME, ignore the field.",
    ),
    click.option(
        "--keep", multiple=True, metavar="NAME", help="Keep this column of yours, as text."
    ),
    click.option("--platform", metavar="NAME", help="Of plain tables.  [default: the study's]"),
    click.option(
        "--dates",
        type=click.Choice(DATE_ORDERS),
        help="How to read 01/02/2024, if the file doesn't settle it.",
    ),
    click.option("--encoding", metavar="NAME", help="The text encoding.  [default: detected]"),
    click.option("--followers-of", metavar="ACCOUNT", help="The files list who follows ACCOUNT."),
    click.option("--followed-by", metavar="ACCOUNT", help="The files list whom ACCOUNT follows."),
    ray,
)
device = click.option(
    "--device", default="auto", show_default=True, help="auto, cpu, cuda or cuda:N; for texts, mps."
)
seed = click.option("--seed", default=0, show_default=True, help="The random seed.")
computing = together(seed, device)
topic = click.option("--topic", metavar="NAME", help="Only this topic.")
keywords = click.option(
    "--keywords",
    multiple=True,
    metavar="[TOPIC=]WORDS",
    help="They choose a topic's posts: gun*,second amendment.  [default: as before]",
)
MODEL = {
    "embedding_size": (int, "Dimensions of each embedding."),
    "layer_count": (int, "Rounds of graph convolution."),
    "weights": (click.Choice(WEIGHTS), "What the edge from a user to a hashtag weighs."),
    "text": (bool, "Start hashtags from FastText vectors."),
    "social": (bool, "Use mentions and mutual follows."),
    "pathsim": (click.Choice([*PATHS, "none"]), "Use the similarity of users along this path."),
    "fusion": (click.Choice(FUSIONS), "How to join what the graphs between users give."),
}


def _model_option(name: str, kind: Any, explanation: str) -> Callable[[Any], Any]:
    flag, default = name.replace("_", "-"), getattr(TrainingSettings, name)
    return click.option(
        f"--{flag}/--no-{flag}" if kind is bool else f"--{flag}",
        type=kind,
        default="none" if default is None else default,
        show_default=True,
        help=explanation,
    )


model = together(*(_model_option(name, *how) for name, how in MODEL.items()))
classifying = together(
    click.option(
        "--method",
        type=click.Choice(METHODS),
        default=SPREAD,
        show_default=True,
        help="For all topics. spread uses all the evidence; affinity is the paper's equation 8.",
    ),
    click.option(
        "--drop-others", is_flag=True, help="Remove the topics that the seeds don't name."
    ),
)


def output(explanation: str, required: bool = False) -> Callable[[Function], Function]:
    return click.option(
        "-o", "--output", required=required, type=PATH, metavar="FILE", help=explanation
    )


def choice(name: str, choices: Sequence[str], explanation: str) -> Callable[[Function], Function]:
    """The first is the default."""
    return click.option(
        name, type=click.Choice(choices), default=choices[0], show_default=True, help=explanation
    )


table_file = output("Also write a .csv or .xlsx file.")
scores_file = output("A .csv, .json or .tex file.")


def with_settings(choices: dict[str, Any]) -> dict[str, Any]:
    """The same choices, with the model's gathered as `settings`."""
    model = {name: choices[name] for name in MODEL}
    if model["pathsim"] == "none":
        model["pathsim"] = None
    others = {name: value for name, value in choices.items() if name not in MODEL}
    return others | {"settings": TrainingSettings(**model)}


def setting(name: str) -> Any:
    """The value of a shared option."""
    return click.get_current_context().meta.get(f"stancegraph.{name}")


def study() -> "Study":
    """The study that the options name. It is closed when the command ends."""
    from stancegraph.progress import log
    from stancegraph.study import Study

    log.setLevel(logging.WARNING if setting("quiet") else logging.INFO)
    opened = Study(setting("study") or "study", setting("neo4j"), setting("ray"))
    return click.get_current_context().with_resource(opened)


def command_line(*words: str | Path) -> str:
    """A command for the user to paste, on the same study."""
    folder = setting("study")
    arguments = ["stancegraph", *map(str, [*words, *(["--study", folder] if folder else [])])]
    return subprocess.list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)
