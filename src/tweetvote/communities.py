"""From users' probabilities to communities: their members, their sizes and their posts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from tweetvote import shares
from tweetvote.predictions import camp_scores
from tweetvote.users import user_table

MIN_COMMUNITY_POSTS = 500


def members(posts: pd.DataFrame, unseen: pd.DataFrame, held_out: pd.DataFrame) -> pd.DataFrame:
    """One row a user: author, n_posts, seed_camp, camp, its probability, and each camp's.

    `unseen` and `held_out` are users-by-camps probabilities. A labelled user keeps the camp of
    their seeds, and has the probabilities of the classifier that did not train on them.
    """
    own = posts[posts["dataset"] != "other"].groupby("author")
    users = own.agg(n_posts=("id", "size"), seed_camp=("seed_camp", "first"))
    scores = pd.concat([unseen, held_out]).reindex(users.index)
    camp = users["seed_camp"].fillna(scores.dropna().idxmax(axis=1).astype("str"))
    probability = scores.where(pd.DataFrame({name: camp == name for name in scores})).max(axis=1)
    users = users.assign(camp=camp, probability=probability)
    return users.join(scores.add_prefix("probability_")).reset_index()


def classify_authors(model: BaseEstimator, posts: pd.DataFrame) -> pd.DataFrame:
    """A fitted classifier's verdict on every author of an original post, laid out as `members`."""
    posts = posts.dropna(subset="author")
    scores = camp_scores(model, user_table(posts))
    posts = posts.assign(dataset=np.where(posts["is_repost"], "other", "unseen"), seed_camp=None)
    return members(posts, scores, scores[:0]).drop(columns="seed_camp")


def sizes(posts: pd.DataFrame, unseen: pd.DataFrame) -> pd.DataFrame:
    """Table 6 for one classifier: each community's unseen users and their posts."""
    camp = shares.decide(unseen, threshold=0)
    n_posts = posts.loc[posts["dataset"] == "unseen", "author"].value_counts()
    users = pd.DataFrame({"posts": n_posts, "undecided": shares.decide(unseen) == "undecided"})
    groups = users.groupby(camp)
    rows = pd.Index([*unseen.columns, *{"unclassified"} & set(camp)], name="camp")
    table = groups.agg(
        users=("posts", "size"), posts=("posts", "sum"), undecided=("undecided", "sum")
    )
    table = table.reindex(rows, fill_value=0).astype(int)
    mean, margin = groups["posts"].mean(), 1.96 * groups["posts"].sem()
    return table.assign(
        posts_per_user=mean, posts_per_user_low=mean - margin, posts_per_user_high=mean + margin
    )


def summary(estimate: pd.DataFrame, unseen: pd.DataFrame, refusal: str | None) -> str:
    """The corrected shares in a sentence, or the reason why there are none."""
    if unseen.dropna().empty:
        return "There are no shares, because no unlabelled user wrote enough to be classified."
    if refusal:
        return refusal
    parts = (
        f"{camp} {row['corrected']:.0%} ({row['corrected_low']:.0%} to {row['corrected_high']:.0%})"
        for camp, row in estimate.iterrows()
    )
    undecided = (shares.decide(unseen) == "undecided").mean()
    return (
        f"The corrected shares of the {len(unseen):,} unseen accounts are {', '.join(parts)}. The "
        f"classifier is undecided about {undecided:.0%} of them. Accounts are not voters."
    )


def community_posts(posts: pd.DataFrame, users: pd.DataFrame, camps: Sequence[str]) -> pd.DataFrame:
    """The unseen users' posts with their `camp`; the labelled users' too if a camp has too few."""
    placed = posts.assign(camp=posts["author"].map(users.set_index("author")["camp"]))
    placed = placed[placed["camp"].notna() & (placed["dataset"] != "other")]
    unseen = placed[placed["dataset"] == "unseen"]
    smallest = unseen["camp"].value_counts().reindex(camps, fill_value=0).min()
    return unseen if smallest >= MIN_COMMUNITY_POSTS else placed


def whose(community: pd.DataFrame) -> str:
    """Which users' posts `community_posts` took, in words."""
    with_labelled = (community["dataset"] == "training").any()
    return (
        "unseen and labelled users (the unseen alone wrote too few)"
        if with_labelled
        else "unseen users"
    )
