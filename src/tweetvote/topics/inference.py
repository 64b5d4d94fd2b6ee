"""Two ways to fit one model: collapsed Gibbs sampling, and the paper's variational Bayes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import digamma

from tweetvote.tokens import adder
from tweetvote.topics import kernels, timing
from tweetvote.topics.lanes import LANES

SWEEPS_A_ROUND = 20
MIN_ROUNDS = 10
GIBBS_TOLERANCE = 0.005  # gain in log-probability a token, in one round
VB_TOLERANCE = 0.0005  # share of the tokens that change topic in one pass


class Progress(NamedTuple):
    """The state of a fit after `passes` passes over the posts."""

    word_topic: np.ndarray  # expected counts, words by topics
    shapes: np.ndarray  # (a, b) of each topic's Beta distribution
    passes: int
    converged: bool


@dataclass(frozen=True)
class Problem:
    """The posts and the priors, with a `map` that may use threads.

    For Gibbs sampling the posts must be in order of time slice, and then longest first.
    """

    counts: sparse.csr_array
    slices: np.ndarray
    n_topics: int
    alpha: float
    eta: float
    time_weight: float
    map: Callable[..., Iterable[Any]] = map

    def shards(self) -> list[slice]:
        """Runs of posts. Their number follows from the data, so threads cannot change a result."""
        n_posts, n_entries = self.counts.shape[0], self.counts.nnz
        n_shards = 1 if n_entries < 100_000 else 2 if n_entries < 4_000_000 else 8
        cuts = np.searchsorted(self.counts.indptr, np.arange(n_shards) * n_entries // n_shards)
        return [slice(*ends) for ends in pairwise([*cuts, n_posts])]

    def table(self, n_rows: int, values: np.ndarray | float = 0) -> np.ndarray:
        """An array with a column for each topic, laid out for the kernels."""
        table = kernels.aligned(n_rows, -(-self.n_topics // LANES) * LANES)
        table[:, : self.n_topics] = values
        return table

    def timing(self, shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each topic's pull in each time slice, scaled to at most 1, and the log of the scale."""
        logs = self.time_weight * timing.log_density(shapes)
        return self.table(len(logs), _relative(logs)), logs.max(axis=1)


def gibbs(problem: Problem, rng: np.random.Generator) -> Iterator[Progress]:
    """Collapsed Gibbs sampling. Shards sample against their own counts, merged after each sweep."""
    counts, n_topics, shards = problem.counts, problem.n_topics, problem.shards()
    repeats = counts.data.astype(np.int64)
    words = np.repeat(counts.indices, repeats).astype(np.uint32)
    offsets = np.r_[0, np.cumsum(repeats)][counts.indptr]
    token_slices = np.repeat(problem.slices, np.diff(offsets)).astype(np.uint32)
    topics = rng.integers(n_topics, size=len(words), dtype=np.uint32)
    word_topic = problem.table(counts.shape[1])
    kernels.tally(words, topics, word_topic)
    copies = [problem.table(counts.shape[1]) for _ in shards]
    priors = np.float32(problem.alpha), np.float32(problem.eta)
    shapes, scores = np.ones((n_topics, 2)), []

    def sweep(shard: slice, own: np.ndarray, state: np.uint64) -> float:
        np.copyto(own, word_topic)
        posts = offsets[shard.start : shard.stop + 1], words, problem.slices[shard]
        return kernels.gibbs_sweep(*posts, topics, own, totals.copy(), pull, *priors, state)

    while True:
        mean, score = np.zeros_like(word_topic), 0.0
        for step in range(SWEEPS_A_ROUND):
            if step % 5 == 0:
                in_slice = problem.table(timing.N_SLICES)
                kernels.tally(token_slices, topics, in_slice)
                if problem.time_weight:
                    shapes = timing.fit_shapes(in_slice[:, :n_topics].astype(float), shapes)
                pull, scale = problem.timing(shapes)
                offset = np.sum(in_slice.sum(axis=1) * scale)
            totals = word_topic.sum(axis=0)
            states = rng.integers(2**63, size=len(shards), dtype=np.uint64)
            score += sum(problem.map(sweep, shards, copies, states)) + offset
            word_topic *= 1 - len(shards)
            for own in copies:
                word_topic += own
            mean += word_topic
        scores.append(score / SWEEPS_A_ROUND / len(words))
        level = len(scores) >= MIN_ROUNDS and (scores[-1] - scores[-3]) / 2 < GIBBS_TOLERANCE
        passes = len(scores) * SWEEPS_A_ROUND
        yield Progress(mean[:, :n_topics].astype(float) / SWEEPS_A_ROUND, shapes, passes, level)


def variational(problem: Problem, rng: np.random.Generator) -> Iterator[Progress]:
    """Time-sensitive variational Bayes (TVB): an E-step over all posts, then an M-step."""
    (n_posts, n_words), n_topics = problem.counts.shape, problem.n_topics
    by_slice = adder(problem.slices, timing.N_SLICES)
    word_topic, post_topic = rng.gamma(100, 0.01, (n_words, n_topics)), problem.table(n_posts, 1)
    shapes, passes = np.ones((n_topics, 2)), 0
    while True:
        previous, dirichlet = word_topic, word_topic + problem.eta
        log_weight = digamma(dirichlet) - digamma(dirichlet.sum(axis=0))
        word_topic = expect(problem, log_weight, shapes, post_topic)
        if problem.time_weight:
            shapes = timing.fit_shapes((by_slice @ post_topic)[:, :n_topics].astype(float), shapes)
        passes += 1
        moved = np.abs(word_topic - previous).sum() / 2 / word_topic.sum()
        yield Progress(word_topic, shapes, passes, passes >= MIN_ROUNDS and moved < VB_TOLERANCE)


def expect(
    problem: Problem, log_weight: np.ndarray, shapes: np.ndarray, post_topic: np.ndarray
) -> np.ndarray:
    """The E-step: update `post_topic` in place, and return the words-by-topics counts."""
    counts, alpha = problem.counts, np.float32(problem.alpha)
    word_weight = problem.table(len(log_weight), _relative(log_weight))
    pull, _ = problem.timing(shapes)
    offsets, words = counts.indptr.astype(np.int64), counts.indices.astype(np.uint32)

    def one(shard: slice) -> np.ndarray:
        own = problem.table(len(log_weight))
        posts = offsets[shard.start : shard.stop + 1], words, counts.data, problem.slices[shard]
        kernels.expect(*posts, word_weight, pull, alpha, post_topic[shard], own)
        return own[:, : problem.n_topics]

    return np.sum(list(problem.map(one, problem.shards())), axis=0, dtype=float)


def _relative(logs: np.ndarray) -> np.ndarray:
    """Only ratios within a row matter, and a floor keeps their products within float32's range."""
    return np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -22))
