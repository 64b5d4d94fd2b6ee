import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity

from tweetvote.datasets import simulate
from tweetvote.tokens import Tokenizer
from tweetvote.topics.coherence import (
    coherence,
    coherence_at,
    mixing_degree,
    top_words,
    word_vectors,
)

# Word 0 is in three posts of four, word 1 in two of those, word 2 alone, word 3 nowhere.
POSTS = np.array([[2, 1, 0, 0], [1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0]])
PAIRS = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]])


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array, sparse.csc_matrix])
def test_pmi_and_npmi_by_hand(kind):
    pmi = np.log([(2 / 4) / (3 / 4 * 2 / 4), (0.5 / 4) / (3 / 4 * 1 / 4), 0.5 / 4])
    np.testing.assert_allclose(coherence(PAIRS, kind(POSTS), "pmi", 2), pmi)
    npmi = [pmi[0] / np.log(2), -1, -1]
    np.testing.assert_allclose(coherence(PAIRS, kind(POSTS), "npmi", 2), npmi)


def test_words_in_every_post_have_an_npmi_of_one():
    assert coherence(np.ones((1, 2)), np.ones((5, 2))) == [1]


def test_embedding_coherence_by_hand():
    vectors = np.array([[2, 0], [3, 3], [-1, 0], [0, 0]])
    np.testing.assert_allclose(coherence(PAIRS, vectors, "embedding", 2), [0.5**0.5, -1, 0])
    # Of the six pairs, two cancel, one is -1 and three hold the zero vector.
    np.testing.assert_allclose(coherence(PAIRS, vectors, "embedding", 4), -1 / 6)


@pytest.mark.parametrize(("ours", "theirs"), [("npmi", "c_npmi"), ("pmi", "c_uci")])
def test_gensim_agrees_where_all_pairs_occur(ours, theirs):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.gamma(2, 0.25, (300, 1)) * rng.uniform(0.5, 1, 20))
    counts, components = counts[counts.any(axis=1)], rng.random((4, 20))
    words = np.array([f"w{i}" for i in range(20)])
    texts = [np.repeat(words, row).tolist() for row in counts]
    peer = CoherenceModel(
        topics=words[np.argsort(-components)[:, :10]].tolist(),
        texts=texts,
        dictionary=Dictionary(texts),
        coherence=theirs,
        window_size=1000,  # longer than any post
        processes=1,
    )
    expected = peer.get_coherence_per_topic()
    np.testing.assert_allclose(coherence(components, counts, ours), expected, atol=1e-8)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(20))
def test_scores_are_finite_and_in_range(seed):
    rng = np.random.default_rng(seed)
    n_words, n_posts = rng.integers(2, 15), rng.integers(0, 6)
    components = rng.poisson(0.5, (rng.integers(1, 5), n_words))
    counts = rng.poisson(rng.choice([0, 0.3, 9]), (n_posts, n_words))
    assert np.isfinite(coherence(components, counts, "pmi")).all()
    assert (np.abs(coherence(components, counts, "npmi")) <= 1 + 1e-9).all()
    assert (np.abs(coherence(components, counts.T, "embedding")) <= 1 + 1e-9).all()
    assert -1e-9 <= mixing_degree(components) <= 1 + 1e-9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((PAIRS, POSTS, "c_v"), "measure must be"),
        ((PAIRS, POSTS[:, :3]), "same words"),
        ((PAIRS, POSTS, "npmi", 1), "two words"),
        ((PAIRS * np.nan, POSTS), "NaN"),
        ((PAIRS, POSTS * np.nan, "embedding"), "NaN"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        coherence(*arguments)


@pytest.mark.parametrize("n_words", [1, 7, 30, 99])
def test_top_words_are_the_start_of_a_stable_sort(n_words):
    components = np.random.default_rng(0).poisson(2, (9, 30))
    expected = np.argsort(-components, kind="stable")[:, :n_words]
    np.testing.assert_array_equal(top_words(components, n_words), expected)


def test_coherence_at_averages_the_best_topics():
    scores = np.array([0.1, 0.5, -0.3, 0.3])
    assert [coherence_at(scores, n) for n in (1, 2, 10)] == pytest.approx([0.5, 0.4, 0.15])


def test_mixing_degree_is_the_mean_cosine_off_the_diagonal():
    components = np.random.default_rng(0).random((5, 9))
    expected = cosine_similarity(components)[np.triu_indices(5, 1)].mean()
    assert mixing_degree(components) == pytest.approx(expected)
    assert mixing_degree(np.eye(3)) == mixing_degree(np.ones((1, 3))) == 0


def test_word_vectors_find_planted_groups_in_any_order_of_posts():
    rng = np.random.default_rng(0)
    groups = np.array([[f"#{group}{i}" for i in range(30)] for group in "ab"])
    texts = [" ".join(rng.choice(groups[i % 2], 6)) for i in range(500)] + ["#rare", ""]
    vocabulary = [*groups.ravel(), "#rare", "#unseen"]
    vectors = word_vectors(Tokenizer().tokenize(texts), vocabulary)
    cosines = cosine_similarity(vectors[:60])
    assert min(cosines[:30, :30].min(), cosines[30:, 30:].min()) > cosines[:30, 30:].max()
    assert not vectors[60:].any()
    backwards = word_vectors(Tokenizer().tokenize(texts[::-1]), vocabulary)
    np.testing.assert_array_equal(vectors, backwards)


@pytest.mark.slow
def test_word_vectors_relate_words_as_gensims_do():
    from gensim.models import Word2Vec

    tokens = Tokenizer().tokenize(simulate(0.3).posts["text"])
    words = tokens.most_frequent(300)
    theirs = Word2Vec(tokens.lists(), window=3, sg=1, min_count=3, workers=1, epochs=30).wv
    pairs = [
        cosine_similarity(vectors)[np.triu_indices(len(words), 1)]
        for vectors in (word_vectors(tokens, words), theirs[words] - theirs.vectors.mean(axis=0))
    ]
    assert np.corrcoef(pairs)[0, 1] > 0.85


@pytest.mark.parametrize("texts", [[], ["only once"]])
def test_too_little_text_gives_zero_vectors(texts):
    assert not word_vectors(Tokenizer().tokenize(texts), ["onc"]).any()
