"""Two ways to fit one model: collapsed Gibbs sampling, and the paper's variational Bayes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse
from scipy.special import digamma

from tweetvote.tokens import adder
from tweetvote.topics import kernels, timing
from tweetvote.topics.lanes import LANES

SHARDS = {0: 1, 100_000: 2, 4_000_000: 4}  # by the entries in the count matrix
POSTS_A_SEAT = 100  # a batch is sampled at once, so it must stay a sliver of the corpus
WARM_START = (1 / 4, 50), (1 / 2, 30), (1, 20)  # share of the posts, and sweeps over it
TOKENS_A_TOPIC = 500  # the least that a warm-start sample holds
WARM_ETA = 7  # a flatter prior lets words move between topics while the topics form
SWEEPS_A_SHAPE = 5
SWEEPS_A_ROUND = 20
GIBBS_TOLERANCE = 0.01  # gain in log-probability a token, in one round
MIN_PASSES = 10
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

    For Gibbs sampling the posts must be in order of time slice. Order of length within a
    slice is fastest.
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
        n_shards = max(n for least, n in SHARDS.items() if n_entries >= least)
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


def schedule(counts: sparse.csr_array, slices: np.ndarray, cuts: np.ndarray) -> kernels.Schedule:
    """Lay out the tokens for sampling. `cuts` are the columns at which parts of the words start."""
    n_posts, n_parts = counts.shape[0], len(cuts)
    size = np.clip(n_posts // POSTS_A_SEAT, 1, kernels.BATCH)
    seats = (np.arange(n_posts) - np.searchsorted(slices, slices)) % size
    firsts, batch = np.flatnonzero(seats == 0), np.cumsum(seats == 0) - 1
    part = np.searchsorted(cuts, np.arange(counts.shape[1]), "right") - 1
    lengths = (counts @ np.eye(n_parts)[part]).astype(np.int64)  # posts by parts
    first_steps = np.r_[0, np.cumsum(np.maximum.reduceat(lengths, firsts))]
    first_steps = sliding_window_view(first_steps, n_parts + 1)[::n_parts]

    def by_token(values: np.ndarray) -> np.ndarray:
        return np.repeat(np.broadcast_to(values, lengths.shape).ravel(), lengths.ravel())

    words = np.repeat(counts.indices.astype(np.uint32), counts.data.astype(np.int64))
    # Each seat starts at another of its words, so that copies of a post do not move in lockstep.
    turn = (np.arange(len(words)) + by_token(seats[:, None])) % by_token(lengths)
    step = by_token(first_steps[batch, :-1]) + turn
    order = np.argsort(step, kind="stable")
    return kernels.Schedule(
        words[order],
        by_token(seats.astype(np.uint8)[:, None])[order],
        np.r_[0, np.cumsum(np.bincount(step))].astype(np.uint64),
        first_steps.astype(np.uint64, order="C"),
        slices[firsts],
    )


class Chain:
    """The state of a collapsed Gibbs sampler. It starts with no post counted."""

    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        self.problem, self.rng, self.n_parts = problem, rng, len(problem.shards())
        # Dealing out the words by frequency gives every part as many tokens.
        by_use = np.argsort(-problem.counts.sum(axis=0), kind="stable")
        parts = [by_use[part :: self.n_parts] for part in range(self.n_parts)]
        self.columns, cuts = np.concatenate(parts), np.cumsum([0, *map(len, parts[:-1])])
        counts = problem.counts[:, self.columns].sorted_indices()
        self.schedule = schedule(counts, problem.slices, cuts)
        self.topics = rng.integers(problem.n_topics, size=len(self.schedule.words), dtype=np.uint32)
        self.word_topic = problem.table(len(self.columns))
        self.totals = problem.table(1)[0]
        self.shapes = np.ones((problem.n_topics, 2))
        self.pull, _ = problem.timing(self.shapes)

    def sweep(self, batches: np.ndarray, eta: float, counted: bool = True) -> float:
        """Redraw every token of `batches` once, and return their log-probability.

        Each thread keeps to its own part of the words, and takes the shards of posts in turn. So
        no two touch the same count, except the topics' totals, which are merged after each turn.
        """
        parts, score = range(self.n_parts), 0.0
        shards = [batches[shard :: self.n_parts].copy() for shard in parts]
        settings = self.pull, *np.array([self.problem.alpha, eta, counted], np.float32)

        def redraw(part: int, shard: np.ndarray, state: np.uint64) -> tuple[float, np.ndarray]:
            totals = self.totals.copy()
            counts = self.topics, self.word_topic, totals
            score = kernels.redraw(self.schedule, shard, part, *counts, *settings, state)
            return score, totals - self.totals

        for turn in parts:
            states = self.rng.integers(2**63, size=self.n_parts, dtype=np.uint64)
            done = list(self.problem.map(redraw, parts, shards[turn:] + shards[:turn], states))
            for gain, change in done:
                score += gain
                self.totals += change
        return score

    def run(self, batches: np.ndarray, eta: float, n_sweeps: int) -> Iterator[float]:
        """Sweep, refit the time shapes now and then, and yield each sweep's log-probability."""
        problem, offset = self.problem, 0.0
        for step in range(n_sweeps):
            if problem.time_weight and step % SWEEPS_A_SHAPE == 0:
                in_slice = np.zeros((timing.N_SLICES, problem.n_topics), np.int64)
                kernels.tally(self.schedule, batches, self.topics, in_slice)
                self.shapes = timing.fit_shapes(in_slice, self.shapes)
                self.pull, scale = problem.timing(self.shapes)
                offset = np.sum(in_slice.sum(axis=1) * scale)
            yield self.sweep(batches, eta) + offset


def gibbs(problem: Problem, rng: np.random.Generator) -> Iterator[Progress]:
    """Collapsed Gibbs sampling: a warm start on growing samples, then rounds over all posts."""
    chain = Chain(problem, rng)
    n_tokens, n_batches = len(chain.topics), len(chain.schedule.slices)
    turn = rng.permutation(n_batches) / n_batches  # a batch joins when the sample passes this share
    least, reached = TOKENS_A_TOPIC * problem.n_topics / n_tokens, 0.0
    for share, n_sweeps in WARM_START:
        share, eta = max(share, least), problem.eta * WARM_ETA
        chain.sweep(np.flatnonzero((reached <= turn) & (turn < share)), eta, counted=False)
        sum(chain.run(np.flatnonzero(turn < share), eta, n_sweeps))
        reached = share
    rows, scores = np.argsort(chain.columns), []
    while True:
        total, score = np.zeros_like(chain.word_topic), 0.0
        for gain in chain.run(np.arange(n_batches), problem.eta, SWEEPS_A_ROUND):
            total += chain.word_topic
            score += gain
        scores.append(score / SWEEPS_A_ROUND / n_tokens)
        level = len(scores) > 1 and scores[-1] - scores[-2] < GIBBS_TOLERANCE
        mean = total[rows, : problem.n_topics].astype(float) / SWEEPS_A_ROUND
        yield Progress(mean, chain.shapes, len(scores) * SWEEPS_A_ROUND, level)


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
        yield Progress(word_topic, shapes, passes, passes >= MIN_PASSES and moved < VB_TOLERANCE)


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
