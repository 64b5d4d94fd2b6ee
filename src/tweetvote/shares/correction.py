"""The probabilistic adjusted count (PACC) and its interval, on arrays of scores."""

from collections.abc import Sequence

import numpy as np

N_DRAWS = 4000
EXTRA_USERS = 4  # as in Agresti and Coull's interval: a small, tidy sample must not look certain


def count(scores: np.ndarray) -> np.ndarray:
    """The share of users for whom each camp is the likeliest."""
    return np.bincount(scores.argmax(axis=1), minlength=scores.shape[1]) / len(scores)


class Correction:
    """How the known users of each camp score on average, and how uncertain those averages are."""

    def __init__(self, known: Sequence[np.ndarray], seed: int, n_draws: int = N_DRAWS) -> None:
        rng = np.random.default_rng(seed)
        self._spread = np.cov(np.concatenate(known).T)
        normal = rng.standard_normal((len(known) + 1, n_draws, len(known)))
        self._normal = normal[-1]
        self.means = np.array([scores.mean(axis=0) for scores in known])
        errors = np.stack(list(map(self._error_of_mean, known, normal)), axis=1)
        # The ridge is far below any real error; it lets a classifier that says nothing be inverted.
        self._inverses = np.linalg.inv(self.means + errors + 1e-12 * np.eye(len(known)))

    def correct(self, scores: np.ndarray) -> np.ndarray:
        """The mix of camps that would give these users' mean score: rows share, low and high."""
        share = np.linalg.lstsq(self.means.T, scores.mean(axis=0))[0].clip(0)
        share /= share.sum()
        low, high = self.interval(share, self._error_of_mean(scores, self._normal))
        return np.array([share, low, high])

    def interval(self, share: np.ndarray, error: np.ndarray | float = 0) -> np.ndarray:
        """The 95% interval around `share`, given draws of the error in the users' mean score."""
        # Drawing around the clipped share keeps the interval from shrinking to a point at 0 or 1.
        mean_scores = share @ self.means + error
        draws = (mean_scores[..., None, :] @ self._inverses)[:, 0]
        low, high = np.quantile(draws, [0.025, 0.975], axis=0)
        return np.array([low.clip(0, share), high.clip(share, 1)])

    def _error_of_mean(self, scores: np.ndarray, normal: np.ndarray) -> np.ndarray:
        centred = scores - scores.mean(axis=0)
        squares = centred.T @ centred + EXTRA_USERS * self._spread
        spread = squares / (len(scores) - 1 + EXTRA_USERS)
        variances, axes = np.linalg.eigh(spread / len(scores))
        return normal @ (axes * np.sqrt(variances.clip(0))) @ axes.T
