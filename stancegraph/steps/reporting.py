"""Write the report."""

from pathlib import Path

from stancegraph import __version__
from stancegraph.core.choices import SPREAD
from stancegraph.files import write_text
from stancegraph.graph import reader, results, runs
from stancegraph.progress import step
from stancegraph.steps import filtering, training
from stancegraph.steps.exporting import check_folder
from stancegraph.steps.workspace import Workspace


def report(workspace: Workspace, output: Path | None) -> Path:
    if output:
        check_folder(output)
    path = output or workspace.folder.report
    with workspace.folder.exclusive():
        history = workspace.history()
        topics, trained = history.stances().values(), history.training()
        fingerprint = runs.fingerprint(__version__, [run.identity for run in topics])
        if path.is_file() and fingerprint.encode() in path.read_bytes():
            return path
        with step("Writing the report"):
            from stancegraph.report import page

            database = workspace.database()
            _, stances = results.read_stances(database, topics)
            accounts = {
                name: count for run in topics for name, count in run.scores["seed_accounts"].items()
            }
            spellings = reader.spellings(database, list(accounts))
            facts = page.Facts(
                collection=dict(database.run("study/counts")[0]),
                population=filtering.current(workspace),
                model=training.settings_used(trained),
                training={**trained.settings, **trained.scores, "seed": trained.seed},
                seeds={name: (display, accounts[name]) for name, display in spellings.items()},
                found={str(run.topic): run.scores for run in topics},
                calibrated=all(run.settings["method"] == SPREAD for run in topics),
                fingerprint=fingerprint,
            )
            write_text(path, page.render(stances, facts))
    return path
