"""The ensemble, the forecasters and their scores, on planted signals and by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from tweetvote.companions.forecast import models, scores
from tweetvote.companions.forecast.bigrams import Bigrams
from tweetvote.companions.forecast.ensemble import SuperLearner, best_weights
from tweetvote.errors import InputError
from tweetvote.plots import forecast as plots
from tweetvote.plots import render
from tweetvote.tokens import Tokenizer

NOISE = ["tax cut", "coal farm", "school debt", "town hall", "wind farm"]


@pytest.mark.parametrize("seed", range(5))
def test_weights_match_a_general_optimiser(seed):
    rng = np.random.default_rng(seed)
    predictions, truth = rng.normal(size=(30, 5)) * [1, 1, 2, 5, 9], rng.normal(size=30)
    best = minimize(
        lambda w: np.mean((predictions @ w - truth) ** 2),
        np.full(5, 0.2),
        bounds=[(0, 1)] * 5,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-12,
    )
    np.testing.assert_allclose(best_weights(predictions, truth), best.x, atol=1e-4)


def test_a_learner_that_only_memorises_gets_no_weight():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 8))
    y = X[:, 0] + rng.normal(0, 0.3, 200)
    learners = {"line": LinearRegression(), "memory": KNeighborsRegressor(1)}
    model = SuperLearner(learners | {"mean": DummyRegressor()}).fit(X, y)
    assert model.weights_["line"] > 0.9
    theirs = cross_val_predict(learners["memory"], X, y, cv=KFold(5, shuffle=True, random_state=0))
    np.testing.assert_allclose(model.out_of_fold_["memory"], theirs)


def campaign(signal):
    """Two elections; with a `signal`, "huge crowd" knows what the previous share missed."""
    rng = np.random.default_rng(0)
    index = pd.MultiIndex.from_product(
        [[2010, 2012], [f"D-{n}" for n in range(80)]], names=["year", "district"]
    )
    previous, surprise = rng.uniform(0.45, 0.55, 160), rng.uniform(-0.15, 0.15, 160)
    races = pd.DataFrame({"previous_share": previous, "share": previous + surprise}, index)
    races = races.assign(held=1.0 * (previous > 0.5), won=1.0 * (races["share"] > 0.5))
    posts = index.repeat(40).to_frame(index=False)
    is_crowd = rng.random(len(posts)) < 0.3 + signal * 2 * np.repeat(surprise, 40)
    day = rng.integers(1, 4, len(posts))
    posts = posts.assign(
        text=np.where(is_crowd, "huge crowd", rng.choice(NOISE, len(posts))),
        day=pd.to_datetime(posts["year"].astype(str) + "-11") + pd.to_timedelta(day, "D"),
        progress=day / 3,
    )
    return posts, races.loc[[2010]], races.loc[[2012]]


def fit_both(posts, train):
    history = models.fit_history(train, ["previous_share", "held"])
    return models.fit_share(Bigrams.count(posts, Tokenizer()), train, history=history)


@pytest.fixture(scope="module")
def planted():
    posts, train, test = campaign(signal=1)
    return posts, train, test, fit_both(posts, train)


def gain(model, test):
    forecasts = models.forecast_table(test, {models.HISTORY: model.history, models.BOTH: model})
    return scores.score(forecasts, test).loc[models.BOTH]


def test_a_planted_bigram_is_found_and_noise_is_not(planted):
    *_, test, model = planted
    assert gain(model, test)["gain_low"] > 2
    influence = model.influence(test)["influence"]
    assert influence.index[0] == "huge crowd"
    assert influence.iloc[0] > 0
    posts, train, test = campaign(signal=0)
    assert gain(fit_both(posts, train), test)["gain_low"] < 0


def test_the_winner_is_learnt_unless_one_party_wins_all(planted):
    _, train, test, model = planted
    chance = models.fit_winner(model.bigrams, train).predict(test)
    assert ((chance > 0.5) == test["won"]).mean() > 0.75
    assert models.fit_winner(model.bigrams, train.assign(won=1.0)) is None


def test_a_forecast_sees_neither_results_nor_later_posts(planted):
    posts, train, test, model = planted
    daily = model.day_by_day(test)
    np.testing.assert_allclose(
        daily.iloc[:, -1], model.predict(test.drop(columns=["share", "won"]))
    )
    first = daily.columns[0]
    early = posts[posts["day"] <= first].sample(frac=1, random_state=0)
    np.testing.assert_allclose(daily[first], fit_both(early, train).predict(test))
    assert not np.allclose(daily[first], daily.iloc[:, -1])


def test_the_svm_sits_out_where_races_are_too_many(planted, monkeypatch):
    posts, train, _, model = planted
    monkeypatch.setattr(models, "MAX_SVM_RACES", len(train) - 1)
    fewer = fit_both(posts, train).ensemble.weights_
    assert list(model.ensemble.weights_.index.difference(fewer.index)) == ["SVM"]


def test_a_line_needs_previous_shares(planted):
    train = planted[1].assign(previous_share=np.nan)
    assert models.fit_history(train, ["previous_share"]) is None
    with pytest.raises(InputError, match="election before"):
        models.fit_history(train, ["previous_share"], required=True)


@pytest.fixture
def four_races():
    index = pd.MultiIndex.from_product([[2012], list("ABCD")], names=["year", "district"])
    columns = {"share": [0.6, 0.4, 0.55, 0.7], "won": [1, 0, 1, 1], "held": [1, 0, 0, np.nan]}
    return pd.DataFrame(columns | {"previous_share": [0.7, 0.3, 0.45, np.nan]}, index)


def test_scores_by_hand(four_races):
    published = pd.DataFrame({"district": list("AABCD"), "share": [0.62, 0.1, 0.44, 0.52, 0.1]})
    published = published.assign(year=2012, day=[2, 1, 2, 2, 2])
    table = scores.score_published(published, four_races)
    assert table["races"].tolist() == [3, 3, 3]  # D has no baseline
    assert table["accuracy"].tolist() == pytest.approx([2 / 3, 2 / 3, 1])
    np.testing.assert_allclose(table["error"], [np.nan, 10, 3])
    # Less their biases, the misses are 40/3, -20/3, -20/3 and 1, 3, -4.
    ours = table.loc["Published", ["bias", "gain", "local_gain"]]
    np.testing.assert_allclose(ours, [1, 7, 80 / 9 - 8 / 3])


def test_a_lucky_swing_is_called_one(planted):
    test = planted[2]
    forecasts = models.forecast_table(test, {})
    forecasts[models.SHARE] = forecasts[models.PREVIOUS]
    forecasts[models.PREVIOUS] += 0.2
    forecasts[models.SHARE] += np.tile([0.02, -0.02], 40)
    assert "national swing" in scores.summary(scores.score(forecasts, test), 2012)
    uncounted = scores.score(forecasts, test.assign(share=np.nan))
    assert "cannot be tested here" in scores.summary(uncounted, 2012)


def test_daily_errors_compare_the_same_races(four_races):
    daily = pd.DataFrame(
        {1: [0.5, np.nan, np.nan, 0.5], 2: [0.6, 0.4, 0.52, 0.5]}, four_races.index
    )
    baseline = pd.Series([0.7, 0.4, 0.5, np.nan], four_races.index)
    table = scores.score_days(daily, four_races, baseline)
    np.testing.assert_allclose(
        table[["races", "error", "baseline_error"]], [[2, 10, 10], [4, 1, 5]]
    )


@pytest.mark.parametrize("names", [[f"{s}-1" for s in plots.US_GRID], ["$x$", "Süd"]])
def test_every_district_has_a_tile_of_its_own(names):
    share = pd.Series(np.linspace(0.2, 0.8, len(names)), names).where(lambda share: share > 0.2)
    figure = plots.tile_map(share, share > 0.7, "Left")
    corners = {tuple(path.vertices[0]) for path in figure.axes[0].collections[0].get_paths()}
    assert len(corners) == len(names)
    assert render(figure, "png").startswith(b"\x89PNG")
