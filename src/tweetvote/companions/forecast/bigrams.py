"""Pairs of neighbouring terms, summed for each race with weights for time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from tweetvote.companions.forecast.races import RACE
from tweetvote.errors import InputError
from tweetvote.tokens import Tokenizer

RAREST = 0.01
MAX_BIGRAMS = 2000

# A post's weight, given how far the campaign has gone, from 0 to 1.
WEIGHTINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "uniform": np.ones_like,
    "linear": lambda progress: progress,
    "quadratic": np.square,
    "sigmoid": lambda progress: expit(10 * (progress - 0.5)),
}


@dataclass(frozen=True)
class Bigrams:
    """How often each post (a row of `posts` and of `counts`) has each bigram of `names`."""

    posts: pd.DataFrame  # day and progress, indexed by year and district
    counts: sparse.csr_array
    names: pd.Index

    @classmethod
    def count(cls, posts: pd.DataFrame, tokenizer: Tokenizer) -> Self:
        """Count within each post, once stop words are gone."""
        tokens = tokenizer.tokenize(posts["text"])
        post = np.repeat(np.arange(len(posts)), np.diff(tokens.offsets))
        inside, n_terms = post[1:] == post[:-1], len(tokens.terms)
        pairs = (tokens.ids[:-1].astype(np.int64) * n_terms + tokens.ids[1:])[inside]
        distinct, column = np.unique(pairs, return_inverse=True)
        entries = np.ones(len(pairs)), (post[1:][inside], column)
        counts = sparse.csr_array(entries, shape=(len(posts), len(distinct)))
        first, second = (pd.Index(tokens.spellings)[ids] for ids in np.divmod(distinct, n_terms))
        names = (first + " " + second).rename("bigram")
        return cls(posts.set_index(RACE)[["day", "progress"]], counts, names)

    def filtered(self, races: pd.Index) -> Self:
        """Drop bigrams that under 1% of `races` have, or lack; keep the most widespread others."""
        n_races = (self._totals(races, np.ones(len(self.posts))) > 0).sum(axis=0)
        is_usable = np.minimum(n_races, len(races) - n_races) >= max(RAREST * len(races), 1)
        ranked = np.argsort(-n_races, kind="stable")
        chosen = np.sort(ranked[is_usable[ranked]][:MAX_BIGRAMS])
        if not len(chosen):
            raise InputError("No pair of words tells the races apart; add more posts.")
        return type(self)(self.posts, self.counts[:, chosen], self.names[chosen])

    def shares(
        self, races: pd.Index, weighting: str = "uniform", until: pd.Timestamp | None = None
    ) -> pd.DataFrame:
        """Races by bigrams, from the posts up to the day `until`. A row sums to 1, or is all 0."""
        weights = WEIGHTINGS[weighting](self.posts["progress"].to_numpy())
        if until is not None:
            weights = weights * (self.posts["day"] <= until).to_numpy()
        totals = self._totals(races, weights).toarray()
        sums = totals.sum(axis=1, keepdims=True)
        return pd.DataFrame(totals / np.where(sums > 0, sums, 1), races, self.names)

    def _totals(self, races: pd.Index, weights: np.ndarray) -> sparse.csr_array:
        race = races.get_indexer(self.posts.index)
        post = np.flatnonzero(race >= 0)
        shape = len(races), len(self.posts)
        return sparse.csr_array((weights[post], (race[post], post)), shape=shape) @ self.counts
