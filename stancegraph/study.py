"""The Python API: the verbs of the command line, returning data frames and result objects.

Each verb imports its step when called, so that a quick command doesn't wait for torch or Polars.
"""

from __future__ import annotations

import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from stancegraph.core.choices import SPREAD
from stancegraph.core.texts import TextSettings
from stancegraph.core.trees import Tree, TreeSettings
from stancegraph.cypher import library
from stancegraph.errors import require_extra
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.steps import named_queries, querying, serving
from stancegraph.steps.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd
    from py2neo.ogm import Repository
    from torch_geometric.data import HeteroData

    from stancegraph.core.evaluation import Evaluation
    from stancegraph.core.filters import Population
    from stancegraph.core.seeds import Topic
    from stancegraph.core.texts import Labelling
    from stancegraph.loaders.labels import Labels
    from stancegraph.loaders.seeds import Seeds
    from stancegraph.steps.classifying import Answer
    from stancegraph.steps.crossing import Crossing
    from stancegraph.steps.doctor import Check
    from stancegraph.steps.explaining import Explanation
    from stancegraph.steps.exports.networks import Network
    from stancegraph.steps.feeling import Emotions
    from stancegraph.steps.forgetting import Forgetting
    from stancegraph.steps.inspection import Inspection
    from stancegraph.steps.interests import Vectors
    from stancegraph.steps.loading import Loaded
    from stancegraph.steps.main_job import Outcome
    from stancegraph.steps.seeding import Review, Suggestion
    from stancegraph.steps.sharing import Division
    from stancegraph.steps.similar_users import Similar
    from stancegraph.steps.texts.subjects import Keywords
    from stancegraph.steps.training import Training

Files = str | Path | Sequence[str | Path]
DEFAULT_SETTINGS = TrainingSettings()
DEFAULT_TEXT_SETTINGS = TextSettings()
DEFAULT_TREE_SETTINGS = TreeSettings()


