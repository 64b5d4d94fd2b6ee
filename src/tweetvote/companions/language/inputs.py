"""The candidates, their ties and their documents, read and checked."""

import datetime
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from tweetvote.days import local_days
from tweetvote.errors import InputError
from tweetvote.posts import account_name, read_table

NAMES, FLAGS = ["party", "faction", "race"], ["incumbent", "same_party", "won"]
NUMBERS = ["ideology", "followers"]
YES, NO = ["true", "t", "yes", "y", "1", "1.0"], ["false", "f", "no", "n", "0", "0.0"]
UNKNOWN = ["NA", "N/A", "NaN", "nan"]


def read_candidates(path: Path) -> pd.DataFrame:
    """A row for each author, with NAMES as text, FLAGS as 1 or 0, and NUMBERS, or else missing."""
    table = read_table(path, ["author", "party"]).dropna(subset="author")
    table = table.reindex(columns=["author", *NAMES, *FLAGS, *NUMBERS]).astype("str")
    table["author"] = table["author"].map(account_name)
    table = table.drop_duplicates().set_index("author").sort_index()
    for name in NAMES:  # "democrat" and "Democrat" are one party
        table[name] = table[name].groupby(table[name].str.casefold()).transform("min")
    for name in [*FLAGS, *NUMBERS]:
        table[name] = _as_numbers(table[name].mask(table[name].isin(UNKNOWN)), path)
    faults = {
        "has two rows for {}; keep one": table.index.duplicated(),
        "gives {} no party; fill one in, such as Independent": table["party"].isna(),
        "says whether {} won, but not in which race; fill in the column race": (
            table["won"].notna() & table["race"].isna()
        ),
        "gives {} a negative number of followers; leave that cell empty": table["followers"] < 0,
    }
    for fault, rows in faults.items():
        if rows.any():
            raise InputError(f"{path} {fault.format(table.index[rows][0])}.")
    return table


def read_follows(path: Path, authors: pd.Index) -> nx.DiGraph:
    """A graph of all `authors`, in their order, with a tie to each candidate whom one follows."""
    ties = read_table(path, ["source", "target"])[["source", "target"]].dropna().map(account_name)
    ties = ties[ties.isin(set(authors)).all(axis=1) & (ties["source"] != ties["target"])]
    if ties.empty:
        raise InputError(f"{path} ties no two candidates; name them as the candidates table does.")
    follows = nx.empty_graph(authors, nx.DiGraph)
    follows.add_edges_from(ties.sort_values(list(ties)).to_numpy())
    return follows


def read_pages(path: Path) -> pd.DataFrame:
    """The text of each page that a candidate linked to, by `author`."""
    pages = read_table(path, ["author", "text"])[["author", "text"]].dropna()
    return pages.assign(author=pages["author"].map(account_name))


def campaign_posts(
    posts: pd.DataFrame, authors: pd.Index, election_day: datetime.date | None, timezone: str
) -> pd.DataFrame:
    """The candidates' posts before election day. Later ones would give the result away."""
    posts = posts[posts["author"].isin(authors)]
    if posts.empty:
        raise InputError("No post is by a candidate; name the authors alike in both files.")
    if election_day:
        posts = posts[local_days(posts["time"], timezone) < pd.Timestamp(election_day)]
    if posts.empty:
        raise InputError(f"No post is dated before {election_day}; check candidates.election_day.")
    return posts


def documents_of(posts: pd.DataFrame, pages: pd.DataFrame | None, min_posts: int) -> pd.DataFrame:
    """The original posts and the pages of those who wrote at least `min_posts` posts."""
    originals = posts.loc[~posts["is_repost"], ["author", "text"]]
    written = originals["author"].value_counts()
    documents = pd.concat([originals, pages], ignore_index=True)
    if len(authors := written.index[written >= min_posts]) < 2:
        raise InputError(
            f"Fewer than two candidates wrote {min_posts} posts; lower candidates.min_posts."
        )
    return documents[documents["author"].isin(authors)]


def _as_numbers(cells: pd.Series, path: Path) -> pd.Series:
    if cells.name in FLAGS:
        wanted = "yes or no"
        numbers = cells.str.lower().map(dict.fromkeys(YES, 1) | dict.fromkeys(NO, 0))
    else:
        wanted, numbers = "a plain number", pd.to_numeric(cells, errors="coerce")
    if len(wrong := cells[~np.isfinite(numbers.astype(float))].dropna()):
        raise InputError(
            f"{path} has {wrong.iloc[0]!r} in the column {cells.name}; write {wanted}."
        )
    return numbers.astype(float)
