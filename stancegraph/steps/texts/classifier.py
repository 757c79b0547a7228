"""One transformer and its folder in the study: trained once, never asked twice about a text."""

import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
import xxhash
from numpy.typing import NDArray

from stancegraph.core.texts import TextSettings
from stancegraph.files import private_folder, replacing
from stancegraph.gnn.devices import choose_device
from stancegraph.progress import duration, log, step
from stancegraph.steps.folder import Folder
from stancegraph.steps.texts import team
from stancegraph.text import encoder, fine_tuning, linear, prediction
from stancegraph.text.encoder import Encoder
from stancegraph.workers import Workers

TIMED_TEXTS = 256
CHUNK_TEXTS = {"cpu": 2048, "mps": 8192, "cuda": 50_000}
"""The most work that an interruption loses. A text's last digits depend on its batch, so neither
the pace nor an interruption may move a chunk's bounds."""
LONGEST_SECONDS = 2 * 3600
"""For longer jobs, a linear model stands in."""
TEACHING_TEXTS = {"cpu": 50_000, "mps": 100_000, "cuda": 500_000}
CHECKED_PART = 0.1
LINEAR_CHUNK = 100_000

Logits = NDArray[np.float32]


class Classifier:
    def __init__(self, study: Folder, fingerprint: str, base: str, device: torch.device) -> None:
        self.fingerprint, self.folder = fingerprint, study.text_model(fingerprint)
        self.base, self.device = base, device
        self._weights = self.folder / "transformer"

    @property
    def is_trained(self) -> bool:
        return self._weights.exists()

    @cached_property
    def encoder(self) -> Encoder:
        with step("Loading the model"):
            return encoder.load(str(self._weights) if self.is_trained else self.base)

    def create(self) -> Path:
        private_folder(self.folder.parent)
        self.folder.mkdir(exist_ok=True)
        return self.folder

    def train(
        self, examples: pl.DataFrame, labels: Sequence[str], settings: TextSettings, seed: int
    ) -> None:
        if self.is_trained:
            return
        lesson = self.base, examples, labels, self.device, settings.epochs, seed
        if settings.processes > 1:
            team.fine_tune(settings.processes, draft := self.create() / "unfinished", *lesson)
        else:
            fine_tuned(*lesson).save(str(draft := self.create() / "unfinished"))
        draft.replace(self._weights)

    def logits(self, texts: pl.Series) -> Logits:
        """For a few texts, which are not kept."""
        return prediction.logits(self.encoder, texts.to_list(), self.device)

    def score(
        self, texts: pl.Series, distil: bool | None, workers: Workers
    ) -> tuple[Logits, float | None]:
        """A row for each, and the agreement of the linear model if one stood in."""
        distinct = texts.unique().to_frame("text")
        codes = [xxhash.xxh3_64_intdigest(text.encode()) for text in distinct["text"]]
        # In the order of their codes, any first texts are a random sample.
        distinct = distinct.with_columns(code=pl.Series(codes, dtype=pl.UInt64)).sort("code")
        teaching = min(TEACHING_TEXTS[self.device.type], distinct.height // 2)
        pending, pace = self._pending(distinct), 0.0
        if pending.height:
            # Only a fresh job starts short, so a resumed one goes on with the same chunks.
            is_fresh = pending.height == distinct.height
            first = pending.head(TIMED_TEXTS if is_fresh else CHUNK_TEXTS[self.device.type])
            with step("Timing the model"):
                ((_, pace),) = self._score_chunks([first], workers)
        seconds = pace * pending.height / workers.slots(gpu=True) if pace else 0
        if distil is None and (distil := seconds > LONGEST_SECONDS):
            log.info(
                "The transformer would take %s, so it labels a sample and teaches a linear model "
                "the rest. --no-distil makes it label all.",
                duration(seconds),
            )
        distil = distil and teaching * CHECKED_PART >= 2
        taught = distinct.head(teaching) if distil else distinct
        self._score_all(self._pending(taught), pace, workers)
        scored = taught.join(self._stored(), on="code", maintain_order="left")
        logits, agreement = scored["logits"].to_numpy(), None
        if distil:
            rest, agreement = _by_linear_model(
                scored["text"], logits, distinct["text"].slice(teaching)
            )
            logits = np.concatenate([logits, rest])
        places = texts.to_frame("text").join(
            distinct.with_row_index(), on="text", maintain_order="left"
        )
        return logits[places["index"].to_numpy()], agreement

    def _score_all(self, pending: pl.DataFrame, pace: float, workers: Workers) -> None:
        if pending.is_empty():
            return
        slots = workers.slots(gpu=True)
        place = f"{slots} workers" if slots > 1 else self.device
        about = duration(pace * pending.height / slots)
        with step(f"Labelling {pending.height:,} texts on {place}, in about {about}") as report:
            left = pending.height
            chunks = pending.iter_slices(CHUNK_TEXTS[self.device.type])
            for count, pace in self._score_chunks(chunks, workers):
                left -= count
                report(f"{1 - left / pending.height:.0%}, {duration(pace * left / slots)} left")

    def _score_chunks(
        self, chunks: Iterable[pl.DataFrame], workers: Workers
    ) -> Iterator[tuple[int, float]]:
        """Each one's number of texts and the seconds for each, once it is stored."""
        device = None if workers.are_remote else self.device
        if not device:
            self.encoder.model.cpu()
        for results in workers.each(_scored, chunks, self.encoder, device, gpu=True):
            for scored, seconds in results:
                with replacing(self.create() / f"scores-{scored['code'][0]}.parquet") as draft:
                    scored.write_parquet(draft)
                yield scored.height, seconds / scored.height

    def _stored(self) -> pl.DataFrame:
        parts = [pl.read_parquet(path, glob=False) for path in self.folder.glob("scores-*.parquet")]
        return pl.concat(parts) if parts else pl.DataFrame(schema={"code": pl.UInt64})

    def _pending(self, texts: pl.DataFrame) -> pl.DataFrame:
        return texts.join(self._stored(), on="code", how="anti", maintain_order="left")


def _scored(
    chunk: pl.DataFrame, model: Encoder, device: torch.device | None
) -> Iterator[tuple[pl.DataFrame, float]]:
    """With the seconds that it took. With no device, a worker uses the best that it has."""
    device = device or choose_device("auto")
    texts = chunk["text"].to_list()
    # The first call moves the model, which says nothing of the pace.
    prediction.logits(model, texts[:4], device)
    started = time.perf_counter()
    logits = pl.Series(prediction.logits(model, texts, device))
    yield chunk.select("code", logits=logits), time.perf_counter() - started


def fine_tuned(
    base: str,
    examples: pl.DataFrame,
    labels: Sequence[str],
    device: torch.device,
    epochs: int | None,
    seed: int,
    balanced: bool = True,
    accelerator: Any = None,
) -> Encoder:
    with step(f"Loading {base}"):
        model = encoder.load(base, labels, seed)
    with step(f"Fine-tuning on {examples.height:,} texts on {device}") as report:
        has_warned = False

        def tell(done: float, seconds: float) -> None:
            nonlocal has_warned
            if not has_warned:
                log.info("That will take about %s.", duration(seconds))
            has_warned = True
            report(f"{done:.0%}, {duration(seconds)} left")

        texts, numbers = examples["text"].to_list(), examples["label"].to_numpy()
        fine_tuning.train(model, texts, numbers, device, seed, epochs, balanced, tell, accelerator)
    return model


def _by_linear_model(taught: pl.Series, logits: Logits, rest: pl.Series) -> tuple[Logits, float]:
    checked = int(CHECKED_PART * len(taught))
    with step(f"Labelling {len(rest):,} texts with a linear model") as report:
        student, parts = linear.distilled(taught[checked:].to_list(), logits[checked:]), []
        agrees = student(taught[:checked].to_list()).argmax(axis=1) == logits[:checked].argmax(
            axis=1
        )
        for start in range(0, len(rest), LINEAR_CHUNK):
            parts.append(student(rest.slice(start, LINEAR_CHUNK).to_list()))
            report(f"{min((start + LINEAR_CHUNK) / len(rest), 1):.0%}")
    return np.concatenate(parts, dtype=np.float32), float(agrees.mean())
