"""Each topic's Beta distribution over the study period."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaln, digamma, zeta

# Times are rounded to the middles of equal slices: they stay strictly inside (0, 1), and a
# topic's density is computed once a slice instead of once a post.
N_SLICES = 256
_MIDDLES = (np.arange(N_SLICES) + 0.5) / N_SLICES
_LOGS = np.column_stack([np.log(_MIDDLES), np.log1p(-_MIDDLES)])
# a + b diverges when a topic's posts coincide. This cap leaves a peak some slices wide.
MAX_CONCENTRATION = 2000.0


def as_numbers(times: ArrayLike) -> np.ndarray:
    """Dates or numbers as finite floats."""
    index = pd.Index(times)
    if index.hasnans:
        raise ValueError("times must not hold missing values")
    if pd.api.types.is_numeric_dtype(index):
        return np.asarray_chkfinite(index, dtype=float)
    return pd.to_datetime(index, utc=True).as_unit("ms").asi8.astype(float)


def to_slices(times: np.ndarray, first: float, last: float) -> np.ndarray:
    """The slice of the period from `first` to `last` in which each time falls."""
    fraction = (times - first) / ((last - first) or 1)
    return np.clip(fraction * N_SLICES, 0, N_SLICES - 1).astype(np.int32)


def log_density(shapes: np.ndarray) -> np.ndarray:
    """Slices by topics, for `shapes` with one row (a, b) a topic."""
    a, b = shapes.T
    return _LOGS[:, :1] * (a - 1) + _LOGS[:, 1:] * (b - 1) - betaln(a, b)


def fit_shapes(counts: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """Maximum-likelihood shapes from slices-by-topics counts. An empty topic keeps its shape."""
    totals = counts.sum(axis=0)
    used = totals > 1e-6
    shapes = previous.copy()
    shapes[used] = solve_beta(np.einsum("sk,sj->kj", counts[:, used] / totals[used], _LOGS))
    return shapes


def solve_beta(mean_logs: np.ndarray) -> np.ndarray:
    """For each row (s1, s2), solve ψ(a) - ψ(a + b) = s1 and ψ(b) - ψ(a + b) = s2 by Newton."""
    geometric = np.exp(mean_logs)
    slack = np.maximum(1 - geometric.sum(axis=1, keepdims=True), 1 / MAX_CONCENTRATION)
    shapes = 0.5 + geometric / (2 * slack)
    for _ in range(20):
        total = shapes.sum(axis=1, keepdims=True)
        gap = mean_logs - digamma(shapes) + digamma(total)
        own, shared = zeta(2, shapes), zeta(2, total)  # the trigamma function
        # The Hessian is diag(own) less `shared` in every cell; Sherman-Morrison inverts it.
        coupling = (gap / own).sum(1, keepdims=True) / (
            1 / shared - (1 / own).sum(1, keepdims=True)
        )
        stepped = np.maximum(shapes + (gap + coupling) / own, shapes / 2)
        previous, shapes = shapes, np.where(total < MAX_CONCENTRATION, stepped, shapes)
        if np.all(np.abs(shapes - previous) < 1e-6 * shapes):
            break
    return shapes * np.minimum(1, MAX_CONCENTRATION / shapes.sum(axis=1, keepdims=True))