class Study:
    """A folder with its own Neo4j, runs and report.

    The server starts on first use. It stops on `close`, at the end of a `with` block, or when
    Python exits. With `neo4j`, the study lives on that server instead. With `ray`, files are read
    and posts are labelled on the cluster at that address.
    """

    def __init__(
        self, folder: str | Path = "study", neo4j: str | None = None, ray: str | None = None
    ) -> None:
        self._workspace = Workspace(Path(folder), neo4j, ray)
        self.folder = self._workspace.folder.path
        weakref.finalize(self, self._workspace.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._workspace.close()

    @staticmethod
    def inspect(files: Files, *, ray: str | None = None, **reading: Any) -> Inspection:
        """Count what files hold, with no database. Takes the reading options of `load`."""
        from stancegraph.loaders.options import ReadOptions
        from stancegraph.steps import inspection

        return inspection.inspect(_paths(files), ReadOptions(**reading), ray)

    def run(
        self,
        files: Files,
        seeds: Seeds,
        *,
        method: str = SPREAD,
        drop_others: bool = False,
        settings: TrainingSettings = DEFAULT_SETTINGS,
        seed: int = 0,
        device: str = "auto",
        **reading: Any,
    ) -> Outcome:
        """The main job: `load`, `train`, `stance` and `report`, each only if out of date."""
        from stancegraph.loaders.options import ReadOptions
        from stancegraph.steps import main_job

        job = main_job.Job(method, drop_others, settings, seed, device)
        return main_job.run(self._workspace, _paths(files), ReadOptions(**reading), seeds, job)

    def demo(self, *, seed: int = 0, device: str = "auto") -> Outcome:
        """The main job on a generated collection, whose files are left in `demo-files`."""
        from stancegraph.steps import main_job

        return main_job.demo(self._workspace, main_job.Job(seed=seed, device=device))

    @staticmethod
    def demo_files(folder: str | Path) -> dict[str, Path]:
        """Write the demo's files into a new folder, to try the steps on."""
        from stancegraph.steps import main_job

        return main_job.demo_files(Path(folder))

    def load(self, files: Files = (), *, keep_partial: bool = False, **reading: Any) -> Loaded:
        """Add files or folders of posts, profiles and follows.

        The reading options are `columns`, `keep`, `platform`, `dates`, `encoding`, `followers_of`
        and `followed_by`.
        """
        from stancegraph.loaders.options import ReadOptions
        from stancegraph.steps import loading

        return loading.load(self._workspace, _paths(files), ReadOptions(**reading), keep_partial)

    def filter(
        self, *, clear: bool = False, platform: str | None = None, **filters: Any
    ) -> Population:
        """Choose who and what is analysed. Filters replace the earlier ones; none shows those.

        They are `since`, `until`, `languages`, `retweets`, `exclude`, `locations`, `outlets`,
        `min_outlets`, `max_outlets`, `max_posts_per_day` and `min_posts`.
        """
        from stancegraph.steps import filtering

        if clear or filters:
            return filtering.set_filters(self._workspace, filters, platform)
        return filtering.current(self._workspace)

    def train(
        self, settings: TrainingSettings = DEFAULT_SETTINGS, *, seed: int = 0, device: str = "auto"
    ) -> Training:
        """Learn user and hashtag embeddings. Needs no seeds."""
        from stancegraph.steps import training

        return training.train(self._workspace, settings, seed, device)

    def stance(
        self, seeds: Seeds | None = None, *, method: str = SPREAD, drop_others: bool = False
    ) -> Answer:
        """Classify every author on the seeds' topics, and bring the study's others up to date."""
        from stancegraph.steps import classifying

        return classifying.classify(self._workspace, _topics(seeds), method, drop_others)

    def shares(
        self,
        output: str | Path | None = None,
        *,
        topic: str | None = None,
        by: str | None = None,
        coded: Labels | Sequence[Labels] = (),
        compare: bool = False,
    ) -> Division:
        """Each side's share with its interval: overall, or `by` a profile column or month.

        `coded` is a sheet from `sample`, or two coders' sheets. `compare` adds the earlier runs.
        """
        from stancegraph.steps import sharing

        sheets = list(coded) if isinstance(coded, list | tuple) else [coded]
        division = sharing.divide(self._workspace, topic, by, sheets, compare)
        if output is not None:
            from stancegraph.steps.exports import summaries, writing

            writing.check_destination(Path(output))
            summaries.write_shares(division, Path(output))
        return division

    def sample(
        self,
        output: str | Path | None = None,
        *,
        size: int = 200,
        topic: str | None = None,
        group: str = "all",
        posts: bool = False,
        keywords: Keywords = (),
        seed: int = 0,
    ) -> pd.DataFrame:
        """Random authors to code by hand, or with `posts` a topic's posts, without predictions."""
        from stancegraph.steps import sampling
        from stancegraph.steps.texts import browsing

        path = _path(output)
        if posts:
            return browsing.draw(self._workspace, path, size, keywords, topic, seed).to_pandas()
        return sampling.draw(self._workspace, path, size, topic, group, seed).to_pandas()

    def explain(self, user: str | int, *, topic: str | None = None) -> list[Explanation]:
        """What moved the probabilities of the author with this handle or id, on each topic."""
        from stancegraph.steps import explaining

        return explaining.explain(self._workspace, str(user), topic)

    def suggest_seeds(
        self,
        seeds: Seeds | None = None,
        output: str | Path | None = None,
        *,
        topic: str | None = None,
        divides: bool = False,
        count: int = 8,
        examples: int = 2,
    ) -> list[Suggestion]:
        """More hashtags for these seeds' sides or the study's. With none, the main divides."""
        from stancegraph.steps import seeding
        from stancegraph.steps.exports import summaries, writing

        writing.check_new_destination(_path(output))
        found = seeding.suggest(self._workspace, _topics(seeds), topic, count, examples, divides)
        if output is not None:
            summaries.write_suggestions(found, Path(output))
        return found

    def check_seeds(self, seeds: Seeds | None = None, *, topic: str | None = None) -> list[Review]:
        """Judge these seeds or the study's, and name hashtags that they lack."""
        from stancegraph.steps import seeding

        return seeding.check(self._workspace, _topics(seeds), topic)

    def similar(self, via: str = "retweets", *, device: str = "auto") -> Similar:
        """Link each user to her 20 most similar by PathSim, along `retweets` or `replies`."""
        from stancegraph.steps import similar_users

        return similar_users.find(self._workspace, via, device)

    def evaluate(
        self,
        output: str | Path | None = None,
        *,
        full: bool = False,
        folds: int | None = None,
        truth: Labels | None = None,
        seed: int = 0,
        device: str = "auto",
    ) -> Evaluation:
        """Score the study's method beside others, on hidden posts or on the labels in `truth`."""
        from stancegraph.steps import evaluating
        from stancegraph.steps.exports import summaries

        write = summaries.evaluation_writer(output)
        request = evaluating.Request(full, folds, truth, seed, device)
        return write(evaluating.evaluate(self._workspace, request))

    def text_hashtags(
        self,
        keywords: Keywords = (),
        output: str | Path | None = None,
        *,
        topic: str | None = None,
        count: int = 50,
        examples: int = 20,
    ) -> list[Suggestion]:
        """The top hashtags of the posts that have these keywords, with sample posts."""
        from stancegraph.steps.exports import summaries, writing
        from stancegraph.steps.texts import browsing

        writing.check_new_destination(_path(output))
        found = browsing.top_hashtags(self._workspace, keywords, topic, count, examples)
        if output is not None:
            summaries.write_suggestions(found, Path(output))
        return found

    def text_stance(
        self,
        seeds: Seeds | None = None,
        keywords: Keywords = (),
        *,
        topic: str | None = None,
        settings: TextSettings = DEFAULT_TEXT_SETTINGS,
        seed: int = 0,
        device: str = "auto",
    ) -> list[Labelling]:
        """Fine-tune on the seeds' posts, and label each post on a topic and its author."""
        from stancegraph.steps.texts import stances

        return stances.label(
            self._workspace, _topics(seeds), keywords, topic, settings, seed, device
        )

    def text_evaluate(
        self,
        output: str | Path | None = None,
        *,
        topic: str | None = None,
        gold: Labels | None = None,
        ablation: bool = False,
        device: str = "auto",
    ) -> Evaluation:
        """Score the stance model beside the baselines, on held-out posts or on those in `gold`."""
        from stancegraph.steps.exports import summaries
        from stancegraph.steps.texts import judging

        write = summaries.evaluation_writer(output)
        return write(judging.evaluate(self._workspace, topic, gold, ablation, device))

    def text_affect(
        self,
        affect: str,
        train: Labels | None = None,
        *,
        settings: TextSettings = DEFAULT_TEXT_SETTINGS,
        seed: int = 0,
        device: str = "auto",
    ) -> Labelling:
        """Label every post's `sentiment` or `emotion`, perhaps after training on labelled texts."""
        from stancegraph.steps.texts import affects

        return affects.label(self._workspace, affect, train, settings, seed, device)

    def cross_topic(
        self, output: str | Path | None = None, *, target: str | None = None, seed: int = 0
    ) -> Crossing:
        """How the stances from `text_stance` go together, and each predicted from the others."""
        from stancegraph.steps import crossing
        from stancegraph.steps.exports import summaries

        write = summaries.evaluation_writer(output)
        found = crossing.cross(self._workspace, target, seed)
        write(found.evaluation())
        return found

    def tree(
        self, settings: TreeSettings = DEFAULT_TREE_SETTINGS, output: str | Path | None = None
    ) -> Tree:
        """Arrange the trendy hashtags by the users that they share. `output` is GEXF or a table."""
        from stancegraph.steps import interests

        return interests.tree(self._workspace, settings, _path(output))

    def emotions(
        self,
        output: str | Path | None = None,
        *,
        columns: Sequence[str] = (),
        targets: Sequence[str] = (),
        min_posts: int = 10,
        seed: int = 0,
    ) -> Emotions:
        """Predict users' mean emotions from their interests, or any `targets` of theirs.

        The emotions are those from `text_affect`, or the posts' own `columns`.
        """
        from stancegraph.steps import feeling
        from stancegraph.steps.exports import summaries, writing

        writing.check_destination(_path(output))
        found = feeling.regress(self._workspace, _names(columns), _names(targets), min_posts, seed)
        if output is not None:
            summaries.write_regressions(found.regressions, Path(output))
        return found

    def export_vectors(
        self, output: str | Path | None = None, *, kind: str = "semantic"
    ) -> Vectors:
        """Each author's `semantic` or `baseline` vector over the tree's hashtags."""
        from stancegraph.steps import interests

        return interests.vectors(self._workspace, kind, _path(output))

    def report(
        self,
        output: str | Path | None = None,
        *,
        figures: str | Path | None = None,
        themes: Labels | None = None,
    ) -> Path:
        """Write the report, by default to `report.html` in the study.

        `figures` is a folder for each figure's files. `themes` is a table of hashtags by theme.
        """
        from stancegraph.steps import reporting

        return reporting.report(self._workspace, _path(output), _path(figures), themes)

    def export_users(
        self, output: str | Path | None = None, *, pseudonymise: bool = False
    ) -> pd.DataFrame:
        """A row per author and topic, also written to `output` if that is given."""
        from stancegraph.steps.exports import tables

        return tables.export_users(self._workspace, _path(output), pseudonymise)

    def export_posts(
        self, output: str | Path | None = None, *, pseudonymise: bool = False
    ) -> pd.DataFrame:
        """A row per collected post, with the labels that the text models gave it."""
        from stancegraph.steps.exports import post_table, tables

        return tables.export(self._workspace, _path(output), post_table.whole, pseudonymise)

    def write_posts(self, output: str | Path, *, pseudonymise: bool = False) -> int:
        """The same file as `export_posts`, without holding it in memory. Returns its rows."""
        from stancegraph.steps.exports import post_table

        return post_table.write(self._workspace, Path(output), pseudonymise)

    def export_hashtags(self, output: str | Path | None = None) -> pd.DataFrame:
        """A row per hashtag, with its use, its place in the tree and how its authors divide."""
        from stancegraph.steps.exports import tables

        return tables.export(self._workspace, _path(output), tables.hashtags)

    def export_embeddings(
        self, output: str | Path | None = None, *, of: str = "users", pseudonymise: bool = False
    ) -> pd.DataFrame:
        """A row for each of the `users` or `hashtags`, and a column per dimension."""
        from stancegraph.steps.exports import tables

        return tables.export(self._workspace, _path(output), tables.embeddings, of, pseudonymise)

    def export_network(
        self,
        output: str | Path | None = None,
        *,
        kind: str = "retweets",
        pseudonymise: bool = False,
    ) -> Network:
        """Its `nodes` and `edges` as data frames, and `to_networkx()`."""
        from stancegraph.steps.exports import networks

        return networks.export(self._workspace, _path(output), kind, pseudonymise)

    def export_replication(self, output: str | Path) -> Path:
        """A zip archive of post ids, seeds, settings, aggregate tables and commands."""
        from stancegraph.steps.exports import replication

        return replication.write(self._workspace, Path(output))

    def export_bloom(self, output: str | Path, *, topic: str | None = None) -> Path:
        """A Bloom perspective for one topic."""
        from stancegraph.steps.exports import bloom

        return bloom.write(self._workspace, topic, Path(output))

    def export_style(self, output: str | Path, *, topic: str | None = None) -> Path:
        """A style sheet with which Browser colours users by their stance on one topic."""
        from stancegraph.steps.exports import looks

        return looks.write_style(self._workspace, topic, Path(output))

    def to_pyg(self) -> HeteroData:
        """Users and hashtags with their embeddings, stances and links, for PyTorch Geometric."""
        from stancegraph.steps.exports import geometric

        return geometric.hetero_data(self._workspace)

    def to_py2neo(self) -> Repository:
        """For the object models in `stancegraph.graph.objects`."""
        require_extra("py2neo")
        from stancegraph.graph import objects

        return objects.repository(self._workspace.database().address)

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> pd.DataFrame:
        """Run Cypher or a named query, read-only unless `write` is set."""
        import pandas as pd

        result = self.query_rows(cypher, parameters, write=write)
        # pd.array keeps whole numbers exact in a column with gaps.
        columns = {name: [row[name] for row in result.rows] for name in result.columns}
        return pd.DataFrame(
            {
                name: pd.array(cells) if _are_whole_with_gaps(cells) else pd.Series(cells)
                for name, cells in columns.items()
            }
        )

    def query_rows(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> querying.Rows:
        """As `query`, but with the rows as plain dictionaries."""
        return querying.query(self._workspace, cypher, parameters or {}, write)

    @staticmethod
    def named_queries() -> list[library.NamedQuery]:
        """Those that `query` takes in place of Cypher."""
        return list(library.queries().values())

    def query_text(self, name: str, parameters: Mapping[str, Any] | None = None) -> str:
        """A named query with its parameters, to paste into Browser."""
        prepared = named_queries.prepare(self._workspace, name, parameters or {})
        return named_queries.for_browser(*prepared)

    def forget(self, users: str | int | Sequence[str | int]) -> Forgetting:
        """Remove accounts and their posts for good, and keep them out of later loads."""
        from stancegraph.steps import forgetting

        listed = [users] if isinstance(users, str | int) else users
        return forgetting.forget(self._workspace, [str(user) for user in listed])

    def db_dump(self, output: str | Path) -> Path:
        """Write the graph as a file that Neo4j Desktop, Aura and `db_restore` load."""
        from stancegraph.steps import dumping

        return dumping.dump(self._workspace, Path(output))

    def db_restore(self, dump: str | Path) -> dict[str, int]:
        """Fill a new study from a dump, and count what it holds."""
        from stancegraph.steps import dumping

        return dumping.restore(self._workspace, Path(dump))

    def db_start(self) -> serving.ServerStatus:
        """Start the server, and leave it up until `db_stop`, even after Python exits."""
        return serving.start(self._workspace)

    def db_stop(self) -> serving.ServerStatus:
        return serving.stop(self._workspace)

    def db_status(self) -> serving.ServerStatus:
        return serving.status(self._workspace)

    def doctor(self) -> list[Check]:
        """Check the machine and the study."""
        from stancegraph.steps import doctor

        return doctor.examine(self._workspace)


def _paths(files: Files) -> list[str | Path]:
    return [files] if isinstance(files, str | Path) else list(files)


def _path(output: str | Path | None) -> Path | None:
    return None if output is None else Path(output)


def _names(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _topics(seeds: Seeds | None) -> list[Topic]:
    from stancegraph.loaders import seeds as seed_loader

    return [] if seeds is None else seed_loader.read(seeds)


def _are_whole_with_gaps(cells: list[Any]) -> bool:
    return set(map(type, cells)) == {int, type(None)}
