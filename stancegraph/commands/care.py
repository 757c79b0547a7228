"""Looking after a study."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stancegraph.commands import options
from stancegraph.commands.output import line, paragraph, show, show_file, table

if TYPE_CHECKING:
    from stancegraph.steps.doctor import Check
    from stancegraph.steps.forgetting import Forgetting
    from stancegraph.steps.serving import ServerStatus


@click.group()
def db() -> None:
    """Start, stop, dump or restore the study's Neo4j."""


@db.command()
@options.shared
def start() -> None:
    """Start the server and leave it up, for Browser and for quicker commands."""
    show(options.study().db_start(), _print_status)


@db.command()
@options.shared
def stop() -> None:
    """Stop the server."""
    show(options.study().db_stop(), _print_status)


@db.command()
@options.shared
def status() -> None:
    """Say whether the server is up, and how to reach it."""
    show(options.study().db_status(), _print_status)


@db.command()
@options.output("A .dump file.", required=True)
@options.shared
def dump(output: Path) -> None:
    """Write the graph as one file, for Neo4j Desktop, Aura or `db restore`."""
    show_file(options.study().db_dump(output))


@db.command()
@click.argument("file", type=options.PATH)
@options.shared
def restore(file: Path) -> None:
    """Fill a new study from a dump."""
    counts = options.study().db_restore(file)
    said = (
        f"Restored {counts['posts']:,} posts by {counts['authors']:,} authors, with their results. "
        "A dump has no weights, so `explain` and new seeds need `stancegraph train` first."
    )
    show(counts, lambda _: paragraph(said))


@click.command()
@click.argument("users", metavar="USER...", nargs=-1, required=True)
@options.shared
def forget(users: tuple[str, ...]) -> None:
    """Remove accounts and their posts for good. USER is a handle or an id.

    This deletes the study's models and outdates its results. Later loads leave the accounts out.
    """
    show(options.study().forget(users), _print_forgetting)


@click.command()
@options.shared
def doctor() -> None:
    """Check the machine, the server and the study."""
    checks = options.study().doctor()
    show(checks, _print_checks)
    if failed := [check.name for check in checks if not check.ok]:
        raise click.ClickException(f"Needs attention: {', '.join(failed)}.")


def _print_status(server: ServerStatus) -> None:
    if not server.private:
        line(f"Your own Neo4j at {server.uri} is {'up' if server.running else 'not usable'}.")
    elif not server.running or not server.password_file:
        line("Neo4j is stopped.")
    else:
        # Shown only to a person at a terminal, so that it stays out of logs.
        password = server.password_file.read_text() if sys.stdout.isatty() else None
        line("Neo4j is running. Open Browser at this address, and sign in.")
        table(
            [
                ("Browser", server.browser),
                ("Bolt", server.uri),
                ("User", server.user),
                ("Password", password or f"in {server.password_file}"),
                ("To stop it", options.command_line("db", "stop")),
            ]
        )


def _print_forgetting(done: Forgetting) -> None:
    if done.accounts:
        paragraph(
            f"Accounts removed: {done.accounts:,}. Their posts and the retweets of those: "
            f"{done.posts:,}. The results are outdated: `run`, or `train` and `stance`, renews "
            "them."
        )
    else:
        line("They are forgotten already.")
    line()
    line("What this cannot reach", bold=True)
    table([[place] for place in done.out_of_reach])


def _print_checks(checks: list[Check]) -> None:
    table([("ok" if check.ok else "FAIL", check.name, check.detail) for check in checks])
