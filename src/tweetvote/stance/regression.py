"""Fitting a weight for each term and camp, and turning the scores into honest probabilities."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from tweetvote.tokens import adder

C = 2.0
CONTRAST_FLOOR, CONTRAST_GAIN, CONTRAST_SMOOTHING = 0.3, 1.4, 3.0
VECTOR_SPREAD = 0.8


def fit_calibrated(
    features: sparse.csr_array,
    camp: np.ndarray,
    weight: np.ndarray,
    fold: np.ndarray,
    vectors: np.ndarray,
    contrast: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Terms-by-camps weights and the camps' intercepts, whose softmax is calibrated.

    The result is the mean of one regression for each fold, scaled to fit their held-out scores.
    `vectors` belong to the first columns of `features`.
    """
    placed = features[:, : len(vectors)] @ vectors
    spread = np.float32(VECTOR_SPREAD / (np.sqrt(placed.var(axis=0).sum()) or 1))
    joined = sparse.hstack([features, sparse.csr_array(placed * spread)], format="csr")
    n_terms, fits, held_out = features.shape[1], [], np.zeros((len(camp), camp.max() + 1))
    for k in np.unique(fold):
        rows = np.flatnonzero(fold != k)
        scale = np.ones(joined.shape[1], np.float32)
        if contrast:
            scale[:n_terms] = _contrast(features[rows], camp[rows], weight[rows])
        fit = _regress(joined[rows], camp[rows], weight[rows], scale)
        held_out[fold == k] = joined[fold == k] @ fit[:-1] + fit[-1]
        fits.append(fit)
    slope, shift = calibrate(held_out, camp, weight)
    mean = slope * np.mean(fits, axis=0)
    # A user's vector is a sum over their terms, so its weights can be handed back to the terms.
    mean[: len(vectors)] += spread * vectors @ mean[n_terms:-1]
    return mean[:n_terms].astype(np.float32), (mean[-1] + shift).astype(np.float32)


def calibrate(scores: np.ndarray, camp: np.ndarray, weight: np.ndarray) -> tuple[float, np.ndarray]:
    """The positive slope, and a shift for each camp, under which `scores` best predict `camp`."""
    n_camps, share = scores.shape[1], weight[:, None] / weight.sum()
    # Platt's soft targets: a few users, all placed rightly, do not justify certainty.
    doubt = 1 / (np.bincount(camp)[camp, None] + n_camps)
    target = doubt + np.eye(n_camps)[camp] * (1 - n_camps * doubt)

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        log_proba = log_softmax(line[0] * scores + line[1:], axis=1)
        error = share * (np.exp(log_proba) - target)
        return -np.sum(share * target * log_proba), np.r_[np.sum(error * scores), error.sum(axis=0)]

    bounds = [(0.01, None)] + [(None, None)] * n_camps
    line = minimize(loss, np.r_[1, np.zeros(n_camps)], jac=True, bounds=bounds).x
    return line[0], line[1:]


def _contrast(features: sparse.csr_array, camp: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Naive Bayes's view of how much each term separates the camps. Such terms are shrunk less."""
    counts = (adder(camp, camp.max() + 1).multiply(weight) @ features.sign()).toarray()
    evened = normalize(counts, "l1") * counts.sum(axis=1).mean()
    return CONTRAST_FLOOR + CONTRAST_GAIN * np.ptp(np.log(evened + CONTRAST_SMOOTHING), axis=0)


def _regress(
    features: sparse.csr_array, camp: np.ndarray, weight: np.ndarray, scale: np.ndarray
) -> np.ndarray:
    """Columns by camps, with the intercepts as a last row. Scales `features` in place."""
    features.data *= scale[features.indices]
    model = LogisticRegression(C=C, solver="newton-cg", tol=1e-4).fit(features, camp, weight)
    fit = np.vstack([(model.coef_ * scale).T, model.intercept_])
    return fit if fit.shape[1] > 1 else np.hstack([-fit, fit]) / 2
