"""Deep Regressor Stacking: targets are predicted in turn, each with the help of the others."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin, clone
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, check_scalar, validate_data

from tweetvote.parallel import run_all

_CHECKS = {"ensure_all_finite": "allow-nan"}  # missing values are the base regressor's affair


class DeepRegressorStacking(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """A multi-output regressor whose layers read the predictions of the layers before them.

    A layer fits `estimator` to each target that remains, and appends the out-of-fold predictions
    to the features. The target and layer with the least error win the round: that prediction
    becomes a feature for good, and the next round starts without that target.

    Parameters
    ----------
    estimator : any regressor of one target.
    n_layers : the deepest layer that a round tries.
    cv : the folds, as scikit-learn takes them. A number cuts the rows into consecutive blocks.

    Attributes
    ----------
    order_ : the targets, in the order that they won.
    depths_ : the winning layer of each round, from 1.
    errors_ : by round, layer and target, the out-of-fold RMSE over the target's standard
        deviation; NaN for a target that has won before.
    rounds_ : for each round, its layers, each a list of fitted regressors.
    """

    def __init__(self, estimator: Any, *, n_layers: int = 3, cv: Any = 3) -> None:
        self.estimator = estimator
        self.n_layers = n_layers
        self.cv = cv

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit to `y`, which has a column for each target. `groups` goes to the folds."""
        check_scalar(self.n_layers, "n_layers", Integral, min_val=1)
        X, y = validate_data(self, X, y, multi_output=True, y_numeric=True, **_CHECKS)
        self._target_shape, targets = y.shape[1:], y.reshape(len(y), -1).T
        folds = list(check_cv(self.cv).split(X, y, groups))
        if not np.array_equal(np.sort(np.concatenate([f[1] for f in folds])), range(len(y))):
            raise ValueError("cv must hold out every row exactly once, as KFold does")

        self.order_: list[int] = []
        self.depths_: list[int] = []
        self.rounds_: list[list[list[Any]]] = []
        self.errors_ = np.full((len(targets), self.n_layers, len(targets)), np.nan)
        for errors in self.errors_:
            remaining = [target for target in range(len(targets)) if target not in self.order_]
            inputs, guesses = [X], []
            for layer in range(self.n_layers):
                guesses.append(self._out_of_fold(inputs[layer], targets[remaining], folds))
                errors[layer, remaining] = _relative_rmse(targets[remaining], guesses[layer])
                inputs.append(np.column_stack([inputs[layer], *guesses[layer]]))

            depth, winner = divmod(int(np.nanargmin(errors)), len(targets))
            layers = [self._refit(inputs[layer], targets[remaining]) for layer in range(depth)]
            self.rounds_.append([*layers, self._refit(inputs[depth], targets[[winner]])])
            self.order_.append(winner)
            self.depths_.append(depth + 1)
            X = np.column_stack([X, guesses[depth][remaining.index(winner)]])
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Predictions in the shape of the `y` that was fitted."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, **_CHECKS)
        for layers in self.rounds_:
            inputs = X
            for layer in layers:
                inputs = np.column_stack([inputs, *(model.predict(inputs) for model in layer)])
            X = np.column_stack([X, inputs[:, -1]])
        won = X[:, self.n_features_in_ :]
        return won[:, np.argsort(self.order_)].reshape(len(X), *self._target_shape)

    def layer_table(self, names: Sequence[str]) -> pd.DataFrame:
        """A row for each round and target (called by `names`), with each layer's error."""
        rows = {
            (number + 1, names[target]): {
                **{f"layer_{n}": error for n, error in enumerate(errors[:, target], 1)},
                "wins_at": f"layer {self.depths_[number]}"
                if target == self.order_[number]
                else None,
            }
            for number, errors in enumerate(self.errors_)
            for target in self.order_[number:]
        }
        return pd.DataFrame.from_dict(rows, "index").rename_axis(["round", "target"])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = get_tags(self.estimator).input_tags.allow_nan
        return tags

    def _out_of_fold(self, X: np.ndarray, targets: np.ndarray, folds: list) -> np.ndarray:
        jobs = [(self.estimator, X, y, *fold) for y in targets for fold in folds]
        parts = run_all(_held_out, jobs, "Stacking", threads=True)
        rows = np.concatenate([test for _, test in folds])
        return np.concatenate(parts).reshape(targets.shape)[:, np.argsort(rows)]

    def _refit(self, X: np.ndarray, targets: np.ndarray) -> list[Any]:
        return run_all(fitted, [(self.estimator, X, y) for y in targets], "Fitting", threads=True)


def fitted(estimator: Any, X: Any, y: Any) -> Any:
    """A fitted copy of `estimator`."""
    return clone(estimator).fit(X, y)


def _held_out(
    estimator: Any, X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    return fitted(estimator, X[train], y[train]).predict(X[test])


def _relative_rmse(targets: np.ndarray, guesses: np.ndarray) -> np.ndarray:
    """Unscaled, the target with the smaller numbers would always win the first round."""
    spread = targets.std(axis=1)
    return np.sqrt(np.mean((targets - guesses) ** 2, axis=1)) / np.where(spread > 0, spread, 1)
