"""Score the default `run` on silent users, against each real collection's truth.csv."""

import tempfile
import time
from pathlib import Path

import pandas as pd
from settings import data_folder
from sklearn.metrics import accuracy_score, f1_score

from stancegraph import Study

COLLECTIONS = {
    "conover2010": ["posts.csv.gz"],
    "congress": ["posts.parquet", "follows.csv.gz"],
    "spain2021": ["posts.csv.gz"],
}
SEEDS = range(5)


def score(users, truth):
    """Over every labelled silent author, taking the likeliest side. A tie takes the first side."""
    rows = []
    for topic, stances in users.merge(truth).query("silent").groupby("topic"):
        scores = stances.filter(regex="^p_").dropna(axis=1).rename(columns=lambda name: name[2:])
        likeliest = scores.idxmax(axis=1)
        true_shares = stances.side.value_counts(normalize=True)
        rows.append(
            {
                "topic": topic,
                "silent": len(stances),
                "no_evidence": (stances.evidence == 0).sum(),
                "accuracy": accuracy_score(stances.side, likeliest),
                "macro_f1": f1_score(stances.side, likeliest, average="macro"),
                "largest_side": true_shares.max(),
                "share_error": (scores[stances.evidence > 0].mean() - true_shares).abs().max(),
            }
        )
    return pd.DataFrame(rows)


def main():
    for name, files in COLLECTIONS.items():
        folder = data_folder() / name
        truth = pd.read_csv(folder / "truth.csv", dtype=str)
        scores = []
        with tempfile.TemporaryDirectory() as scratch, Study(Path(scratch)) as study:
            for seed in SEEDS:
                started = time.perf_counter()
                study.run([folder / file for file in files], folder / "seeds.csv", seed=seed)
                if not scores:
                    seconds = time.perf_counter() - started
                scores.append(score(study.export_users(), truth))
        by_topic = pd.concat(scores).groupby("topic")
        summary = by_topic.mean().join(by_topic.macro_f1.agg(["min", "max"]).add_prefix("f1_"))
        print(f"\n{name}: first run {seconds:.0f} s; means over {len(SEEDS)} random seeds")
        print(summary.round(3).to_string())


if __name__ == "__main__":
    main()
