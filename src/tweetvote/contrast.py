"""What the camps say alike, and what they say differently. See docs/seeds.md."""

from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from tweetvote.errors import InputError

MIN_SIMILARITY = 0.35  # two distinct topics of one model seldom come this close
MIN_USERS = 3
MIN_Z = 1.96
PRIOR_WEIGHT = 0.1  # of a mean camp's words


def match_topics(components: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """For each topic and each other camp, that camp's closest topic, and whether they are one.

    `components` holds each camp's topics by words. Similarity is the cosine between what two topics
    have in excess of their camps' mean topics, in square roots of probabilities, so that the words
    which fill every topic, such as the candidates' names, do not make a match.
    """
    words = sorted({word for topics in components.values() for word in topics.columns})
    profiles = {camp: _profiles(topics, words) for camp, topics in components.items()}
    rows = []
    for camp, other in permutations(profiles, 2):
        similarity = (profiles[camp] @ profiles[other].T).clip(upper=1)
        rows += [(camp, t, other, row.idxmax(), row.max()) for t, row in similarity.iterrows()]
    table = pd.DataFrame(rows, columns=["camp", "topic", "other_camp", "other_topic", "similarity"])
    return table.assign(shared=table["similarity"] >= MIN_SIMILARITY)


def _profiles(topics: pd.DataFrame, words: Sequence[str]) -> pd.DataFrame:
    if len(topics) < 2:
        raise InputError("Matching topics takes two or more topics from each camp.")
    chances = normalize(topics.reindex(columns=words, fill_value=0).to_numpy(float), "l1")
    excess = np.sqrt(chances) - np.sqrt(chances.mean(axis=0))
    return pd.DataFrame(normalize(excess.clip(0)), topics.index)


def separating_words(
    counts: sparse.csr_array, camps: pd.Series, words: Sequence[str], n_words: int = 15
) -> pd.DataFrame:
    """The words that most set each camp apart from the rest; a user counts once for a word.

    `counts` is users by `words`, and `camps` has each row's camp, or nothing to leave it out.
    z is the log-odds ratio with an informative prior over its standard error (Monroe, Colaresi and
    Quinn 2008). in_camp and elsewhere are the shares of users who wrote the word.
    """
    if counts.shape != (len(camps), len(words)):
        raise InputError("The counts need one row for each user's camp and one column a word.")
    codes, names = pd.factorize(camps, sort=True)
    wrote = sparse.csr_array(counts > 0)
    users = np.array([wrote[codes == c].sum(axis=0) for c in range(len(names))], float)
    rows = []
    for c, camp in enumerate(names if len(names) > 1 and len(words) > 1 else []):
        ours, theirs = users[c], users.sum(axis=0) - users[c]
        prior = PRIOR_WEIGHT * users.mean(axis=0) + 0.01
        one, other = ours + prior, theirs + prior
        log_odds = np.log(one / (one.sum() - one)) - np.log(other / (other.sum() - other))
        z = log_odds / np.sqrt(1 / one + 1 / other)
        in_camp, elsewhere = ours / (codes == c).sum(), theirs / ((codes >= 0) & (codes != c)).sum()
        apart = np.flatnonzero((z >= MIN_Z) & (ours >= MIN_USERS) & (in_camp > elsewhere))
        spelt = np.asarray(words)
        for w in apart[np.lexsort((spelt[apart], -z[apart]))][:n_words]:
            rows.append((camp, spelt[w], z[w], log_odds[w], int(ours[w]), in_camp[w], elsewhere[w]))
    columns = ["camp", "word", "z", "log_odds", "users", "in_camp", "elsewhere"]
    return pd.DataFrame(rows, columns=columns)
