import pickle
from math import exp, log

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB

from tweetvote.errors import InputError
from tweetvote.tbnb import TBNB, selection_scores
from tweetvote.tokens import Tokenizer

# Two topics that share no word. Counted by hand:
#         tax  cut  fair | wall  gun
#   red     6    3     0 |    4    2
#   blue    3    0     2 |    1    3
USERS = [
    ["tax tax cut", "tax tax tax cut", "wall wall gun"],
    ["tax cut", "wall wall gun"],
    ["tax tax fair", "tax fair", "wall gun gun gun"],
]
CAMPS = ["red", "red", "blue"]
NEWCOMER = [["tax fair", "wall gun gun unheard"]]


@pytest.fixture
def known_topics(monkeypatch):
    """So few posts do not pin LDA down, so the topics are given: tax, the rest, an empty one."""

    class Given:
        def __init__(self, *args, **settings):
            pass

        def fit(self, counts):
            return self

        def transform(self, counts):
            return np.eye(3)[(counts.toarray()[:, 0] == 0).astype(int)]

    monkeypatch.setattr("tweetvote.tbnb.TopicModel", Given)


def test_hand_calculation(known_topics):
    model = TBNB(3).fit(USERS, CAMPS)
    assert model.vocabulary_.tolist() == ["tax", "gun", "wall", "cut", "fair"]
    assert model.post_count_.tolist() == [[2, 3], [1, 2]]
    assert_allclose(model.centroids_, [[9 / 5, 0, 0, 3 / 5, 2 / 5], [0, 5 / 3, 5 / 3, 0, 0]])
    blue = 1 / 3 * (4 / 10 * 3 / 10) * (2 / 9 * (4 / 9) ** 2)
    red = 2 / 3 * (7 / 14 * 1 / 14) * (5 / 11 * (3 / 11) ** 2)
    assert_allclose(np.exp(model.predict_joint_log_proba(NEWCOMER)), [[blue, red]])
    assert_allclose(model.predict_proba(NEWCOMER), np.array([[blue, red]]) / (blue + red))
    assert model.predict(NEWCOMER).tolist() == ["blue"]


def test_printed_likelihood_divides_by_the_words_total(known_topics):
    model = TBNB(3, likelihood="printed").fit(USERS, CAMPS)
    blue = 1 / 3 * (4 / 11 * 3 / 4) * (2 / 7 * (4 / 7) ** 2)
    red = 2 / 3 * (7 / 11 * 1 / 4) * (5 / 7 * (3 / 7) ** 2)
    assert_allclose(np.exp(model.predict_joint_log_proba(NEWCOMER)), [[blue, red]])


def test_posts_go_to_the_nearest_centroid_by_cosine(known_topics):
    # The second's dot products are 6.0 and 6.7; over the centroids' lengths, 3.09 and 2.83.
    texts = ["wall", "tax tax tax cut wall wall gun gun"]
    assert TBNB(3).fit(USERS, CAMPS).post_topics(texts).tolist() == [1, 0]


def test_words_are_selected_within_each_topic_and_the_rest_skipped(known_topics):
    model = TBNB(3, selection="FR", n_selected=2).fit(USERS, CAMPS)
    blue = 1 / 3 * (4 / 5) * (2 / 6 * (4 / 6) ** 2)
    red = 2 / 3 * (7 / 11) * (5 / 8 * (3 / 8) ** 2)
    assert_allclose(np.exp(model.predict_joint_log_proba(NEWCOMER)), [[blue, red]])


# Smoothed, the camps' probabilities are (6, 3, 1) / 10 and (2, 1, 2) / 5.
@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ("FR", [6, 2, 1]),
        ("LR", [log(1.5), log(1.5), log(4)]),
        ("ER", [exp(0.2), exp(0.1), exp(0.3)]),
        ("OR", [log(9 / 4), log(12 / 7), log(6)]),
        ("WOR", [6 / 9 * log(9 / 4), 2 / 9 * log(12 / 7), 1 / 9 * log(6)]),
    ],
)
def test_selection_scores_by_hand(selection, expected):
    counts = np.array([[5, 2, 0], [1, 0, 1]])
    assert_allclose(selection_scores(counts, selection), expected)
    assert_allclose(selection_scores(counts[::-1], selection), expected)


def test_with_three_camps_each_is_set_against_the_rest():
    # The first camp against the rest is (9, 1) / 10 against (1, 5) / 6, the widest gap.
    scores = selection_scores(np.array([[8, 0], [0, 2], [0, 2]]), "LR")
    assert_allclose(scores, [log(0.9 * 6), log(5 / 6 / 0.1)])


