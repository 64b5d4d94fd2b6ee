"""Which users and posts the raters see."""

import hashlib
import heapq
from collections.abc import Iterable

import pandas as pd


def digest(*parts: object) -> str:
    """A hash of the parts that is the same in every process and release."""
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()


def item_codes(authors: Iterable[str]) -> pd.Index:
    """The code that stands for each author in the page and in raters' files.

    It depends on the author alone, so saved judgments outlive any change of settings. Its prefix
    keeps a spreadsheet from reading it as a number or a date.
    """
    codes = [f"user-{digest('item', author)[:16]}" for author in authors]
    return pd.Index(codes, dtype="str", name="item")


def sample_users(
    posts: pd.DataFrame, n_users: int = 100, n_posts: int = 8, seed: int = 0
) -> pd.DataFrame:
    """Up to `n_posts` random posts by each of `n_users` random authors: item, author and text.

    Those with the lowest seeded hash are taken, so an author who joins or leaves the population
    replaces at most one other, and a larger sample begins with the smaller one.
    """
    authors = heapq.nsmallest(
        n_users, posts["author"].unique().tolist(), key=lambda name: digest("author", seed, name)
    )
    theirs = posts.loc[posts["author"].isin(authors), ["id", "author", "text"]]
    sample = (
        theirs.assign(
            author_draw=[digest("author", seed, author) for author in theirs["author"]],
            post_draw=[digest("post", seed, post) for post in theirs["id"]],
        )
        .sort_values(["author_draw", "post_draw", "text"])
        .groupby("author_draw")
        .head(n_posts)
        .reset_index(drop=True)
    )
    return sample.assign(item=item_codes(sample["author"]))[["item", "author", "text"]]
