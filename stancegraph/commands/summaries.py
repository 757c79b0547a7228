"""What the steps of the main job say when they are done."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from stancegraph.commands import shares
from stancegraph.commands.options import command_line
from stancegraph.commands.output import line, paragraph, table
from stancegraph.core.shares import UNCALIBRATED

if TYPE_CHECKING:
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
    if not trained.edges:
        line("No post has a hashtag, so there are no embeddings to learn.")
        return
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
        shares.print_tables(list(rows))
        if parts := result.channels.get(topic):
            shown = (f"{name} {part:.0%}" for name, part in parts.items() if part >= 0.005)
            paragraph(f"Silent authors were placed by: {', '.join(shown)}.")
        if topic in result.unanswered:
            paragraph(result.unanswered[topic])
    line()
    paragraph(
        shares.MEANING
        if result.calibrated
        else f"A share is a side's mean score over the authors with evidence. {UNCALIBRATED}"
    )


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
            ("See why one has it", command_line("explain", "HANDLE")),
            ("Improve the seeds", command_line("seeds", "check")),
            ("Check the shares by hand", command_line("sample", "-o", "sheet.xlsx")),
        ]
    )