@pytest.mark.parametrize("n_camps", [2, 3])
def test_one_topic_is_multinomial_naive_bayes(n_camps):
    rng = np.random.default_rng(n_camps)
    words = [f"#w{n}" for n in range(30)]
    users = [[" ".join(rng.choice(words, n)) for n in rng.integers(0, 6, 3)] for _ in range(60)]
    camps, weights = rng.integers(n_camps, size=40), rng.integers(1, 4, 40)
    counts = CountVectorizer().fit_transform(map(" ".join, users))
    expected = MultinomialNB(alpha=0.5).fit(counts[:40], camps, weights)
    model = TBNB(1, smoothing=0.5).fit(users[:40], camps, weights)
    assert_allclose(model.predict_log_proba(users[40:]), expected.predict_log_proba(counts[40:]))
    assert model.predict(users[40:]).tolist() == expected.predict(counts[40:]).tolist()


def planted(n_users=80):
    """Each camp praises one subject and blames the other, so no word alone shows a camp."""
    rng = np.random.default_rng(0)
    subjects = [[f"#{subject}{n}" for n in range(4)] for subject in ("tax", "wall")]
    camps = np.arange(n_users) % 2

    def post(camp, topic):
        return " ".join([*rng.choice(subjects[topic], 8), "good" if camp == topic else "bad"])

    return [[post(camp, topic) for topic in (0, 1, 0, 1)] for camp in camps], camps


def test_topics_find_what_plain_naive_bayes_cannot_inside_a_grid_search():
    search = GridSearchCV(TBNB(), {"n_topics": [1, 2]}, cv=2).fit(*planted())
    one_topic, two_topics = search.cv_results_["mean_test_score"]
    assert one_topic < 0.7
    assert two_topics > 0.95


def test_order_of_users_and_posts_changes_nothing():
    users, camps = planted(20)
    model = TBNB(3).fit(users, camps)
    backwards = TBNB(3).fit([texts[::-1] for texts in users[::-1]], camps[::-1])
    assert np.array_equal(model.feature_log_prob_, backwards.feature_log_prob_)


def test_scikit_learn_conventions():
    model = TBNB(2, selection="WOR", tokenizer=Tokenizer(seeds=("cut",)))
    settings = model.get_params()
    assert is_classifier(model)
    assert clone(model).get_params() == settings
    with pytest.raises(NotFittedError):
        model.predict(USERS)
    assert model.fit(USERS, CAMPS) is model
    assert model.get_params() == settings
    assert all(name.endswith("_") for name in vars(model).keys() - settings.keys())
    assert model.classes_.tolist() == ["blue", "red"]
    restored = pickle.loads(pickle.dumps(model))
    assert np.array_equal(restored.predict_proba(USERS), model.predict_proba(iter(USERS)))


def test_empty_posts_are_skipped_and_empty_users_get_the_prior():
    padded = [[*texts, "", "the https://t.co/a"] for texts in USERS]
    model = TBNB(2).fit(padded, CAMPS)
    assert np.array_equal(model.feature_log_prob_, TBNB(2).fit(USERS, CAMPS).feature_log_prob_)
    assert_allclose(model.predict_proba([[], [""], ["unheard"]]), [[1 / 3, 2 / 3]] * 3)
    assert model.predict([]).shape == (0,)


@pytest.mark.parametrize("selection", ["FR", "LR", "ER", "OR", "WOR"])
@pytest.mark.parametrize("users", [USERS, [["tax"], ["tax tax"], []]])
@pytest.mark.filterwarnings("error")
def test_more_topics_than_posts_still_gives_probabilities(selection, users):
    model = TBNB(20, selection=selection, n_selected=2).fit(users, CAMPS)
    assert_allclose(model.predict_proba(NEWCOMER).sum(), 1)


@pytest.mark.parametrize(
    ("settings", "users", "error", "message"),
    [
        ({"selection": "WRO"}, USERS, ValueError, "FR, LR, ER, OR, WOR"),
        ({"likelihood": "other"}, USERS, ValueError, "likelihood"),
        ({"smoothing": 0}, USERS, ValueError, "smoothing"),
        ({}, USERS[:2], ValueError, "inconsistent"),
        ({}, ["tax", "wall", "gun"], TypeError, "list of texts"),
        ({}, [["the"], [""], []], InputError, "nothing but seeds"),
    ],
)
def test_misuse_is_refused(settings, users, error, message):
    with pytest.raises(error, match=message):
        TBNB(**settings).fit(users, CAMPS)
