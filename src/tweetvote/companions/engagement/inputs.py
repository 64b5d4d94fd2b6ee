"""The posts with counts, their authors' parties, and texts coded by policy area."""

import datetime
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from tweetvote.cells import as_counts, spelt_alike
from tweetvote.companions.engagement.areas import N_FOLDS
from tweetvote.companions.engagement.features import TARGETS
from tweetvote.errors import InputError
from tweetvote.posts import account_name, read_table

MIN_POSTS = 50  # on each side of the split
TRAINING_SHARE = 0.75
NO_PARTY = "No party given"
_NUMBERS = [*TARGETS, "followers"]


def read_authors(path: Path) -> pd.DataFrame:
    """Each author's party and followers, from a table with the columns author and party."""
    table = read_table(path, ["author", "party"]).dropna(subset="author")
    table = table.reindex(columns=["author", "party", "followers"]).astype("str")
    followers = as_counts(path, table["followers"])
    table = table.assign(party=spelt_alike(table["party"]), followers=followers)
    by_author = table.groupby(table["author"].map(account_name))
    if len(twice := by_author["party"].nunique().loc[lambda n: n > 1]):
        raise InputError(f"{path} puts {twice.index[0]} in two parties; keep one of the rows.")
    return by_author.agg({"party": "first", "followers": "max"})


def read_coded(path: Path) -> pd.DataFrame:
    """The distinct texts of a table with the columns text and area, without the rarest areas."""
    table = read_table(path, ["text", "area"])[["text", "area"]].dropna()
    # A bill is often introduced twice, and its twin in another fold would flatter the score.
    table = table.sort_values(["text", "area"]).drop_duplicates("text")
    table = table[table.groupby("area")["text"].transform("size") >= N_FOLDS]
    if table["area"].nunique() < 2:
        raise InputError(f"{path} needs two areas with {N_FOLDS} different texts each; add more.")
    return table.reset_index(drop=True)


def counted_posts(
    posts: pd.DataFrame, authors: pd.DataFrame | None = None, excluded: Sequence[str] = ()
) -> pd.DataFrame:
    """The original posts that have both counts, in order of time, with party and followers."""
    for name in TARGETS:
        if name not in posts:
            raise InputError(f"The posts have no counts of {name}; add a column called {name!r}.")
    posts = posts.reindex(columns=["id", "author", "time", "text", "is_repost", *_NUMBERS])
    posts = posts.astype(dict.fromkeys(_NUMBERS, float)).dropna(subset=["author", "time"])
    posts = posts[~posts["author"].isin(excluded)]
    # A repost carries the counts of the post that it repeats.
    posts = posts[~posts.pop("is_repost") & posts[TARGETS].ge(0).all(axis=1)]
    if posts.empty:
        raise InputError("No original post has both likes and reposts; check the export.")
    for name in TARGETS:
        if len(posts) >= MIN_POSTS and posts[name].nunique() == 1:
            raise InputError(
                f"Every post has {posts[name].iloc[0]:.0f} {name}, as in a live stream; "
                "collect the posts again once they have gathered counts."
            )
    posts = posts.sort_values(["time", "id"], ignore_index=True).assign(party=NO_PARTY)
    if authors is not None:
        known = authors.reindex(posts["author"]).set_axis(posts.index)
        if known["party"].isna().all():
            raise InputError("The table of authors gives no post's author a party; use handles.")
        posts["party"] = known["party"].fillna(NO_PARTY)
        posts["followers"] = posts["followers"].fillna(known["followers"])
    return posts


def overview(posts: pd.DataFrame, days: pd.Series, is_test: pd.Series) -> pd.DataFrame:
    """The days, posts, authors and median counts on each side of the split."""
    period = is_test.map({False: "Earlier", True: "Later"}).rename("period")
    sides = posts.assign(day=days.dt.date).groupby(period)
    table = sides["day"].agg(first="min", last="max", posts="size")
    medians = sides[TARGETS].median().add_prefix("median_")
    return table.assign(authors=sides["author"].nunique()).join(medians)


def split_by_time(
    days: pd.Series, start: datetime.date | None = None, split: datetime.date | None = None
) -> pd.Series:
    """Whether each post from `start` on is a test post: from `split` on, or in the last quarter."""
    days = days[days >= pd.Timestamp(start)] if start else days
    first = pd.Timestamp(split) if split else days.quantile(TRAINING_SHARE, interpolation="lower")
    is_test = days >= first
    if min(is_test.sum(), (~is_test).sum()) < MIN_POSTS:
        raise InputError(
            f"{(~is_test).sum():,} posts with counts come before the split and {is_test.sum():,} "
            f"after it, but each side needs {MIN_POSTS}; add posts, or change engagement.start "
            "or engagement.split."
        )
    return is_test
