"""Texts as lists of stems and hashtags (the WLGCN paper, section 4.1)."""

import polars as pl
import Stemmer
import stopwordsiso

from stancegraph.core.hashtags import fold

NOT_WORDS = r"(?i)(?:https?://|www\.)\S+|\S*@\S+|^rt\b|[\ufe0e\ufe0f\u20e3]"
"""Addresses, handles, the mark of a retweet, and the parts of emoji that count as marks."""
WORD = r"#?[\p{L}\p{N}_][\p{L}\p{M}\p{N}_\u200c\u200d]*"
EMOJI = r"\p{Extended_Pictographic}|\p{Regional_Indicator}{2}"
SAMPLE_TEXTS = 5000


def language_of(texts: pl.Series, marked: pl.Series | None = None) -> str | None:
    """The commonest marked language or, with none, the one whose stop words the texts use most."""
    codes = (
        (texts.clear() if marked is None else marked)
        .str.extract(r"^([a-z][a-z])(?:$|[-_])")
        .drop_nulls()
    )
    if 2 * len(codes) > len(texts):
        return codes.mode().sort()[0]
    words = tokens(texts.gather_every(len(texts) // SAMPLE_TEXTS + 1)).explode().drop_nulls()
    words = words.filter(words.str.len_chars() > 1)
    hits = {
        code: words.is_in(list(stopwordsiso.stopwords(code))).sum()
        for code in sorted(stopwordsiso.langs())
    }
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] else None


def clean(texts: pl.Series, language: str | None) -> pl.Series:
    """A hashtag comes out as `#` and its name. Words of other languages and scripts stay."""
    words = tokens(texts)
    known = forms(words.explode().drop_nulls().unique(), language, emoji=False)
    rows = words.to_frame("word").with_row_index("text").explode("word", empty_as_null=True)
    rows = rows.join(known, on="word", how="left", maintain_order="left")
    return rows.group_by("text", maintain_order=True).agg(pl.col("form").drop_nulls())["form"]


def tokens(texts: pl.Series) -> pl.Series:
    """The words, hashtags and emoji of each text, in lower case."""
    plain = texts.str.normalize("NFKC").str.replace_all(NOT_WORDS, " ")
    return plain.str.to_lowercase().str.extract_all(f"{WORD}|{EMOJI}")


def forms(vocabulary: pl.Series, language: str | None, emoji: bool) -> pl.DataFrame:
    """Each `word` that is no stop word or number, with its `form`: a stem, or a hashtag's name."""
    word = pl.col("word")
    is_hashtag = word.str.starts_with("#")
    is_word = word.str.contains(rf"\p{{L}}|{EMOJI}" if emoji else r"\p{L}")
    is_stop_word = word.is_in(list(stopwordsiso.stopwords(language or "")))
    kept = vocabulary.to_frame("word").filter(is_hashtag | (is_word & ~is_stop_word))
    stems = pl.Series(_stems(kept["word"].to_list(), language), dtype=pl.String)
    return kept.select("word", form=fold(pl.when(is_hashtag).then(word).otherwise(stems)))


def _stems(words: list[str], language: str | None) -> list[str]:
    try:
        return Stemmer.Stemmer(language or "").stemWords(words)
    except KeyError:
        return words
