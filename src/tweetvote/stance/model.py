"""The recommended classifier: one calibrated weight for each word and camp."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import normalize

from tweetvote.tokens import Tokenizer, Tokens, flatten, user_adder


class StanceClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression on the words of a user's posts, reposts and bio."""

    def __init__(
        self,
        tokenizer: Tokenizer = Tokenizer(),  # noqa: B008 (it is immutable)
        random_state: int | None = 0,
    ) -> None:
        self.tokenizer = tokenizer
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        tokens, owners = self._read(X)
        self.terms_ = tokens.terms
        features = normalize((owners @ tokens.counts()).sqrt())
        model = LogisticRegression(C=10, class_weight="balanced", max_iter=500)
        held_out = cross_val_predict(model, features, y, cv=3, method="decision_function")
        scaler = LogisticRegression(class_weight="balanced").fit(held_out.reshape(len(X), -1), y)
        self.classes_ = model.fit(features, y).classes_
        weights = np.vstack([model.coef_.T, model.intercept_]) @ scaler.coef_.T
        weights[-1] += scaler.intercept_
        if len(self.classes_) == 2:
            weights = np.hstack([-weights, weights]) / 2
        self.weights_, self.intercept_ = weights[:-1], weights[-1]
        return self

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        features = self._features(X)
        proba = softmax(features @ self.weights_ + self.intercept_, axis=1)
        proba[np.diff(features.indptr) == 0] = np.nan
        return proba

    def explain(self, users: pd.DataFrame, n_words: int = 10) -> pd.DataFrame:
        features = self._features(users)
        best = (features @ self.weights_ + self.intercept_).argmax(axis=1)
        user, term = features.tocoo().coords
        table = pd.DataFrame(
            {
                "author": users.index[user],
                "camp": self.classes_[best[user]],
                "word": self.terms_[term],
                "weight": features.data * self.weights_[term, best[user]],
            }
        ).sort_values(["author", "weight"], ascending=[True, False])
        return table.groupby("author").head(n_words).reset_index(drop=True)

    def top_words(self, n_words: int = 10) -> pd.DataFrame:
        wide = pd.DataFrame(self.weights_, self.terms_.rename("word"), self.classes_)
        table = wide.reset_index().melt("word", var_name="camp", value_name="weight")
        table = table.sort_values(["camp", "weight"], ascending=[True, False])
        return table.groupby("camp").head(n_words)[["camp", "word", "weight"]]

    def _read(self, X: pd.DataFrame) -> tuple[Tokens, sparse.csr_array]:
        texts, n = flatten([*a, b, *c] for a, b, c in X[["texts", "bio", "reposts"]].to_numpy())
        return self.tokenizer.tokenize(texts), user_adder(n)

    def _features(self, X: pd.DataFrame) -> sparse.csr_array:
        tokens, owners = self._read(X)
        return normalize((owners @ tokens.counts(self.terms_)).sqrt())
