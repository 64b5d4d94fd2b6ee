"""What is known of a post at the moment that it is sent."""

import datetime

import numpy as np
import pandas as pd
import polars as pl

from tweetvote.text import HASHTAG, MENTION, URL, as_series, clean

TARGETS = ["reposts", "likes"]
SETTLING = datetime.timedelta(days=1)  # a younger post's counts are still rising
HALF_LIVES = {"latest": 5, "recent": 30}  # in posts


def log_counts(posts: pd.DataFrame) -> pd.DataFrame:
    """The targets, as log(1 + count)."""
    return np.log1p(posts[TARGETS])


def describe(posts: pd.DataFrame, timezone: str = "UTC") -> pd.DataFrame:
    """The features that need no model: of the author, the text and the time."""
    texts, local = as_series(posts["text"]), posts["time"].dt.tz_convert(timezone)
    words = clean(texts)
    columns = {
        "followers": posts["followers"],
        "party": posts["party"],
        "hashtags": words.str.count_matches(HASHTAG).to_numpy(),
        "mentions": words.str.count_matches(MENTION).to_numpy(),
        "links": texts.str.count_matches(URL).to_numpy(),
        "reply": texts.str.starts_with("@").to_numpy(),
        "length": words.str.strip_chars().str.len_chars().to_numpy(),
        "weekday": local.dt.day_of_week,
        "hour": local.dt.hour,
    }
    return pd.DataFrame(columns, posts.index)


def authors_past(posts: pd.DataFrame, known: pd.Series | None = None) -> pd.DataFrame:
    """For each post, the means and spread of its author's log counts, up to a day before it.

    `posts` is in order of time. If `known` is given, only the counts that it marks are used.
    """
    table = pl.from_pandas(posts[["author", "time"]].join(log_counts(posts)))
    counts = pl.col(TARGETS)
    summaries = {name: counts.ewm_mean(half_life=n) for name, n in HALF_LIVES.items()}
    summaries["overall"] = counts.cum_sum() / counts.cum_count()
    summaries["spread"] = counts.ewm_std(half_life=HALF_LIVES["recent"], bias=True)
    history = (table if known is None else table.filter(known.to_numpy())).select(
        "author",
        pl.col("time") + SETTLING,
        *(each.over("author").name.prefix(f"past {name} ") for name, each in summaries.items()),
    )
    past = table.join_asof(history, on="time", by="author", check_sortedness=False)
    return past.drop(table.columns).to_pandas().set_axis(posts.index)


def as_numbers(features: pd.DataFrame) -> pd.DataFrame:
    """Features for a regressor. A column `area` becomes "area health", "area energy" and so on."""
    return pd.get_dummies(features, prefix_sep=" ").astype("float32")
