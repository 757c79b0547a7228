import numpy as np
import polars as pl
import pytest

from stancegraph.text import cleaning, hashtag_vectors


def clean(text, language):
    return cleaning.clean(pl.Series([text, ""]), language).to_list()[0]


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        (
            "RT @ada: Los tranvías, ¡ya! 🚋 #SíAlTranvía https://t.co/x",
            "es",
            ["tranv", "#sialtranvia"],
        ),
        ("Sí al tranvi\u0301a #Si\u0301", None, ["si", "al", "tranvia", "#si"]),
        ("нет трамваю #НетТрамваю", "en", ["нет", "трамваю", "#неттрамваю"]),
        ("нет трамваю", "ru", ["трамва"]),
        ("لا #لا_للترام हाँ #मेट्रो 路面電車", "es", ["لا", "#لا_للترام", "हाँ", "#मेट्रो", "路面電車"]),
        (
            "experts exonerate the #expo plan :P 1️⃣ me@mail.example",
            "en",
            ["expert", "exoner", "#expo", "plan"],
        ),
        ("#The end of 2024", "en", ["#the"]),
        ("tramu", "sw", ["tramu"]),
    ],
)
def test_cleaning(text, language, words):
    assert clean(text, language) == words


@pytest.mark.parametrize(
    ("text", "marked", "language"),
    [
        ("el tranvía que no llega a la hora para los vecinos", None, "es"),
        ("die Bahn ist nicht so gut wie der Bus", "und", "de"),
        ("the tram is late", "pt-BR", "pt"),
        ("zzqq", None, None),
    ],
)
def test_the_language_is_the_marked_one_or_that_of_the_stop_words(text, marked, language):
    assert cleaning.language_of(pl.Series([text]), pl.Series([marked], dtype=pl.String)) == language


def learn(texts, hashtags):
    marked = pl.Series(["en"] * len(texts))
    return hashtag_vectors.learn(pl.Series(texts), marked, pl.Series(hashtags), 16, seed=0)


def test_hashtags_among_the_same_words_are_close_and_a_new_one_goes_by_its_spelling():
    random = np.random.default_rng(0)
    words = ["".join(letters) for letters in random.choice(list("bdgkmprtaou"), (40, 7))]
    subjects = [(words[:20], ["alpha", "bravo"]), (words[20:], ["tango", "zulus"])]
    texts = [
        f"{' '.join(random.choice(own, 6))} #{random.choice(tags)}" for own, tags in subjects * 300
    ]
    names = ["alpha", "bravo", "tango", "tangos"]
    vectors = learn(texts, names)
    assert np.array_equal(vectors, learn(texts[::-1], names))
    centred = vectors - vectors.mean(axis=0)
    assert centred[0] @ centred[1] > 0 > centred[0] @ centred[2]
    assert centred[3] @ centred[2] > 0


def test_too_little_text_gives_no_vectors():
    assert learn(["yes tram", "no bus", "https://t.co/abc"], ["tram"]) is None
