"""What users do that shows a side, against which the scores are checked."""

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from tweetvote.errors import InputError
from tweetvote.posts import account_name, read_table

MIN_USERS = 5  # of each camp


def is_held_out(authors: pd.Index | pd.Series) -> np.ndarray:
    """A fixed half of all possible users. The name alone decides, so no seed can move anyone."""
    return np.array([zlib.crc32(name.encode()) % 2 for name in authors.tolist()], bool)


def halves(camp: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The users to choose and learn with, and the users to score on."""
    held_out = is_held_out(camp.index)
    return camp[~held_out], camp[held_out]


def among(camp: pd.Series, authors: pd.Index) -> pd.Series:
    """The part of `camp` that is about `authors`. `isin` is far slower on names."""
    return camp[authors.get_indexer(camp.index) >= 0]


def is_enough(camp: pd.Series, camps: Sequence[str]) -> bool:
    return bool(camp.value_counts().reindex(camps, fill_value=0).min() >= MIN_USERS)


def usable(
    behaviours: Mapping[str, pd.Series], authors: pd.Index, camps: Sequence[str]
) -> dict[str, pd.Series]:
    """The behaviours that enough of `authors` show, in each camp and half."""
    kept = {
        name: camp[camp.isin(camps)]
        for name, camp in behaviours.items()
        if all(is_enough(half, camps) for half in halves(among(camp, authors)))
    }
    if not kept:
        raise InputError(
            f"Checking the scores takes about {2 * MIN_USERS} users of each camp with text to "
            "score; add data or seeds, or remove [bios]."
        )
    return kept


def repost_links(posts: pd.DataFrame) -> pd.DataFrame:
    """A row (author, account) for each repost of someone else."""
    links = posts[posts["is_repost"]].reindex(columns=["author", "reposted_author"]).astype("str")
    links = links.dropna().rename(columns={"reposted_author": "account"})
    return links[links["author"] != links["account"]]


def read_likes(paths: Sequence[Path]) -> pd.DataFrame:
    """A row (author, account) for each like, from tables with the columns author and account."""
    columns = ["author", "account"]
    tables = [read_table(path, columns)[columns].dropna().map(account_name) for path in paths]
    links = pd.concat(tables) if tables else pd.DataFrame(columns=columns, dtype="str")
    return links[links["author"] != links["account"]]


def leaning(links: pd.DataFrame, camp_of: pd.Series) -> pd.Series:
    """The camp that gets most of each author's links to accounts of known camp. Ties get none."""
    counts = links.assign(camp=links["account"].map(camp_of)).groupby(["author", "camp"]).size()
    most = counts[counts == counts.groupby("author").transform("max")].index.to_frame(index=False)
    return most.drop_duplicates("author", keep=False).set_index("author")["camp"]


def commenters(
    comments: pd.DataFrame, subreddits: Mapping[str, Sequence[str]]
) -> tuple[pd.Series, pd.Series]:
    """Each author's comments in the camps' subreddits as one text, and the camp of most of them."""
    camp_of = pd.Series({name: camp for camp, names in subreddits.items() for name in names})
    camp_of.index = _subreddit(camp_of.index.to_series())
    place = _subreddit(comments.reindex(columns=["subreddit"])["subreddit"])
    for name in camp_of.index.difference(place.dropna().unique()):
        raise InputError(f"No comment has '{name}' in a column `subreddit`; check the spelling.")
    comments = comments.assign(account=place)[place.isin(camp_of.index)].sort_values("text")
    texts = (comments["text"] + " ").groupby(comments["author"]).sum()
    return texts, leaning(comments, camp_of[~camp_of.index.duplicated()])


def _subreddit(names: pd.Series) -> pd.Series:
    return names.astype("str").str.lower().str.replace("^/?r/", "", regex=True)
