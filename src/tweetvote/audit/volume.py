"""How much of a camp's volume comes from a few accounts, or from pasted text."""

import pandas as pd
import polars as pl

from tweetvote.text import MENTION, UNSPACED, as_series, clean

N_BUSIEST = 10
MIN_WORDS = 5  # people write the same shorter post without copying it


def concentration(posts: pd.DataFrame, camp_of: pd.Series) -> pd.DataFrame:
    """By camp: users, original posts, and three shares of those posts.

    busiest_10 and busiest_percent come from the ten, and the 1%, of accounts that post most. copied
    repeat another of the camp's posts, apart from links, mentions, case and punctuation.
    """
    posts = posts.assign(camp=posts["author"].map(camp_of).astype("str"))
    posts = posts[~posts["is_repost"] & posts["camp"].notna()]
    bare = clean(as_series(posts["text"])).str.replace_all(MENTION, " ")
    frame = pl.DataFrame(
        {
            "camp": as_series(posts["camp"]),
            "author": as_series(posts["author"]),
            "words": bare.str.extract_all(rf"{UNSPACED}{{2}}|\w+"),
        }
    )
    long_posts = pl.col("words").filter(pl.col("words").list.len() >= MIN_WORDS).list.join(" ")
    volumes, users = pl.col("author").unique_counts(), pl.col("author").n_unique()
    table = frame.group_by("camp").agg(
        users=users,
        posts=pl.len(),
        busiest_10=volumes.top_k(N_BUSIEST).sum() / pl.len(),
        busiest_percent=volumes.sort(descending=True).head((users + 99) // 100).sum() / pl.len(),
        copied=(long_posts.len() - long_posts.n_unique()) / pl.len(),
    )
    return table.sort("camp").to_pandas().astype({"users": int, "posts": int}).set_index("camp")
