"""Add posts to a paper-scale study: `stancegraph load` beside batched MERGE.

Each way gets its own copy of the study, on a server that has just been started.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import merge_baseline
import polars as pl
from settings import PAPER_SCALE

from stancegraph import Study
from stancegraph.server.private import PrivateServer
from stancegraph.synthetic import generate

ADDED = (2_000, 20_000, 200_000)


@contextmanager
def running_copy(study):
    copy = shutil.copytree(study, study.with_name("copy"))
    server = PrivateServer(copy / "neo4j")
    try:
        yield copy, server.acquire()
    finally:
        server.release()
        shutil.rmtree(copy)


def size(folder):
    with Study(folder) as study:
        return study.query("RETURN COUNT { ()-->() } AS size")["size"][0]


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        posts = pl.read_csv(generate(**PAPER_SCALE).write(folder)["posts"], infer_schema=False)
        posts.head(-max(ADDED)).write_csv(folder / "first.csv")
        with Study(folder / "study") as study:
            study.load(folder / "first.csv")
        for count in ADDED:
            more = folder / "more.csv"
            posts.tail(max(ADDED)).head(count).write_csv(more)
            with running_copy(folder / "study") as (copy, _):
                started = time.perf_counter()
                command = [sys.executable, "-m", "stancegraph", "load", more, "--study", copy, "-q"]
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
                ours, our_size = time.perf_counter() - started, size(copy)
            with running_copy(folder / "study") as (copy, address):
                rows_in, whole = merge_baseline.append(more, address)
                print(
                    f"{count:,} posts: load {ours:.1f} s; MERGE {whole:.1f} s, {whole / ours:.1f} "
                    f"times as long ({rows_in:.1f} s without the derived relationships); "
                    f"relationships {our_size:,} and {size(copy):,}"
                )


if __name__ == "__main__":
    main()
