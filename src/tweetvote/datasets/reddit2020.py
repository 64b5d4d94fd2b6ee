"""Comments from one pro-Biden and one pro-Trump subreddit, March 2020."""

from pathlib import Path
from zipfile import ZipFile

import polars as pl

from tweetvote.datasets.downloads import fetch
from tweetvote.datasets.tables import clean_posts

SUBREDDITS = ("JoeBiden", "The_Donald")
# The source keeps neither authors nor dates, and a post without them is of no use to a study.
PLACEHOLDER_TIME = "2020-03-01T00:00:00Z"


def build(folder: Path) -> None:
    [path] = fetch("atytgat/*")
    with ZipFile(path) as archive:
        comments = pl.concat(
            pl.read_csv(archive.read(f"comments/{name}_{part}.csv"), infer_schema=False).select(
                text="body", subreddit=pl.lit(name)
            )
            for name in SUBREDDITS
            for part in ("train", "test")
        )
    label = pl.format("comment_{}", pl.row_index().cast(pl.String).str.zfill(5))
    comments = comments.with_columns(
        id=label, author=label, time=pl.lit(PLACEHOLDER_TIME), is_repost=False
    )
    clean_posts(comments).write_parquet(folder / "posts.parquet")
