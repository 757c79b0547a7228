"""Every command as a whole process, and its Python call, with peak memory, at three sizes.

The text commands use a tiny model, so they time all but the transformer: see texts.py for that.
"""

import argparse
import json
import multiprocessing
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

import polars as pl
import psutil
from settings import PAPER_SCALE

from stancegraph import Study
from stancegraph.core.texts import TextSettings
from stancegraph.synthetic import generate

SIZES = {
    "demo": {},
    "paper": PAPER_SCALE,
    "ten": {"users": 400_000, "posts": 22_000_000, "hashtags": 450_000},
}
USER, TINY = "10000037", TextSettings("tiny", size=2000)
KEYWORDS = ["tram=tram", "stadium=stadium"]
WITH_TINY = "--model tiny --size 2000"
QUICK = ("query", "explain", "shares")
"""Timed five times, and held against starting Python with the driver and pandas."""
CASES = [
    ("inspect posts.csv", lambda s: s.inspect("posts.csv")),
    ("run posts.csv --seeds seeds.csv", lambda s: s.run("posts.csv", "seeds.csv")),
    ("db start", Study.db_start),
    ("run ./posts.csv --seeds seeds.csv", lambda s: s.run("posts.csv", "seeds.csv")),
    ("query RETURN(1)", lambda s: s.query("RETURN 1")),
    ("shares", Study.shares),
    (f"explain {USER}", lambda s: s.explain(USER)),
    ("stance --seeds other-seeds.csv", lambda s: s.stance("other-seeds.csv")),
    ("report", Study.report),
    ("shares --by month", lambda s: s.shares(by="month")),
    ("seeds check", Study.check_seeds),
    ("seeds suggest", Study.suggest_seeds),
    ("sample -o out/sheet.xlsx", lambda s: s.sample("out/sheet.xlsx")),
    ("export users -o out/users.csv", lambda s: s.export_users("out/users.csv")),
    ("export hashtags -o out/tags.csv", lambda s: s.export_hashtags("out/tags.csv")),
    ("export embeddings -o out/e.parquet", lambda s: s.export_embeddings("out/e.parquet")),
    ("export network -o out/net.csv", lambda s: s.export_network("out/net.csv")),
    ("export posts -o out/posts.parquet", lambda s: s.write_posts("out/posts.parquet")),
    ("export replication -o out/all.zip", lambda s: s.export_replication("out/all.zip")),
    (
        "export bloom --topic tram -o out/b.json",
        lambda s: s.export_bloom("out/b.json", topic="tram"),
    ),
    (
        "export style --topic tram -o out/b.grass",
        lambda s: s.export_style("out/b.grass", topic="tram"),
    ),
    ("doctor", Study.doctor),
    ("evaluate", Study.evaluate),
    ("similar", Study.similar),
    ("tree", Study.tree),
    ("emotions --target posts", lambda s: s.emotions(targets="posts")),
    ("export vectors -o out/v.npz", lambda s: s.export_vectors("out/v.npz")),
    ("text hashtags --topic tram --keywords tram", lambda s: s.text_hashtags("tram", topic="tram")),
    (
        f"text stance --keywords {KEYWORDS[0]} --keywords {KEYWORDS[1]} {WITH_TINY}",
        lambda s: s.text_stance(keywords=KEYWORDS, settings=TINY),
    ),
    ("text evaluate", Study.text_evaluate),
    ("cross-topic", Study.cross_topic),
    (
        f"text sentiment --train moods.csv {WITH_TINY}",
        lambda s: s.text_affect("sentiment", "moods.csv", settings=TINY),
    ),
    ("db dump -o out/all.dump", lambda s: s.db_dump("out/all.dump")),
    ("db restore out/all.dump --study out/copy", lambda _: restore()),
    ("filter --since 2026-02-01", lambda s: s.filter(since="2026-02-01")),
    ("load more.csv", lambda s: s.load("more.csv")),
    (f"forget {USER}", lambda s: s.forget(USER)),
    ("db stop", Study.db_stop),
]


def restore():
    with Study("out/copy") as copy:
        copy.db_restore("out/all.dump")


