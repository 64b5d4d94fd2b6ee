"""Deep Regressor Stacking, against scikit-learn's own tools and hand calculations."""

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit, cross_val_predict
from sklearn.multioutput import MultiOutputRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

from tweetvote.companions.engagement.stacking import DeepRegressorStacking

STUMP = DecisionTreeRegressor(max_depth=2, random_state=0)


def sample(n=300, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 4))
    signal = X[:, :3].sum(axis=1)
    return X, np.c_[signal + rng.normal(0, 1.5, n), signal + rng.normal(0, 0.1, n)]


@pytest.mark.slow
def test_it_passes_the_checks_of_scikit_learn():
    check_estimator(DeepRegressorStacking(Ridge(), n_layers=2, cv=2))


def test_the_first_layer_is_plain_cross_validation():
    (X, y), folds = sample(), KFold(4, shuffle=True, random_state=1)
    stack = DeepRegressorStacking(STUMP, n_layers=1, cv=folds).fit(X, y)
    guess = cross_val_predict(MultiOutputRegressor(STUMP), X, y, cv=folds)
    assert stack.errors_[0, 0] == pytest.approx(np.sqrt(((y - guess) ** 2).mean(0)) / y.std(0))


def test_the_winner_is_carried_forward_out_of_fold():
    (X, y), (new, _) = sample(), sample(50, seed=1)
    stack = DeepRegressorStacking(STUMP, n_layers=1).fit(X, y)
    first = STUMP.fit(X, y[:, 1]).predict(new)
    carried = cross_val_predict(STUMP, X, y[:, 1], cv=3)
    second = STUMP.fit(np.c_[X, carried], y[:, 0]).predict(np.c_[new, first])
    assert stack.order_ == [1, 0]
    assert stack.predict(new) == pytest.approx(np.c_[second, first])


def test_a_second_layer_reads_both_predictions_of_the_first():
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(300, 6)), rng.normal(size=(40, 6))
    y = np.c_[5 * X[:, 0], 5 * X[:, 0] + rng.normal(size=300)]
    base = MultiOutputRegressor(KNeighborsRegressor(10))
    stack = DeepRegressorStacking(base.estimator, n_layers=2).fit(X, y)
    grown = np.c_[X, cross_val_predict(base, X, y, cv=3)]
    grown_new = np.c_[new, base.fit(X, y).predict(new)]
    assert (stack.order_[0], stack.depths_[0]) == (0, 2)
    assert stack.predict(new)[:, 0] == pytest.approx(base.fit(grown, y).predict(grown_new)[:, 0])
    assert stack.layer_table(["a", "b"]).loc[(1, "a"), "wins_at"] == "layer 2"


def test_a_memorising_regressor_finds_nothing_in_noise():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 3)), rng.normal(size=(200, 3))
    stack = DeepRegressorStacking(KNeighborsRegressor(1)).fit(X, y)
    assert np.nanmin(stack.errors_) > 1
    assert sorted(stack.order_) == [0, 1, 2]


def test_the_units_of_a_target_do_not_decide_its_turn():
    X, y = sample()
    assert DeepRegressorStacking(LinearRegression()).fit(X, y * [1, 1000]).order_ == [1, 0]


def test_it_takes_groups_and_missing_values():
    X, y = sample()
    X[::7, 3] = np.nan
    base = HistGradientBoostingRegressor(max_iter=20)
    stack = DeepRegressorStacking(base, n_layers=1, cv=GroupKFold(2))
    assert stack.fit(X, y, groups=np.arange(300) % 10).score(X, y) > 0.5


def test_folds_must_cover_every_row():
    with pytest.raises(ValueError, match="every row"):
        DeepRegressorStacking(Ridge(), cv=TimeSeriesSplit(3)).fit(*sample())
