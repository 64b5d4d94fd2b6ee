"""TBNB with shrunken topic tables, in which no user counts for too much."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.preprocessing import normalize
from sklearn.utils.class_weight import compute_sample_weight

from tweetvote.tbnb import TBNB


class TBNBPlus(ClassifierMixin, BaseEstimator):
    """The published TBNB's topics, with better estimates of each topic's table."""

    def __init__(self, tbnb: TBNB, shrinkage: float = 20000) -> None:
        self.tbnb = tbnb
        self.shrinkage = shrinkage

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        weight = compute_sample_weight("balanced", y) / np.sqrt(X["texts"].map(len).to_numpy())
        self.tbnb_ = clone(self.tbnb).fit(X["texts"], y, weight)
        self.classes_, counts = self.tbnb_.classes_, self.tbnb_.feature_count_
        tables = counts + self.shrinkage * normalize(counts.sum(axis=0) + 0.3, "l1")
        self.tbnb_.feature_log_prob_ = np.log(tables / tables.sum(axis=2, keepdims=True))
        return self

    def decision_function(self, X: pd.DataFrame) -> np.ndarray:
        joint = self.tbnb_.predict_joint_log_proba(X["texts"]) - self.tbnb_.class_log_prior_
        return joint - joint.mean(axis=1, keepdims=True)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.classes_[self.decision_function(X).argmax(axis=1)]
