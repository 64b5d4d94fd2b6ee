"""Forecasts against results, each beside a baseline on the same races."""

import numpy as np
import pandas as pd

from tweetvote import evaluation
from tweetvote.companions.forecast.models import (
    BOTH,
    HISTORY,
    INCUMBENT,
    PREVIOUS,
    SHARE,
    WINNER,
    forecast_table,
)
from tweetvote.companions.forecast.races import RACE

SIDES = {True: "first", False: "second"}


def baseline_of(name: str) -> str:
    """The forecast of the share that the forecast `name` has to beat."""
    return HISTORY if name == BOTH else PREVIOUS


def score(forecasts: pd.DataFrame, races: pd.DataFrame, *, winners: bool = True) -> pd.DataFrame:
    """A row for each forecast, over the races that have a result and all the forecasts.

    `accuracy` is the part of the winners named, and `mid_p` compares it with the incumbent
    party's. `error` is the mean distance from the share in points, and `gain` is how much smaller
    it is than the baseline's. `local_gain` is the same once each forecast's `bias` is taken out.
    """
    forecasts = forecasts[races["share"].reindex(forecasts.index).notna()].dropna()
    races = races.loc[forecasts.index]
    called, won = forecasts > 0.5, races["won"] == 1
    is_right, true_side = called.eq(won, axis=0), won.map(SIDES)
    misses = 100 * forecasts.sub(races["share"], axis=0)
    errors, local_errors = misses.abs(), (misses - misses.mean()).abs()
    rows = {}
    for name in forecasts if len(races) else ():
        row: dict[str, float] = {"races": len(races)}
        if winners:
            table = evaluation.confusion(true_side, called[name].map(SIDES), list(SIDES.values()))
            row |= evaluation.with_interval(evaluation.accuracy, table)
            if name != INCUMBENT:
                row["mid_p"] = evaluation.mcnemar(is_right[name], is_right[INCUMBENT])
        if name not in (INCUMBENT, WINNER):
            row |= _mean_with_interval("error", errors[name]) | {"bias": misses[name].mean()}
        if name not in (INCUMBENT, WINNER, PREVIOUS):
            for gain, each in (("gain", errors), ("local_gain", local_errors)):
                row |= _mean_with_interval(gain, each[baseline_of(name)] - each[name])
        if len(row) > 1:
            rows[name] = row
    return pd.DataFrame.from_dict(rows, "index").rename_axis("forecast")


def score_days(daily: pd.DataFrame, races: pd.DataFrame, baseline: pd.Series) -> pd.DataFrame:
    """For each day: the races with a forecast, their mean share, and both mean errors in points."""
    errors = 100 * daily.sub(races["share"], axis=0).abs().where(baseline.notna(), axis=0)
    theirs = errors.notna().mul(100 * (baseline - races["share"]).abs(), axis=0)
    columns = {"races": daily.count(), "mean_share": daily.mean(), "error": errors.mean()}
    return pd.DataFrame(columns | {"baseline_error": theirs.where(errors.notna()).mean()})


def score_published(published: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """`score` for the latest published share of each race, beside the two plain baselines."""
    latest = published.sort_values("day", kind="stable").groupby(RACE)["share"].last()
    return score(forecast_table(races, {}).assign(Published=latest), races)


def summary(scores: pd.DataFrame, year: int) -> str:
    """The table of `score` in a few sentences."""
    if scores.empty:
        return f"The forecasts for {year} cannot be tested here: no race has results to compare."
    error, n_races = scores["error"], scores["races"].iloc[0]
    text = (
        f"In {n_races:,} races of {year}, the previous vote share misses the new one by "
        f"{error[PREVIOUS]:.1f} points on average."
    )
    if SHARE in error:
        text += f" Posts alone miss it by {error[SHARE]:.1f}: {_verdict(scores.loc[SHARE])}."
    if BOTH in error:
        text += (
            f" A line on party and previous share misses it by {error[HISTORY]:.1f}, and with "
            f"posts added by {error[BOTH]:.1f}: {_verdict(scores.loc[BOTH])}."
        )
    if WINNER in error:
        text += (
            f" Posts name {scores.loc[WINNER, 'accuracy']:.0%} of the winners, and picking the "
            f"incumbent party names {scores.loc[INCUMBENT, 'accuracy']:.0%}."
        )
    return text


def _verdict(row: pd.Series) -> str:
    low, high = row["gain_low"], row["gain_high"]
    word = "a gain" if low > 0 else "a loss" if high < 0 else "no clear gain"
    if low > 0 >= row["local_gain_low"]:
        word += " that may be only a luckier guess at the national swing"
    return f"{word} (95% interval of the gain: {low:z.2f} to {high:z.2f})"


def _mean_with_interval(name: str, values: pd.Series) -> dict[str, float]:
    rng = np.random.default_rng(0)
    means = rng.choice(values.to_numpy(), (evaluation.N_RESAMPLES, len(values))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return {name: values.mean(), f"{name}_low": low, f"{name}_high": high}
