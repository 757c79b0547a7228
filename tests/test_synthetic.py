import polars as pl
import pytest

from stancegraph.synthetic import generate


@pytest.mark.parametrize(("users", "posts"), [(2, 2), (50, 60), (300, 5000)])
def test_any_size_has_exactly_its_authors_and_posts(users, posts):
    made = generate(users, posts, hashtags=100).posts
    assert (made["user_id"].n_unique(), made["id"].n_unique()) == (users, posts)


def test_the_demo_repeats_and_is_mostly_silent():
    made = generate()
    assert made.posts.equals(generate().posts)
    assert made.follows.equals(generate().follows)
    for (_,), seeds in made.seeds.group_by("topic"):
        active = made.posts.filter(pl.col("text").str.contains_any(seeds["hashtag"].to_list()))
        assert 0.05 < active["user_id"].n_unique() / 2000 < 0.3
