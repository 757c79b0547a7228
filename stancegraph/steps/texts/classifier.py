"""One transformer and its folder in the study: trained once, never asked twice about a text."""

import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import torch
import xxhash
from numpy.typing import NDArray

from stancegraph.files import private_folder, replacing
from stancegraph.progress import duration, log, step
from stancegraph.steps.folder import Folder
from stancegraph.text import encoder, fine_tuning, linear, prediction
from stancegraph.text.encoder import Encoder

TIMED_TEXTS = 256
CHUNK_SECONDS = 30
"""The most work that an interruption loses."""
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
        self, examples: pl.DataFrame, labels: Sequence[str], epochs: int | None, seed: int
    ) -> None:
        if not self.is_trained:
            trained = fine_tuned(self.base, examples, labels, self.device, epochs, seed)
            trained.save(str(draft := self.create() / "unfinished"))
            draft.replace(self._weights)

    def logits(self, texts: pl.Series) -> Logits:
        """For a few texts, which are not kept."""
        return prediction.logits(self.encoder, texts.to_list(), self.device)

    def score(self, texts: pl.Series, distil: bool | None) -> tuple[Logits, float | None]:
        """A row for each, and the agreement of the linear model if one stood in."""
        distinct = texts.unique().to_frame("text")
        codes = [xxhash.xxh3_64_intdigest(text.encode()) for text in distinct["text"]]
        # In the order of their codes, any first texts are a random sample.
        distinct = distinct.with_columns(code=pl.Series(codes, dtype=pl.UInt64)).sort("code")
        teaching = min(TEACHING_TEXTS[self.device.type], distinct.height // 2)
        pending, pace = self._pending(distinct), 0.0
        if pending.height:
            self.logits(pending["text"].head(4))
            pace = self._score_chunk(pending.head(TIMED_TEXTS))
        if distil is None and (distil := pace * pending.height > LONGEST_SECONDS):
            log.info(
                "The transformer would take %s, so it labels a sample and teaches a linear model "
                "the rest. --no-distil makes it label all.",
                duration(pace * pending.height),
            )
        distil = distil and teaching * CHECKED_PART >= 2
        taught = distinct.head(teaching) if distil else distinct
        self._score_all(self._pending(taught), pace)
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

    def _score_all(self, pending: pl.DataFrame, pace: float) -> None:
        if pending.is_empty():
            return
        with step(
            f"Labelling {pending.height:,} texts on {self.device}, in about "
            f"{duration(pace * pending.height)}"
        ) as report:
            done = 0
            while done < pending.height:
                chunk = pending.slice(done, max(int(CHUNK_SECONDS / pace), 1))
                pace, done = self._score_chunk(chunk), done + chunk.height
                report(
                    f"{done / pending.height:.0%}, {duration(pace * (pending.height - done))} left"
                )

    def _score_chunk(self, chunk: pl.DataFrame) -> float:
        """Returns the seconds for each text."""
        started = time.perf_counter()
        scored = chunk.select("code", logits=pl.Series(self.logits(chunk["text"])))
        with replacing(self.create() / f"scores-{chunk['code'][0]}.parquet") as draft:
            scored.write_parquet(draft)
        return (time.perf_counter() - started) / chunk.height

    def _stored(self) -> pl.DataFrame:
        parts = [pl.read_parquet(path, glob=False) for path in self.folder.glob("scores-*.parquet")]
        return pl.concat(parts) if parts else pl.DataFrame(schema={"code": pl.UInt64})

    def _pending(self, texts: pl.DataFrame) -> pl.DataFrame:
        return texts.join(self._stored(), on="code", how="anti", maintain_order="left")


def fine_tuned(
    base: str,
    examples: pl.DataFrame,
    labels: Sequence[str],
    device: torch.device,
    epochs: int | None,
    seed: int,
    balanced: bool = True,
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
        fine_tuning.train(model, texts, numbers, device, seed, epochs, balanced, tell)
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
