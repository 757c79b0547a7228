"""Give every author a stance on each topic, and store it."""

from dataclasses import asdict, dataclass

from stancegraph.analytics import affinity
from stancegraph.analytics.seeds import SeedColumns, locate
from stancegraph.analytics.shares import Shares, shares
from stancegraph.core.seeds import Topic
from stancegraph.errors import InputError
from stancegraph.graph import properties, results, runs
from stancegraph.progress import log, step
from stancegraph.steps import training
from stancegraph.steps.workspace import Workspace

METHODS = ("affinity",)


@dataclass(frozen=True)
class Answer:
    shares: list[Shares]
    """For each topic of the study, among all, active and silent authors."""
    method: str = "affinity"
    calibrated: bool = False


def check(topics: list[Topic], method: str) -> None:
    """What can be refused before any work starts."""
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose {' or '.join(METHODS)}.")
    properties.names({topic.name: list(topic.sides) for topic in topics})


def check_seeds_occur(workspace: Workspace, topics: list[Topic]) -> None:
    """Spare the user a training run that a misspelt side would waste."""
    history = workspace.history()
    history.require_collection()
    if not any(run.basis == history.population for run in history.of_kind("train")):
        usage = workspace.usage(history.population)
        for topic in topics if usage.counts.nnz else ():
            locate(topic, usage)


def classify(workspace: Workspace, topics: list[Topic], method: str, drop_others: bool) -> Answer:
    """The study's other topics are kept, and brought up to date from their own seeds."""
    check(topics, method)
    with workspace.folder.exclusive():
        history = workspace.history()
        trained, latest = history.training(), history.topics()
        given = {topic.name.casefold(): topic.name for topic in topics}
        others = {name: run for name, run in latest.items() if name not in given.values()}
        kept = {
            name: Topic.from_record(run.settings["seeds"])
            for name, run in others.items()
            if run.kind == "stance" and not drop_others and name.casefold() not in given
        }
        topics = [*topics, *kept.values()]
        if not topics:
            raise InputError("The study has no topic yet. Name a seed file with --seeds.")
        check(topics, method)
        wanted = {topic.name: _new_run(topic, method, trained) for topic in topics}
        outdated = [
            locate(topic, workspace.usage(history.population))
            for topic in topics
            if not _is_done(wanted[topic.name], latest.get(topic.name))
        ]
        for name in others.keys() - kept.keys():
            with runs.recording(workspace.database(), runs.Run("drop", "", {}, topic=name)):
                results.replace(workspace.database(), _earlier_properties(history, name), None)
        if outdated:
            _classify(workspace, history, outdated, wanted)
        current = workspace.history().stances().values()
        for warning in (warning for run in current for warning in run.scores["warnings"]):
            log.warning("%s", warning)
        return Answer([Shares(**group) for run in current for group in run.scores["shares"]])


def _new_run(topic: Topic, method: str, trained: runs.Run) -> runs.Run:
    settings = {"method": method, "seeds": asdict(topic), "properties": results.names(topic).all()}
    fingerprint = runs.fingerprint(trained.identity, settings)
    return runs.Run("stance", fingerprint, settings, trained.identity, topic.name, trained.seed)


def _is_done(wanted: runs.Run, latest: runs.Run | None) -> bool:
    return latest is not None and latest.complete and latest.fingerprint == wanted.fingerprint


def _classify(
    workspace: Workspace,
    history: runs.History,
    topics: list[SeedColumns],
    wanted: dict[str, runs.Run],
) -> None:
    usage, database = workspace.usage(history.population), workspace.database()
    users, hashtags = training.embeddings(workspace, history.training(), usage)
    for seeds in topics:
        name = seeds.topic.name
        run = wanted[name]
        with step(f"Finding stances on {name}"):
            with run.timing("classify"):
                everyone = affinity.classify(usage.counts, users, hashtags, seeds)
                stances = everyone.of(usage.users["author"].to_numpy())
            run.scores = {
                "shares": [asdict(group) for group in shares(stances)],
                "seed_accounts": seeds.accounts,
                "warnings": seeds.warnings,
            }
            rows = results.stance_rows(usage.users.filter("author")["key"], stances)
            with runs.recording(database, run):
                results.replace(database, _earlier_properties(history, name), rows)


def _earlier_properties(history: runs.History, topic: str) -> set[str]:
    """What may still be on users from this topic: its last complete run's, and any later one's."""
    names: set[str] = set()
    for run in history.runs:
        if run.topic == topic:
            names = (set() if run.complete else names) | set(run.settings.get("properties", ()))
    return names
