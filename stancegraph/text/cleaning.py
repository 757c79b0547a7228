"""Texts as lists of stems and hashtags (the WLGCN paper, section 4.1)."""

import polars as pl
import Stemmer
import stopwordsiso

from stancegraph.core.hashtags import fold

NOT_WORDS = r"(?i)(?:https?://|www\.)\S+|\S*@\S+|^rt\b|[\ufe0e\ufe0f\u20e3]"
"""Addresses, handles, the mark of a retweet, and the parts of emoji that count as marks."""
WORD = r"#?[\p{L}\p{N}_][\p{L}\p{M}\p{N}_\u200c\u200d]*"
SAMPLE_TEXTS = 5000


def language_of(texts: pl.Series, marked: pl.Series) -> str | None:
    """The commonest marked language or, with none, the one whose stop words the texts use most."""
    codes = marked.str.extract(r"^([a-z][a-z])(?:$|[-_])").drop_nulls()
    if 2 * len(codes) > len(texts):
        return codes.mode().sort()[0]
    words = _words(texts.gather_every(len(texts) // SAMPLE_TEXTS + 1)).explode().drop_nulls()
    words = words.filter(words.str.len_chars() > 1)
    hits = {
        code: words.is_in(list(stopwordsiso.stopwords(code))).sum()
        for code in sorted(stopwordsiso.langs())
    }
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] else None


def clean(texts: pl.Series, language: str | None) -> pl.Series:
    """A hashtag comes out as `#` and its name. Words of other languages and scripts stay."""
    words = _words(texts)
    vocabulary = words.explode().drop_nulls().unique().to_frame("word")
    word = pl.col("word")
    is_hashtag = word.str.starts_with("#")
    stop_words = list(stopwordsiso.stopwords(language or ""))
    kept = vocabulary.filter(is_hashtag | (~word.is_in(stop_words) & word.str.contains(r"\p{L}")))
    stems = pl.Series(_stems(kept["word"].to_list(), language), dtype=pl.String)
    forms = kept.select("word", form=fold(pl.when(is_hashtag).then(word).otherwise(stems)))
    rows = words.to_frame("word").with_row_index("text").explode("word")
    known = rows.join(forms, on="word", how="left", maintain_order="left")
    return known.group_by("text", maintain_order=True).agg(pl.col("form").drop_nulls())["form"]


def _words(texts: pl.Series) -> pl.Series:
    plain = texts.str.normalize("NFKC").str.replace_all(NOT_WORDS, " ")
    return plain.str.to_lowercase().str.extract_all(WORD)


def _stems(words: list[str], language: str | None) -> list[str]:
    try:
        return Stemmer.Stemmer(language or "").stemWords(words)
    except KeyError:
        return words
