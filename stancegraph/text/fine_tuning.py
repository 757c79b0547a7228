"""Train an encoder to label texts."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import get_linear_schedule_with_warmup

from stancegraph.text.encoder import Encoder, quickest_type

BATCH = 32
BATCHES_SORTED_TOGETHER = 20
EPOCHS, MOST_EPOCHS = 2, 6
FEWEST_STEPS = 150
"""A small sample gets more epochs, to reach this."""
WARM_UP = 0.1
TIMED_STEPS = slice(2, 8)

Report = Callable[[float, float], None]
"""Takes the part done, and the seconds that the rest will take."""


def epochs_for(count: int) -> int:
    return int(np.clip(np.ceil(FEWEST_STEPS * BATCH / count), EPOCHS, MOST_EPOCHS))


def learning_rate(encoder: Encoder) -> float:
    """The usual 5e-5 for six layers of 768. Narrower and shallower models bear more."""
    config = encoder.model.config
    return float(5e-5 * 768 / config.hidden_size * (6 / config.num_hidden_layers) ** 0.5)


def train(
    encoder: Encoder,
    texts: Sequence[str],
    labels: NDArray[np.int64],
    device: torch.device,
    seed: int,
    epochs: int | None = None,
    balanced: bool = True,
    report: Report = lambda *_: None,
    accelerator: Any = None,
) -> None:
    """If `balanced`, every class weighs the same in the loss, whatever its number of texts.

    With an `accelerator`, each of its processes takes a batch of every step.
    """
    torch.manual_seed(seed)
    model, rows = encoder.model.to(device, torch.float32).train(), encoder.tokens(texts)
    lengths, random = np.array([len(row) for row in rows]), np.random.default_rng(seed)
    batches = [
        batch for _ in range(epochs or epochs_for(len(rows))) for batch in _batches(lengths, random)
    ]
    # A few thousand posts can teach the word vectors little, and they are most of a small model.
    model.get_input_embeddings().requires_grad_(False)
    attention = model.config._attn_implementation
    if device.type == "cpu":
        _suit_cpu(model)
    learning = [parameter for parameter in model.parameters() if parameter.requires_grad]
    rate, classes = learning_rate(encoder), len(encoder.labels)
    if accelerator:
        count = accelerator.num_processes
        batches = [
            batches[(n + accelerator.process_index) % len(batches)]
            for n in range(0, len(batches), count)
        ]
        encoder, rate = replace(encoder, model=accelerator.prepare(model)), rate * count**0.5
    optimiser = torch.optim.AdamW(learning, rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, int(WARM_UP * len(batches)), len(batches))
    kind = torch.float32 if device.type == "mps" else quickest_type(device)
    scaler = torch.amp.GradScaler(device.type, enabled=kind == torch.float16)
    counts = np.bincount(labels, minlength=classes)
    weights = len(labels) / len(counts) / counts[labels] if balanced else np.ones(len(labels))
    targets, weighing = (
        torch.tensor(labels, device=device),
        torch.tensor(weights, dtype=torch.float32, device=device),
    )
    tokens = np.cumsum([len(batch) * lengths[batch].max() for batch in batches])
    for step, batch in enumerate(batches):
        if step == TIMED_STEPS.start:
            started = time.perf_counter()
        with torch.autocast(device.type, kind, enabled=kind != torch.float32):
            logits = encoder.logits([rows[n] for n in batch])
        losses = torch.nn.functional.cross_entropy(logits.float(), targets[batch], reduction="none")
        scaler.scale(losses @ weighing[batch] / BATCH).backward()
        scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(learning, 1)
        scaler.step(optimiser)
        scaler.update()
        schedule.step()
        optimiser.zero_grad()
        if step >= TIMED_STEPS.stop:
            pace = (time.perf_counter() - started) / (tokens[step] - tokens[TIMED_STEPS.start - 1])
            report(tokens[step] / tokens[-1], pace * (tokens[-1] - tokens[step]))
    model.eval().set_attn_implementation(attention)


def _batches(
    lengths: NDArray[np.int64], random: np.random.Generator
) -> Iterator[NDArray[np.int64]]:
    """Each of like lengths, in random order."""
    order, span = random.permutation(len(lengths)), BATCH * BATCHES_SORTED_TOGETHER
    order = order[np.lexsort([lengths[order], np.arange(len(order)) // span])]
    for start in random.permutation(np.arange(0, len(order), BATCH)):
        yield order[start : start + BATCH]


def _suit_cpu(model: Any) -> None:
    """There, fused attention has a slow backward pass, and dropout's random numbers are costly."""
    model.set_attn_implementation("eager")
    for name, module in model.named_modules():
        if isinstance(module, torch.nn.Dropout) and name.count(".") > 2:
            module.p = 0
