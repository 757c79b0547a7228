"""Where torch computes."""

import torch

from stancegraph.errors import InputError


def choose_device(name: str, mps: bool = False) -> torch.device:
    """`auto` is CUDA where there is one, else Apple's GPU if `mps` allows, else the CPU."""
    apple = ["mps"] if mps and torch.backends.mps.is_available() else []
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if apple else "cpu"
    available = ["cpu", *apple, *(f"cuda:{number}" for number in range(torch.cuda.device_count()))]
    if ("cuda:0" if name == "cuda" else name) not in available:
        raise InputError(f"There is no device {name!r} here. Choose auto, {', '.join(available)}.")
    return torch.device(name)
