"""Reading what is known from outside: users' real camps, and a vote's real result."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from tweetvote.cells import as_counts, spelt_as
from tweetvote.errors import InputError
from tweetvote.posts import account_name, read_table
from tweetvote.posts.source import suggest
from tweetvote.rating import NEITHER


def read_truth(path: Path, camps: Sequence[str]) -> pd.Series:
    """Each user's camp or "neither", from a table with the columns author and camp."""
    table = read_table(path, ["author", "camp"]).dropna(subset=["author", "camp"])
    camp = spelt_as(table["camp"], [*camps, NEITHER])
    if camp.isna().any():
        stranger = table["camp"][camp.isna()].iloc[0]
        hint = suggest(stranger, [*camps, NEITHER])
        raise InputError(f"{path} has the unknown camp {stranger!r}; {hint}")
    rows = pd.DataFrame({"author": table["author"].map(account_name), "camp": camp})
    truth = rows.drop_duplicates().set_index("author")["camp"].sort_index()
    if truth.index.has_duplicates:
        twice = truth.index[truth.index.duplicated()][0]
        raise InputError(f"{path} puts {twice} in two camps; keep one of the rows.")
    return truth


def read_results(path: Path, camps: Sequence[str]) -> pd.DataFrame:
    """The camps' votes, from a table with the columns group, camp and votes."""
    table = read_table(path, ["group", "camp", "votes"])[["group", "camp", "votes"]]
    table = table.assign(camp=spelt_as(table["camp"], camps)).dropna()
    table = table.assign(votes=as_counts(path, table["votes"])).dropna()
    if missing := [camp for camp in camps if camp not in set(table["camp"])]:
        raise InputError(f"{path} has no votes for '{missing[0]}'; spell it as the study does.")
    return table.astype({"votes": int})
