"""Kill each writing command, and separately its server, at random moments. Then run it again.

Each case must end in a clear message, and its rerun in the graph that a clean run gives. With a
folder on a file system of about 400 MB as `--small-disk`, that is filled up as well.
"""

import argparse
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, suppress
from pathlib import Path

import psutil
import settings  # noqa: F401

from stancegraph import Study
from stancegraph.synthetic import generate

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import tiny_model
from support import COMMAND, jvms, snapshot, wait_until

STEPS = [
    "load posts.csv",
    "load more.csv",
    "filter --since 2026-02-01",
    "train",
    "stance --seeds seeds.csv",
    "similar",
    "tree",
    "emotions --columns mood --min-posts 1",
    "text stance --topic tram --model tiny --size 200 --device cpu",
    "db dump -o out.dump",
    "forget 10000037",
]


def start(step, study, **more):
    words = [*shlex.split(step), *["--keep", "mood"] * step.startswith("load"), "--study", study]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *words], **pipes, **more)


def finish(step, study):
    """The seconds that it took, and the graph."""
    with Study(study) as opened:
        if Path(study, "neo4j", "data", "databases").exists():
            opened.query("RETURN 1")
        started, command = time.monotonic(), start(step, study)
        assert not command.wait(), command.stderr.read()
        return time.monotonic() - started, snapshot(opened)


def judge(step, fault, command, study, clean):
    said = command.communicate()[1].strip().rpartition("Error: ")[2].splitlines()[-1:]
    wait_until(lambda: not jvms(Path(study).resolve()))
    is_clear = not any(word in str(said) for word in ("Traceback", "STANCEGRAPH_DEBUG"))
    for filler in Path(study).parent.glob("filler"):
        filler.unlink()
    verdict = "ok" if is_clear and finish(step, study)[1] == clean else "FAILED"
    print(f"{verdict}: {step} | {fault} | {command.returncode} {said}", flush=True)
    return verdict == "ok"


def copied(study):
    shutil.rmtree(study, ignore_errors=True)
    if Path("before").exists():
        shutil.copytree("before", study)
    return study


def killed(step, victim, seconds):
    """That long after the server is up, or the first load has begun."""
    command = start(step, copied("case"))
    for line in command.stderr:
        if line.startswith(("Starting", "Importing")):
            break
    output = Path("case", "neo4j", "console.log")
    time.sleep(0.3)
    wait_until(lambda: not output.exists() or "Started." in output.read_text())
    time.sleep(seconds)
    for process in (
        [psutil.Process(command.pid)] if victim == "command" else jvms(Path("case").resolve())
    ):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    return command


def on_a_full_disk(step, disk, free):
    study = copied(str(disk / "case"))
    with (disk / "filler").open("wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(disk).free - free)
    return start(step, study), study


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moments", type=int, default=3, help="For each command and victim.")
    parser.add_argument("--small-disk", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], help="Commands that start with these.")
    parser.add_argument("--seed", type=int, default=0)
    chosen, verdicts = parser.parse_args(), []
    chance = random.Random(chosen.seed)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        made = generate(users=300, posts=6000, hashtags=200)
        posts = made.posts.with_columns(mood=made.posts["text"].str.contains("Honestly"))
        posts.head(4000).write_csv("posts.csv")
        posts.slice(4000).write_csv("more.csv")
        made.seeds.write_csv("seeds.csv")
        tiny_model.save("tiny", posts["text"])
        for step in STEPS:
            seconds, clean = finish(step, copied("after"))
            is_tried = step.startswith(tuple(chosen.only))
            for victim in ["command", "server"] * chosen.moments * is_tried:
                moment = chance.uniform(0, 0.8 * seconds)
                # A kill that comes after the work tests nothing.
                while (command := killed(step, victim, moment)).wait() == 0 and moment > 0.05:
                    moment /= 2
                fault = f"{victim} killed after {moment:.1f} s"
                verdicts.append(judge(step, fault, command, "case", clean))
            if chosen.small_disk and is_tried:
                free = chance.choice([300_000, 9_000_000])
                command, study = on_a_full_disk(step, chosen.small_disk, free)
                verdicts.append(judge(step, f"{free:,} bytes free", command, study, clean))
            shutil.rmtree("before", ignore_errors=True)
            Path("after").rename("before")
    sys.exit(f"{verdicts.count(False)} of {len(verdicts)} failed" if not all(verdicts) else 0)


if __name__ == "__main__":
    main()
