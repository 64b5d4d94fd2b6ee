import pandas as pd
import pytest

from tweetvote.days import calendar_of, local_days, per_day, periods


@pytest.mark.parametrize(
    ("time", "timezone", "day"),
    [
        ("2016-11-06 03:59Z", "America/New_York", "2016-11-05"),
        ("2016-11-06 04:00Z", "America/New_York", "2016-11-06"),
        ("2016-11-07 04:59Z", "America/New_York", "2016-11-06"),  # a day of 25 hours
        ("2016-11-07 18:30Z", "Asia/Kolkata", "2016-11-08"),
        ("2018-11-04 03:30Z", "America/Sao_Paulo", "2018-11-04"),  # a day without a midnight
    ],
)
def test_days_are_those_of_the_place(time, timezone, day):
    assert local_days(pd.Series([pd.Timestamp(time)]), timezone).tolist() == [pd.Timestamp(day)]


def test_quiet_days_count_nothing_and_days_outside_the_calendar_are_dropped():
    days = pd.Series(pd.to_datetime(["2016-11-03", "2016-11-01", "2016-11-03", "2016-12-01", None]))
    weights = pd.DataFrame({"yes": [0.5, 1, 0.25, 1, 1], "no": [0.5, 0, 0.75, 0, 0]}, [9] * 5)
    totals = per_day(weights, days, pd.date_range("2016-11-01", "2016-11-04"))
    assert totals.to_dict("list") == {"yes": [1, 0, 0.75, 0], "no": [0, 0, 1.25, 0]}


@pytest.mark.parametrize(("last", "sizes"), [(27, [1] * 28), (29, [7] * 4 + [2]), (419, [28] * 15)])
def test_periods_grow_with_the_span(last, sizes):
    ends = pd.Timestamp("2016-11-01") + pd.to_timedelta(pd.Series([last, 0]), "D")
    starts = periods(pd.Series(calendar_of(ends)))
    assert starts.value_counts().sort_index().tolist() == sizes
    assert starts.min() == ends.min()
