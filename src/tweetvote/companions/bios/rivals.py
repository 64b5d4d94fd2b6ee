"""Other ways to place the same users: by keywords, by whom they repost, and by their posts."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import svds

from tweetvote.companions.bios.behaviour import among, is_enough
from tweetvote.companions.bios.space import toward
from tweetvote.companions.bios.texts import Corpus
from tweetvote.predictions import camp_scores
from tweetvote.stance import StanceClassifier
from tweetvote.tokens import Tokenizer
from tweetvote.users import user_table

MIN_REPOSTERS = 5


def count_keywords(corpus: Corpus, texts: pd.Series) -> pd.DataFrame:
    """Texts by camps: the camp's keywords in the text, less the mean of all camps' counts."""
    terms = corpus.keywords.set_index("term")["camp"]
    held = (corpus.preprocessing.tokenize(texts).counts(terms.index) > 0).toarray()
    counts = pd.DataFrame(held, texts.index).T.groupby(terms.to_numpy(), sort=False).sum().T
    return counts.sub(counts.mean(axis=1), axis=0)


def correspondence(links: pd.DataFrame, n_dimensions: int) -> pd.DataFrame:
    """Users' principal coordinates in a correspondence analysis of `links` (author, account).

    Accounts with few reposters are dropped, and then all but the largest connected part, since
    every separate part would take a dimension for itself.
    """
    links = links.drop_duplicates()
    links = links[links.groupby("account")["author"].transform("size") >= MIN_REPOSTERS]
    if links.empty:
        return pd.DataFrame()
    (row, users), (column, _) = (pd.factorize(links[c], sort=True) for c in ("author", "account"))
    table = sparse.csr_array((np.ones(len(row)), (row, column)))
    _, part = connected_components(sparse.block_array([[None, table], [table.T, None]]))
    rows, columns = np.split(part == np.bincount(part).argmax(), [len(users)])
    table = table[rows][:, columns]
    if (n_axes := min(n_dimensions + 1, min(table.shape) - 1)) < 2:
        return pd.DataFrame()
    by_user, by_account = np.sqrt(table.sum(axis=1))[:, None], np.sqrt(table.sum(axis=0))
    left, sizes, _ = svds(table / by_user / by_account, n_axes, rng=0)
    kept = np.argsort(-sizes)[1:]  # the first axis only restates the totals
    return pd.DataFrame((left * sizes)[:, kept] / by_user * np.sqrt(table.sum()), users[rows])


def ideal_points(links: pd.DataFrame, labels: pd.Series, camps: list[str]) -> pd.DataFrame:
    """Users by camps, from the repost network. `labels` only say in which direction a camp lies."""
    points = correspondence(links, len(camps) + 1)  # two to spare, since a clique can take one
    known = among(labels, points.index)
    if not is_enough(known, camps):
        return pd.DataFrame(columns=camps, dtype=float)
    return toward(points, points.groupby(known).median())[camps]


def tweet_classifier(
    posts: pd.DataFrame, labels: pd.Series, tokenizer: Tokenizer, seed: int = 0
) -> StanceClassifier:
    """The recommended classifier, trained on the own posts of the users in `labels`."""
    users = _own_posts(posts[posts["author"].isin(labels.index)])
    return StanceClassifier(tokenizer, seed).fit(users, labels[users.index].to_numpy(dtype=str))


def by_posts(model: StanceClassifier, posts: pd.DataFrame) -> pd.DataFrame:
    """Authors by camps, from their own posts. Those with no known word are left out."""
    return camp_scores(model, _own_posts(posts)).dropna()


def _own_posts(posts: pd.DataFrame) -> pd.DataFrame:
    """Without bios, which are the rival, and reposts, which are the test."""
    return user_table(posts)[["texts"]]
