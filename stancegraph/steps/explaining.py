"""Say what moved one account's probabilities."""

from dataclasses import dataclass
from typing import Any

from stancegraph.core.choices import OF_ACCOUNTS, SPREAD
from stancegraph.cypher.runner import Database
from stancegraph.errors import InputError, StudyError
from stancegraph.graph import lookup, properties, runs
from stancegraph.steps.details import Details
from stancegraph.steps.workspace import Workspace


@dataclass(frozen=True)
class Reason:
    kind: str
    """A channel, or start, seeds, caution or known."""
    name: str | None
    """A feature. None for the sum of a channel's weaker ones."""
    log_odds: float
    """For `side` and against `rival`."""


@dataclass(frozen=True)
class Explanation:
    user_id: str | None
    username: str | None
    topic: str
    stance: str
    silent: bool
    evidence: int
    probabilities: dict[str, float]
    side: str
    """The likeliest."""
    rival: str
    """The next."""
    reasons: list[Reason]
    """The strongest first. They add up to the log of the odds between the two."""


def explain(workspace: Workspace, user: str, topic: str | None) -> list[Explanation]:
    with workspace.folder.exclusive():
        chosen = workspace.history().stances_on(topic)
        if any(run.settings["method"] != SPREAD for run in chosen):
            raise StudyError(
                "Scores from --method affinity come from embeddings, and cannot be split into "
                "reasons. Run `stancegraph stance` first."
            )
        return [_explain(workspace, user.strip(), run) for run in chosen]


def _explain(workspace: Workspace, user: str, run: runs.Run) -> Explanation:
    topic, database = run.seeds, workspace.database()
    named = properties.of_topic(topic)
    account = _account(database, user, named.all(), topic.hashtags)
    values = dict(zip(named.all(), account["values"], strict=True))
    probabilities = {side: values[name] for side, name in named.probabilities.items()}
    side, rival = sorted(probabilities, key=lambda side: -probabilities[side])[:2]
    parts = Details(workspace.folder, run).reasons(account["key"]).rows()
    accounts = [name for kind, name, _ in parts if name and kind in OF_ACCOUNTS]
    hashtags = [name for kind, name, _ in parts if name and kind == "hashtags"]
    handles = {row["key"]: row["name"] for row in database.run("read/handles", keys=accounts)}
    spellings = lookup.spellings(database, hashtags + account["hashtags"])

    def shown(kind: str, name: str | None) -> str | None:
        if kind == "seeds":
            return " ".join(
                f"#{spellings[seed]}"
                for seed in sorted(account["hashtags"])
                if seed not in topic.unsided
            )
        if name and kind == "hashtags":
            return f"#{spellings[name]}"
        return handles.get(name, name) if kind in OF_ACCOUNTS else name

    reasons = [Reason(kind, shown(kind, name), log_odds) for kind, name, log_odds in parts]
    return Explanation(
        account["user_id"],
        account["username"],
        topic.name,
        values[named.stance],
        values[named.silent],
        values[named.evidence],
        probabilities,
        side,
        rival,
        sorted(reasons, key=lambda reason: -abs(reason.log_odds)),
    )


def _account(database: Database, user: str, wanted: list[str], hashtags: list[str]) -> Any:
    found = lookup.account(database, user)
    if not found.is_author:
        raise InputError(f"{user} has no collected post, and only authors get a stance.")
    if found.is_left_out:
        raise InputError(f"The study's filters leave {user} out. See `stancegraph filter`.")
    return database.run("read/account", key=found.key, properties=wanted, hashtags=hashtags)[0]
