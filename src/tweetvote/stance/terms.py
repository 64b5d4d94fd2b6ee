"""What the Stance classifier reads of a user: which terms they used, however often.

A term is a word, an emoji, two neighbouring words ("build wall") or a bio's word ("bio: mom").
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from tweetvote import languages
from tweetvote.text import as_series, fold, hashtags
from tweetvote.tokens import Tokenizer, flatten

BIO = "bio: "
EMOJI = r"[\U0001F1E6-\U0001F1FF]{2}|\p{Extended_Pictographic}"  # a flag is two letters


@dataclass(frozen=True)
class UserTerms:
    """Text `rows[i]` holds the term `names[ids[i]]`."""

    texts: pl.DataFrame  # as `user_texts` gives them
    n_users: int
    names: pl.Series
    rows: np.ndarray
    ids: np.ndarray
    spellings: pd.Series

    def shared(self, min_users: int, limit: int) -> pl.Series:
        """The terms of `min_users` or more users: at most the `limit` commonest, sorted."""
        n_users = np.bincount(self.matrix().indices, minlength=len(self.names))
        table = pl.DataFrame({"term": self.names, "n": n_users}).filter(pl.col("n") >= min_users)
        return table.top_k(limit, by=["n", "term"])["term"].sort()

    def matrix(
        self, terms: pl.Series | None = None, texts: np.ndarray | None = None
    ) -> sparse.csr_array:
        """Users by `terms`: 1 where the user used the term, in those `texts` that are marked."""
        columns = self.ids if terms is None else positions(self.names, terms)[self.ids]
        kept = columns >= 0 if texts is None else (columns >= 0) & texts[self.rows]
        cells = self.texts["user"].to_numpy()[self.rows[kept]], columns[kept]
        shape = self.n_users, len(self.names if terms is None else terms)
        return sparse.csr_array((np.ones(kept.sum(), bool), cells), shape).astype(np.float32)

    def spell(self, terms: pl.Series) -> pl.Series:
        """`terms` as people write them, rather than stemmed."""
        stems, written = as_series(self.spellings.index.to_series()), as_series(self.spellings)
        return terms.str.split(" ").list.eval(pl.element().replace(stems, written)).list.join(" ")


def read_terms(users: pd.DataFrame, tokenizer: Tokenizer, pairs: bool = True) -> UserTerms:
    """The terms of a user table. Seeds go first, so a text reads as if it had never held them."""
    texts = user_texts(users)
    tokens = _with_small_words(tokenizer).tokenize(texts["text"])
    words, rows = as_series(tokens.terms.to_series()), _rows(np.diff(tokens.offsets))
    emoji = texts["text"].str.extract_all(EMOJI)
    emoji_ids, emoji_names = pd.factorize(emoji.explode(empty_as_null=False).to_numpy())
    in_bio = (texts["source"] == "bio").to_numpy()

    singles = pl.concat([words, as_series(emoji_names.tolist())])
    single_rows = np.r_[rows, _rows(emoji.list.len().to_numpy())]
    single_ids = np.r_[tokens.ids, emoji_ids + len(words)] + len(singles) * in_bio[single_rows]

    first = np.flatnonzero((rows[:-1] == rows[1:]) & ~in_bio[rows[1:]] & pairs)
    pair_ids, keys = pd.factorize(tokens.ids[first] * np.int64(len(words)) + tokens.ids[first + 1])
    left, right = (words.gather(side) for side in np.divmod(keys, len(words)))

    names = pl.concat([singles, BIO + singles, left + " " + right])
    ids = np.r_[single_ids, pair_ids + 2 * len(singles)].astype(np.int32)
    all_rows = np.r_[single_rows, rows[first]]
    return UserTerms(texts, len(users), names, all_rows, ids, tokens.spellings)


def user_texts(users: pd.DataFrame) -> pl.DataFrame:
    """One row for each text of a user table: its `user` (a position), `source` and `text`."""
    sources = {"texts": users["texts"]} | {
        s: users[s] for s in ("reposts", "reposted") if s in users
    }
    if "bio" in users:
        sources["bio"] = [[bio] for bio in users["bio"].fillna("")]
    parts = []
    for source, lists in sources.items():
        texts, sizes = flatten(lists)
        text = "@" + as_series(texts) if source == "reposted" else as_series(texts)
        part = pl.DataFrame({"user": _rows(sizes), "text": text})
        parts.append(part.with_columns(source=pl.lit(source)))
    return pl.concat(parts)


def holds_seed(texts: pl.DataFrame, tokenizer: Tokenizer) -> np.ndarray:
    """Which of `user_texts` are posts with a seed hashtag."""
    seeds = as_series([fold(seed).lstrip("#") for seed in tokenizer.seeds]).implode()
    found = hashtags(texts["text"]).list.eval(pl.element().is_in(seeds)).list.any()
    return (found & (texts["source"] != "bio")).to_numpy()


def positions(terms: pl.Series, among: pl.Series) -> np.ndarray:
    """Where each of `terms` stands in `among`, or -1."""
    places = np.arange(len(among), dtype=np.int32)
    return terms.replace_strict(among, places, default=-1, return_dtype=pl.Int32).to_numpy()


def _with_small_words(tokenizer: Tokenizer) -> Tokenizer:
    """Words like "her" and "they" take sides too. Only the user's own stop words stay out."""
    unwanted = {"rt", "via", *map(str.lower, tokenizer.stop_words)}
    small = languages.stop_words(tokenizer.language) - unwanted
    return replace(tokenizer, keep_words=(*tokenizer.keep_words, *small))


def _rows(sizes: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
