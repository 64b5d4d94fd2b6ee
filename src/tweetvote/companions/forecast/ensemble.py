"""The SuperLearner: a weighted mean of learners, with weights from out-of-fold predictions."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import nnls
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import Lasso, LogisticRegression, RidgeCV
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from tweetvote.parallel import run_all

N_FOLDS = 5
_FOREST = {"n_estimators": 100, "max_features": "sqrt", "min_samples_leaf": 2}
_BOOSTING = {"learning_rate": 0.05, "max_depth": 2, "subsample": 0.7, "max_features": 0.1}


def winner_learners(seed: int = 0) -> dict[str, BaseEstimator]:
    """Classifiers for the square roots of bigram shares."""
    lasso = {"l1_ratio": 1, "solver": "liblinear", "intercept_scaling": 10, "random_state": seed}
    return {
        "Mean": DummyClassifier(),
        "Lasso": make_pipeline(StandardScaler(), LogisticRegression(C=0.15, **lasso)),
        "Ridge": LogisticRegression(C=10, max_iter=1000),
        "SVM": CalibratedClassifierCV(SVC(), cv=3, ensemble=False),
        "Forest": RandomForestClassifier(**_FOREST, random_state=seed),
        "Boosting": GradientBoostingClassifier(**_BOOSTING, random_state=seed),
    }


def share_learners(seed: int = 0) -> dict[str, BaseEstimator]:
    """Regressors for the square roots of bigram shares."""
    lasso = make_pipeline(StandardScaler(), Lasso(0.08, max_iter=10_000, tol=1e-3))
    return {
        "Mean": DummyRegressor(),
        "Lasso": TransformedTargetRegressor(lasso, transformer=StandardScaler()),
        "Ridge": RidgeCV(np.logspace(-2, 2, 9)),
        "SVM": TransformedTargetRegressor(SVR(), transformer=StandardScaler()),
        "Forest": RandomForestRegressor(**_FOREST, random_state=seed),
        "Boosting": GradientBoostingRegressor(**_BOOSTING, random_state=seed),
    }


def best_weights(predictions: ArrayLike, truth: ArrayLike) -> np.ndarray:
    """The columns' weights, none negative and summing to 1, with the least squared error."""
    errors = np.asarray(predictions) - np.asarray(truth)[:, None]
    # The row of ones fixes only the weights' scale, so rescaling gives the exact optimum.
    weights, _ = nnls(np.vstack([errors, np.ones(errors.shape[1])]), [0] * len(errors) + [1])
    return weights / weights.sum()


class SuperLearner(BaseEstimator):
    """Predicts a number from regressors, or the probability of class 1 from classifiers.

    Attributes
    ----------
    out_of_fold_ : each learner's prediction for each training row, made without that row.
    weights_ : each learner's weight.
    """

    def __init__(self, learners: Mapping[str, BaseEstimator], random_state: int = 0) -> None:
        self.learners = learners
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = np.asarray(X), np.asarray(y)
        kind = StratifiedKFold if all(map(is_classifier, self.learners.values())) else KFold
        folds = list(kind(N_FOLDS, shuffle=True, random_state=self.random_state).split(X, y))
        jobs = [(learner, X, y, folds) for learner in self.learners.values()]
        results = run_all(_out_of_fold, jobs, "Fitting the ensemble")
        self.out_of_fold_ = pd.DataFrame(dict(zip(self.learners, results, strict=True)))
        self.weights_ = pd.Series(best_weights(self.out_of_fold_, y), list(self.learners))
        used = self.weights_.index[self.weights_ > 0]
        self.fitted_ = {name: clone(self.learners[name]).fit(X, y) for name in used}
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        parts = [self.weights_[name] * _predict(fit, X) for name, fit in self.fitted_.items()]
        return np.sum(parts, axis=0)


def _out_of_fold(learner: BaseEstimator, X: np.ndarray, y: np.ndarray, folds: list) -> np.ndarray:
    if is_classifier(learner):
        return cross_val_predict(learner, X, y, cv=folds, method="predict_proba")[:, 1]
    return cross_val_predict(learner, X, y, cv=folds)


def _predict(learner: Any, X: ArrayLike) -> np.ndarray:
    X = np.asarray(X)
    return learner.predict_proba(X)[:, 1] if is_classifier(learner) else learner.predict(X)
