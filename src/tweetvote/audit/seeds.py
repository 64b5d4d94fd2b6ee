"""What each seed contributes, and whether the other side uses it too."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB

from tweetvote.audit.sides import TOLERATED, other_side
from tweetvote.classifiers import oversample
from tweetvote.corpus import pooled_seeds
from tweetvote.labels import Camps, seed_words
from tweetvote.progress import progress
from tweetvote.tokens import Tokenizer, adder

N_WORDS = 5000


def audit_seeds(
    posts: pd.DataFrame, camps: Camps, tokenizer: Tokenizer, seed: int = 0
) -> pd.DataFrame:
    """One row a seed, and one for all of a camp's accounts. `posts` comes from `split_posts`.

    Columns besides camp and seed:

    - users: who used it in an original post.
    - mixed: the share of them who also used a seed of another camp.
    - other_side (with _low and _high): among its users whom the other seeds place, the share
      placed in another camp, with all camps weighted equally.
    - shift: the change in its camp's share of the unseen users when it is dropped.
    - flagged: whether other_side is significantly above one in ten.
    """
    posts = posts[~posts["is_repost"]]
    seeds, uses = pooled_seeds(posts, camps)
    posts = posts[posts["author"].isin(uses["author"].unique()) | (posts["dataset"] == "unseen")]
    codes, authors = pd.factorize(posts["author"], sort=True)
    used = np.zeros((len(authors), len(seeds)), bool)
    used[authors.get_indexer(uses["author"]), uses["row"]] = True
    camp = pd.Index(list(camps)).get_indexer(seeds["camp"])
    sides = np.column_stack([used[:, camp == c].sum(axis=1) for c in range(len(camps))])

    tokenizer = replace(tokenizer, seeds=(*tokenizer.seeds, *seed_words(camps)))
    tokens = tokenizer.tokenize(posts["text"])
    counts = adder(codes, len(authors)) @ tokens.counts(tokens.most_frequent(N_WORDS))
    unseen = np.unique(codes[posts["dataset"] == "unseen"])

    users = pd.Series(used.sum(axis=0))
    mixed = used[(sides > 0).sum(axis=1) > 1].sum(axis=0) / users
    table = seeds.assign(users=users, mixed=mixed).join(_crossings(used, camp, sides))
    shift = _shifts(counts, unseen, used, camp, sides, seed)
    return table.assign(shift=shift, flagged=table["other_side_low"] > TOLERATED)


def _without(sides: np.ndarray, users: np.ndarray, camp: int) -> np.ndarray:
    """`sides`, each user's number of seeds by camp, less one seed of `camp` that `users` used."""
    return sides - np.outer(users, np.arange(sides.shape[1]) == camp)


def _labels(sides: np.ndarray) -> np.ndarray:
    """Users by camps: true where the user has seeds of that camp alone."""
    return (sides > 0) & ((sides > 0).sum(axis=1, keepdims=True) == 1)


def _crossings(used: np.ndarray, camp: np.ndarray, sides: np.ndarray) -> pd.DataFrame:
    """Where each seed's users stand by the other seeds, since a seed cannot vouch for itself."""
    tallies = []
    for users, its_camp in zip(used.T, camp, strict=True):
        placed = _labels(_without(sides, users, its_camp))
        tallies.append((placed[users].sum(axis=0), placed.sum(axis=0)))
    by_camp, sizes = np.stack(tallies, axis=1)
    return other_side(by_camp, camp, sizes)


def _shifts(
    counts: sparse.csr_array,
    unseen: np.ndarray,
    used: np.ndarray,
    camp: np.ndarray,
    sides: np.ndarray,
    seed: int,
) -> np.ndarray:
    """The change in the counted share by Naive Bayes; NaN where a camp is left with no user."""
    unseen = unseen[counts[unseen].sum(axis=1) > 0]
    if not len(unseen):
        return np.full(len(camp), np.nan)
    features = TfidfTransformer(sublinear_tf=True).fit_transform(counts)

    def shares(labels: np.ndarray) -> np.ndarray:
        if not labels.any(axis=0).all():
            return np.full(labels.shape[1], np.nan)
        users, camps = np.nonzero(labels)
        weight = np.bincount(oversample(camps, seed))
        model = MultinomialNB().fit(features[users], camps, weight)
        return np.bincount(model.predict(features[unseen]), minlength=labels.shape[1]) / len(unseen)

    steps = progress(enumerate(camp), "Dropping each seed", len(camp))
    without = [shares(_labels(_without(sides, used[:, s], c)))[c] for s, c in steps]
    return without - shares(_labels(sides))[camp]
