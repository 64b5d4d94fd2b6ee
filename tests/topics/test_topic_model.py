import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.exceptions import ConvergenceWarning

import tweetvote
from tweetvote.topics import TopicModel, inference

both = pytest.mark.parametrize("method", ["gibbs", "vb"])
SHAPES = np.array([[2, 12], [20, 20], [12, 2]])


def planted(n_posts, n_topics=3, n_words=60, seed=0):
    """Counts, times, each post's topic, and the topics. Each owns a block of the words."""
    rng = np.random.default_rng(seed)
    own = np.arange(n_words) % n_topics == np.arange(n_topics)[:, None]
    topics = own * rng.uniform(1, 3, n_words) + 0.005
    topics /= topics.sum(axis=1, keepdims=True)
    topic = rng.integers(n_topics, size=n_posts)
    counts = rng.multinomial(rng.integers(4, 16, n_posts), topics[topic])
    times = rng.beta(*SHAPES[topic % 3].T)
    times[:2] = 0, 1  # so that the model's period is the unit interval
    return sparse.csr_array(counts), times, topic, topics


def matched(model, topics):
    """The fitted topic for each planted one, and the share of probability that they differ by."""
    fitted = model.components_ / model.components_.sum(axis=1, keepdims=True)
    distance = np.abs(topics[:, None] - fitted).sum(axis=2) / 2
    rows, columns = linear_sum_assignment(distance)
    return columns, distance[rows, columns]


@both
@pytest.mark.parametrize("seed", range(3))
def test_planted_topics_and_time_shapes_come_back(method, seed):
    counts, times, topic, topics = planted(3000, seed=seed)
    model = TopicModel(3, inference=method, random_state=seed).fit(counts, times)
    columns, distance = matched(model, topics)
    assert distance.max() < 0.05
    np.testing.assert_allclose(model.time_shapes_[columns], SHAPES, rtol=0.2)
    assert np.mean(model.transform(counts, times).argmax(axis=1) == columns[topic]) > 0.99


def test_sampling_finds_more_topics_than_one_vector_holds():
    counts, _, _, topics = planted(12_000, n_topics=19, n_words=380)
    _, distance = matched(TopicModel(19).fit(counts), topics)
    assert np.mean(distance < 0.12) > 0.85  # a chain can be stuck with two topics merged


@both
def test_time_tells_apart_what_words_do_not(method):
    counts, times, _, topics = planted(1000)
    counts = np.c_[counts.toarray(), np.ones(1000)]  # a word that every post has
    model = TopicModel(3, inference=method).fit(counts, times)
    early_to_late = matched(model, np.c_[topics, np.zeros(3)])[0]
    shares = model.transform(np.eye(61)[[60, 60, 60]], [0.1, 0.5, 0.9])
    np.testing.assert_array_equal(shares.argmax(axis=1), early_to_late)


@both
def test_no_time_weight_is_plain_lda(method):
    counts, times, _, _ = planted(300)
    timed = TopicModel(3, time_weight=0, inference=method).fit(counts, times)
    plain = TopicModel(3, inference=method).fit(counts)
    np.testing.assert_array_equal(timed.components_, plain.components_)
    np.testing.assert_array_equal(timed.time_shapes_, np.ones((3, 2)))
    np.testing.assert_array_equal(timed.transform(counts, times), plain.transform(counts))


@both
def test_threads_and_row_order_change_nothing(method):
    counts, times, _, _ = planted(14_000)
    assert len(inference.Problem(counts, times, 3, 1, 1, 0).shards()) > 1
    order = np.random.default_rng(1).permutation(len(times))
    one = TopicModel(3, inference=method, n_jobs=1).fit(counts, times)
    other = TopicModel(3, inference=method, n_jobs=3).fit(counts[order], times[order])
    np.testing.assert_array_equal(one.components_, other.components_)
    np.testing.assert_array_equal(one.time_shapes_, other.time_shapes_)
    shares = other.transform(counts[order], times[order])
    np.testing.assert_array_equal(one.transform(counts, times)[order], shares)


@both
def test_four_shards_keep_the_counts_and_find_the_topics(method, monkeypatch):
    monkeypatch.setattr(inference, "SHARDS", {0: 4})
    counts, times, _, topics = planted(1000)
    model = TopicModel(3, inference=method, n_jobs=2).fit(counts, times)
    assert matched(model, topics)[1].max() < 0.1
    np.testing.assert_allclose((model.components_ - 0.01).sum(0), counts.sum(0), rtol=1e-4)


@both
def test_the_seed_matters(method):
    counts = planted(100)[0]
    fits = [TopicModel(5, inference=method, random_state=seed).fit(counts) for seed in (0, 1)]
    assert not np.array_equal(*(fit.components_ for fit in fits))


