"""The main job on real collections. The floors are well under the figures in docs/accuracy.md."""

import pytest

from stancegraph import Study


@pytest.mark.parametrize(
    ("name", "files", "posts", "authors", "least_f1"),
    [
        pytest.param("conover2010", ["posts.csv.gz"], 77_841, 18_760, 0.8, marks=pytest.mark.slow),
        pytest.param(
            "congress",
            ["posts.parquet", "follows.csv.gz"],
            963_880,
            522,
            0.95,
            marks=pytest.mark.slow,
        ),
        ("spain2021", ["posts.csv.gz"], 18_206, 266, 0.8),
    ],
)
def test_silent_users(real_data, tmp_path, name, files, posts, authors, least_f1):
    folder = real_data / name
    with Study(tmp_path) as study:
        loaded = study.run([folder / file for file in files], folder / "seeds.csv").loaded
        scores = study.evaluate(truth=folder / "truth.csv").scores
    assert (loaded.posts, loaded.authors, loaded.rejected) == (posts, authors, 0)
    own = [score for score in scores if score.model == "Spread"]
    assert min(score.value for score in own if score.measure == "macro-F1") > least_f1
    assert max(score.value for score in own if score.measure == "calibration error") < 0.1
