"""Score texts with an encoder, as fast as the device allows."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from stancegraph.text.encoder import Encoder, by_length, quickest_type

BATCH_TOKENS = {"cpu": 1024, "mps": 8192, "cuda": 32_768}
"""On a CPU, a batch's activations then stay in the cache."""


def logits(encoder: Encoder, texts: Sequence[str], device: torch.device) -> NDArray[np.float32]:
    """The encoder stays on the device, in reduced precision if that is quicker there."""
    found = np.zeros((len(texts), len(encoder.labels)), np.float32)
    if not len(texts):
        return found
    encoder.model.to(device, quickest_type(device)).eval()
    rows = encoder.tokens(texts)
    batches = list(by_length(np.array([len(row) for row in rows]), BATCH_TOKENS[device.type]))
    with torch.inference_mode():
        scores = torch.cat([encoder.logits([rows[n] for n in batch]) for batch in batches])
    found[np.concatenate(batches)] = scores.float().cpu().numpy()
    return found