@both
def test_empty_posts_change_nothing_and_get_no_topic(method):
    counts = planted(200)[0].toarray()
    padded = np.insert(counts, [0, 50, 200], 0, axis=0)
    model = TopicModel(3, inference=method).fit(padded)
    plain = TopicModel(3, inference=method).fit(counts)
    np.testing.assert_array_equal(model.components_, plain.components_)
    np.testing.assert_allclose(model.transform(padded).sum(1), padded.any(1), rtol=1e-5)
    assert not model.transform(np.zeros((2, 60))).any()


@both
@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:topics still moved")
@pytest.mark.parametrize("seed", range(16))
def test_odd_small_corpora_give_finite_results_that_keep_every_word(method, seed):
    rng = np.random.default_rng(seed)
    shape = rng.choice([1, 2, 7, 40], 2)
    counts = rng.poisson(rng.choice([0.1, 1]), shape)
    counts[0, 0] += rng.choice([1, 300])
    times = rng.choice([0, 1, 1e9][: rng.integers(1, 4)], shape[0])
    model = TopicModel(
        rng.choice([1, 2, 8, 9, 50]),
        alpha=rng.choice([1e-6, 0.1, 50]),
        eta=rng.choice([1e-6, 0.01, 5]),
        time_weight=rng.choice([0, 0.3, 10]),
        inference=method,
        max_iter=60,
    ).fit(counts, times)
    assert np.isfinite(model.time_shapes_).all()
    kept = (model.components_ - model.eta).sum(axis=0)
    np.testing.assert_allclose(kept, counts.sum(axis=0), rtol=1e-3, atol=1e-9)
    shares = model.transform(counts, times[::-1])
    assert (shares >= 0).all()
    np.testing.assert_allclose(shares.sum(axis=1), counts.any(axis=1), rtol=1e-3)


def test_dates_are_as_good_as_numbers():
    counts, times, _, _ = planted(200)
    hours = np.rint(times * 999)
    dates = pd.Timestamp("2016-08-01", tz="America/New_York") + pd.to_timedelta(hours, "h")
    np.testing.assert_array_equal(
        TopicModel(3).fit(counts, dates).components_, TopicModel(3).fit(counts, hours).components_
    )


@both
def test_a_fit_cut_short_warns(method):
    with pytest.warns(ConvergenceWarning):
        TopicModel(3, inference=method, max_iter=2).fit(planted(100)[0])


@pytest.mark.parametrize(
    ("settings", "counts", "times", "message"),
    [
        ({}, [[0, 0]], None, "no words"),
        ({}, [[0.5, 1]], None, "whole numbers"),
        ({}, [[-1, 1]], None, "whole numbers"),
        ({}, [[np.nan, 1]], None, "NaN"),
        ({}, [[1, 1]], [1, 2], "1 posts but 2 times"),
        ({}, [[1, 1]], [np.nan], "missing"),
        ({"inference": "em"}, [[1, 1]], None, "'gibbs' or 'vb'"),
        ({"n_topics": 0}, [[1, 1]], None, "positive"),
        ({"alpha": 0}, [[1, 1]], None, "positive"),
        ({"time_weight": -1}, [[1, 1]], [1], "not negative"),
    ],
)
def test_bad_input_is_refused(settings, counts, times, message):
    with pytest.raises(ValueError, match=message):
        TopicModel(**settings).fit(counts, times)


def python(script, **environment):
    environment = {**os.environ, **environment}
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, env=environment, text=True).strip()


@pytest.mark.slow
def test_a_new_process_with_another_hash_seed_agrees():
    script = """
import hashlib, numpy as np
from tweetvote.tokens import Tokenizer
from tweetvote.topics import TopicModel
from tweetvote.topics.coherence import word_vectors
words = np.random.default_rng(0).choice([f"word{i}" for i in range(50)], (200, 6))
tokens = Tokenizer(seeds=("word1", "word2")).tokenize([" ".join(row) for row in words])
fits = [TopicModel(4, inference=m).fit(tokens.counts(), range(200)) for m in ("gibbs", "vb")]
for array in word_vectors(tokens, tokens.terms), *(fit.components_ for fit in fits):
    print(hashlib.sha256(array.tobytes()).hexdigest())
"""
    first, second = (python(script, PYTHONHASHSEED=seed) for seed in "12")
    assert len(first.split()) == 3
    assert first == second


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's cache folder the Linux way")
def test_kernels_are_cached_in_a_read_only_install(tmp_path):
    package = tmp_path / "tweetvote"
    source = Path(tweetvote.__file__).parent
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
    blocked = package / "topics" / "__pycache__"
    blocked.touch()  # a file in the folder's place stops even root
    script = """
from tweetvote.topics import TopicModel, kernels
TopicModel(2).fit([[1, 2], [3, 0]])
print(sum(kernels.redraw.stats.cache_hits.values()))
"""
    caches = tmp_path / "cache", tmp_path / "cache", blocked
    hits = [python(script, PYTHONPATH=str(tmp_path), XDG_CACHE_HOME=str(c)) for c in caches]
    assert hits == ["0", "1", "0"]
