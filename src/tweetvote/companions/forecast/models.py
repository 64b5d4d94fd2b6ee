"""Forecasters: trained on the races of one election, and asked about those of the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from tweetvote.companions.forecast.bigrams import Bigrams
from tweetvote.companions.forecast.ensemble import (
    N_FOLDS,
    SuperLearner,
    share_learners,
    winner_learners,
)
from tweetvote.companions.forecast.races import MIN_RACES
from tweetvote.days import calendar_of
from tweetvote.errors import InputError
from tweetvote.progress import progress

INCUMBENT, PREVIOUS, HISTORY = "Incumbent party wins", "Previous share", "Party and previous share"
WINNER, SHARE, BOTH = "Posts, winner model", "Posts, share model", "Party, previous share and posts"
MAX_SVM_RACES = 2000  # an SVM's time grows with the square of the races
N_TRIED = 40


@dataclass(frozen=True)
class History:
    """A straight line from what was known before the campaign to the share."""

    line: LinearRegression

    def predict(self, races: pd.DataFrame) -> pd.Series:
        known = races[self.line.feature_names_in_]
        return known @ self.line.coef_ + self.line.intercept_


@dataclass(frozen=True)
class Forecaster:
    """An ensemble on bigrams. Given a `history`, it predicts what that gets wrong."""

    bigrams: Bigrams
    weighting: str
    ensemble: SuperLearner
    history: History | None = None

    def predict(self, races: pd.DataFrame, until: pd.Timestamp | None = None) -> pd.Series:
        """The first party's share or chance in each race, from the posts up to the day `until`."""
        forecast = self.ensemble.predict(_roots(self.bigrams, races, self.weighting, until))
        start = self.history.predict(races) if self.history else 0
        return (pd.Series(forecast, races.index) + start).clip(0, 1)

    def day_by_day(self, races: pd.DataFrame) -> pd.DataFrame:
        """Races by days: the forecast on each evening, once the race has a post."""
        days = self.bigrams.posts["day"]
        days = days[days.index.isin(races.index)]
        first_day = days.groupby(level=days.index.names).min().reindex(races.index)
        calendar = progress(calendar_of(days), "Forecasting day by day")
        daily = {day: self.predict(races, day).where(first_day <= day) for day in calendar}
        return pd.DataFrame(daily).rename_axis(columns="day")

    def influence(self, races: pd.DataFrame) -> pd.DataFrame:
        """How far the forecasts move, in points, when one bigram is made equally common everywhere.

        The size is a root mean square, and it is positive if the bigram favours the first party.
        We try the N_TRIED bigrams that go most closely with the forecasts.
        """
        roots = _roots(self.bigrams, races, self.weighting)
        forecast, centred = self.ensemble.predict(roots), roots - roots.mean()
        closeness = ((forecast - forecast.mean()) @ centred / roots.std()).abs()
        rows = []
        for bigram in closeness[roots.std() > 0].nlargest(N_TRIED).index:
            levelled = roots.to_numpy(copy=True)
            levelled[:, roots.columns.get_loc(bigram)] = roots[bigram].mean()
            change = 100 * (forecast - self.ensemble.predict(levelled))
            size = np.sign(change @ centred[bigram]) * np.sqrt(np.mean(change**2))
            rows.append((bigram, size, (roots[bigram] > 0).sum()))
        table = pd.DataFrame(rows, columns=["bigram", "influence", "races"]).query("influence != 0")
        return table.sort_values("influence", key=abs, ascending=False).set_index("bigram")


def fit_history(
    races: pd.DataFrame, columns: Sequence[str], *, required: bool = False
) -> History | None:
    """Regress the share on `columns`; None if too few races have them."""
    known = races.dropna(subset=list(columns))
    if len(known) < MIN_RACES and required:
        raise InputError(
            "Too few training races have a previous share; "
            "add the election before `forecast.train` to `forecast.races`."
        )
    if len(known) < MIN_RACES:
        return None
    return History(LinearRegression().fit(known[list(columns)], known["share"]))


def fit_winner(
    bigrams: Bigrams, races: pd.DataFrame, weighting: str = "linear", seed: int = 0
) -> Forecaster | None:
    """Learn who wins; None if a party won too few races to have one in every fold."""
    if min(races["won"].sum(), (1 - races["won"]).sum()) < N_FOLDS:
        return None
    roots, won = _roots(bigrams, races, weighting), races["won"].astype(int)
    return Forecaster(bigrams, weighting, _ensemble(winner_learners(seed), roots, won, seed))


def fit_share(
    bigrams: Bigrams,
    races: pd.DataFrame,
    weighting: str = "uniform",
    seed: int = 0,
    history: History | None = None,
) -> Forecaster:
    """Learn the share, or the part of it that `history` leaves unexplained."""
    target = (races["share"] - (history.predict(races) if history else 0)).dropna()
    roots = _roots(bigrams, races.loc[target.index], weighting)
    ensemble = _ensemble(share_learners(seed), roots, target, seed)
    return Forecaster(bigrams, weighting, ensemble, history)


def forecast_table(
    races: pd.DataFrame, models: Mapping[str, History | Forecaster | None]
) -> pd.DataFrame:
    """Races by forecasts: the two that need no model, then those of the `models` that exist."""
    fitted = {name: model.predict(races) for name, model in models.items() if model}
    return pd.DataFrame({INCUMBENT: races["held"], PREVIOUS: races["previous_share"], **fitted})


def _ensemble(learners: dict, roots: pd.DataFrame, target: pd.Series, seed: int) -> SuperLearner:
    if len(target) > MAX_SVM_RACES:
        learners = {name: learner for name, learner in learners.items() if name != "SVM"}
    return SuperLearner(learners, seed).fit(roots, target)


def _roots(
    bigrams: Bigrams, races: pd.DataFrame, weighting: str, until: pd.Timestamp | None = None
) -> pd.DataFrame:
    # Square roots give rare and common bigrams about the same noise.
    return np.sqrt(bigrams.shares(races.index, weighting, until))
