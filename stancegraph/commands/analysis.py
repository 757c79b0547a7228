"""The main job and its steps."""

from pathlib import Path
from typing import Any

import click

from stancegraph.commands import options, summaries
from stancegraph.commands.output import line, show

SEEDS_HELP = "A table with hashtag (or username, or user_id), side and optionally topic."


@click.command()
@click.option("--files-only", type=options.PATH, metavar="DIR", help="Only write its files here.")
@options.computing
@options.shared
def demo(files_only: Path | None, seed: int, device: str) -> None:
    """Run the main job on a generated collection."""
    study = options.study()
    if files_only:
        show(study.demo_files(files_only), lambda paths: line("\n".join(map(str, paths.values()))))
        return
    show(study.demo(seed=seed, device=device), summaries.outcome)
    if not options.setting("json"):
        line(f"\nThe invented posts, seeds and true sides are in {study.folder / 'demo-files'}")
        line(
            "Your own go in another study: stancegraph run posts.csv --seeds seeds.csv --study mine"
        )


@click.command()
@click.argument("files", nargs=-1, required=True, type=options.PATH)
@click.option("--seeds", required=True, type=options.PATH, metavar="FILE", help=SEEDS_HELP)
@options.classifying
@options.reading
@options.model
@options.computing
@options.shared
def run(files: list[Path], **choices: Any) -> None:
    """Load, train, classify and report, redoing only what is out of date.

    \b
      stancegraph run posts.csv follows.csv --seeds seeds.csv
    """
    show(options.study().run(files, **options.with_settings(choices)), summaries.outcome)


@click.command()
@click.argument("files", nargs=-1, required=True, type=options.PATH)
@options.reading
@options.shared
def inspect(files: list[Path], **reading: Any) -> None:
    """Show the format of files and count what they hold, with no database."""
    show(
        options.study().inspect(files, ray=options.setting("ray"), **reading), summaries.inspection
    )


@click.command()
@click.argument("files", nargs=-1, type=options.PATH)
@options.reading
@click.option("--keep-partial", is_flag=True, help="Accept what an interrupted load had written.")
@options.shared
def load(files: list[Path], **reading: Any) -> None:
    """Add files or folders of posts, profiles and follows to the study.

    \b
      stancegraph load tweets.jsonl.gz twitter-archive.zip
      stancegraph load posts.xlsx --column text=Body --column username=Author
    """
    show(options.study().load(files, **reading), summaries.loaded)


@click.command("filter")
@click.option("--since", metavar="DATE", help="Posts from this date on, such as 2024-03-01.")
@click.option("--until", metavar="DATE", help="Posts up to this date, inclusive.")
@click.option("--language", "languages", multiple=True, metavar="CODE", help="Posts in it: es, en.")
@click.option("--retweets/--no-retweets", default=None, help="Count retweets, or leave them out.")
@click.option("--exclude", type=options.PATH, metavar="FILE", help="Accounts to leave out: bots.")
@click.option(
    "--location", "locations", multiple=True, metavar="WORDS", help="Profiles with these words."
)
@click.option("--outlets", type=options.PATH, metavar="FILE", help="A list of accounts.")
@click.option(
    "--min-outlets", type=int, metavar="N", help="Accounts that follow N or more of them."
)
@click.option("--max-outlets", type=int, metavar="N", help="Accounts that follow N or fewer.")
@click.option("--max-posts-per-day", type=float, metavar="N", help="Accounts that post no more.")
@click.option("--min-posts", type=int, metavar="N", help="Accounts with N or more posts left.")
@click.option("--platform", metavar="NAME", help="Of the listed accounts.  [default: the study's]")
@click.option("--clear", is_flag=True, help="Turn every filter off.")
@options.shared
def filter_(**choices: Any) -> None:
    """Choose who is analysed, without deleting anything.

    The options replace the study's earlier filters. With none, this shows them.

    \b
      stancegraph filter --language es --location "Santiago Chile" --max-posts-per-day 3
    """
    given = {name: value for name, value in choices.items() if value not in (None, ())}
    show(options.study().filter(**given), summaries.filtered)


@click.command()
@options.model
@options.computing
@options.shared
def train(**choices: Any) -> None:
    """Learn user and hashtag embeddings. Needs no seeds."""
    show(options.study().train(**options.with_settings(choices)), summaries.training)


@click.command()
@click.option("--seeds", type=options.PATH, metavar="FILE", help=SEEDS_HELP)
@options.classifying
@options.shared
def stance(seeds: Path | None, method: str, drop_others: bool) -> None:
    """Classify every author on each topic. New seeds need no retraining.

    The study's other topics are kept, and brought up to date from their own seeds.
    """
    show(options.study().stance(seeds, method=method, drop_others=drop_others), summaries.answer)
