"""The candidates, their ties and their documents, read and checked."""

import datetime
from pathlib import Path

import networkx as nx
import pandas as pd

from tweetvote.cells import as_counts, as_flags, as_numbers, spelt_alike
from tweetvote.days import local_days
from tweetvote.errors import InputError
from tweetvote.posts import account_name, read_table

NAMES, FLAGS = ["party", "faction", "race"], ["incumbent", "same_party", "won"]


def read_candidates(path: Path) -> pd.DataFrame:
    """A row for each author, with NAMES, FLAGS as 1 or 0, ideology and followers, if known."""
    table = read_table(path, ["author", "party"]).dropna(subset="author")
    table = table.reindex(columns=["author", *NAMES, *FLAGS, "ideology", "followers"]).astype("str")
    table["author"] = table["author"].map(account_name)
    table = table.drop_duplicates().set_index("author").sort_index()
    table = table.assign(
        **{name: spelt_alike(table[name]) for name in NAMES},
        **{name: as_flags(path, table[name]) for name in FLAGS},
        ideology=as_numbers(path, table["ideology"]),
        followers=as_counts(path, table["followers"]),
    )
    faults = {
        "has two rows for {}; keep one": table.index.duplicated(),
        "gives {} no party; fill one in, such as Independent": table["party"].isna(),
        "says whether {} won, but not in which race; fill in the column race": (
            table["won"].notna() & table["race"].isna()
        ),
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
