"""Scoring predictions against a truth. A user left unclassified counts as an error."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.metrics import roc_auc_score

N_RESAMPLES = 2000


def confusion(truth: pd.Series, predicted: pd.Series, camps: list[str]) -> np.ndarray:
    """Users by true camp (rows) and predicted camp, with a last column for the unclassified.

    Users whose truth is no camp are left out.
    """
    table = np.zeros((len(camps), len(camps) + 1), int)
    rows, columns = (pd.Index(camps).get_indexer(side) for side in (truth, predicted))
    np.add.at(table, (rows[rows >= 0], columns[rows >= 0]), 1)
    return table


def accuracy(table: np.ndarray) -> np.ndarray:
    """The share of users placed in their own camp, for one confusion table or a stack of them."""
    return _hits(table).sum(axis=-1) / table.sum(axis=(-2, -1))


def balanced_accuracy(table: np.ndarray) -> np.ndarray:
    """The mean of the camps' recalls. Always naming the largest of two camps scores one half."""
    sizes = table.sum(axis=-1)
    return _ratio(_hits(table), sizes).sum(axis=-1) / (sizes > 0).sum(axis=-1)


def kappa(table: np.ndarray) -> np.ndarray:
    """Cohen's kappa: how much of the gap between chance agreement and 1 is closed."""
    total = table.sum(axis=(-2, -1))
    chance = (table.sum(axis=-1) * table.sum(axis=-2)[..., :-1]).sum(axis=-1) / total**2
    return _ratio(accuracy(table) - chance, 1 - chance)


def with_interval(measure: Callable[[np.ndarray], np.ndarray], table: np.ndarray) -> dict:
    """A measure and its 95% interval from resampling the users."""
    # One extra user spread over the cells keeps a perfect score from claiming certainty.
    cells = (table + (table.sum(axis=1, keepdims=True) > 0) / table.size).ravel()
    draws = np.random.default_rng(0).multinomial(table.sum(), cells / cells.sum(), N_RESAMPLES)
    low, high = np.quantile(measure(draws.reshape(-1, *table.shape)), [0.025, 0.975])
    name, value = measure.__name__, float(measure(table))
    return {name: value, f"{name}_low": min(low, value), f"{name}_high": max(high, value)}


def score_classifiers(predictions: pd.DataFrame, truth: pd.Series) -> pd.DataFrame:
    """A row of measures for each classifier, over the predicted users whose `truth` is a camp."""
    camps = [c.removeprefix("score_") for c in predictions if c.startswith("score_")]
    known = predictions.assign(truth=predictions["author"].map(truth))
    known = known[known["truth"].isin(camps)]
    rows = {name: _score(part, camps) for name, part in known.groupby("classifier", sort=False)}
    return pd.DataFrame.from_dict(rows, "index").rename_axis("classifier")


def mcnemar(first_right: ArrayLike, second_right: ArrayLike) -> float:
    """McNemar's mid-p: could two equally good classifiers disagree this lopsidedly by chance?"""
    first, second = np.asarray(first_right, bool), np.asarray(second_right, bool)
    only_first, only_second = int(np.sum(first & ~second)), int(np.sum(second & ~first))
    coin, fewer = stats.binom(only_first + only_second, 0.5), min(only_first, only_second)
    return 1.0 if only_first == only_second else float(2 * coin.cdf(fewer) - coin.pmf(fewer))


def mcnemar_against(predictions: pd.DataFrame, truth: pd.Series, reference: str) -> pd.Series:
    """Each classifier's mid-p against the classifier `reference`, on the same users."""
    right = predictions.assign(right=predictions["camp"] == predictions["author"].map(truth))
    wide = right.pivot(index="author", columns="classifier", values="right").eq(True)
    return wide.drop(columns=reference).apply(mcnemar, second_right=wide[reference])


def _score(users: pd.DataFrame, camps: list[str]) -> dict[str, float]:
    table = confusion(users["truth"], users["camp"], camps)
    row: dict[str, float] = {"n": len(users)}
    for measure in (accuracy, balanced_accuracy, kappa):
        row |= with_interval(measure, table)
    row["auc"] = _auc(users, camps)
    for camp, hits, true, called in zip(
        camps, _hits(table), table.sum(1), table.sum(0), strict=False
    ):
        row[f"precision_{camp}"] = float(_ratio(hits, called))
        row[f"recall_{camp}"] = float(_ratio(hits, true))
        row[f"f1_{camp}"] = float(_ratio(2 * hits, true + called))
    return row


def _auc(users: pd.DataFrame, camps: list[str]) -> float:
    """The mean over camps of the area under the ROC curve, each camp against the rest."""
    areas = [
        roc_auc_score(users["truth"] == camp, users[f"score_{camp}"].fillna(1 / len(camps)))
        for camp in camps
        if (users["truth"] == camp).nunique() == 2
    ]
    return float(np.mean(areas)) if areas else np.nan


def _hits(table: np.ndarray) -> np.ndarray:
    return np.diagonal(table, axis1=-2, axis2=-1)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom != 0)
