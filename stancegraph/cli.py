"""The command line: parse, call `Study`, print. The only place that exits."""

import io
import os
import sys
from typing import Any

import click

from stancegraph import __version__
from stancegraph.commands import (
    analysis,
    care,
    explaining,
    exports,
    judging,
    options,
    results,
    seeds,
    shares,
    texts,
    trees,
)
from stancegraph.errors import InputError, ServerError, StancegraphError, StudyError

SECTIONS = {
    "The main job": [analysis.demo, analysis.run],
    "Step by step": [
        analysis.inspect,
        analysis.load,
        analysis.filter_,
        analysis.train,
        analysis.stance,
    ],
    "Judging and improving the answer": [
        shares.shares,
        explaining.explain,
        seeds.seeds,
        shares.sample,
        judging.evaluate,
    ],
    "Going further": [texts.text, texts.cross_topic, trees.tree, trees.emotions, judging.similar],
    "Getting results out": [results.report, exports.export, results.query],
    "Looking after a study": [care.db, care.forget, care.doctor],
}


class Commands(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(str(c.name), c.get_short_help_str(80)) for c in commands])

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except KeyboardInterrupt:
            click.echo("\nInterrupted. Run the command again to finish it.", err=True)
            sys.exit(130)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if os.environ.get("STANCEGRAPH_DEBUG"):
                raise
            raise click.ClickException(_explained(error)) from error


@click.group(
    cls=Commands,
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="stancegraph")
@options.shared
def main() -> None:
    """Find where every account stands in a debate, the silent majority included.

    \b
      stancegraph demo --study demo
      stancegraph run posts.csv --seeds seeds.csv
    """
    # A pipe on Windows has a legacy encoding, which cannot carry most hashtags.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def _explained(error: Exception) -> str:
    from stancegraph.faults import shortage
    from stancegraph.progress import printable

    if isinstance(error, ServerError | StudyError):
        return printable(str(error))
    # A reader reports a failure of the temporary file as one of the file that it was reading.
    cause = error.__cause__ if isinstance(error, InputError) else error
    if lacking := shortage(f"{type(cause).__name__}: {cause}"):
        return lacking
    if isinstance(error, StancegraphError | OSError):
        return printable(str(error))
    return printable(
        f"Unexpected {type(error).__name__}: {error}\n"
        "This is a fault in stancegraph. Set STANCEGRAPH_DEBUG=1 to see where it happened."
    )
