"""Skip-gram word vectors, alone or with doc2vec's text vectors (a distributed bag of words).

The vectors of a word's neighbours, and its text's vector, learn to tell that word from noise words.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from tweetvote.topics.kernels import aligned, kernel
from tweetvote.topics.lanes import LANES, full, lane, load, running_sum, store

N_NOISE = 5
TEXT_WINDOW, WORD_WINDOW = 10, 3
COMMON = 1e-3  # word2vec's threshold: words with a larger share of the tokens are thinned out
RATE = 0.05  # at the start; it falls to zero
SLOT_BITS = 16

Texts = tuple[np.ndarray, np.ndarray]  # text i has the words ids[offsets[i] : offsets[i + 1]]
f32 = np.float32


@dataclass(frozen=True)
class Fit:
    """Vectors of texts and of words, each less their mean, which all of them share."""

    texts: np.ndarray
    words: np.ndarray
    centre: np.ndarray  # the mean that was taken from the texts
    targets: np.ndarray  # the words as things to predict
    noise: np.ndarray
    epochs: int

    def infer(self, texts: Texts) -> np.ndarray:
        """Vectors for new texts. Each depends on its own words alone."""
        vectors = _infer(*texts, self.targets, self.noise, self.epochs)
        return vectors[:, : len(self.centre)] - self.centre


def fit(texts: Texts, dimensions: int, epochs: int, seed: tuple[int, ...]) -> Fit:
    """Vectors of the texts and of their words."""
    vectors, words, targets, noise = _train(texts, dimensions, epochs, seed, with_texts=True)
    centre = vectors.mean(axis=0)
    return Fit(vectors - centre, words - words.mean(axis=0), centre, targets, noise, epochs)


def skip_gram(texts: Texts, dimensions: int, epochs: int, seed: int) -> np.ndarray:
    """Vectors of the words alone, less their mean, which would make all rare words look alike."""
    _, words, _, _ = _train(texts, dimensions, epochs, (seed,), with_texts=False)
    return words - words.mean(axis=0)


def _train(
    texts: Texts, dimensions: int, epochs: int, seed: tuple[int, ...], with_texts: bool
) -> tuple[np.ndarray, ...]:
    """Stochastic gradient descent, on one thread so that the seed fixes the result."""
    rng, uses, n_texts = np.random.default_rng(seed), np.bincount(texts[0]), len(texts[1]) - 1
    odds = uses**0.75
    noise = rng.choice(len(uses), 2**SLOT_BITS, p=odds / odds.sum()).astype(np.int32)
    width = -(-dimensions // LANES) * LANES  # the padding starts at zero, and so stays there
    vectors, words, targets = (aligned(n, width) for n in (n_texts * with_texts, *[len(uses)] * 2))
    words[:, :dimensions] = (rng.random((len(uses), dimensions), f32) - 0.5) / dimensions
    for epoch in range(epochs):
        order = rng.permutation(n_texts)
        rates = RATE * (1 - np.linspace(epoch, epoch + 1, n_texts, False, dtype=f32) / epochs)
        shown, window = (texts, TEXT_WINDOW) if with_texts else (_thin(texts, rng), WORD_WINDOW)
        state = int(rng.integers(2**31))
        _epoch(*shown, order, rates, window, vectors, words, targets, noise, state)
    return vectors[:, :dimensions], words[:, :dimensions], targets, noise


def _thin(texts: Texts, rng: np.random.Generator) -> Texts:
    """The texts without a random part of their commonest words."""
    ids, offsets = texts
    rarity = COMMON * len(ids) / np.bincount(ids)
    kept = rng.random(len(ids)) < (np.sqrt(rarity) + rarity)[ids]
    return ids[kept], np.r_[0, np.cumsum(kept)][offsets]


@kernel
def _epoch(
    ids: np.ndarray,
    offsets: np.ndarray,
    order: np.ndarray,
    rates: np.ndarray,
    window: int,
    vectors: np.ndarray,
    words: np.ndarray,
    targets: np.ndarray,
    noise: np.ndarray,
    state: int,
) -> None:
    drawn, steps = np.empty(1 + N_NOISE, np.int32), np.empty(1 + N_NOISE, f32)
    for turn, text in enumerate(order):
        start, stop = offsets[text], offsets[text + 1]
        for i in range(start, stop):
            state = _draw(ids[i], noise, state, drawn)
            if len(vectors):
                _learn(vectors, text, targets, drawn, steps, rates[turn], True)
            reach = 1 + (state >> 16) % window
            for j in range(max(start, i - reach), min(stop, i + reach + 1)):
                if j != i:
                    _learn(words, ids[j], targets, drawn, steps, rates[turn], True)


@kernel
def _infer(
    ids: np.ndarray, offsets: np.ndarray, targets: np.ndarray, noise: np.ndarray, epochs: int
) -> np.ndarray:
    vectors = np.zeros((len(offsets) - 1, targets.shape[1]), f32)
    drawn, steps = np.empty(1 + N_NOISE, np.int32), np.empty(1 + N_NOISE, f32)
    for text in range(len(vectors)):
        state = 0
        for epoch in range(epochs):
            rate = f32(RATE * (1 - epoch / epochs))
            for i in range(offsets[text], offsets[text + 1]):
                state = _draw(ids[i], noise, state, drawn)
                _learn(vectors, text, targets, drawn, steps, rate, False)
    return vectors


@njit(inline="always")
def _draw(word: int, noise: np.ndarray, state: int, drawn: np.ndarray) -> int:
    """Fill `drawn` with the word and then noise words, by a 48-bit congruential generator."""
    drawn[0] = word
    for k in range(1, 1 + N_NOISE):
        state = (state * 25214903917 + 11) & (2**48 - 1)
        drawn[k] = noise[state >> (48 - SLOT_BITS)]
    return state


@njit(forceinline=True, error_model="numpy")
def _learn(
    vectors: np.ndarray,
    row: int,
    targets: np.ndarray,
    drawn: np.ndarray,
    steps: np.ndarray,
    rate: np.float32,
    move_targets: bool,
) -> None:
    """One step of logistic regression, toward the first of `drawn` and away from the others."""
    width = targets.shape[1]
    for k in range(1 + N_NOISE):
        products = full(0)
        for d in range(0, width, LANES):
            products = products + load(vectors, row * width + d) * load(
                targets, drawn[k] * width + d
            )
        steps[k] = lane(running_sum(products), LANES - 1)
    for k in range(1 + N_NOISE):
        steps[k] = rate * (f32(k == 0) - f32(1) / (f32(1) + np.exp(min(-steps[k], f32(20)))))
    for d in range(0, width, LANES):
        before = after = load(vectors, row * width + d)
        for k in range(1 + N_NOISE):
            target = load(targets, drawn[k] * width + d)
            after = after + target * steps[k]
            if move_targets:
                store(targets, drawn[k] * width + d, target + before * steps[k])
        store(vectors, row * width + d, after)
