"""The main job on real collections. The floors are well under the figures in docs/accuracy.md."""

import pandas as pd
import pytest

from stancegraph import Study


@pytest.mark.parametrize(
    ("name", "files", "posts", "authors", "least_accuracy"),
    [
        ("conover2010", ["posts.csv.gz"], 77_841, 18_760, 0.72),
        ("congress", ["posts.parquet", "follows.csv.gz"], 963_880, 522, 0.8),
        ("spain2021", ["posts.csv.gz"], 18_206, 266, 0.5),
    ],
)
def test_silent_users(real_data, tmp_path, name, files, posts, authors, least_accuracy):
    folder = real_data / name
    with Study(tmp_path) as study:
        loaded = study.run([folder / file for file in files], folder / "seeds.csv").loaded
        users = study.export_users().merge(pd.read_csv(folder / "truth.csv", dtype=str))
    assert (loaded.posts, loaded.authors, loaded.rejected) == (posts, authors, 0)
    silent = users[users.silent & (users.evidence > 0)]
    assert (silent.stance == silent.side).mean() > least_accuracy
