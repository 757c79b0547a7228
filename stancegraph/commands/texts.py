"""Labelling posts by their text, and relating topics."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from stancegraph.commands import judging, options, seeds
from stancegraph.commands.output import line, paragraph, show, table
from stancegraph.core.texts import AFFECTS, TextSettings

if TYPE_CHECKING:
    from stancegraph.core.texts import Labelling
    from stancegraph.steps.crossing import Crossing
    from stancegraph.steps.seeding import Suggestion

_modelling = options.together(
    click.option(
        "--model",
        metavar="NAME",
        help="On the Hugging Face hub, or a folder.  [default: by language and device]",
    ),
    click.option("--size", type=int, metavar="N", help="Texts to train on.  [default: by device]"),
    click.option("--epochs", type=int, metavar="N", help="[default: 2, or more for few texts]"),
    click.option(
        "--distil/--no-distil",
        default=None,
        help="Label most posts with a linear model.  [default: if it saves hours]",
    ),
    click.option(
        "--processes", default=1, show_default=True, help="Fine-tune on this many GPUs at once."
    ),
    options.ray,
    options.computing,
    options.shared,
)


@click.group()
def text() -> None:
    """Label posts with a transformer: stance, sentiment and emotion."""


@text.command()
@options.keywords
@options.topic
@click.option("--count", default=50, show_default=True, help="Hashtags for each topic.")
@click.option("--examples", default=20, show_default=True, help="Posts for each hashtag.")
@options.table_file
@options.shared
def hashtags(**choices: Any) -> None:
    """List a topic's top hashtags with sample posts, to choose seeds from."""
    show(
        options.study().text_hashtags(**choices),
        lambda found: _print_hashtags(found, choices["output"]),
    )


@text.command()
@click.option("--seeds", type=options.PATH, metavar="FILE", help="[default: the study's]")
@options.keywords
@options.topic
@_modelling
def stance(**choices: Any) -> None:
    """Learn stance from the seeds' posts, and label each post on the topic and its author.

    \b
      stancegraph text stance --seeds seeds.csv --keywords "tram*,light rail"
      stancegraph text stance --keywords "tram=tram*" --keywords "stadium=stadium,heron park"
    """
    show(options.study().text_stance(**_with_settings(choices)), _print_stances)


@text.command()
@options.topic
@click.option("--gold", type=options.PATH, metavar="FILE", help="Your labels: text and side.")
@click.option("--ablation", is_flag=True, help="With and without masking and stratifying. Resumes.")
@options.scores_file
@options.device
@options.shared
def evaluate(**choices: Any) -> None:
    """Score the stance model beside naive Bayes and a linear SVM."""
    show(options.study().text_evaluate(**choices), judging.print_evaluation)


def _add_affect(name: str) -> None:
    @text.command(name, help=f"Label every post's {name}.")
    @click.option(
        "--train", type=options.PATH, metavar="FILE", help="Your own text and label, to train on."
    )
    @_modelling
    def affect(**choices: Any) -> None:
        show(options.study().text_affect(name, **_with_settings(choices)), _print_labelling)


for _name in AFFECTS:
    _add_affect(_name)


@click.command("cross-topic")
@click.option("--target", metavar="TOPIC", help="Predict only this one.")
@options.scores_file
@options.seed
@options.shared
def cross_topic(**choices: Any) -> None:
    """Show how stances on topics go together, and predict each from the others."""
    show(options.study().cross_topic(**choices), _print_crossing)


def _with_settings(choices: dict[str, Any]) -> dict[str, Any]:
    settings = TextSettings(**{name: choices.pop(name) for name in vars(TextSettings())})
    return choices | {"settings": settings}


def _print_hashtags(found: list[Suggestion], file: object) -> None:
    for topic, group in groupby(found, key=lambda one: one.topic):
        line(f"Topic: {topic}", bold=True)
        for one in group:
            seeds.print_hashtag(
                one, f", a seed of {one.side}" if one.side else "", examples=not file
            )
    if not found:
        line("These posts have no hashtags.")
    elif file:
        paragraph(
            f"The posts are in {file}. Fill in `side`, delete the rows that are off the topic, and "
            "use it as --seeds."
        )


def _print_stances(found: list[Labelling]) -> None:
    for labelling in found:
        _print_labelling(labelling)
        line()
    paragraph(f"`{options.command_line('stance')}` now weighs these texts as evidence too.")


def _print_labelling(found: Labelling) -> None:
    total = sum(found.posts.values())
    line(found.name, bold=True)
    done = "Labelled" if found.changed else "Already labelled"
    paragraph(f"{done} {total:,} posts, with {found.texts:,} different texts, by {found.model}.")
    columns = {"posts": found.posts, "authors": found.users, "trained on": found.trained_on}
    columns = {name: counts for name, counts in columns.items() if counts}
    rows = [
        [label, *(f"{counts[label]:,}" if label in counts else "" for counts in columns.values())]
        for label in found.posts | found.users
    ]
    table(rows, ["", *columns], right=range(1, 4))
    if found.held_out:
        scores = ", ".join(f"{model} {score:.2f}" for model, score in found.held_out.items())
        paragraph(f"Macro-F1 on held-out {'hashtag labels' if found.users else 'texts'}: {scores}.")
    if found.agreement is not None:
        paragraph(
            "A linear model labelled most texts. On a held-out sample, it agrees with the "
            f"transformer on {found.agreement:.1%}."
        )
    if found.retweets:
        paragraph(found.retweets.in_words())


def _print_crossing(found: Crossing) -> None:
    for pair in found.associations:
        line(f"Authors by {pair.topics[0]} (rows) and {pair.topics[1]}", bold=True)
        rows = [
            [side, *(f"{count:,}" for count in row.values())] for side, row in pair.users.items()
        ]
        table(rows, ["", *next(iter(pair.users.values()))], right=range(1, len(rows[0])))
        if pair.cramers_v is not None:
            line(f"  Cramér's V {pair.cramers_v:.2f}, p = {pair.p_value:.2g}")
        line()
    judging.print_evaluation(found.evaluation())
