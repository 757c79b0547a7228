"""The hashtag tree, and what users' interests predict."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stancegraph.commands import options
from stancegraph.commands.output import line, paragraph, percent, show, table
from stancegraph.core.trees import PRUNINGS, WEIGHTINGS, Branch, Tree, TreeSettings

if TYPE_CHECKING:
    from stancegraph.steps.feeling import Emotions

SHOWN_COMMUNITIES, SHOWN_MEMBERS = 12, 7


@click.command()
@click.option(
    "--top",
    type=int,
    metavar="N",
    help="The N most used hashtags.  [default: those above the mean]",
)
@click.option("--hashtags-only", is_flag=True, help="Ignore the same words without #.")
@options.choice("--weighting", WEIGHTINGS, "users is the paper's, and hangs most hashtags on hubs.")
@options.choice("--pruning", PRUNINGS, "The links for communities and vectors.")
@click.option("--cutoff", type=float, metavar="WEIGHT", help="[default: keeps a twentieth]")
@click.option("--show", "shown", default=40, show_default=True, help="How many hashtags to print.")
@options.output("A .gexf file for Gephi, or a table.")
@options.shared
def tree(shown: int, output: Path | None, **settings: Any) -> None:
    """Arrange the trendy hashtags in a tree by the users that they share. Needs no seeds."""
    show(
        options.study().tree(TreeSettings(**settings), output),
        lambda found: _print_tree(found, shown),
    )


@click.command()
@click.option(
    "--columns",
    multiple=True,
    metavar="NAMES",
    callback=options.commas,
    help="Posts' own columns: a score each, or one label.  [default: from `text emotion`]",
)
@click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="NAMES",
    callback=options.commas,
    help="Predict these numbers of users instead.",
)
@click.option("--min-posts", default=10, show_default=True, help="That a user needs.")
@options.table_file
@options.seed
@options.shared
def emotions(**choices: Any) -> None:
    """Average each user's emotions, and predict them from her interests in the tree."""
    show(options.study().emotions(**choices), _print_emotions)


def _print_tree(found: Tree, shown: int) -> None:
    table(
        _outline(found.branches, shown),
        ["hashtag", "users", "shared", "community"],
        right=[1, 2, 3],
    )
    members = defaultdict(list)
    for branch in found.branches:
        members[branch.community].append(f"#{branch.hashtag}")
    line()
    largest = [
        (n, len(members[n]), " ".join(members[n][:SHOWN_MEMBERS]))
        for n in sorted(members)[:SHOWN_COMMUNITIES]
    ]
    table(largest, ["community", "hashtags", "most popular"], right=[0, 1])
    line()
    parents = Counter(branch.parent for branch in found.branches)
    paragraph(
        f"Hashtags: {len(found.branches):,}. Authors: {found.users:,}. Roots: {parents[None]:,}. "
        f"Communities: {len(members):,}. Pairs that share users: {found.pairs:,}, of which the "
        f"pruning keeps {found.links:,}."
    )
    hubs = sum(count for parent, count in parents.most_common(3) if parent)
    if hubs > max(len(found.branches) / 2, 30):
        paragraph("Most hang on three hubs. --weighting correlation groups them by likeness.")


def _outline(branches: list[Branch], shown: int) -> Iterator[list[str]]:
    """The most popular, with their ancestors."""
    by_name = {branch.hashtag: branch for branch in branches}
    kept: set[str | None] = {None}
    for name in (branch.hashtag for branch in branches):
        ancestor: str | None = name if len(kept) <= shown else None
        while ancestor is not None and ancestor not in kept:
            kept.add(ancestor)
            ancestor = by_name[ancestor].parent
    children, hidden = (
        defaultdict(list),
        Counter(branch.parent for branch in branches if branch.hashtag not in kept),
    )
    for branch in (branch for branch in branches if branch.hashtag in kept):
        children[branch.parent].append(branch)
    pending = [(root, "", "") for root in reversed(children[None])]
    while pending:
        branch, lead, indent = pending.pop()
        more = f" (+{hidden[branch.hashtag]:,})" if hidden[branch.hashtag] else ""
        yield [
            f"{lead}#{branch.hashtag}{more}",
            f"{branch.users:,}",
            f"{branch.shared:,}" if branch.shared else "",
            str(branch.community),
        ]
        for number, child in enumerate(reversed(children[branch.hashtag])):
            pending.append(
                (child, indent + ("├ " if number else "└ "), indent + ("│ " if number else "  "))
            )


def _print_emotions(found: Emotions) -> None:
    def figure(value: float | None) -> str:
        return "-" if value is None else f"{value:.3f}"

    line(f"R² in sample, as in the paper ({found.users:,} users)", bold=True)
    rows = [
        [
            one.target,
            *map(figure, (found.means[one.target], one.baseline_r2, one.semantic_r2, one.p_value)),
        ]
        for one in found.regressions
    ]
    table(rows, ["", "mean", "baseline", "semantic", "p of the F-test"], right=range(1, 5))
    if any(one.baseline_r2 is None for one in found.regressions):
        line("  With no more users than hashtags, least squares fits anything.")
    line()
    line("R² on unseen users, in five folds", bold=True)
    rows = [
        [
            one.target,
            *map(figure, (one.validated_baseline_r2, one.validated_semantic_r2)),
            "{:+.3f} ({:+.3f} to {:+.3f})".format(one.gain, *one.gain_interval),
            figure(one.validated_unit_r2),
        ]
        for one in found.regressions
    ]
    table(
        rows,
        ["", "baseline", "semantic", "gain (95% interval)", "baseline at length 1"],
        right=range(1, 5),
    )
    line()
    line("Hashtags of the tenth whom the semantic vector helps most", bold=True)
    table(
        [(f"#{one.hashtag}", percent(one.rest), percent(one.top)) for one in found.improved],
        ["", "the rest", "that tenth"],
        right=[1, 2],
    )
    line()
    for note in found.notes:
        paragraph(note)
