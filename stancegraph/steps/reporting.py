"""Gather every current result, and write the report."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from stancegraph import __version__
from stancegraph.core.seeds import Topic
from stancegraph.errors import InputError
from stancegraph.files import check_folder, replacing, write_text
from stancegraph.graph import lookup, properties, runs
from stancegraph.graph.history import History
from stancegraph.progress import log, step
from stancegraph.steps.workspace import Workspace

if TYPE_CHECKING:
    from stancegraph.loaders.labels import Labels
    from stancegraph.report.material import Crowd, Material

FORMATS = ("svg", "pdf", "png")


def report(
    workspace: Workspace,
    output: Path | None,
    figures: Path | None = None,
    themes: "Labels | None" = None,
) -> Path:
    if output:
        check_folder(output)
    if figures and (figures.is_file() or not figures.parent.is_dir()):
        raise InputError(f"Cannot make a folder {figures} for the figures.")
    path = output or workspace.folder.report
    with workspace.folder.exclusive():
        if themes is not None:
            _remember_themes(workspace, themes)
        wanted = _fingerprint(workspace.history())
        if not figures and path.is_file() and wanted.encode() in path.read_bytes():
            return path
        material = gather(workspace)
        with step("Writing the report"):
            from stancegraph.report import page

            written = page.write(material, FORMATS if figures else FORMATS[:1])
            write_text(path, written.html)
    if figures:
        figures.mkdir(exist_ok=True)
        tables = {name: text.encode() for name, text in written.tables().items()}
        for name, content in (written.figures | tables).items():
            with replacing(figures / name) as draft:
                draft.write_bytes(content)
    return path


def gather(workspace: Workspace) -> "Material":
    from stancegraph.graph import reader, results
    from stancegraph.report.material import Debate, Material
    from stancegraph.steps import filtering, growing, spreading, training

    population, history = filtering.current(workspace), workspace.history()
    stances, analyses = _shown(history)
    outdated = sorted(
        {run.command for run in history.analyses() if run not in analyses} - {"similar"}
    )
    for command in outdated:
        log.warning("The report leaves out outdated results. Run `stancegraph %s`.", command)
    trained = history.training() if stances else None
    debates = [
        Debate(
            properties.word(found.topic.name),
            found,
            spreading.locate(workspace, history, found.topic),
            run,
            _tones(workspace, analyses, found.topic),
        )
        for run, found in zip(
            stances, results.read_stances(workspace.database(), stances)[1], strict=True
        )
    ]
    trees = (growing.stored_tree(workspace, run) for run in analyses if run.kind == "tree")
    return Material(
        _fingerprint(history),
        reader.sizes(workspace.database()),
        population,
        _crowd(workspace, history, trained),
        debates,
        trained,
        training.settings_used(trained) if trained else None,
        analyses,
        next(trees, None),
        outdated,
    )


def _shown(history: History) -> tuple[list[runs.Run], list[runs.Run]]:
    """The stances, which must be current, and the other analyses that are."""
    history.require_collection()
    analyses = list(filter(history.is_current, history.analyses()))
    return history.any_stances() if analyses else history.stances_on(None), analyses


def _fingerprint(history: History) -> str:
    stances, analyses = _shown(history)
    shown = [run.identity for run in (*stances, *analyses, history.last("themes")) if run]
    return runs.fingerprint(__version__, history.population, shown)


def _remember_themes(workspace: Workspace, table: "Labels") -> None:
    from stancegraph.loaders import themes

    settings, history = {"themes": themes.read(table)}, workspace.history()
    history.require_collection()
    if not (last := history.last("themes")) or last.settings != settings:
        runs.note(workspace.database(), runs.Run("themes", "", settings))


def _crowd(workspace: Workspace, history: History, trained: runs.Run | None) -> "Crowd":
    from stancegraph.report.material import Crowd, Embeddings
    from stancegraph.steps import training

    usage, embeddings = workspace.usage(history.population), None
    if trained and training.has_weights(workspace, trained):
        users, hashtags = training.embeddings(workspace, trained, usage)
        of_authors = users[usage.users["author"].to_numpy()]
        embeddings = Embeddings(of_authors, hashtags, training.text_vectors(workspace, trained))
    return Crowd(
        usage.of_authors(),
        workspace.activity(history.population),
        partial(lookup.spellings, workspace.database()),
        embeddings,
        themes.settings["themes"] if (themes := history.last("themes")) else {},
    )


def _tones(workspace: Workspace, analyses: list[runs.Run], topic: Topic) -> dict[str, float]:
    """None without a labelling of sentiment that has a positive and a negative class."""
    for run in analyses:
        if run.kind == "text affect" and run.settings["name"] == "sentiment":
            named = properties.of_affect("sentiment", run.settings["labels"]).probabilities
            by_start = {label[:3]: name for label, name in named.items()}
            if {"pos", "neg"} <= by_start.keys():
                poles = {"positive": by_start["pos"], "negative": by_start["neg"]}
                rows = workspace.database().run("read/tones", hashtags=topic.hashtags, **poles)
                return dict(map(tuple, rows))
    return {}
