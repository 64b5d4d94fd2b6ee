"""The members' accounts, tweets and follow graph."""

from pathlib import PurePosixPath

import polars as pl

from tweetvote.datasets.downloads import fetch, fetch_by_address
from tweetvote.datasets.tables import clean_posts, fetch_csv

REPOSITORY = "datahoarder/congress_twitter"


def accounts() -> pl.DataFrame:
    """One row for each account, with its owner's names, party, state and ideology."""
    profiles = fetch_csv(f"{REPOSITORY}/*/congress-profiles.csv").select(
        twitter_id="id",
        author=pl.col("screen_name").str.to_lowercase(),
        followers=pl.col("followers_count").cast(pl.Int64),
    )
    owners = fetch_csv(f"{REPOSITORY}/*/social-media-accounts.csv")
    scores = fetch_csv("sdmccabe/*").group_by("bioguide_id")
    return (
        profiles.join(owners, "twitter_id", validate="1:m")
        .join(fetch_csv("junwang4/*"), "bioguide_id", validate="1:1")
        # A member who changed party or chamber has a second row.
        .join(scores.agg(ideology=pl.col("nominate_dim1").first()), "bioguide_id", "left")
        .with_columns(name=pl.format("{} {}", pl.coalesce("nickname", "first_name"), "last_name"))
        .sort("author")
    )


def candidates(accounts: pl.DataFrame) -> pl.DataFrame:
    """The candidates table. It holds no member's opponent, so it says nothing of races."""
    unknown = [pl.lit(None).alias(name) for name in ("race", "incumbent", "same_party", "won")]
    return accounts.select("author", "name", "party", "state", *unknown, "ideology", "followers")


def posts() -> pl.DataFrame:
    """Every timeline. A retweet has no counts, as the source's are those of its original."""
    is_repost = pl.col("retweeted_status_id").is_not_null()
    files = [path for path in fetch(f"{REPOSITORY}/*/tweets/*") if path.stat().st_size]
    tweets = pl.scan_csv(files, infer_schema=False, glob=False).select(
        "id",
        "text",
        author="user_screen_name",
        time=pl.col("created_at").str.to_datetime("%Y-%m-%d %H:%M:%S", time_zone="UTC"),
        is_repost=is_repost,
        reposted_author="retweeted_status_user_screen_name",
        likes="favorite_count",
        reposts="retweet_count",
    )
    counts = pl.col("likes", "reposts")
    return clean_posts(tweets.collect()).with_columns(
        pl.when((counts >= 0) & ~pl.col("is_repost")).then(counts)
    )


def follows(accounts: pl.DataFrame) -> pl.DataFrame:
    """Who follows whom among the members."""
    handles = dict(accounts.select("twitter_id", "author").iter_rows())
    edges = {
        (PurePosixPath(address).stem, handles[followed])
        for address, path in fetch_by_address(f"{REPOSITORY}/*/friends_ids/*").items()
        for followed in path.read_text("utf-8").split()
        if followed in handles
    }
    return pl.DataFrame(sorted(edges), ["source", "target"], orient="row")
