"""Fine-tune in several processes, one for each GPU, through accelerate."""

import json
import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import polars as pl
import torch

from stancegraph import children
from stancegraph.errors import InputError, StancegraphError, require_extra
from stancegraph.faults import shortage
from stancegraph.progress import log
from stancegraph.text import encoder

MOST_PROCESSES = 64


def fine_tune(
    processes: int,
    target: Path,
    base: str,
    examples: pl.DataFrame,
    labels: Sequence[str],
    device: torch.device,
    epochs: int | None,
    seed: int,
) -> None:
    """The model is saved in `target`."""
    require_extra("accelerate")
    most = {"cuda": torch.cuda.device_count(), "cpu": MOST_PROCESSES}.get(device.type, 1)
    if processes > most:
        raise InputError(f"--processes is at most {most} on {device.type} here.")
    # A wrong name is refused here, and the download happens once.
    encoder.load(base, labels, seed)
    with tempfile.TemporaryDirectory(dir=target.parent) as name, ExitStack() as stack:
        folder = Path(name)
        examples.select("text", "label").write_parquet(folder / "examples.parquet")
        job = [name, str(target), base, labels, device.type, epochs, seed, log.level]
        members = [stack.enter_context(_start(job, rank, processes)) for rank in range(processes)]
        for member in members:
            stack.callback(member.kill)
        while None in (endings := [member.poll() for member in members]) and not any(endings):
            time.sleep(0.1)
        if any(endings):
            words = " ".join(path.read_text() for path in folder.glob("failure-*"))
            said = shortage(words) or f"A process of the fine-tuning ended early. {words[:500]}"
            raise StancegraphError(said)


def _start(job: object, rank: int, count: int) -> subprocess.Popen[bytes]:
    places = {"RANK": rank, "LOCAL_RANK": rank, "WORLD_SIZE": count, "LOCAL_WORLD_SIZE": count}
    settings = {name: str(value) for name, value in places.items()} | {
        "MASTER_ADDR": "127.0.0.1",
        "OMP_NUM_THREADS": str(max((os.cpu_count() or 1) // count, 1)),
    }
    if sys.platform == "linux":
        settings |= dict.fromkeys(("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"), "lo")
    return subprocess.Popen(
        children.command(__name__, job),
        env=children.environment() | settings,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
    )


def _take_part(
    folder: str,
    target: str,
    base: str,
    labels: list[str],
    kind: str,
    epochs: int | None,
    seed: int,
    log_level: int,
) -> None:
    from accelerate import Accelerator

    from stancegraph.steps.texts.classifier import fine_tuned

    rank, count = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    log.setLevel(logging.WARNING if rank else log_level)
    # They meet through a file, so that no port is open to the network.
    torch.distributed.init_process_group(
        "nccl" if kind == "cuda" else "gloo",
        f"file://{Path(folder, 'meeting')}",
        rank=rank,
        world_size=count,
    )
    team = Accelerator(cpu=kind == "cpu")
    examples = pl.read_parquet(Path(folder, "examples.parquet"), glob=False)
    device = torch.device("cpu") if kind == "cpu" else team.device
    trained = fine_tuned(base, examples, labels, device, epochs, seed, accelerator=team)
    if team.is_main_process:
        trained.save(target)
    team.wait_for_everyone()


def _end_with_the_command() -> None:
    """Its end of the pipe closes when it dies."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_command, daemon=True).start()
    job = json.loads(sys.argv[1])
    try:
        _take_part(*job)
    except BaseException as error:
        Path(job[0], f"failure-{os.getpid()}").write_text(f"{type(error).__name__}: {error}")
        os._exit(1)
    os._exit(0)
