"""Word vectors from unlabelled users: words lie close when the same users write them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from tweetvote.stance.terms import read_terms
from tweetvote.tokens import Tokenizer

N_DIMENSIONS = 100
MIN_USERS = 3
MAX_TERMS = 100_000
MAX_USERS = 20_000  # the most active; users with a post or two add little but time


@dataclass(frozen=True, eq=False, repr=False)
class WordVectors:
    """One row of `values`, of length 1, for each of `terms`. `words` spells them."""

    terms: pl.Series
    words: pl.Series
    values: np.ndarray


def word_vectors(
    users: pd.DataFrame, tokenizer: Tokenizer, random_state: int | None = 0
) -> WordVectors | None:
    """Latent semantic analysis of a user table, or None if it is too small to teach anything."""
    users = users.sort_index()
    users = users.iloc[
        np.argsort([-len(texts) for texts in users["texts"]], stable=True)[:MAX_USERS]
    ]
    read = read_terms(users, tokenizer, pairs=False)
    terms = read.shared(MIN_USERS, MAX_TERMS)
    if min(len(users), len(terms)) <= N_DIMENSIONS:
        return None
    used = read.matrix(terms)
    weighted = normalize((used * np.log((len(users) + 1) / used.sum(axis=0))).tocsr())
    with threadpool_limits(1):  # sums split over threads round differently
        _, sizes, axes = randomized_svd(weighted, N_DIMENSIONS, n_iter=3, random_state=random_state)
    return WordVectors(terms, read.spell(terms), normalize(axes.T * sizes))
