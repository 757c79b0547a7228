import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stancegraph import InputError
from stancegraph.core.seeds import Topic
from stancegraph.text import keywords, weak_labels

TOPIC = Topic("t", {"a": ["a1", "a2"], "b": ["b1", "b2"], "c": ["c1"]}, ["vote"])


def test_a_side_needs_over_half_of_a_posts_seeds():
    cases = {
        "a1 x": 0,
        "a1 b1 b2": 1,
        "c1": 2,
        "a1 b1": 3,
        "a1 a2 b1 c1": 3,
        "vote": 3,
        "x": 3,
        "": None,
    }
    posts = pl.DataFrame({"hashtags": [names.split() for names in cases]})
    assert posts.select(weak_labels.label(TOPIC)).to_series().to_list() == list(cases.values())


@pytest.mark.parametrize(
    ("keyword", "text", "matches"),
    [
        ("gun", "A GUN.", True),
        ("gun", "#gun laws", True),
        ("gun", "it has begun, guns", False),
        ("gun*", "#GunSafety", True),
        ("gun", "see https://gun.example/gun", False),
        ("second amendment", "the Second\nAmendment", True),
        ("tranvia", "¡El Tranvía!", True),
        ("c++", "I like c++ a lot", True),
        ("a.c", "abc", False),
        ("电车", "我们需要电车线路", True),
    ],
)
def test_keywords(keyword, text, matches):
    post = pl.DataFrame({"text": [text], "hashtags": [["other"]]})
    assert post.select(keywords.is_on_topic([keyword], ["a1"])).item() is matches
    assert post.select(keywords.is_on_topic([keyword], ["other"])).item()


def test_a_keyword_needs_letters():
    with pytest.raises(InputError, match="no letters"):
        keywords.is_on_topic(["*"], [])


def test_masking_leaves_no_trace_of_hashtags_or_links():
    text = pl.lit("RT @ada: Vote #Sí &amp; smile\n@bo https://t.co/x#y ＃ไทย#b")
    assert pl.select(keywords.masked(text)).item() == "Vote & smile @bo"
    assert sorted(pl.select(keywords.hashtags_in(pl.lit("#Sí #si ＃B"))).item()) == ["b", "si"]


@given(
    st.lists(
        st.tuples(st.integers(0, 14), st.integers(0, 30), st.booleans(), st.integers(0, 2)),
        min_size=1,
    ),
    st.integers(0, 9),
)
def test_no_author_or_text_is_on_both_sides_of_the_split(rows, seed):
    written = [
        (str(author), f"text {n}" if plain else f"@bo TEXT {n}!", label)
        for author, n, plain, label in rows
    ]
    posts = pl.DataFrame(written, ["author", "text", "label"], orient="row")
    texts = weak_labels.split(posts, seed)
    assert texts["text"].str.extract(r"(\d+)").sort().to_list() == sorted(
        {str(n) for _, n, *_ in rows}
    )
    assert texts.group_by("author").agg(pl.col("held_out").n_unique())["held_out"].max() == 1
    assert texts.equals(weak_labels.split(posts.reverse(), seed))


def test_stratified_sampling_evens_out_the_classes():
    labels = [0] * 1000 + [1] * 100 + [2] * 20
    texts = pl.DataFrame({"label": labels, "held_out": False})
    counts = [
        weak_labels.stratified(texts, size)["label"].sort().unique_counts().to_list()
        for size in (30, 100, 9999)
    ]
    assert counts == [[10, 10, 10], [40, 40, 20], [80, 80, 20]]
