"""A Hugging Face classifier with its tokenizer, and batches that waste little on padding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor

from stancegraph.errors import InputError

LONGEST = 128
"""In tokens. Nearly every tweet fits, and a longer post is judged by its start."""

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@dataclass(frozen=True)
class Encoder:
    model: Any
    tokenizer: Any

    @property
    def labels(self) -> list[str]:
        return [str(name) for _, name in sorted(self.model.config.id2label.items())]

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        longest = min(LONGEST, self.tokenizer.model_max_length)
        plain = {"return_attention_mask": False, "return_token_type_ids": False}
        # No token is anywhere near this long, and tokenizing a book would be slow.
        starts = [text[: 20 * LONGEST] for text in texts]
        return self.tokenizer(starts, truncation=True, max_length=longest, **plain)["input_ids"]

    def logits(self, rows: Sequence[list[int]]) -> Tensor:
        lengths = np.array([len(row) for row in rows])
        is_token = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(is_token.shape, self.tokenizer.pad_token_id)
        ids[is_token] = np.concatenate(rows)
        device = self.model.device
        # With no mask, attention takes its fastest path.
        mask = None if is_token.all() else torch.tensor(is_token, device=device)
        return self.model(input_ids=torch.tensor(ids, device=device), attention_mask=mask).logits

    def save(self, folder: str) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def load(name: str, new_labels: Sequence[str] | None = None, seed: int = 0) -> Encoder:
    """From the hub or a folder. With `new_labels`, it gets a head to train. Else it has one."""
    torch.manual_seed(seed)
    head: dict[str, Any] = (
        {}
        if new_labels is None
        else {
            "id2label": dict(enumerate(new_labels)),
            "ignore_mismatched_sizes": True,
            "problem_type": "single_label_classification",
        }
    )
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model, loading = transformers.AutoModelForSequenceClassification.from_pretrained(
            name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True, **head
        )
    except (OSError, ValueError, RuntimeError, ImportError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot load the model {name}. --model takes a name on the Hugging Face hub, which "
            f"needs the network once, or a folder.\n{reason}"
        ) from error
    if tokenizer.pad_token_id is None:
        raise InputError(f"{name} is no encoder such as BERT: its tokenizer cannot pad.")
    if new_labels is None and (loading["missing_keys"] or model.config.num_labels < 2):
        raise InputError(
            f"{name} has not been trained to label texts. Name a file to train it on with --train."
        )
    if new_labels is not None:
        model.config.label2id = {label: number for number, label in enumerate(new_labels)}
    return Encoder(model, tokenizer)


def by_length(lengths: NDArray[np.int64], tokens: int) -> Iterator[NDArray[np.int64]]:
    """Batches of about this many tokens, longest first, so that memory runs out early or never."""
    order, start = np.argsort(-lengths, kind="stable"), 0
    while start < len(order):
        size = max(tokens // lengths[order[start]], 1)
        yield order[start : start + size]
        start += size


def quickest_type(device: torch.device) -> torch.dtype:
    """A CPU without bfloat16 instructions emulates them very slowly."""
    if device.type == "cuda":
        return (
            torch.bfloat16
            if torch.cuda.is_bf16_supported(including_emulation=False)
            else torch.float16
        )
    if device.type == "mps":
        return torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
