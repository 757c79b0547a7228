"""From a CSV file to a queryable graph at paper scale: `stancegraph load` beside batched MERGE."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import merge_baseline
from settings import PAPER_SCALE

from stancegraph import Study
from stancegraph.synthetic import generate

RUNS = 3


def time_load(posts, study):
    """The whole command: Python's start, the import, the server's start and stop, the indexes."""
    shutil.rmtree(study, ignore_errors=True)
    started = time.perf_counter()
    command = [sys.executable, "-m", "stancegraph", "load", posts, "--study", study, "--quiet"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        time_load(generate().write(folder / "warm-up")["posts"], folder / "study")
        posts = generate(**PAPER_SCALE).write(folder / "paper")["posts"]
        times = [time_load(posts, folder / "study") for _ in range(RUNS)]
        with Study(folder / "study") as study:
            size = study.query("RETURN COUNT { ()-->() } AS size")["size"][0]
        ours = statistics.median(times)
        print(f"load: {ours:.1f} s ({min(times):.1f} to {max(times):.1f}), {size:,} relationships")
        rows_in, whole, size = merge_baseline.load(posts, folder / "baseline")
    print(f"MERGE: {whole:.0f} s, {size:,} relationships; {whole / ours:.1f} times as long")
    print(f"MERGE without the derived ones: {rows_in:.0f} s; {rows_in / ours:.1f} times as long")


if __name__ == "__main__":
    main()
