"""Read JSON exports: `stancegraph inspect` beside twarc-csv, and its memory as files grow.

The files are the real samples, repeated under new ids. twarc-csv needs pandas 2, so name the
`twarc2` of an environment of its own: python benchmarks/read.py OTHER/bin/twarc2
"""

import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from settings import data_folder

SAMPLES = {
    "v2 pages": "twitter-v2-pages/brexit.jsonl",
    "v2 flattened": "twarc2-flat/flat.jsonl",
    "v1.1 stream": "twitter-v1/extra/api-stream-small.json.gz",
}
TWEET_ID = re.compile(rb'(?<=")\d{5}(?=\d{14}")')
COMPARED_POSTS = 100_000
GROWN_POSTS = (500_000, 1_500_000)


def repeat(sample, posts, path):
    content = (gzip.decompress if sample.suffix == ".gz" else bytes)(sample.read_bytes())
    pieces = TWEET_ID.split(content.rstrip() + b"\n")
    # A page holds a hundred posts.
    copies = posts // max(100, content.count(b"\n"))
    with path.open("wb") as file:
        for copy in range(copies):
            file.write((b"%d" % (10_000 + copy)).join(pieces))


def measure(*command):
    """Seconds, and gigabytes at the peak."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_maxrss / 2**20


def main(twarc):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STANCEGRAPH_DATA"] = str(data_folder().absolute())
        os.chdir(folder)
        path = Path("export.jsonl")
        inspect = [sys.executable, "-m", "stancegraph", "inspect", path]
        for name, sample in SAMPLES.items():
            sizes = GROWN_POSTS if name == "v2 pages" else ()
            for posts in (COMPARED_POSTS, *sizes):
                repeat(data_folder() / "formats" / sample, posts, path)
                ours, peak = measure(*inspect)
                size = path.stat().st_size / 1e6
                print(f"{name}, {posts:,} posts, {size:,.0f} MB: {ours:.1f} s in {peak:.2f} GB")
                if name.startswith("v2") and posts == COMPARED_POSTS:
                    theirs, _ = measure(twarc, "--bearer-token", "none", "csv", path, "out.csv")
                    print(f"  twarc-csv: {theirs:.1f} s, {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
