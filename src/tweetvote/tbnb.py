"""Topic-Based Naive Bayes: one table of word probabilities for each topic."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import log_softmax, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from tweetvote.errors import InputError
from tweetvote.tokens import Tokenizer, adder, flatten, user_adder
from tweetvote.topics import TopicModel

Users = Iterable[Sequence[str]]
Selection = Literal["FR", "LR", "ER", "OR", "WOR"]


class TBNB(ClassifierMixin, BaseEstimator):
    """The classifier of Fang, Ounis, Habel, Macdonald and Limsopatham (SIGIR 2015).

    `X` is a sequence of users, each a list of that user's texts. Every post goes to the topic
    whose centroid is nearest by cosine, and its words are scored by that topic's table. With one
    topic this is multinomial Naive Bayes.

    Parameters
    ----------
    n_topics : the number of LDA topics.
    n_words : the size of the vocabulary, most frequent words first.
    selection, n_selected : keep in each topic only the `n_selected` words with the best score:
        frequency (FR), log or exponential probability ratio (LR, ER), odds ratio (OR) or weighted
        odds ratio (WOR).
    smoothing : added to every count.
    likelihood : "printed" divides a count by the word's total over the camps, as the 2015 paper
        prints it. That applies the camps' imbalance once per word.
    tokenizer : give it the seeds, so that they cannot become features.

    Attributes
    ----------
    vocabulary_ : (n_words,) the terms.
    centroids_ : (n_topics, n_words) the mean counts of each topic's posts. Empty topics are gone.
    feature_count_, feature_log_prob_ : (n_topics, n_camps, n_words); the logarithm is 0 for a
        word that a topic's table leaves out.
    post_count_ : (n_topics, n_camps) training posts.

    >>> users = [["cut taxes", "build the wall"], ["love wins", "equal pay"]]
    >>> TBNB(n_topics=1).fit(users, ["red", "blue"]).predict([["a tall wall"]]).tolist()
    ['red']
    """

    def __init__(
        self,
        n_topics: int = 5,
        *,
        n_words: int | None = 5000,
        selection: Selection | None = None,
        n_selected: int = 1000,
        smoothing: float = 1.0,
        likelihood: Literal["multinomial", "printed"] = "multinomial",
        tokenizer: Tokenizer = Tokenizer(),  # noqa: B008 (it is immutable)
        random_state: int | None = 0,
    ) -> None:
        self.n_topics = n_topics
        self.n_words = n_words
        self.selection = selection
        self.n_selected = n_selected
        self.smoothing = smoothing
        self.likelihood = likelihood
        self.tokenizer = tokenizer
        self.random_state = random_state

    def fit(self, X: Users, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Find the topics, then count each camp's words within each topic."""
        if self.likelihood not in ("multinomial", "printed") or not self.smoothing > 0:
            raise ValueError("likelihood must be 'multinomial' or 'printed', smoothing positive")
        texts, n_posts = flatten(X)
        check_consistent_length(n_posts, y, sample_weight)
        weight = np.ones(len(n_posts)) if sample_weight is None else np.asarray(sample_weight)
        self.classes_, camp = np.unique(np.asarray(y), return_inverse=True)
        self.class_log_prior_ = np.log(np.bincount(camp, weight) / weight.sum())

        tokens = self.tokenizer.tokenize(texts)
        self.vocabulary_ = tokens.most_frequent(self.n_words)
        if self.vocabulary_.empty:
            raise InputError(
                "The labelled users' posts hold nothing but seeds, links and stop words: "
                "check that the text column holds whole posts."
            )
        counts = tokens.counts(self.vocabulary_)
        worded = np.diff(counts.indptr) > 0
        counts = counts[worded]
        camp, weight = (np.repeat(of_user, n_posts)[worded] for of_user in (camp, weight))

        lda = TopicModel(self.n_topics, random_state=self.random_state).fit(counts)
        kept, topic = np.unique(lda.transform(counts).argmax(axis=1), return_inverse=True)
        self.centroids_ = (adder(topic, len(kept)) @ counts).toarray() / np.bincount(topic)[:, None]
        shape = len(kept), len(self.classes_)
        cells = adder(topic * shape[1] + camp, shape[0] * shape[1])
        self.post_count_ = cells.sum(axis=1).reshape(shape)
        self.feature_count_ = (cells.multiply(weight) @ counts).toarray().reshape(*shape, -1)
        self.feature_log_prob_ = np.array([self._table(table) for table in self.feature_count_])
        return self

    def post_topics(self, texts: Iterable[str]) -> np.ndarray:
        """The topic whose table scores each text."""
        return self._nearest(self._counts(texts))

    def predict_joint_log_proba(self, X: Users) -> np.ndarray:
        """log P(camp) plus the sum over a user's words of log P(word | camp, the post's topic)."""
        texts, n_posts = flatten(X)
        counts = self._counts(texts)
        topic, scores = self._nearest(counts), np.zeros((len(texts), len(self.classes_)))
        for k, table in enumerate(self.feature_log_prob_):
            scores[topic == k] = counts[topic == k] @ table.T
        return user_adder(n_posts) @ scores + self.class_log_prior_

    def predict_log_proba(self, X: Users) -> np.ndarray:
        """The logarithm of `predict_proba`."""
        return log_softmax(self.predict_joint_log_proba(X), axis=1)

    def predict_proba(self, X: Users) -> np.ndarray:
        """Each user's probability of each camp. Like all Naive Bayes, it is far too sure."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Users) -> np.ndarray:
        """Each user's likeliest camp."""
        best = self.predict_joint_log_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _counts(self, texts: Iterable[str]) -> sparse.csr_array:
        check_is_fitted(self)
        return self.tokenizer.tokenize(texts).counts(self.vocabulary_)

    def _nearest(self, counts: sparse.csr_array) -> np.ndarray:
        # A post's own length scales all of its cosines alike.
        return (counts @ normalize(self.centroids_).T).argmax(axis=1)

    def _table(self, counts: np.ndarray) -> np.ndarray:
        """One topic's log-probabilities, from its camps-by-words counts."""
        kept = np.arange(counts.shape[1])
        if self.selection is not None and len(kept) > 1:  # a lone word has no odds
            scores = selection_scores(counts, self.selection, self.smoothing)
            scores[counts.sum(axis=0) == 0] = -np.inf
            kept = np.argsort(-scores, kind="stable")[: self.n_selected]
        smoothed = counts[:, kept] + self.smoothing
        totals = smoothed.sum(axis=0 if self.likelihood == "printed" else 1, keepdims=True)
        table = np.zeros(counts.shape)
        table[:, kept] = np.log(smoothed / totals)
        return table


def selection_scores(counts: np.ndarray, selection: Selection, smoothing: float = 1) -> np.ndarray:
    """Score words from camps-by-words counts: the widest gap of any camp against the rest."""
    own, rest = counts + smoothing, counts.sum(axis=0) - counts + smoothing
    p, q = own / own.sum(axis=1, keepdims=True), rest / rest.sum(axis=1, keepdims=True)
    frequency, odds_ratio = counts.sum(axis=0), np.abs(logit(p) - logit(q)).max(axis=0)
    scores = {
        "FR": frequency.astype(float),
        "LR": np.abs(np.log(p / q)).max(axis=0),
        "ER": np.exp(np.abs(p - q)).max(axis=0),
        "OR": odds_ratio,
        "WOR": frequency / frequency.sum() * odds_ratio,
    }
    if selection not in scores:
        raise ValueError(f"selection must be one of {', '.join(scores)}, not {selection!r}")
    return scores[selection]
