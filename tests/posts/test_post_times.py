"""Spellings of time, zones, and the order of day and month."""

import pandas as pd
import pytest

from tweetvote.errors import InputError
from tweetvote.posts import read_posts


def times(*texts, **options):
    frame = pd.DataFrame({"author": "ann", "time": texts, "text": range(100, 100 + len(texts))})
    read = read_posts(frame, **options).sort_values("text").time
    return read.dt.strftime("%Y-%m-%d %H:%M").fillna("").tolist()


ZONED = [
    "2020-10-15T14:05:00Z",
    "2020-10-15T14:05:00.123456789+00:00",
    "2020-10-15 19:35:00+0530",
    "2020-10-15T10:05-04",
    "2020-10-15 14:05:00 UTC",
    "Thu Oct 15 14:05:00 +0000 2020",
    "Thu, 15 Oct 2020 16:05:00 +0200",
    "10/15/2020 10:05:00 EDT",
    "Oct 15, 2020 · 2:05 PM UTC",
    "1602770700",
    "1602770700.5",
    "1602770700000",
    "1602770700000000",
]
LOCAL = [
    "2020-10-15 15:05",
    "2020/10/15 15:05:00",
    "10/15/2020 3:05 pm",
    "10/15/20 15:05",
    "15-Oct-20 15:05",
    "Thursday 15th October 2020 at 15:05",
    "3:05 PM - 15 Oct 2020",
    "44119.628472",
]


@pytest.mark.parametrize("first", [0, 2, 5, 13])
def test_spellings_may_be_mixed(first):
    texts = (ZONED + LOCAL)[first:] + (ZONED + LOCAL)[:first]
    read = dict(zip(texts, times(*texts, timezone="Europe/London"), strict=True))
    assert read == dict.fromkeys(texts, "2020-10-15 14:05")


def test_midnight_noon_and_what_is_no_time():
    texts = "2020-10-15 12:00 AM", "2020-10-15 12:00 PM", "20201015", "2020-02-30", "0", "soon"
    assert times(*texts) == ["2020-10-15 00:00", "2020-10-15 12:00", "2020-10-15 00:00", "", "", ""]


def test_hours_that_the_clocks_repeat_or_skip():
    read = times("2020-10-25 01:30", "2020-03-29 01:30", timezone="Europe/London")
    assert read == ["2020-10-25 00:30", "2020-03-29 01:30"]


def test_date_and_time_in_two_columns():
    frame = pd.DataFrame([{"author": "a", "date": "15.10.2020", "time": "14:05", "text": "b"}])
    assert read_posts(frame).time[0] == pd.Timestamp("2020-10-15 14:05Z")


def test_one_clear_date_or_the_setting_settles_the_order():
    assert times("01/02/2020", "13/02/2020")[0] == "2020-02-01 00:00"
    assert times("01/02/2020", "02/13/2020")[0] == "2020-01-02 00:00"
    assert times("01/02/2020", date_order="day-first") == ["2020-02-01 00:00"]
    assert times("01/02/2020", date_order="month-first") == ["2020-01-02 00:00"]


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["01/02/2020"], {}, "'01/02/2020'.*`date_order`.*--date-order"),
        (["13/02/2020", "02/13/2020"], {}, "mixes dates"),
        (["02/13/2020"], {"date_order": "day-first"}, "is not day-first"),
        (["2020-10-15 14:05 IST"], {}, "IST.*`file_timezone`"),
        (["last week"], {}, "'last week', which cannot be read"),
    ],
)
def test_doubt_is_not_guessed_away(texts, options, message):
    with pytest.raises(InputError, match=message):
        times(*texts, **options)


def test_other_files_settle_the_order_only_if_they_agree(tmp_path):
    def save(name, date):
        (tmp_path / name).write_text(f"author,time,text\nann,{date},{name}\n")

    save("a.csv", "11/3/2020")
    save("b.csv", "10/15/2020")
    assert read_posts(tmp_path).time.dt.month.tolist() == [10, 11]
    save("c.csv", "15/10/2020")
    with pytest.raises(InputError, match=r"a\.csv has dates"):
        read_posts(tmp_path)
