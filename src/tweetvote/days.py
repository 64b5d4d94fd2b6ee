"""Counting posts by calendar day."""

import pandas as pd


def local_days(times: pd.Series, timezone: str) -> pd.Series:
    """The calendar day of each time in `timezone`."""
    return times.dt.tz_convert(timezone).dt.tz_localize(None).dt.normalize().rename("day")


def per_day(weights: pd.DataFrame, days: pd.Series, calendar: pd.DatetimeIndex) -> pd.DataFrame:
    """Each column's total on every day of `calendar`, quiet days included."""
    totals = weights.groupby(days.to_numpy()).sum()
    return totals.reindex(calendar.rename("day"), fill_value=0)
