"""Members of Congress up to August 2015: their tweets, their elections and coded bill titles."""

from pathlib import Path

import polars as pl

from tweetvote.datasets.congress2015 import bills, elections, members


def build(folder: Path) -> None:
    people, posts = members.accounts(), members.posts()
    posts = posts.join(
        people.select("author", "followers"), "author", "left", maintain_order="left"
    )
    posts.write_parquet(folder / "posts.parquet")
    members.candidates(people).write_csv(folder / "candidates.csv")
    members.follows(people).write_csv(folder / "follows.csv")

    tweeting = people.filter(pl.col("author").is_in(posts["author"].unique().implode()))
    elections.races(tweeting).write_csv(folder / "races.csv")
    elections.huberty_predictions().write_csv(folder / "huberty2012.csv")
    bills.titles().write_csv(folder / "bills.csv")