def write_inputs(folder, size):
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    import tiny_model

    if not (folder / "posts.csv").exists():
        made = generate(**size)
        made.posts.write_csv(folder / "posts.csv")
        made.seeds.write_csv(folder / "seeds.csv")
    pl.read_csv(folder / "seeds.csv").filter(topic="tram").slice(1).write_csv(
        folder / "other-seeds.csv"
    )
    some = pl.read_csv(folder / "posts.csv", infer_schema=False, n_rows=100_000 if size else 2_000)
    some.with_columns(id="3" + pl.col("id")).write_csv(folder / "more.csv")
    some.head(2000).select("text", label=pl.col("text").str.contains("Honestly")).write_csv(
        folder / "moods.csv"
    )
    tiny_model.save(folder / "tiny", some["text"])


@contextmanager
def watching(folder, with_this_process):
    """The peak of all processes that work in the folder, in gigabytes, and the seconds."""
    found, done = {"peak": 0.0}, threading.Event()

    def watch():
        while True:
            total = 0
            for process in psutil.process_iter(["cwd"]):
                with suppress(psutil.Error):
                    is_counted = with_this_process or process != psutil.Process()
                    if is_counted and (process.info["cwd"] or "").startswith(str(folder)):
                        total += process.memory_info().rss
            found["peak"] = max(found["peak"], total / 2**30)
            if done.wait(0.4):
                return

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    started = time.perf_counter()
    yield found
    found["seconds"] = time.perf_counter() - started
    done.set()
    watcher.join()


def python(*arguments):
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def time_cases(folder, way, cases):
    """Yields each one's words, and its seconds and peak."""
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()
    with Study(way) as study:
        for words, call in cases:
            command = ["-m", "stancegraph", "--study", way, "--quiet", *shlex.split(words)]
            with watching(folder, way == "python") as found:
                call(study) if way == "python" else python(*command)
            note = ""
            if way == "command" and words.startswith(QUICK) and "--" not in words:
                pairs = [(python(*command), python("-c", "import neo4j, pandas")) for _ in range(5)]
                found["seconds"], bare = map(statistics.median, zip(*pairs, strict=True))
                note = f"  ({found['seconds'] / bare:.1f} times the imports' {bare:.2f} s)"
            if words.startswith("run posts"):
                runs = study.query(
                    "MATCH (run:Run) RETURN run.timings AS timings ORDER BY run.number"
                )
                study.close()
                timings = [json.loads(text) for text in runs.timings]
                ratio = found["seconds"] / timings[0]["import"]
                note = f"  ({ratio:.1f} times the importer) {timings}"
            print(f"{found['seconds']:8.2f} s {found['peak']:5.1f} GB  {words}{note}", flush=True)
            yield words, found


def print_table(columns):
    """Seconds, and in brackets the peak in GB, as docs/speed.md has them."""

    def cell(found):
        digits = 2 if found["seconds"] < 1 else 1 if found["seconds"] < 10 else 0
        return f"{found['seconds']:,.{digits}f} ({found['peak']:.1f})"

    print("\n| Command |", " | ".join(columns), "|")
    print("|---|" + "--:|" * len(columns))
    for words in next(iter(columns.values())):
        print(f"| `{words}` |", " | ".join(cell(rows[words]) for rows in columns.values()), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--ways", nargs="+", choices=(ways := ["command", "python"]), default=ways)
    parser.add_argument("--only", nargs="+", default=[""], help="Commands that start with these.")
    parser.add_argument("--folder", type=Path, help="Keep the inputs and the studies here.")
    chosen = parser.parse_args()
    cases = [case for case in CASES if case[0].startswith(tuple(chosen.only))]
    columns = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in chosen.sizes:
            (folder := Path(chosen.folder or scratch, name).resolve()).mkdir(
                parents=True, exist_ok=True
            )
            # Making the largest takes 22 GB, which only the end of a process gives back.
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                pool.apply(write_inputs, (folder, SIZES[name]))
            for way in chosen.ways:
                print(f"\n{name}, by {way}")
                with chdir(folder):
                    try:
                        columns[f"{name}, {way}"] = dict(time_cases(folder, way, cases))
                    finally:
                        if Path(way).exists():
                            Study(way).db_stop()
    print_table(columns)


if __name__ == "__main__":
    main()
