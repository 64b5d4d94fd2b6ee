"""The paper's six classifiers. Each takes a user table and learns all it uses from its own fit."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from tweetvote.tbnb import TBNB, Users
from tweetvote.tokens import Tokenizer, Tokens, flatten, user_adder


class UserCounts(TransformerMixin, BaseEstimator):
    """Each user's counts of the `n_words` words that are most frequent in the training data."""

    def __init__(self, tokenizer: Tokenizer, n_words: int | None = 5000) -> None:
        self.tokenizer = tokenizer
        self.n_words = n_words

    def fit(self, X: Users, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Users, y: Any = None) -> sparse.csr_array:
        texts, n_posts = flatten(X)
        tokens = self.tokenizer.tokenize(texts)
        self.vocabulary_ = tokens.most_frequent(self.n_words)
        return self._add_up(tokens, n_posts)

    def transform(self, X: Users) -> sparse.csr_array:
        texts, n_posts = flatten(X)
        return self._add_up(self.tokenizer.tokenize(texts), n_posts)

    def _add_up(self, tokens: Tokens, n_posts: np.ndarray) -> sparse.csr_array:
        # In sorted order, later sums round the same way however a user's posts were ordered.
        return (user_adder(n_posts) @ tokens.counts(self.vocabulary_)).sorted_indices()


def oversample(camps: ArrayLike, seed: int = 0) -> np.ndarray:
    """Every user's position once, plus random repeats that make all camps equally large."""
    rng = np.random.default_rng(seed)
    _, camp, sizes = np.unique(np.asarray(camps), return_inverse=True, return_counts=True)
    extra = [rng.choice(np.flatnonzero(camp == c), sizes.max() - n) for c, n in enumerate(sizes)]
    return np.concatenate([np.arange(len(camp)), *extra])


class Oversampled(ClassifierMixin, BaseEstimator):
    """A classifier that is trained on camps of equal size."""

    def __init__(self, classifier: BaseEstimator, seed: int = 0) -> None:
        self.classifier = classifier
        self.seed = seed

    def fit(self, X: Any, y: ArrayLike) -> Self:
        rows, self.classifier_ = oversample(y, self.seed), clone(self.classifier)
        if sparse.issparse(X):
            self.classifier_.fit(X[rows], np.asarray(y)[rows])
        else:  # as weights, the repeats cannot skew a vocabulary or topics learnt from the texts
            self.classifier_.fit(X, y, sample_weight=np.bincount(rows))
        self.classes_ = self.classifier_.classes_
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.decision_function(X).argmax(axis=1)]

    def decision_function(self, X: Any) -> np.ndarray:
        """Users by camps; higher means likelier. Unlike probabilities, these do not tie at 1."""
        model = self.classifier_
        if hasattr(model, "predict_joint_log_proba"):
            joint = model.predict_joint_log_proba(X)
            return joint - joint.mean(axis=1, keepdims=True)
        if hasattr(model, "predict_proba"):
            return model.predict_proba(X)
        margin = model.decision_function(X)
        return margin if margin.ndim == 2 else np.column_stack([-margin, margin])


def paper_classifiers(tbnb: TBNB) -> dict[str, Pipeline]:
    """The rows of Table 4, all with the tokenizer, vocabulary size and seed of `tbnb`."""
    seed = tbnb.random_state or 0
    baselines = {
        "RDN": DummyClassifier(strategy="stratified", random_state=seed),
        "Tree": DecisionTreeClassifier(criterion="entropy", random_state=seed),
        "NB": MultinomialNB(),
        "SVM": LinearSVC(random_state=seed),
        # The default beta_2, but as float32: a Python float makes Adam's every step twice as wide.
        "MLP": MLPClassifier((100,), max_iter=2000, beta_2=np.float32(0.999), random_state=seed),
    }
    texts = FunctionTransformer(_texts)
    words = texts, UserCounts(tbnb.tokenizer, tbnb.n_words), TfidfTransformer()
    steps: dict[str, tuple] = {
        name: (*words, Oversampled(model, seed)) for name, model in baselines.items()
    }
    steps["TBNB"] = texts, Oversampled(tbnb, seed)
    return {name: clone(make_pipeline(*chain)) for name, chain in steps.items()}


def _texts(users: pd.DataFrame) -> pd.Series:
    return users["texts"]
