"""Texts to stemmed terms, and terms to count matrices."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from tweetvote import languages
from tweetvote.text import HASHTAG, MENTION, UNSPACED, WORD, as_series, clean, fold

_UNSPACED_RUN = re.compile(f"({UNSPACED}+)")


@dataclass(frozen=True)
class Tokens:
    """Text `i` consists of `terms[ids[offsets[i] : offsets[i + 1]]]`."""

    terms: pd.Index
    spellings: pd.Series  # by term: the commonest way that it was written
    ids: np.ndarray
    offsets: np.ndarray

    def lists(self) -> list[list[str]]:
        """Each text's terms, in the order written."""
        flat = self.terms.to_numpy()[self.ids].tolist()
        return [flat[start:stop] for start, stop in pairwise(self.offsets.tolist())]

    def most_frequent(self, n_words: int | None = None) -> pd.Index:
        """The commonest terms first, ties in alphabetical order."""
        totals = np.bincount(self.ids, minlength=len(self.terms))
        return self.terms[np.argsort(-totals, kind="stable")[:n_words]]

    def counts(self, vocabulary: Sequence[str] | pd.Index | None = None) -> sparse.csr_array:
        """A texts-by-terms matrix. Terms outside `vocabulary` are left out."""
        columns = self.terms if vocabulary is None else pd.Index(vocabulary)
        column = columns.get_indexer(self.terms).astype(np.int32)[self.ids]
        known = column >= 0
        offsets = np.r_[0, np.cumsum(known)][self.offsets].astype(np.int32)
        ones = np.ones(offsets[-1], np.float32)
        shape = (len(offsets) - 1, len(columns))
        matrix = sparse.csr_array((ones, column[known], offsets), shape=shape)
        matrix.sum_duplicates()
        return matrix


@dataclass(frozen=True)
class Tokenizer:
    """The paper's preprocessing. Hashtags and mentions stay whole; other words are stemmed.

    Parameters
    ----------
    language : chooses the stop words and the stemmer.
    seeds : the labelling hashtags, removed with or without their '#'.
    stop_words, keep_words : added to, and taken from, the language's stop list.
    strict : also remove every word that merely contains a seed.

    >>> Tokenizer(seeds=("imwithher",)).tokenize(["Voting for #HRC! #ImWithHer"]).lists()
    [['vote', '#hrc']]
    """

    language: str = "english"
    seeds: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    keep_words: tuple[str, ...] = ()
    strict: bool = False

    def tokenize(self, texts: Iterable[str]) -> Tokens:
        """Split all texts at once, then stem and filter only the distinct words."""
        words = clean(as_series(texts)).str.extract_all(f"{HASHTAG}|{MENTION}|{WORD}")
        flat = words.explode(empty_as_null=False)
        distinct = flat.unique().sort()
        word_ids = flat.cast(pl.Enum(distinct)).to_physical().to_numpy()
        word_offsets = np.r_[0, np.cumsum(words.list.len().to_numpy(), dtype=np.int64)]

        analysed = list(map(self._analyser(), distinct))
        sizes = np.fromiter(map(len, analysed), np.int64, len(analysed))
        pieces = pd.DataFrame(chain.from_iterable(analysed), columns=["term", "spelling"])
        pieces["uses"] = np.repeat(np.bincount(word_ids, minlength=len(distinct)), sizes)
        term_ids, terms = pd.factorize(pieces["term"], sort=True)
        commonest = pieces.sort_values("uses", ascending=False, kind="stable")
        spellings = commonest.drop_duplicates("term").set_index("term")["spelling"]

        # Each word becomes its none, one or several terms.
        ends = np.r_[0, np.cumsum(sizes[word_ids])]
        shift = (np.cumsum(sizes) - sizes)[word_ids] - ends[:-1]
        ids = term_ids[np.arange(ends[-1]) + np.repeat(shift, sizes[word_ids])]
        return Tokens(terms, spellings[terms], ids.astype(np.int32), ends[word_offsets])

    def _analyser(self) -> Callable[[str], list[tuple[str, str]]]:
        """A function from a written word to its (term, spelling) pairs."""
        stem = languages.stemmer(self.language)
        stop = languages.stop_words(self.language) | set(map(str.lower, self.stop_words))
        stop -= set(map(str.lower, self.keep_words))
        seeds = {fold(seed).lstrip("#") for seed in self.seeds}
        # Without spaces there are no whole words, so such seeds go wherever they stand.
        anywhere = [seed for seed in seeds if self.strict or _UNSPACED_RUN.search(seed)]

        def is_seed(word: str) -> bool:
            bare = fold(word).lstrip("#@")
            return bare in seeds or any(seed in bare for seed in anywhere)

        def analyse(word: str) -> list[tuple[str, str]]:
            if word.startswith(("#", "@", "u/")):
                pairs = [(word, word)]
            elif word.endswith(("n't", "n’t")):
                pairs = [("not", "not")]
            elif not word.isascii() and _UNSPACED_RUN.search(word):
                pairs = [(piece, piece) for piece in _character_pairs(word, anywhere)]
            else:
                pairs = [(stem(word), word)] if len(word) > 1 else []
            return [
                (term, spelling)
                for term, spelling in pairs
                if spelling not in stop
                and not spelling.lstrip("#").isdigit()
                and not is_seed(spelling)
                and not is_seed(term)
            ]

        return analyse


def _character_pairs(word: str, seeds: list[str]) -> list[str]:
    """Overlapping character pairs stand in for words where a script has no spaces."""
    for seed in sorted(seeds, key=lambda seed: (-len(seed), seed)):
        word = word.replace(seed, " ")
    pieces = []
    for run in _UNSPACED_RUN.sub(r" \1 ", word).split():
        paired = len(run) > 1 and _UNSPACED_RUN.match(run)
        pieces += ["".join(pair) for pair in pairwise(run)] if paired else [run]
    return pieces


def flatten(users: Iterable[Sequence[str]]) -> tuple[list[str], np.ndarray]:
    """All users' texts in one list, and each user's number of texts."""
    users = list(users)
    if any(isinstance(texts, str) for texts in users):
        raise TypeError("each user must be a list of texts, not one string")
    return list(chain.from_iterable(users)), np.fromiter(map(len, users), np.int64, len(users))


def adder(group: np.ndarray, n_groups: int) -> sparse.csr_array:
    """The matrix that, multiplied from the left, adds up the rows of each group."""
    rows = np.arange(len(group), dtype=np.int32)
    ones = np.ones(len(group), np.float32)
    return sparse.csr_array((ones, (group.astype(np.int32), rows)), shape=(n_groups, len(group)))


def user_adder(n_posts: np.ndarray) -> sparse.csr_array:
    """The matrix that adds up each user's posts, in the order that `flatten` gave them."""
    return adder(np.repeat(np.arange(len(n_posts)), n_posts), len(n_posts))
