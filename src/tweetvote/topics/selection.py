"""Choosing the posts, the words and the number of topics for a community's topic model."""

from collections.abc import Hashable, Iterable, Mapping

import numpy as np
import pandas as pd
from scipy import sparse, stats

from tweetvote.privacy import publishable
from tweetvote.tokens import Tokens, adder
from tweetvote.topics.coherence import coherence, coherence_at, mixing_degree
from tweetvote.topics.model import TopicModel

MIN_AUTHORS = 3  # one account's pet words are no topic of a community
POSTS_A_TOPIC = 100
N_SHOWN = 12


def shared_words(
    tokens: Tokens, authors: Iterable[str], public_accounts: Iterable[str] = ()
) -> pd.Index:
    """The terms that several people use, and that name no private account."""
    codes, names = pd.factorize(pd.Series(authors))
    n_authors = (adder(codes, len(names)) @ tokens.counts() > 0).sum(axis=0)
    is_public = tokens.terms.isin(publishable(tokens, public_accounts))
    return tokens.terms[(n_authors >= MIN_AUTHORS) & is_public]


def topic_numbers(n_posts: int) -> list[int]:
    """The values of K to try: 10, 20 ... 100 as in the paper, up to one topic per 100 posts."""
    most = int(np.clip(n_posts // POSTS_A_TOPIC, 2, 100))
    step = 10 if most >= 50 else 5 if most >= 15 else 2
    return list(range(step, most + 1, step))


def score_topics(
    components: np.ndarray, vectors: np.ndarray, counts: sparse.sparray
) -> dict[str, float]:
    """One model's embedding coherence (average and c@n), PMI, NPMI and mixing degree."""
    scores = coherence(components, vectors, "embedding")
    margin = stats.t.ppf(0.975, len(scores) - 1) * stats.sem(scores)  # from the topics' spread
    return {
        "average": scores.mean(),
        "average_low": scores.mean() - margin,
        "average_high": scores.mean() + margin,
        **{f"c@{n}": coherence_at(scores, n) for n in (10, 20, 30)},
        **{name: coherence(components, counts, name).mean() for name in ("pmi", "npmi")},
        "mixing": mixing_degree(components),
    }


def score_models(
    models: Mapping[Hashable, TopicModel], vectors: np.ndarray, counts: sparse.csr_array
) -> pd.DataFrame:
    """`score_topics` for each fitted model."""
    by_word = counts.tocsc()  # each score takes a few columns
    rows = {key: score_topics(fit.components_, vectors, by_word) for key, fit in models.items()}
    return pd.DataFrame.from_dict(rows, "index")


def choose_k(curve: pd.Series) -> int:
    """The smallest K at which `curve`, indexed by K, has made 90% of its rise to its peak.

    K is at least 12 where the curve reaches that far, so that 12 topics can be shown.
    """
    curve = curve.sort_index()
    candidates = curve[curve.index >= min(N_SHOWN, curve.index.max())]
    level = candidates.max() - 0.1 * (candidates.max() - curve.min())
    return int(candidates.index[candidates >= level][0])
