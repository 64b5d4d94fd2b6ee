"""Tweets about Biden and Trump in the last weeks of the 2020 campaign, and the states' results."""

from pathlib import Path

import polars as pl

from tweetvote.datasets.downloads import fetch
from tweetvote.datasets.tables import clean_posts, fetch_csv

CAMPS = {"Joe Biden": "biden", "Donald Trump": "trump"}


def build(folder: Path) -> None:
    _posts().write_parquet(folder / "posts.parquet")
    _results().write_csv(folder / "results.csv")


def _posts() -> pl.DataFrame:
    # A spreadsheet rounded the ids of tweets and users, so neither is read.
    tweets = pl.scan_parquet(fetch("liewyihseng/*"), glob=False).select(
        "state",
        pl.col("country").replace("United States of America", "United States"),
        author="user_screen_name",
        time=pl.col("created_at").str.to_datetime("%m/%d/%Y %H:%M", time_zone="UTC"),
        text="tweet",
        bio="user_description",
    )
    posts = clean_posts(tweets.collect(), keep=["state", "country"])
    # It also turned one tweet's handle into a rounded number, which names nobody.
    return posts.with_columns(pl.col("author").fill_null("unreadable_handle"))


def _results() -> pl.DataFrame:
    ballot_lines = fetch_csv("fivethirtyeight/*/election_results_presidential.csv").filter(
        pl.col("candidate_name").is_in(list(CAMPS)),
        # The nation's rows have no code, and the districts of Maine and Nebraska have a digit.
        pl.col("state_abbrev").str.contains("^[A-Z]{2}$"),
        cycle="2020",
        stage="general",
    )
    return (
        ballot_lines.group_by(group="state", camp=pl.col("candidate_name").replace(CAMPS))
        .agg(pl.col("votes").cast(pl.Int64).sum())
        .sort("group", "camp")
    )
