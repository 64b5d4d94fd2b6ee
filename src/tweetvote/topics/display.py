"""Fitted topics as readers see them: words, word clouds and trends."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from tweetvote.topics.coherence import top_words


def describe(components: np.ndarray, words: Sequence[str], n_words: int = 10) -> list[str]:
    """Each topic's top words in one line."""
    return [", ".join(row) for row in np.asarray(words)[top_words(components, n_words)]]


def cloud_words(
    components: pd.DataFrame, n_words: int = 20
) -> tuple[dict[int, dict[str, float]], dict[int, list[str]]]:
    """Each topic's top words with their weights, and the words it gives up to an earlier topic.

    `components` is topics by words, the most coherent topic first.
    """
    clouds, removed, seen = {}, {}, set[str]()
    for topic, weights in components.iterrows():
        top = weights[weights >= 0.5].nlargest(n_words)  # under half a use is only the prior
        clouds[topic] = {word: weight for word, weight in top.items() if word not in seen}
        removed[topic] = [word for word in top.index if word in seen]
        seen.update(top.index)
    return clouds, removed


def strongest(shares: np.ndarray, names: Iterable[int]) -> pd.Series:
    """Each post's largest topic; missing for a post with no known word."""
    best = pd.Series(np.asarray(list(names))[shares.argmax(axis=1)], dtype="Int64")
    return best.where(shares.any(axis=1))
