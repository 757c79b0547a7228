"""What a journal asks for, as one zip archive with no text and no account's stance."""

import json
from importlib import metadata
from pathlib import Path, PurePath
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
from packaging.requirements import Requirement

from stancegraph import __version__
from stancegraph.core.seeds import Topic
from stancegraph.core.spreadsheets import as_text
from stancegraph.core.texts import public_name
from stancegraph.files import check_ending, replacing
from stancegraph.graph import posts
from stancegraph.graph.history import History
from stancegraph.progress import step
from stancegraph.report import page
from stancegraph.steps import reporting
from stancegraph.steps.exports import recipe
from stancegraph.steps.workspace import Workspace

README = """\
# Replication package

Made by stancegraph {version}. It holds no post's text, and no account's name or stance.

| File | Holds |
|---|---|
| `post_ids.csv` | The ids of {ids:,} of the {posts:,} collected posts. Any others had none. |
| `seeds.csv`, `text-seeds.csv`, `themes.csv` | The hashtags that the study was given. |
| `report.html`, `tables/` | The report, and the data of its figures and tables. |
| `runs.json` | Each step's settings, random seed, versions and timings. |
| `requirements.txt` | The versions of the libraries when this was packed. |
| `rerun.sh` | The commands below. |

## Running it again

Collect the posts by their ids, into files with the names below. Posts that have since been deleted
will change the results. Profiles, follows, labels and lists of accounts are not included, nor are
the {known:,} accounts that served as seeds: ask the authors for them.

```sh
{commands}
```
"""


def write(workspace: Workspace, output: Path) -> Path:
    check_ending(output, ".zip")
    with workspace.folder.exclusive():
        material, history = reporting.gather(workspace), workspace.history()
        database = workspace.database()
        ids = posts.by_authors(
            database,
            "Reading the posts' ids",
            lambda keys: pl.DataFrame(
                {"id": database.run("export/post_ids", keys=keys)[0][0]}, {"id": pl.String}
            ),
            everyone=True,
        )
    topics = {
        "seeds": [run.seeds for run in history.any_stances()],
        "text-seeds": [
            run.seeds
            for run in history.labellings("text stance").values()
            if history.is_current(run)
        ],
    }
    commands = "\n".join(recipe.commands(history))
    known = sum(len(names) for topic in topics["seeds"] for names in topic.accounts.values())
    with step("Packing"):
        written = page.write(material)
        themes = [(name, theme) for theme, names in material.crowd.themes.items() for name in names]
        sheets = {
            "post_ids": ids.sort("id"),
            **{name: _seeds(listed) for name, listed in topics.items()},
            "themes": pl.DataFrame(themes, ["hashtag", "theme"], orient="row"),
        }
        files = {
            f"{name}.csv": as_text(rows).write_csv() for name, rows in sheets.items() if rows.height
        } | {
            "README.md": README.format(
                version=__version__,
                ids=ids.height,
                posts=material.collection["posts"],
                known=known,
                commands=commands,
            ),
            **{f"tables/{name}": text for name, text in written.tables().items()},
            "rerun.sh": f"#!/bin/sh\nset -e\n{commands}\n",
            "report.html": written.html,
            "runs.json": json.dumps(_records(history), indent=1, ensure_ascii=False),
            "requirements.txt": _requirements(),
        }
        with replacing(output) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    return output


def _seeds(topics: list[Topic]) -> pl.DataFrame:
    rows = [
        (topic.name, name, side)
        for topic in topics
        for side, names in (*topic.sides.items(), (None, topic.unsided))
        for name in names
    ]
    return pl.DataFrame(rows, dict.fromkeys(("topic", "hashtag", "side"), pl.String), orient="row")


def _records(history: History) -> list[dict[str, Any]]:
    """Less the scores, lists of accounts and folders' names."""
    records = []
    for run in history.runs:
        if not run.complete or run.kind == "forget":
            continue
        settings = dict(run.settings)
        if "seeds" in settings:
            counts = {side: len(own) for side, own in settings["seeds"].get("accounts", {}).items()}
            settings["seeds"] = settings["seeds"] | {"accounts": counts}
        settings |= {
            name: len(settings[name]) for name in ("exclude", "outlets") if name in settings
        }
        if "files" in settings:
            settings["files"] = [
                {"name": PurePath(file["path"]).name, "xxh3_128": file["content"]}
                for file in settings["files"]
            ]
        if settings.get("model"):
            settings["model"] = public_name(settings["model"])
        kept = ("number", "kind", "topic", "seed", "versions", "timings")
        records.append({name: getattr(run, name) for name in kept} | {"settings": settings})
    return records


def _requirements() -> str:
    wanted = map(Requirement, metadata.requires("stancegraph") or ())
    names = [one.name for one in wanted if not one.marker or one.marker.evaluate({"extra": ""})]
    return "".join(f"{name}=={metadata.version(name)}\n" for name in names)
