"""Texts to stemmed terms, and terms to count matrices."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tweetvote import languages
from tweetvote.text import HASHTAG, MENTION, UNSPACED, WORD, as_series, clean, fold, fold_all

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

    def numbered(self, vocabulary: Sequence[str] | pd.Index) -> tuple[np.ndarray, np.ndarray]:
        """`ids` and `offsets` by position in `vocabulary`. Other terms are left out."""
        ids = pd.Index(vocabulary).get_indexer(self.terms).astype(np.int32)[self.ids]
        known = ids >= 0
        return ids[known], np.r_[0, np.cumsum(known)][self.offsets]

    def counts(self, vocabulary: Sequence[str] | pd.Index | None = None) -> sparse.csr_array:
        """A texts-by-terms matrix. Terms outside `vocabulary` are left out."""
        columns = self.terms if vocabulary is None else vocabulary
        ids, offsets = self.numbered(columns)
        entries = np.ones(len(ids), np.float32), ids, offsets.astype(np.int32)
        matrix = sparse.csr_array(entries, shape=(len(offsets) - 1, len(columns)))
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
        """Cut all texts at white space, then clean, split and stem only the distinct pieces."""
        cut = pc.ascii_split_whitespace(as_series(texts).to_arrow())
        chunks = cut.values.dictionary_encode()
        chunk_ids = chunks.indices.to_numpy()
        found = clean(pl.Series(chunks.dictionary)).str.extract_all(f"{HASHTAG}|{MENTION}|{WORD}")
        words = found.explode(empty_as_null=False).to_arrow().dictionary_encode()
        pieces = self._analyse(pl.Series(words.dictionary))

        # A chunk holds none, one or several words, and a word as many pieces.
        n_pieces = np.bincount(pieces["word"].to_numpy(), minlength=len(words.dictionary))
        in_words, word_ends = _expand(words.indices.to_numpy(), n_pieces)
        chunk_ends = word_ends[np.r_[0, np.cumsum(found.list.len().to_numpy(), dtype=np.int64)]]
        in_chunks, ends = _expand(chunk_ids, np.diff(chunk_ends))
        piece_ids = in_words[in_chunks]

        pieces = pieces.with_columns(uses=np.bincount(piece_ids, minlength=len(pieces)))
        pieces = pieces.with_columns(id=pl.col("term").rank("dense").cast(pl.Int32) - 1)
        commonest = pieces.sort("id", -pl.col("uses"), "spelling").filter(
            pl.col("id").is_first_distinct()
        )
        terms = pd.Index(commonest["term"].to_pandas()).rename(None)
        spellings = commonest["spelling"].to_pandas().set_axis(terms)
        ids = pieces["id"].to_numpy()[piece_ids]
        return Tokens(terms, spellings, ids, ends[cut.offsets.to_numpy()])

    def _analyse(self, words: pl.Series) -> pl.DataFrame:
        """The words' pieces, in order: the `word` (its number), a `term` and its `spelling`."""
        stop = languages.stop_words(self.language) | set(map(str.lower, self.stop_words))
        stop -= set(map(str.lower, self.keep_words))
        seeds = {fold(seed).lstrip("#") for seed in self.seeds}
        # Without spaces there are no whole words, so such seeds go wherever they stand.
        anywhere = [seed for seed in seeds if self.strict or _UNSPACED_RUN.search(seed)]

        def is_seed(column: pl.Series) -> pl.Series:
            bare = fold_all(column).str.strip_chars_start("#@")
            return bare.is_in(list(seeds)) | (bool(anywhere) and bare.str.contains_any(anywhere))

        table = pl.DataFrame({"spelling": words}).with_row_index("word")
        spelling = pl.col("spelling")
        tags, table = _split(table, spelling.str.contains("^(?:#|@|u/)"))
        negations, table = _split(table, spelling.str.contains("n['’]t$"))
        unspaced, table = _split(table, spelling.str.contains(UNSPACED))
        pairs = [_character_pairs(word, anywhere) for word in unspaced["spelling"]]
        unspaced = unspaced.with_columns(spelling=pl.Series(pairs, dtype=pl.List(pl.String)))
        negations = negations.with_columns(spelling=pl.lit("not"))
        unstemmed = pl.concat([tags, negations, unspaced.explode("spelling", empty_as_null=False)])
        plain = table.filter(spelling.str.len_chars() > 1)
        stems = as_series(list(map(languages.stemmer(self.language), plain["spelling"].to_list())))
        pieces = pl.concat([unstemmed.with_columns(term=spelling), plain.with_columns(term=stems)])
        dropped = spelling.is_in(list(stop)) | spelling.str.contains(r"^#?\d+$")
        if seeds:
            dropped |= is_seed(pieces["spelling"]) | is_seed(pieces["term"])
        return pieces.filter(~dropped).sort("word", maintain_order=True)


def _split(table: pl.DataFrame, condition: pl.Expr) -> tuple[pl.DataFrame, pl.DataFrame]:
    return table.filter(condition), table.filter(~condition)


def _expand(ids: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Replace each id by its run of `sizes[id]` numbers, where the runs count up from 0 in turn.

    Returns the numbers, and the offsets of each id's run among them.
    """
    starts = np.r_[0, np.cumsum(sizes)]
    runs = pa.LargeListArray.from_arrays(starts, np.arange(starts[-1], dtype=np.int32)).take(ids)
    return runs.values.to_numpy(), runs.offsets.to_numpy()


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
