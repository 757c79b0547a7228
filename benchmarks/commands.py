"""Each command as a whole process, at the demo's size and at paper scale."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from settings import PAPER_SCALE

from stancegraph.synthetic import generate

COMMANDS = [
    "inspect posts.csv",
    "run posts.csv --seeds seeds.csv",
    "db start",
    "run posts.csv --seeds seeds.csv",
    "stance --seeds other-seeds.csv",
    "shares",
    "shares --by month",
    "explain 10000037",
    "seeds check",
    "sample -o sheet.xlsx",
    "report",
    "export users -o users.csv",
    "query RETURN(1)",
    "load more.csv",
    "db stop",
]


def measure(command, folder):
    """Seconds, and the peak gigabytes of the command with any JVM that it started."""
    arguments = [sys.executable, "-m", "stancegraph", *command.split(), "--quiet"]
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            process.wait(0.2)
    assert process.returncode == 0, command
    return time.perf_counter() - started, peak / 2**30


def main():
    for name, size in {"demo size": {}, "paper scale": PAPER_SCALE}.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder, made = Path(scratch), generate(**size)
            first = made.posts.height * 19 // 20
            made.posts.head(first).write_csv(folder / "posts.csv")
            made.posts.slice(first).write_csv(folder / "more.csv")
            made.seeds.write_csv(folder / "seeds.csv")
            made.seeds.filter(topic="tram").slice(1).write_csv(folder / "other-seeds.csv")
            print(f"\n{name}: {first:,} posts, and {made.posts.height - first:,} more")
            del made
            for command in COMMANDS:
                seconds, gigabytes = measure(command, folder)
                print(f"{seconds:7.1f} s {gigabytes:5.1f} GB  {command}")


if __name__ == "__main__":
    main()
