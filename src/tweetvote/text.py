"""What counts as a link, a hashtag, a mention and a word, in any script."""

import re
import unicodedata
from collections.abc import Iterable

import polars as pl

URL = r"(?i:https?://|(?-u:\b)www\.|pic\.twitter\.com/)\S*"
HASHTAG = r"#\w+"
MENTION = r"@\w+(?:(?:[.@-]\w+)*\.(?:social|online|com|org|net)(?-u:\b))?|(?-u:\b)u/[\w-]+"
WORD = r"\w+(?:['’]t(?-u:\b))?"

# Scripts written without spaces: Thai and Lao, Myanmar, Khmer, kana and Han.
UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"

_ENTITY = r"&(?:amp;)*#?\w{2,8};"
# Emoji modifiers count as word characters, and "™" would be normalised to letters.
_GLUE = "[\ufe00-\ufe0f\u200d\u20e3™]"
# Letters that lower-casing alone leaves apart, as the Turkish dotless i and its capital.
_CASE_TWINS = {"ı": "i", "\u0307": "", "ß": "ss", "ς": "σ"}
_TO_TWIN = str.maketrans(_CASE_TWINS)


def as_series(texts: Iterable[str]) -> pl.Series:
    """Any column or list of texts as a Polars series, with missing texts empty."""
    return pl.Series(texts, dtype=pl.String).fill_null("")


def clean(texts: pl.Series) -> pl.Series:
    """Lower-case texts without links and HTML entities."""
    return _lower(texts.str.replace_all(f"{URL}|{_ENTITY}|{_GLUE}", " "))


def fold(word: str) -> str:
    """The one spelling that all letter cases of `word` share."""
    return unicodedata.normalize("NFKC", word).lower().translate(_TO_TWIN)


def fold_all(words: pl.Series) -> pl.Series:
    """`fold` for a whole column."""
    return _lower(words).str.replace_many(_CASE_TWINS)


def hashtags(texts: pl.Series) -> pl.Series:
    """Each text's whole hashtags, folded and without the '#'."""
    tags = _folded(texts).str.extract_all(HASHTAG)
    return tags.list.eval(pl.element().str.slice(1))


def has_keyword(texts: pl.Series, keywords: Iterable[str]) -> pl.Series:
    """Whether each text holds a keyword as a whole word, with or without '#'; '*' is a wildcard."""
    return _folded(texts).str.contains("|".join(map(_keyword_pattern, keywords)))


def _lower(texts: pl.Series) -> pl.Series:
    # Normalising is slow and leaves ASCII as it is, so such texts pass through it as nulls.
    other = pl.when(texts.str.len_bytes() > texts.str.len_chars()).then(texts)
    normal = pl.select(other.str.normalize("NFKC").fill_null(texts)).to_series()
    return normal.str.to_lowercase()


def _folded(texts: pl.Series) -> pl.Series:
    return clean(texts).str.replace_many(_CASE_TWINS)


def _keyword_pattern(keyword: str) -> str:
    word = fold(keyword).strip().lstrip("#")
    pattern = r"\w*".join(map(pl.escape_regex, word.split("*")))
    return pattern if re.search(UNSPACED, word) else rf"(?:^|\W)(?:{pattern})(?:\W|$)"
