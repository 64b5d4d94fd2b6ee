from itertools import product

import numpy as np
import pytest
from numba import njit
from scipy import sparse, stats
from scipy.special import digamma, gammaln, softmax

from tweetvote.topics import inference, kernels, timing
from tweetvote.topics.lanes import LANES, load, store


def problem(counts, slices, n_topics, alpha=0.4, eta=0.3, time_weight=0.8):
    counts = sparse.csr_array(np.asarray(counts, np.float32))
    return inference.Problem(
        counts, np.asarray(slices, np.int32), n_topics, alpha, eta, time_weight
    )


def log_time(slices, shapes):
    return stats.beta.logpdf((np.asarray(slices)[:, None] + 0.5) / timing.N_SLICES, *shapes.T)


def test_solve_beta_gives_the_shapes_whose_mean_logs_are_known():
    # For whole shapes, the digamma differences are sums of unit fractions.
    mean_logs = np.array([[-5 / 6, -5 / 6], [-1.45, -11 / 30], [-1, -1]])
    np.testing.assert_allclose(timing.solve_beta(mean_logs), [[2, 2], [2, 5], [1, 1]])


def test_solve_beta_inverts_the_digamma_equations():
    shapes = np.exp(np.random.default_rng(0).uniform(np.log(0.15), np.log(900), (500, 2)))
    mean_logs = digamma(shapes) - digamma(shapes.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(timing.solve_beta(mean_logs), shapes, rtol=1e-4)


def test_shapes_are_scipys_maximum_likelihood_fit():
    slices = timing.to_slices(np.random.default_rng(0).beta(3, 7, 500), 0, 1)
    counts = np.bincount(slices, minlength=timing.N_SLICES)[:, None]
    expected = stats.beta.fit((slices + 0.5) / timing.N_SLICES, floc=0, fscale=1)[:2]
    np.testing.assert_allclose(timing.fit_shapes(counts, np.ones((1, 2)))[0], expected, rtol=1e-5)


def test_a_topic_of_one_moment_is_capped_and_an_empty_one_keeps_its_shape():
    counts = np.eye(timing.N_SLICES, timing.N_SLICES + 1)
    shapes = timing.fit_shapes(counts, np.full((timing.N_SLICES + 1, 2), 3.0))
    np.testing.assert_allclose(shapes[:-1].sum(axis=1), timing.MAX_CONCENTRATION)
    peaks = timing.log_density(shapes[:-1]).argmax(axis=0)
    np.testing.assert_array_equal(peaks, np.arange(timing.N_SLICES))
    assert shapes[-1].tolist() == [3, 3]


def test_exp_digamma_is_scipys():
    @njit
    def apply(values):
        for k in range(0, len(values), LANES):
            store(values, k, kernels.exp_digamma(load(values, k)))
        return values

    x = np.geomspace(0.05, 1e6, 50 * LANES, dtype=np.float32)
    np.testing.assert_allclose(apply(x.copy()), np.exp(digamma(x.astype(float))), rtol=1e-4)
    tiny = apply(np.geomspace(1e-8, 0.03, LANES, dtype=np.float32))
    assert ((tiny > 0) & (tiny < 1e-13)).all()


@pytest.mark.parametrize("n_topics", [3, 19])
def test_one_variational_pass_is_the_published_update(n_topics):
    rng = np.random.default_rng(0)
    counts, slices = rng.poisson(0.7, (30, 12)), rng.integers(timing.N_SLICES, size=30)
    passes = inference.variational(problem(counts, slices, n_topics), np.random.default_rng(1))
    weights = np.random.default_rng(1).gamma(100, 0.01, (12, n_topics))
    shapes, in_post = np.ones((n_topics, 2)), np.ones((30, n_topics))
    for _ in range(3):  # time only starts to count in the second pass
        log_word = digamma(weights + 0.3) - digamma((weights + 0.3).sum(axis=0))
        weights, pull = np.zeros_like(weights), 0.8 * log_time(slices, shapes)
        for post in range(30):
            for _ in range(100):
                phi = softmax(log_word + digamma(in_post[post] + 0.4) + pull[post], axis=1)
                moved = np.abs(counts[post] @ phi - in_post[post]).sum()
                in_post[post] = counts[post] @ phi
                if moved < 0.05:
                    break
            weights += counts[post][:, None] * phi
        state = next(passes)
        np.testing.assert_allclose(state.word_topic, weights, atol=2e-3)
        shapes, t = state.shapes, (slices + 0.5) / timing.N_SLICES
        mean_logs = in_post.T @ np.log(np.c_[t, 1 - t]) / in_post.sum(axis=0)[:, None]
        expected_logs = digamma(shapes) - digamma(shapes.sum(axis=1, keepdims=True))
        np.testing.assert_allclose(expected_logs, mean_logs, atol=2e-3)


@pytest.mark.parametrize("n_topics", [3, 19])
def test_the_sampler_visits_each_state_as_often_as_the_exact_posterior(n_topics):
    """Three tokens have few enough assignments to list. Posts: (word 0, word 1), and (word 0)."""
    posts, words, slices = [0, 0, 1], [0, 1, 0], [90, 150]
    shapes = np.random.default_rng(0).uniform(1, 6, (n_topics, 2))
    states = np.array(list(product(range(n_topics), repeat=3)))
    chosen = np.eye(n_topics)[states]  # states by tokens by topics
    in_post, in_word = (np.eye(2)[:, of] @ chosen for of in (posts, words))
    exact = softmax(
        gammaln(in_post + 0.2).sum(axis=(1, 2))
        + gammaln(in_word + 0.1).sum(axis=(1, 2))
        - gammaln(in_word.sum(axis=1) + 2 * 0.1).sum(axis=1)
        + 0.8 * (in_post * log_time(slices, shapes)).sum(axis=(1, 2))
    )

    tiny = problem([[1, 1], [1, 0]], slices, n_topics, alpha=0.2, eta=0.1)
    chain, batches = inference.Chain(tiny, np.random.default_rng(0)), np.arange(2)
    assert chain.schedule.words.tolist() == words
    chain.pull, _ = tiny.timing(shapes)
    chain.sweep(batches, tiny.eta, counted=False)
    visited = []
    for _ in range(8000):
        chain.sweep(np.tile(batches, 4), tiny.eta)
        visited.append(chain.topics.copy())

    def summary(topics):
        """Which topic each token has, and which pairs of tokens share one."""
        return np.c_[np.hstack(np.eye(n_topics)[topics.T]), topics == np.roll(topics, 1, axis=1)]

    expected = exact @ summary(states)
    error = np.sqrt(expected * (1 - expected) / len(visited))
    assert (np.abs(summary(np.array(visited)).mean(axis=0) - expected) < 4.5 * error).all()


@pytest.mark.parametrize("n_parts", [1, 2, 4])
def test_the_schedule_holds_every_token_once_and_keeps_threads_apart(n_parts):
    rng = np.random.default_rng(n_parts)
    counts = rng.poisson(0.2, (900, 24)) + np.eye(24)[rng.integers(24, size=900)]
    slices = np.sort(rng.integers(20, size=900))
    plan = inference.schedule(sparse.csr_array(counts), slices, np.arange(0, 24, 24 // n_parts))
    rebuilt, their_slices = [], []
    for first_steps, time_slice in zip(plan.first_steps, plan.slices, strict=True):
        batch = np.zeros((kernels.BATCH, 24))
        for part in range(n_parts):
            for step in range(first_steps[part], first_steps[part + 1]):
                tokens = slice(*plan.steps[step : step + 2])
                assert (plan.words[tokens] // (24 // n_parts) == part).all()
                batch[plan.seats[tokens], plan.words[tokens]] += 1  # counts a repeated seat once
                assert len(set(plan.seats[tokens])) == len(plan.seats[tokens])
        rebuilt += list(batch[batch.any(axis=1)])
        their_slices += [time_slice] * batch.any(axis=1).sum()
    np.testing.assert_array_equal(rebuilt, counts)
    np.testing.assert_array_equal(their_slices, slices)


def test_batches_and_shards_settle_where_one_token_at_a_time_does(monkeypatch):
    rng = np.random.default_rng(0)
    topics = rng.dirichlet(np.full(200, 0.1), 4)
    counts = rng.multinomial(8, rng.dirichlet(np.full(4, 0.1), 3200) @ topics)

    def level():
        chain = inference.Chain(problem(counts, np.zeros(3200), 4, 0.1, 0.1, 0), rng)
        batches = np.arange(len(chain.schedule.slices))
        chain.sweep(batches, 0.1, counted=False)
        scores = list(chain.run(batches, 0.1, 200))
        tally = np.zeros_like(chain.word_topic)
        np.add.at(tally, (chain.schedule.words, chain.topics), 1)
        np.testing.assert_array_equal(chain.word_topic, tally)
        np.testing.assert_array_equal(chain.totals, tally.sum(axis=0))
        return np.mean(scores[100:]) / counts.sum()

    with monkeypatch.context() as patch:
        patch.setattr(inference, "POSTS_A_SEAT", 10**9)
        exact = level()
    monkeypatch.setattr(inference, "SHARDS", {0: 2})
    assert level() == pytest.approx(exact, abs=0.003)
