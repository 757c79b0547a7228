"""Score `stance` on silent users against each real collection's truth, also with poorer input."""

import logging
import tempfile
from pathlib import Path

import pandas as pd
import polars as pl
from settings import data_folder

from stancegraph import Study
from stancegraph.progress import log

MEASURES = ["accuracy", "macro-F1", "calibration error", "share error"]
KEPT_OF_A_SIDE = 0.2
THINNED_POSTS = (30, 3)
PSTANCE_SEEDS = {
    "trump": {
        "AGAINST": ["notmypresident", "impotus", "resistance", "impeach", "moscowmitch"],
        "FAVOR": ["maga", "kag", "kag2020", "walkaway"],
    },
    "biden": {
        "AGAINST": ["creepyjoebiden", "sleepyjoe", "creepyjoe", "obamagate"],
        "FAVOR": ["teamjoe", "ridinwithbiden", "voteblue2020"],
    },
    "bernie": {
        "AGAINST": ["socialismkills", "dropoutbernie", "berniebros"],
        "FAVOR": ["notmeus", "feelthebern", "bernie2020"],
    },
}


def score(study, case, seeds, truth):
    """A line for each topic. The last figure is equation 8's macro-F1."""
    answer = study.stance(seeds, drop_others=True)
    scores = pd.DataFrame(study.evaluate(truth=truth).scores)
    users = study.export_users().merge(truth).query("silent")
    for silent in (row for row in answer.shares if row.group == "silent"):
        rows, own = scores[scores.topic == silent.topic], users[users.topic == silent.topic]
        found = rows[rows.model == "Spread"].set_index("measure").reindex(MEASURES)
        true_shares = own[own.evidence > 0].side.value_counts(normalize=True)
        covered = [
            low <= true_shares.get(side, 0) <= high
            for side, (low, high) in silent.intervals.items()
        ]
        decided = own[own.stance != "undecided"]
        by_affinity = rows[rows.model.str.contains("GCN") & (rows.measure == "macro-F1")]
        cells = [
            *(case, silent.topic, f"{len(own):,}"),
            *(f"{row.value:.3f} ({row.low:.2f}-{row.high:.2f})" for row in found.itertuples()),
            "yes" if covered and all(covered) else "no",
            f"{len(decided) / len(own):.0%}",
            f"{(decided.stance == decided.side).mean():.0%}",
            f"{by_affinity.value.item():.2f}",
        ]
        print("|", " | ".join(cells), "|", flush=True)


def with_poorer_seeds(study, name, seeds, truth):
    """One seed a side is its most used. The wrong seed is the last side's second most used."""
    used = pd.DataFrame(
        {"topic": review.topic} | vars(seed)
        for review in study.check_seeds(seeds)
        for seed in review.seeds
    ).sort_values("accounts", ascending=False)[["topic", "hashtag", "side"]]
    score(study, f"{name}, one seed a side", used.groupby(["topic", "side"]).head(1), truth)
    is_wrong = (used.groupby(["topic", "side"]).cumcount() == 1) & (used.side == used.side.max())
    score(
        study,
        f"{name}, a wrong seed",
        used.assign(side=used.side.mask(is_wrong, used.side.min())),
        truth,
    )


def lopsided(study, name, seeds, truth):
    gone = truth[truth.side == truth.side.max()].sample(frac=1 - KEPT_OF_A_SIDE, random_state=0)
    study.filter(exclude=gone.iloc[:, 0])
    study.train()
    score(study, f"{name}, a fifth of {truth.side.max()}", seeds, truth)


def thinned(posts, seeds, count):
    """A few of each account's posts without seeds, and one with them for each topic."""
    shuffled = posts.sample(fraction=1, shuffle=True, seed=0)
    on_topic = [
        pl.col("text").str.contains(rf"(?i)#({'|'.join(rows.hashtag)})\b")
        for _, rows in pd.read_csv(seeds).groupby("topic")
    ]
    parts = [shuffled.filter(is_on).group_by("user_id").head(1) for is_on in on_topic]
    others = shuffled.filter(~pl.any_horizontal(on_topic)).group_by("user_id").head(count)
    return pl.concat([others, *parts]).unique("id")


def trained(scratch, name, files):
    study = Study(scratch / name)
    study.load(files)
    study.train()
    return study


def main(scratch):
    print(
        "| Case | Topic | Silent |",
        " | ".join(MEASURES),
        "| Covered | Decided | Of those, right | Eq. 8 |",
    )
    for name in ("conover2010", "spain2021", "congress"):
        folder = data_folder() / name
        seeds, truth = folder / "seeds.csv", pd.read_csv(folder / "truth.csv", dtype=str)
        with trained(scratch, name, [*folder.glob("posts.*"), *folder.glob("follows.*")]) as study:
            score(study, name, seeds, truth)
            with_poorer_seeds(study, name, seeds, truth)
            lopsided(study, name, seeds, truth)
    for count in THINNED_POSTS:
        thinned(pl.read_parquet(folder / "posts.parquet"), seeds, count).write_parquet(
            path := scratch / "thin.parquet"
        )
        with trained(scratch, f"thin{count}", path) as study:
            score(study, f"congress, {count} posts and no follows", seeds, truth)
    # Each tweet stands for an account with one post.
    tweets = pd.read_csv(data_folder() / "pstance" / "tweets.csv.gz").rename(
        columns={"label": "side"}
    )
    tweets["user_id"] = tweets.index.astype(str)
    for topic, rows in tweets.groupby("topic"):
        rows[["user_id", "text"]].to_csv(path := scratch / "tweets.csv", index=False)
        with trained(scratch, topic, path) as study:
            score(study, f"pstance, {topic}", PSTANCE_SEEDS[topic], rows[["user_id", "side"]])


if __name__ == "__main__":
    log.setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
