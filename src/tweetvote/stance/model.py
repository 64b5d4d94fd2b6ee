"""The recommended classifier: one calibrated weight for each term and camp."""

from typing import Self

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted
from threadpoolctl import threadpool_limits

from tweetvote.errors import InputError
from tweetvote.predictions import assign_folds
from tweetvote.stance.regression import even_weights, fit_calibrated, levels
from tweetvote.stance.terms import BIO, UserTerms, holds_seed, read_terms
from tweetvote.stance.vectors import WordVectors
from tweetvote.text import MENTION
from tweetvote.tokens import Tokenizer
from tweetvote.users import MIN_TRANSFER_POSTS

N_FOLDS = 3
MIN_USERS = 2
MAX_TERMS = 300_000
MIN_SEED_FREE_USERS = 10
PAIR_WEIGHT, BIO_WEIGHT = 0.8, 0.5
LENGTH_PADDING = 2.0  # keeps one or two words from counting as much as a whole timeline


class StanceClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression on the terms of a user's posts, reposts and bio.

    `X` is a table from `users.user_table`. docs/classifier.md gives the method.

    Parameters
    ----------
    tokenizer : give it the seeds, so that they cannot become features.
    vectors : from `word_vectors`, with the same tokenizer. Related words then share evidence.
    pairs : also read each two neighbouring words as a term.
    contrast : shrink a term's weight less, the more unevenly the camps use it.
    seed_free : also train on users as they look without their posts that hold a seed.
    even_activity : keep the amount that a user writes from counting as evidence.

    Attributes
    ----------
    terms_, words_ : the terms, stemmed and as written.
    rarity_ : (n_terms,) inverse document frequencies over the training users, at most 1.
    weights_ : (n_terms, n_camps), already calibrated.
    intercept_ : (2, n_camps) a constant, and a correction for the logarithm of the term count.
    """

    def __init__(
        self,
        tokenizer: Tokenizer = Tokenizer(),  # noqa: B008 (it is immutable)
        random_state: int | None = 0,
        *,
        vectors: WordVectors | None = None,
        pairs: bool = True,
        contrast: bool = True,
        seed_free: bool = True,
        even_activity: bool = True,
    ) -> None:
        self.tokenizer = tokenizer
        self.random_state = random_state
        self.vectors = vectors
        self.pairs = pairs
        self.contrast = contrast
        self.seed_free = seed_free
        self.even_activity = even_activity

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Learn the weights, and calibrate them on folds of these same users."""
        check_consistent_length(X, y)
        order = X.index.argsort(kind="stable")
        self.classes_, camp = np.unique(np.asarray(y)[order], return_inverse=True)
        read = self._read(X.iloc[order])
        vectors = self._choose_terms(read)
        used = read.matrix(self.terms_)
        rarity = 1 + np.log((len(X) + 1) / (used.sum(axis=0) + 1), dtype=np.float32)
        self.rarity_ = rarity / np.float32(1 + np.log(len(X) + 1))

        users = _with_terms(used)
        if len(self.classes_) < 2 or self._smallest(camp[users]) < 2:
            raise InputError(
                "Training needs two or more camps, each with two or more users whose words "
                "others use too: add seeds or posts."
            )
        fold = np.zeros(len(X), int)
        fold[users] = assign_folds(pd.Series(camp[users]), N_FOLDS, self.random_state or 0)
        views = [(used, users), *self._seed_free_view(read, camp)]
        features = self._weigh(sparse.vstack([view[rows] for view, rows in views], format="csr"))
        weight = np.hstack([even_weights(camp[r], self._activity(view)[r]) for view, r in views])
        rows = np.hstack([rows for _, rows in views])
        with threadpool_limits(1):  # sums split over threads round differently
            self.weights_, self.intercept_ = fit_calibrated(
                features,
                camp[rows],
                weight,
                self._activity(features),
                fold[rows],
                vectors,
                self.contrast,
            )
        return self

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        """Users by camps, as if the camps were equally large. NaN for a user with no known term."""
        features = self._features(X)
        proba = softmax(self._scores(features), axis=1)
        return np.where(np.diff(features.indptr)[:, None] > 0, proba, np.nan)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """Each user's likeliest camp, or None."""
        return best_camps(self.predict_proba(X), self.classes_)

    def explain(self, users: pd.DataFrame, n_words: int = 10) -> pd.DataFrame:
        """For each classified user, the words that speak most for the predicted camp.

        `weight` is what the word adds to that camp's log-odds against the other camps.
        """
        features = self._features(users)
        user, term = features.tocoo().coords
        camp = self._scores(features).argmax(axis=1)[user]
        weight = features.data * self._leads()[term, camp]
        ranked = np.lexsort((-weight, user))
        top = ranked[np.arange(len(user)) - features.indptr[user] < n_words]
        table = self._table(camp[top], term[top], weight[top])
        table.insert(0, "author", users.index[user[top]])
        return table

    def top_words(self, n_words: int = 10) -> pd.DataFrame:
        """Each camp's strongest words. Mentions are left out, as they may name private people."""
        check_is_fitted(self)
        terms = np.flatnonzero(~self.terms_.str.contains(MENTION).to_numpy())
        leads = self._leads()[terms]
        best = np.argsort(-leads, axis=0, kind="stable")[:n_words].T
        camp = np.repeat(np.arange(len(best)), best.shape[1])
        return self._table(camp, terms[best.ravel()], leads[best.ravel(), camp])

    def _read(self, users: pd.DataFrame) -> UserTerms:
        return read_terms(users, self.tokenizer, self.pairs)

    def _choose_terms(self, read: UserTerms) -> np.ndarray:
        """Set the vocabulary, with the terms that have vectors first, and return those vectors."""
        self.terms_ = read.shared(MIN_USERS, MAX_TERMS)
        self.words_ = read.spell(self.terms_)
        if self.vectors is None:
            return np.zeros((0, 0), np.float32)
        new = ~self.terms_.is_in(self.vectors.terms.implode())
        self.terms_ = pl.concat([self.vectors.terms, self.terms_.filter(new)])
        self.words_ = pl.concat([self.vectors.words, self.words_.filter(new)])
        return self.vectors.values

    def _seed_free_view(
        self, read: UserTerms, camp: np.ndarray
    ) -> list[tuple[sparse.csr_array, np.ndarray]]:
        """The terms of seed-free posts, and the users who have as many of those as the unseen."""
        if not self.seed_free:
            return []
        free = ~holds_seed(read.texts, self.tokenizer)
        authors = read.texts.filter(free, source="texts")["user"].to_numpy()
        enough = np.bincount(authors, minlength=len(camp)) >= MIN_TRANSFER_POSTS
        used = read.matrix(self.terms_, free)
        users = np.intersect1d(_with_terms(used), np.flatnonzero(enough))
        return [(used, users)] if self._smallest(camp[users]) >= MIN_SEED_FREE_USERS else []

    def _activity(self, used: sparse.csr_array) -> np.ndarray:
        return np.diff(used.indptr) if self.even_activity else np.ones(used.shape[0])

    def _smallest(self, camp: np.ndarray) -> int:
        return np.bincount(camp, minlength=len(self.classes_)).min()

    def _features(self, users: pd.DataFrame) -> sparse.csr_array:
        check_is_fitted(self)
        return self._weigh(self._read(users).matrix(self.terms_))

    def _weigh(self, used: sparse.csr_array) -> sparse.csr_array:
        """Weigh terms by rarity, then even out the length of each user's words, pairs and bio."""
        in_bio, is_pair = self.terms_.str.starts_with(BIO), self.terms_.str.contains(" ")
        user, term = used.tocoo().coords
        kind = np.where(in_bio.to_numpy(), 2, is_pair.to_numpy())[term]
        part, values = 3 * user + kind, self.rarity_[term]
        length = np.sqrt(np.bincount(part, values**2) + LENGTH_PADDING)
        values = values * np.array([1, PAIR_WEIGHT, BIO_WEIGHT])[kind] / length[part]
        return sparse.csr_array((values.astype(np.float32), used.indices, used.indptr), used.shape)

    def _scores(self, features: sparse.csr_array) -> np.ndarray:
        return (
            features @ self.weights_.astype(float)
            + levels(np.diff(features.indptr)) @ self.intercept_
        )

    def _leads(self) -> np.ndarray:
        """Each weight less the mean of the other camps' weights for that term."""
        others = (self.weights_.sum(axis=1, keepdims=True) - self.weights_) / (
            len(self.classes_) - 1
        )
        return self.weights_ - others

    def _table(self, camp: np.ndarray, term: np.ndarray, weight: np.ndarray) -> pd.DataFrame:
        words = self.words_.gather(term).to_pandas()
        return pd.DataFrame({"camp": self.classes_[camp], "word": words, "weight": weight})


def best_camps(scores: np.ndarray, camps: np.ndarray) -> np.ndarray:
    """The camp with each user's highest score, or None where the scores are missing."""
    best = camps[scores.argmax(axis=1)]
    missing = np.isnan(scores[:, 0])
    return np.where(missing, np.array(None), best) if missing.any() else best


def _with_terms(used: sparse.csr_array) -> np.ndarray:
    return np.flatnonzero(np.diff(used.indptr))
