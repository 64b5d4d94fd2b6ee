"""From one row a post to one row a user, which is what classifiers take."""

import pandas as pd
import polars as pl

MIN_TRANSFER_POSTS = 4
_LISTS = ["texts", "reposts", "reposted"]


def user_table(posts: pd.DataFrame, dataset: str | None = None) -> pd.DataFrame:
    """One row for each author of an original post (in `dataset`, if given), sorted by author.

    Columns: `texts`, the original posts; `bio`, the last one given; `reposts`, the texts that the
    user reposted; `reposted`, the accounts that wrote those.
    """
    if dataset is not None:
        is_member = (posts["dataset"] == dataset).groupby(posts["author"], dropna=False)
        posts = posts[is_member.transform("any")]
    optional = {name: posts.get(name) for name in ("bio", "reposted_author")}
    frame = pl.from_pandas(
        posts[["author", "text", "is_repost"]].assign(**optional),
        schema_overrides=dict.fromkeys(["author", "text", *optional], pl.String),
    )
    repost = pl.col("is_repost")
    users = (
        frame.drop_nulls("author")
        .group_by("author")
        .agg(
            texts=pl.col("text").filter(~repost),
            bio=pl.col("bio").drop_nulls().last().fill_null(""),
            reposts=pl.col("text").filter(repost),
            reposted=pl.col("reposted_author").filter(repost).drop_nulls(),
        )
    )
    users = users.filter(pl.col("texts").list.len() > 0).sort("author")
    # Lists reach a worker process eight times faster than the arrays that pandas would make.
    lists = {name: pd.Series(users[name].to_list(), dtype=object) for name in _LISTS}
    return users.drop(_LISTS).to_pandas().assign(**lists)[users.columns].set_index("author")


def unlabelled_users(posts: pd.DataFrame) -> pd.DataFrame:
    """The user table of everyone without a label."""
    return user_table(posts[posts["seed_camp"].isna()])


def seed_camps(posts: pd.DataFrame) -> pd.Series:
    """Each labelled user's camp, in the order of `user_table(posts, "training")`."""
    return posts[posts["dataset"] == "training"].groupby("author")["seed_camp"].first()


def seed_free_users(posts: pd.DataFrame) -> pd.DataFrame:
    """Labelled users as they would look among the unseen: four or more posts, none with a seed."""
    users = user_table(posts[~posts["has_seed"]], "training")
    return users[users["texts"].map(len) >= MIN_TRANSFER_POSTS]
