"""How well a topic's top words belong together, and how much topics overlap."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import polars as pl
import pyarrow as pa
from scipy import sparse

from tweetvote.tokens import Tokens
from tweetvote.topics.doc2vec import skip_gram

Measure = Literal["embedding", "npmi", "pmi"]
N_TOP_WORDS = 10
N_DIMENSIONS, MIN_USES = 100, 3  # of word vectors


def top_words(components: np.ndarray, n_words: int = N_TOP_WORDS) -> np.ndarray:
    """The columns of each topic's likeliest words, likeliest first, ties from the left."""
    components = np.asarray(components)
    n_words = min(n_words, components.shape[1])
    top = np.empty((len(components), n_words), np.intp)
    for topic, row in enumerate(components):
        near = np.flatnonzero(row >= np.partition(row, -n_words)[-n_words])
        top[topic] = near[np.argsort(-row[near], kind="stable")[:n_words]]
    return top


def coherence(
    components: np.ndarray,
    reference: np.ndarray | sparse.sparray,
    measure: Measure = "npmi",
    n_words: int = N_TOP_WORDS,
) -> np.ndarray:
    """Each topic's mean score over all pairs of its top `n_words` words. Always finite.

    `components` is topics by words. For "pmi" and "npmi", `reference` is a posts-by-words count
    matrix, and two words co-occur when one post holds both; a pair that never does has an NPMI of
    -1, and the PMI of half a post. For "embedding", `reference` has one vector a word, and a pair
    scores its cosine, or 0 where a vector is zero.
    """
    if measure not in ("embedding", "npmi", "pmi"):
        raise ValueError(f"measure must be 'embedding', 'npmi' or 'pmi', not {measure!r}")
    if not sparse.issparse(reference):
        reference = np.asarray_chkfinite(reference, dtype=float)
    if reference.shape[0 if measure == "embedding" else 1] != components.shape[1]:
        raise ValueError("the topics and the reference must cover the same words")
    top = top_words(np.asarray_chkfinite(components), n_words)
    if top.shape[1] < 2:
        raise ValueError("coherence needs at least two words a topic")
    used, position = np.unique(top, return_inverse=True)
    first, second = (position[:, side] for side in np.triu_indices(top.shape[1], 1))
    if measure == "embedding":
        unit = _unit(reference[used])
        return (unit[first] * unit[second]).sum(axis=2).mean(axis=1)

    present = (sparse.csc_array(reference)[:, used] > 0).astype(np.int32)
    together, n_posts = (present.T @ present).toarray(), max(reference.shape[0], 1)
    alone, both = together.diagonal(), together[first, second]
    joint = np.maximum(both, 0.5) / n_posts
    product = (alone[first] / n_posts) * (alone[second] / n_posts)
    # A word that the reference lacks must not look like a rare, and so telling, one.
    chance = np.where(product > 0, product, 1)
    pmi = np.log(joint / chance)
    if measure == "pmi":
        return pmi.mean(axis=1)
    npmi = np.divide(pmi, -np.log(joint), out=np.ones_like(pmi), where=joint < 1)
    return np.where(both > 0, npmi, -1).mean(axis=1)


def coherence_at(scores: np.ndarray, n_topics: int) -> float:
    """c@n: the mean score of the `n_topics` most coherent topics, or of all if there are fewer."""
    return float(np.sort(scores)[-n_topics:].mean())


def mixing_degree(components: np.ndarray) -> float:
    """The mean cosine between different topics' word distributions. Lower is more distinct."""
    unit = _unit(components)
    n_pairs = len(unit) * (len(unit) - 1)
    return float((np.sum(unit.sum(axis=0) ** 2) - np.sum(unit**2)) / n_pairs) if n_pairs else 0.0


def word_vectors(tokens: Tokens, vocabulary: Sequence[str], seed: int = 0) -> np.ndarray:
    """Skip-gram vectors trained on the stemmed posts: one row a word, zero for a rare word."""
    is_common = np.bincount(tokens.ids, minlength=len(tokens.terms)) >= MIN_USES
    vectors = np.zeros((len(vocabulary), N_DIMENSIONS))
    if is_common.any():
        ids, offsets = tokens.numbered(tokens.terms[is_common])
        posts = pl.Series(pa.LargeListArray.from_arrays(offsets, ids))
        posts = posts.sort().to_arrow()  # the order in which they came must not matter
        texts = posts.values.to_numpy(), posts.offsets.to_numpy()
        epochs = int(np.clip(4_000_000 // len(tokens.ids), 3, 30))  # more for a small corpus
        rows = tokens.terms[is_common].get_indexer(vocabulary)
        vectors[rows >= 0] = skip_gram(texts, N_DIMENSIONS, epochs, seed)[rows[rows >= 0]]
    return vectors


def _unit(rows: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)
