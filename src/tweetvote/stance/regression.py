"""Fitting a weight for each term and camp, and turning the scores into honest probabilities."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from scipy.stats.contingency import crosstab
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from tweetvote.tokens import adder

C = 2.0
CONTRAST_FLOOR, CONTRAST_GAIN, CONTRAST_SMOOTHING = 0.3, 1.4, 3.0
VECTOR_SPREAD = 0.8
BAND_RATIO, BAND_PADDING = 3, 10
DRIFT_PENALTY = 10  # a few users cannot show that scores drift with activity


def fit_calibrated(
    features: sparse.csr_array,
    camp: np.ndarray,
    weight: np.ndarray,
    activity: np.ndarray,
    fold: np.ndarray,
    vectors: np.ndarray,
    contrast: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Terms-by-camps weights and the intercepts for `levels`, whose softmax is calibrated.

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
    slope, shifts = calibrate(held_out, levels(activity), camp, weight)
    mean = slope * np.mean(fits, axis=0)
    # A user's vector is a sum over their terms, so its weights can be handed back to the terms.
    mean[: len(vectors)] += spread * vectors @ mean[n_terms:-1]
    shifts[0] += mean[-1]
    return mean[:n_terms].astype(np.float32), shifts.astype(np.float32)


def levels(n_terms: np.ndarray) -> np.ndarray:
    """What the intercepts multiply: 1, and the logarithm of each user's number of terms."""
    return np.column_stack([np.ones(len(n_terms)), np.log(np.maximum(n_terms, 1))])


def even_weights(camp: np.ndarray, n_terms: np.ndarray) -> np.ndarray:
    """Weights that make the camps equally large, among quiet users and busy ones alike.

    Otherwise the busier camp among the labelled would claim everyone who writes a lot.
    """
    band = (np.log(n_terms) / np.log(BAND_RATIO)).astype(int)
    cells = crosstab(band, camp, levels=(np.arange(band.max() + 1), None)).count
    cells = cells + BAND_PADDING * cells.sum(axis=0) / len(camp)
    weight = (cells.sum(axis=1, keepdims=True) / cells)[band, camp]
    return weight / np.bincount(camp, weight)[camp] * len(camp) / cells.shape[1]


def calibrate(
    scores: np.ndarray, covariates: np.ndarray, camp: np.ndarray, weight: np.ndarray
) -> tuple[float, np.ndarray]:
    """The slope > 0 and shifts for which `slope * scores + covariates @ shifts` best predicts."""
    n_camps, share = scores.shape[1], weight[:, None] / weight.sum()
    # Platt's soft targets: a few users, all placed rightly, do not justify certainty.
    doubt = 1 / (len(camp) / n_camps + n_camps)
    target = doubt + np.eye(n_camps)[camp] * (1 - n_camps * doubt)

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        shifts = line[1:].reshape(-1, n_camps)
        log_proba = log_softmax(line[0] * scores + covariates @ shifts, axis=1)
        error = share * (np.exp(log_proba) - target)
        drift = shifts[1:] * DRIFT_PENALTY / len(camp)
        gradient = covariates.T @ error
        gradient[1:] += drift
        value = np.sum(drift * shifts[1:]) / 2 - np.sum(share * target * log_proba)
        return value, np.r_[np.sum(error * scores), gradient.ravel()]

    n_shifts = covariates.shape[1] * n_camps
    bounds = [(0.01, None)] + [(None, None)] * n_shifts
    line = minimize(loss, np.r_[1, np.zeros(n_shifts)], jac=True, bounds=bounds).x
    return line[0], line[1:].reshape(-1, n_camps)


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
