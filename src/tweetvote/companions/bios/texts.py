"""From posts to one bio a user, and from bios to numbered words, in several ways."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import polars as pl

from tweetvote import languages
from tweetvote.errors import InputError
from tweetvote.stance.terms import EMOJI
from tweetvote.text import URL, as_series
from tweetvote.tokens import Tokenizer, Tokens
from tweetvote.topics.doc2vec import Texts

MIN_BIOS = 3  # that a word needs, to get a vector
EMOJI_TAG = "#emoji_"

Keywords = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Preprocessing:
    """The shared tokeniser, and what is done before it. Seeds stay: here they are slogans."""

    tokenizer: Tokenizer = Tokenizer()  # noqa: RUF009 (it is immutable)
    emoji: bool = False  # an emoji is a word
    bare_tags: bool = False  # "#vote" is "vote"
    split_tags: bool = False  # "#GunOwner" also gives "gun" and "owner"
    stop_words: bool = False  # "she", "my" and their like stay

    def tokenize(self, texts: Iterable[str]) -> Tokens:
        text = as_series(texts).str.replace_all(URL, " ")
        if self.split_tags:
            tags = text.str.extract_all(r"#\w*\p{Ll}\p{Lu}\w*").list.join(" ")
            text += " " + tags.str.replace_all(r"#|(\p{Ll})(\p{Lu})", "$1 $2")
        if self.bare_tags:
            text = text.str.replace_all(r"(^|[^&])#", "$1 ")  # "&#39;" is no tag
        if self.emoji and (found := _emoji(text)):
            text = text.str.replace_many(found, [f" {_tag(emoji)} " for emoji in found])
        kept = set(self.tokenizer.keep_words)
        if self.stop_words:
            unwanted = set(map(str.lower, self.tokenizer.stop_words))
            kept |= languages.stop_words(self.tokenizer.language) - unwanted
        return replace(self.tokenizer, seeds=(), keep_words=tuple(kept)).tokenize(text)


@dataclass(frozen=True)
class Corpus:
    """The bios of `authors`, who each have at least one word of `vocabulary`."""

    preprocessing: Preprocessing
    tokens: Tokens  # of all bios, with their rare words
    vocabulary: pd.Index
    authors: pd.Index
    texts: Texts
    keywords: pd.DataFrame  # indexed by keyword: its camp, its term, and how many bios hold it

    def encode(self, texts: pd.Series) -> tuple[pd.Index, Texts]:
        """Those of other `texts` that hold a known word: their index, and their words."""
        return _encode(self.preprocessing.tokenize(texts), texts.index, self.vocabulary)

    def holding(self, texts: pd.Series, words: Iterable[str]) -> pd.Series:
        """How many of `words` each text holds."""
        terms = sorted(set(_terms(self.preprocessing, words)) - {""})
        return pd.Series((self.preprocessing.tokenize(texts).counts(terms) > 0).sum(1), texts.index)


def preprocessings(tokenizer: Tokenizer) -> dict[str, Preprocessing]:
    """The candidates. Each adds one step to the one before."""
    steps = {
        "with emoji": "emoji",
        "and hashtags as words": "bare_tags",
        "and hashtags split": "split_tags",
        "and stop words": "stop_words",
    }
    candidates = {"plain": (last := Preprocessing(tokenizer))}
    for name, step in steps.items():
        candidates[name] = last = replace(last, **{step: True})  # type: ignore[arg-type]
    return candidates


def latest_bios(posts: pd.DataFrame) -> pd.Series:
    """Each user's latest bio that is not blank, sorted by author."""
    bio = posts.reindex(columns=["bio"])["bio"].astype("str")
    given = posts[["author", "time"]].assign(bio=bio)[bio.str.strip().str.len() > 0]
    if given.empty:
        raise InputError("The posts hold no bios; name their column as `bio`, or remove [bios].")
    return given.sort_values(["time", "bio"]).groupby("author")["bio"].last()


def read_corpus(bios: pd.Series, keywords: Keywords, preprocessing: Preprocessing) -> Corpus:
    """Number the words of `bios`. A keyword in too few of them is dropped."""
    bios = bios.sort_index()
    tokens = preprocessing.tokenize(bios)
    n_bios = pd.Series((tokens.counts() > 0).sum(axis=0), tokens.terms)
    vocabulary = tokens.terms[n_bios >= MIN_BIOS]
    rows = [(word, camp) for camp, words in keywords.items() for word in words]
    table = pd.DataFrame(rows, columns=["keyword", "camp"])
    table["term"] = _terms(preprocessing, table["keyword"])
    table = table[table["term"].isin(vocabulary)].drop_duplicates(["camp", "term"])
    for word in table.loc[table["term"].duplicated(), "keyword"]:
        raise InputError(f"The keyword '{word}' reads as one of another camp; keep it in one.")
    for camp in (camp for camp in keywords if camp not in set(table["camp"])):
        raise InputError(
            f"No keyword of '{camp}' is in {MIN_BIOS} or more bios; "
            "add commoner ones under [bios.keywords]."
        )
    table = table.assign(bios=table["term"].map(n_bios)).set_index("keyword")
    authors, texts = _encode(tokens, bios.index, vocabulary)
    return Corpus(preprocessing, tokens, vocabulary, authors, texts, table)


def _encode(tokens: Tokens, index: pd.Index, vocabulary: pd.Index) -> tuple[pd.Index, Texts]:
    ids, offsets = tokens.numbered(vocabulary)
    return index[np.diff(offsets) > 0], (ids, np.unique(offsets))


def _terms(preprocessing: Preprocessing, words: Iterable[str]) -> list[str]:
    """Each word's term, or "". A split hashtag's first term is the whole of it."""
    return [terms[0] if terms else "" for terms in preprocessing.tokenize(words).lists()]


def _emoji(text: pl.Series) -> list[str]:
    return text.str.extract_all(EMOJI).explode(empty_as_null=False).unique().sort().to_list()


def _tag(emoji: str) -> str:
    """An emoji's name as a hashtag, which the tokeniser keeps whole and any font can print."""
    names = [unicodedata.name(sign, f"{ord(sign):x}") for sign in emoji]
    name = "flag " + "".join(name[-1] for name in names) if len(emoji) == 2 else names[0]
    return EMOJI_TAG + re.sub(r"\W", "_", name.lower())
