"""Colorado's tweets of autumn 2016, and two sets of users whose side is known from outside."""

from pathlib import Path

import polars as pl
from unrar.cffi.rarfile import RarFile

from tweetvote.datasets.downloads import fetch
from tweetvote.datasets.tables import clean_posts, fetch_csv

# Above its lowest 22 bits, a tweet's id counts the milliseconds since this Unix time.
TWEET_EPOCH_MS = 1_288_834_974_657
MIN_ORIGINALS = 4


def build(folder: Path) -> None:
    _colorado().write_parquet(folder / "posts.parquet")

    posts, camps = _registered()
    posts.filter(~pl.col("is_repost")).write_parquet(folder / "registered_posts.parquet")
    posts.filter("is_repost").write_parquet(folder / "registered_reposts.parquet")
    camps.write_csv(folder / "registered.csv")

    posts, camps = _constance()
    posts.write_parquet(folder / "constance_posts.parquet")
    camps.write_csv(folder / "constance.csv")


def _colorado() -> pl.DataFrame:
    [archive] = fetch("SCAlabUnical/IOM-NN/*")
    tweets = pl.read_ndjson(RarFile(str(archive)).read("Colorado.txt"))
    user = pl.col("user").struct
    return clean_posts(
        tweets.select(
            pl.col("id").cast(pl.String),
            "text",
            author=user["screenName"],
            author_id=user["id"].cast(pl.String),  # joins the handles of users who changed theirs
            # Some of the file's own dates are two hours off.
            time=(pl.col("id") // 2**22 + TWEET_EPOCH_MS).cast(pl.Datetime("ms", "UTC")),
            is_repost="isRetweet",
            bio=user["description"],
        )
    ).drop("author_id")


def _registered() -> tuple[pl.DataFrame, pl.DataFrame]:
    """Debate-night tweets of registered Democrats and Republicans, and each user's camp."""
    repository = "carriegardner428/2016-Election-Project"
    author = pl.format("voter_{}", "userID").alias("author")
    time = pl.col("created_at").str.to_datetime(
        "%m/%d/%Y %H:%M:%S EDT", time_zone="America/New_York"
    )
    posts = clean_posts(fetch_csv(f"{repository}/*/tweets_*").select(author, "text", time=time))
    active = posts.filter((~pl.col("is_repost")).sum().over("author") >= MIN_ORIGINALS)
    camp = pl.col("party").replace_strict({"D": "clinton", "R": "trump"}, default=None)
    camps = fetch_csv(f"{repository}/*/users.csv").select(author, camp=camp).drop_nulls()
    return (
        active.join(camps, on="author", how="semi", maintain_order="left"),
        camps.join(active, on="author", how="semi").sort("author"),
    )


def _constance() -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each rated tweet with its author's earlier ones, as one user, and the raters' verdict."""
    rated = fetch_csv("kennyjoseph/constance/*").with_columns(
        author=pl.format("constance_{}", pl.row_index().cast(pl.String).str.zfill(3)),
        # The earlier tweets have no date of their own.
        time=pl.col("timestamp").str.to_datetime("%m/%d/%Y %H:%M:%S", time_zone="UTC"),
        bio="description",
    )
    texts = rated.unpivot(
        ["tweet_text", "pol_prev1", "pol_prev2", "prev1", "prev2"], index=["author", "time", "bio"]
    )
    text = (
        pl.col("value")
        # The raters judged retweets as the user's own words. Without the marker, so does any step.
        .str.replace(r"^\s*RT @", "@")
        .str.replace_many({"{{link}}": "https://t.co/link", '""': '"'})
    )
    rating = pl.col("tertiary_rating")
    camp = (
        pl.when(rating == "0")
        .then(pl.lit("neither"))
        .when((rating == "1") == (pl.col("target") == "Hillary Clinton"))
        .then(pl.lit("clinton"))
        .otherwise(pl.lit("trump"))
    )
    posts = clean_posts(texts.select("author", "time", "bio", text=text))
    return posts, rated.select("author", camp=camp)
