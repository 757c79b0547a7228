"""Score a topic's transformer beside the baselines, on held-out or gold labels."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.analytics import evaluation, measures, text_stance
from stancegraph.analytics.text_stance import Correction
from stancegraph.core.evaluation import Evaluation, Score
from stancegraph.core.texts import NO_OPINION
from stancegraph.errors import InputError, StudyError
from stancegraph.files import write_text
from stancegraph.gnn.devices import choose_device
from stancegraph.graph import runs
from stancegraph.loaders import labelled_texts
from stancegraph.loaders.labels import Labels
from stancegraph.steps import labelled
from stancegraph.steps.texts import lessons
from stancegraph.steps.texts.classifier import Classifier, fine_tuned
from stancegraph.steps.texts.lessons import TRANSFORMER
from stancegraph.steps.workspace import Workspace
from stancegraph.text import cleaning, keywords, linear, prediction, weak_labels

NO_OPINIONS = ("noopinion", "nonopinionated", "none", "neither", "neutral")
HELD_OUT = (
    "Held-out posts are by other authors than the training set, and are labelled by their "
    "hashtags. "
    "Many opinions carry no seed, so these labels are themselves often wrong; --gold takes true "
    "ones."
)

Predicted = Mapping[str, NDArray[np.floating]]


def evaluate(
    workspace: Workspace, topic: str | None, gold: "Labels | None", ablation: bool, device: str
) -> Evaluation:
    coded = None if gold is None else labelled_texts.read(gold)
    with workspace.folder.exclusive():
        history = workspace.history()
        scores: list[Score] = []
        notes = [HELD_OUT] if coded is None or ablation else []
        for run in (chosen := history.text_stances(topic)):
            judge = _Judge(workspace, run, device)
            if coded is not None:
                scores += judge.on_gold(labelled.on_topic(coded, run.settings["name"]), notes)
            if ablation:
                scores += judge.ablation()
            elif coded is None:
                scores += judge.on_held_out()
        if not scores:
            raise InputError(
                "There is nothing to score. "
                f"{' '.join(notes if coded is not None else ['No post was held out.'])}"
            )
        found = Evaluation(TRANSFORMER, 0, scores, notes)
        settings = {"name": topic, "truth": coded is not None, "ablation": ablation}
        record = runs.Run(
            "text evaluate",
            runs.fingerprint(settings),
            settings | {"from": [run.identity for run in chosen]},
            history.population,
            scores=asdict(found),
        )
        with runs.recording(workspace.database(), record):
            return found


class _Judge:
    def __init__(self, workspace: Workspace, run: runs.Run, device: str) -> None:
        found = run.scores["labelling"]
        self._run, self._topic, self._seed = run, run.seeds, run.seed or 0
        self._labels = [*self._topic.sides, NO_OPINION]
        self._classifier = Classifier(
            workspace.folder,
            run.scores["classifier"],
            found["model"],
            choose_device(device, mps=True),
        )
        if not self._classifier.is_trained:
            raise StudyError(
                f"The model in {self._classifier.folder} is gone. Run `stancegraph text stance`."
            )
        self._texts = pl.read_parquet(self._classifier.folder / lessons.TEXTS_FILE, glob=False)
        self._size, self._tests = (
            sum(found["trained_on"].values()),
            weak_labels.held_out(self._texts),
        )
        self._examples = weak_labels.stratified(self._texts, self._size)

    def on_held_out(self) -> Iterator[Score]:
        texts = self._tests["text"]
        if len(texts):
            predicted = {
                TRANSFORMER: self._classifier.logits(texts),
                **self._by_baselines(self._examples, texts),
            }
            yield from self._scored("held out", predicted, self._tests["label"].to_numpy())

    def on_gold(self, coded: pl.DataFrame, notes: list[str]) -> Iterator[Score]:
        """If no post is coded as having no opinion, each model has to choose a side."""
        numbers = [self._number(label) for label in coded["label"]]
        coded = coded.with_columns(label=pl.Series(numbers, dtype=pl.Int64), given="label")
        if others := coded.filter(pl.col("label").is_null())["given"].unique().sort().to_list():
            notes.append(labelled.leaving_out(self._topic.name, self._labels, others[0]))
        coded = coded.drop_nulls("label").with_columns(
            hashtags=keywords.hashtags_in(pl.col("text")), text=keywords.masked(pl.col("text"))
        )
        if coded.is_empty():
            return
        weak = (
            coded.select(weak_labels.label(self._topic))
            .to_series()
            .fill_null(len(self._labels) - 1)
            .to_numpy()
        )
        logits, truth = self._classifier.logits(coded["text"]), coded["label"].to_numpy()
        correction, every = Correction(**self._run.scores["correction"]), np.eye(len(self._labels))
        stored = correction.of_opinions(logits, weak)
        has_none = (truth == len(self._labels) - 1).any()
        predicted = {
            "Transformer and hashtags, as stored": every[text_stance.likeliest(stored)]
            if has_none
            else stored,
            TRANSFORMER: logits,
            **self._by_baselines(self._examples, coded["text"]),
            "Hashtags": every[weak],
        }
        kept = slice(None if has_none else -1)
        yield from self._scored(
            "gold", {name: values[:, kept] for name, values in predicted.items()}, truth
        )
        if seen := int(coded["text"].is_in(self._examples["text"].implode()).sum()):
            notes.append(
                f"On {self._topic.name}, {seen:,} of the {coded.height:,} texts were trained on, "
                "with their hashtags' labels."
            )

    def ablation(self) -> Iterator[Score]:
        """The paper's Table 2. Each finished part is kept, so it resumes."""
        for sampling, examples in {
            "random": weak_labels.at_random(self._texts, self._size),
            "stratified": self._examples,
        }.items():
            for masking, column in {"unmasked": "unmasked", "masked": "text"}.items():
                path = (
                    self._classifier.folder
                    / f"ablation-{self._run.number}-{sampling}-{masking}.json"
                )
                if not path.exists():
                    found = self._variant(
                        f"{sampling}, {masking}",
                        examples.with_columns(text=column),
                        sampling == "stratified",
                        masking == "masked",
                    )
                    write_text(path, json.dumps([vars(score) for score in found]))
                yield from (Score(**score) for score in json.loads(path.read_text()))

    def _variant(
        self, title: str, examples: pl.DataFrame, balanced: bool, is_masked: bool
    ) -> Iterator[Score]:
        if self._tests.is_empty():
            return
        classifier, truth = (
            self._classifier,
            np.eye(len(self._labels))[self._tests["label"].to_numpy()],
        )
        model = (
            classifier.encoder
            if balanced and is_masked
            else fine_tuned(
                classifier.base,
                examples,
                self._labels,
                classifier.device,
                self._run.settings["epochs"],
                self._seed,
                balanced,
            )
        )
        for group, column in {"hashtags masked": "text", "hashtags shown": "unmasked"}.items():
            texts = self._tests[column]
            predicted = {
                TRANSFORMER: prediction.logits(model, texts.to_list(), classifier.device),
                **self._by_baselines(examples, texts, balanced),
            }
            for name, values in predicted.items():
                estimate = measures.macro_f1(values.astype(np.float64), truth, self._seed)
                yield Score(
                    "ablation", self._topic.name, f"{name}: {title}", group, "macro-F1", *estimate
                )

    def _by_baselines(
        self, examples: pl.DataFrame, texts: pl.Series, balanced: bool = True
    ) -> Predicted:
        language = cleaning.language_of(self._texts["text"])
        models = linear.baselines(
            examples["text"].to_list(),
            examples["label"].to_numpy(),
            len(self._labels),
            language,
            balanced,
        )
        return {name: model(texts.to_list()) for name, model in models.items()}

    def _scored(
        self, table: str, predicted: Predicted, labels: NDArray[np.int64]
    ) -> Iterator[Score]:
        for name, values in predicted.items():
            yield from evaluation.of_labels(
                table, self._topic.name, name, values.astype(np.float64), labels, self._seed
            )

    def _number(self, label: str) -> int | None:
        numbers = {name.lower(): number for number, name in enumerate(self._labels)}
        letters = "".join(filter(str.isalnum, label.lower()))
        return numbers.get(label.lower(), numbers[NO_OPINION] if letters in NO_OPINIONS else None)
