"""One estimator for plain LDA and for the time-sensitive topic model."""

import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Literal, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from tweetvote.progress import progress
from tweetvote.topics import inference, timing

# (alpha, time_weight). Those for "vb" are TVB's published ones. Sampling feels time far more
# strongly: at 0.8 its topics turn into mere stretches of the calendar.
DEFAULTS = {"gibbs": (0.1, 0.3), "vb": (0.4, 0.8)}
_FITTERS = {"gibbs": inference.gibbs, "vb": inference.variational}


class TopicModel(BaseEstimator):
    """Latent Dirichlet allocation in which each topic also has a Beta distribution over time.

    The model of Fang, Macdonald, Ounis, Habel and Yang (ECIR 2017). A seed gives the same topics
    for any `n_jobs` and any order of the posts.

    Parameters
    ----------
    n_topics : K.
    alpha, eta : Dirichlet priors on a post's topics and on a topic's words.
    time_weight : δ, how much a post's time counts beside each of its words; 0 is plain LDA.
    inference : "gibbs" (collapsed sampling) or "vb" (the paper's TVB). It sets the defaults of
        `alpha` and `time_weight`: 0.1 and 0.3 for "gibbs", 0.4 and 0.8 for "vb".
    max_iter : the most passes over all posts. Fitting stops earlier, on convergence. Sampling
        checks every 20 passes, and does not count its warm start.

    Attributes
    ----------
    components_ : (n_topics, n_words) expected counts plus `eta`, as in scikit-learn's LDA.
    time_shapes_ : (n_topics, 2) Beta parameters over the period from the first post to the last.
    n_iter_ : passes made.
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        alpha: float | None = None,
        eta: float = 0.01,
        time_weight: float | None = None,
        inference: Literal["gibbs", "vb"] = "gibbs",
        max_iter: int = 3000,
        random_state: int | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_topics = n_topics
        self.alpha = alpha
        self.eta = eta
        self.time_weight = time_weight
        self.inference = inference
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, times: ArrayLike | None = None) -> Self:
        """Fit to a posts-by-words count matrix and, optionally, each post's date or number."""
        counts = self._counts(X, reset=True)
        if not counts.nnz:
            raise ValueError("the posts hold no words")
        self.period_ = None
        if times is not None:
            numbers = timing.as_numbers(times)
            self.period_ = numbers.min(), numbers.max()
        slices, time_weight = self._slices(times, counts.shape[0])
        # The fingerprint settles ties, so that the order in which posts came does not matter.
        fingerprint = counts @ np.random.default_rng(0).random(counts.shape[1])
        order = np.lexsort((fingerprint, -counts.sum(axis=1), slices))
        order = order[fingerprint[order] > 0]
        with self._problem(counts[order], slices[order], time_weight) as problem:
            states = _FITTERS[self.inference](problem, np.random.default_rng(self.random_state))
            for state in progress(states, f"Fitting {self.n_topics} topics"):
                if state.converged or state.passes >= self.max_iter:
                    break
        if not state.converged:
            warnings.warn(f"topics still moved after {state.passes} passes", ConvergenceWarning, 2)
        self.components_ = np.ascontiguousarray(state.word_topic.T) + self.eta
        self.time_shapes_, self.n_iter_ = state.shapes, state.passes
        return self

    def transform(self, X: Any, times: ArrayLike | None = None) -> np.ndarray:
        """The share of each post's words in each topic; all zero for a post with no words."""
        check_is_fitted(self)
        counts = self._counts(X, reset=False)
        log_weight = np.log(self.components_.T / self.components_.sum(axis=1))
        with self._problem(counts, *self._slices(times, counts.shape[0])) as problem:
            post_topic = problem.table(counts.shape[0], 1)
            inference.expect(problem, log_weight, self.time_shapes_, post_topic)
        return post_topic[:, : self.n_topics] / np.maximum(counts.sum(axis=1), 1)[:, None]

    def _counts(self, X: Any, reset: bool) -> sparse.csr_array:
        checked = validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=reset)
        counts = sparse.csr_array(checked, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        if np.any((counts.data < 0) | (counts.data != np.rint(counts.data))):
            raise ValueError("X must hold word counts: whole numbers, none negative")
        return counts

    def _slices(self, times: ArrayLike | None, n_posts: int) -> tuple[np.ndarray, float]:
        """Each post's time slice and the weight of time, which is 0 where there are no times."""
        if self.inference not in DEFAULTS:
            raise ValueError(f"inference must be 'gibbs' or 'vb', not {self.inference!r}")
        weight = DEFAULTS[self.inference][1] if self.time_weight is None else self.time_weight
        if times is None or self.period_ is None or weight == 0:
            return np.zeros(n_posts, np.int32), 0.0
        slices = timing.to_slices(timing.as_numbers(times), *self.period_)
        if len(slices) != n_posts:
            raise ValueError(f"there are {n_posts} posts but {len(slices)} times")
        return slices, weight

    @contextmanager
    def _problem(
        self, counts: sparse.csr_array, slices: np.ndarray, time_weight: float
    ) -> Iterator[inference.Problem]:
        alpha = DEFAULTS[self.inference][0] if self.alpha is None else self.alpha
        if not (self.n_topics >= 1 and alpha > 0 and self.eta > 0 and time_weight >= 0):
            raise ValueError("n_topics, alpha and eta must be positive, time_weight not negative")
        n_threads = effective_n_jobs(self.n_jobs)
        with ThreadPoolExecutor(n_threads) as pool:
            mapper = pool.map if n_threads > 1 else map
            yield inference.Problem(
                counts, slices, self.n_topics, alpha, self.eta, time_weight, mapper
            )
