"""What the steps of the main job say when they are done."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from stancegraph.commands.options import command_line
from stancegraph.commands.output import line, table

if TYPE_CHECKING:
    from stancegraph.analytics.shares import Shares
    from stancegraph.core.filters import Population
    from stancegraph.steps.classifying import Answer
    from stancegraph.steps.inspection import Inspection
    from stancegraph.steps.loading import Loaded
    from stancegraph.steps.main_job import Outcome
    from stancegraph.steps.training import Training


def inspection(found: Inspection) -> None:
    line(found.format, bold=True)
    counts = {name: count for name, count in vars(found).items() if name != "format"}
    table([(name.replace("_", " "), f"{count:,}") for name, count in counts.items()], right=[1])


def loaded(load: Loaded) -> None:
    news = f"Added {load.new_posts:,} posts." if load.new_posts else "Updated the graph."
    line(
        f"{news if load.changed else 'Nothing new to load.'} The study holds {load.posts:,} posts "
        f"by {load.authors:,} authors, {load.hashtags:,} hashtags, {load.profiles:,} profiles and "
        f"{load.follows:,} follows."
    )
    if load.rejected:
        line(f"Records left out: {load.rejected:,}, listed with reasons in {load.rejected_file}")


def filtered(chosen: Population) -> None:
    population(chosen)
    if chosen.removed:
        line(
            "Results from before a change of filters are renewed by `run`, or `train` and `stance`."
        )
    else:
        line(f"No filter is on. All {chosen.posts:,} posts by {chosen.authors:,} authors count.")


def population(chosen: Population) -> None:
    if chosen.removed:
        rows = [(row.filter, f"{row.posts:,}", f"{row.authors:,}") for row in chosen.removed]
        table(rows, ["filter", "posts removed", "authors removed"], right=[1, 2])
        line(f"That leaves {chosen.posts:,} posts by {chosen.authors:,} authors.")


def training(trained: Training) -> None:
    done = "Trained" if trained.changed else "Already trained"
    score = trained.validation_ndcg
    check = "too few to validate on" if score is None else f"validation nDCG@20 {score:.3f}"
    line(
        f"{done} {trained.model} for {trained.steps:,} steps on {trained.device}, over "
        f"{trained.edges:,} pairs of a user and a hashtag ({check})."
    )
    if trained.lacking:
        line(f"Left out, as the collection has too little of it: {', '.join(trained.lacking)}.")


def answer(result: Answer) -> None:
    for topic, rows in groupby(result.shares, key=lambda group: group.topic):
        groups = list(rows)
        header = ["authors", *groups[0].shares, "undecided", "with evidence", "no evidence"]
        line()
        line(f"Topic: {topic}", bold=True)
        table(map(_share_row, groups), header, right=range(1, len(header)))
    line()
    line("A share is a side's mean score over the authors with evidence; in brackets, those who")
    line("lean that way. Scores are uncalibrated: they show a leaning, not a probability.")


def outcome(result: Outcome) -> None:
    loaded(result.loaded)
    population(result.population)
    training(result.training)
    answer(result.answer)
    line()
    line("Next", bold=True)
    table(
        [
            ("Read the report", result.report),
            ("Get every account's stance", command_line("export", "users", "-o", "users.csv")),
            ("Explore in Neo4j Browser", command_line("db", "start")),
            ("Try other seeds", command_line("stance", "--seeds", "seeds.csv")),
        ]
    )


def _share_row(group: Shares) -> list[str]:
    sides = [
        "-" if share is None else f"{share:.0%} ({group.leaning[side]:,})"
        for side, share in group.shares.items()
    ]
    counts = (group.undecided, group.with_evidence, group.no_evidence)
    return [group.group, *sides, *(f"{count:,}" for count in counts)]
