"""Counting posts by calendar day."""

import pandas as pd


def local_days(times: pd.Series, timezone: str) -> pd.Series:
    """The calendar day of each time in `timezone`."""
    return times.dt.tz_convert(timezone).dt.tz_localize(None).dt.normalize().rename("day")


def calendar_of(days: pd.Series) -> pd.DatetimeIndex:
    """Every day from the first of `days` to the last."""
    return pd.date_range(days.min(), days.max(), name="day")


def periods(days: pd.Series) -> pd.Series:
    """The first day of each day's period: days, weeks or four weeks, as suits the whole span."""
    offset = (days - days.min()).dt.days
    length = 1 if offset.max() < 28 else 7 if offset.max() < 400 else 28
    return days - pd.to_timedelta(offset % length, "D")


def per_day(weights: pd.DataFrame, days: pd.Series, calendar: pd.DatetimeIndex) -> pd.DataFrame:
    """Each column's total on every day of `calendar`, quiet days included."""
    totals = weights.groupby(days.to_numpy()).sum()
    return totals.reindex(calendar.rename("day"), fill_value=0)
