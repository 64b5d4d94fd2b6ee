"""Training classifiers, and collecting what they say about users they have not seen.

Predictions are one table with a row for each classifier and user: `classifier`, `users` (which
table of users), `author`, `camp`, and `score_<camp>` for every camp. The scores are probabilities
where a classifier gives them. A user with no usable text has no scores and no camp.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import StratifiedKFold

from tweetvote.parallel import run_all

Classifiers = Mapping[str, BaseEstimator]
Tables = Mapping[str, pd.DataFrame]


def camp_scores(model: BaseEstimator, users: pd.DataFrame) -> pd.DataFrame:
    """A fitted classifier's users-by-camps scores, indexed like `users`."""
    score = getattr(model, "predict_proba", None) or model.decision_function
    chunk = 50_000  # users at once, whose tokens take about half a gigabyte
    parts = [score(users.iloc[start : start + chunk]) for start in range(0, len(users), chunk)]
    values = np.concatenate(parts) if parts else np.empty((0, len(model.classes_)))
    return pd.DataFrame(values, users.index, model.classes_, dtype=float)


def classify(model: BaseEstimator, users: pd.DataFrame) -> pd.DataFrame:
    """Each user's `score_<camp>` for every camp, and their likeliest `camp`."""
    scores = camp_scores(model, users)
    return scores.add_prefix("score_").assign(camp=scores.dropna().idxmax(axis=1).astype("str"))


def probabilities(
    predictions: pd.DataFrame, classifier: str, users: str, camps: Sequence[str]
) -> pd.DataFrame:
    """One classifier's users-by-camps probabilities; missing where it has nothing to go on."""
    rows = predictions[(predictions["classifier"] == classifier) & (predictions["users"] == users)]
    scores = rows.set_index("author")[[f"score_{camp}" for camp in camps]].set_axis(camps, axis=1)
    if not np.allclose(scores.dropna().sum(axis=1), 1):  # Naive Bayes gives centred logarithms
        scores = scores[scores.abs().max(axis=1) > 1e-9].reindex(scores.index)
        scores[:] = softmax(scores.to_numpy(), axis=1)
    return scores.sort_index()


def assign_folds(camps: pd.Series, n_folds: int = 5, seed: int = 0) -> pd.Series:
    """Each user's fold. Every fold has its share of each camp; a small camp means fewer folds."""
    splitter = StratifiedKFold(
        min(n_folds, camps.value_counts().min()), shuffle=True, random_state=seed
    )
    ordered, folds = camps.sort_index(), np.zeros(len(camps), int)
    for fold, (_, held_out) in enumerate(splitter.split(folds, ordered)):
        folds[held_out] = fold
    return pd.Series(folds, ordered.index, name="fold")[camps.index]


def cross_predict(
    classifiers: Classifiers,
    users: pd.DataFrame,
    camps: pd.Series,
    folds: pd.Series,
    **views: pd.DataFrame,
) -> pd.DataFrame:
    """Predictions for every user by classifiers trained on the other folds.

    Each of `views` is another table of the same users, such as their seed-free posts alone.
    """
    jobs = []
    for fold in np.unique(folds):
        held_out = folds.index[folds == fold]
        tables = {name: t[t.index.isin(held_out)] for name, t in {"all": users, **views}.items()}
        training = users.drop(held_out)
        jobs += [(name, model, training, camps, tables) for name, model in classifiers.items()]
    return pd.concat(run_all(_fit_and_predict, jobs, "Cross-validating"), ignore_index=True)


def fit_all(
    classifiers: Classifiers, users: pd.DataFrame, camps: pd.Series
) -> dict[str, BaseEstimator]:
    """Each classifier trained on all of `users`."""
    jobs = [(model, users, camps) for model in classifiers.values()]
    return dict(zip(classifiers, run_all(_fit, jobs, "Training", threads=True), strict=True))


def predict_all(models: Classifiers, tables: Tables) -> pd.DataFrame:
    """The predictions of each trained classifier for each table of users."""
    keys = ["classifier", "users", "author"]
    parts = {
        (name, key): classify(model, table)
        for name, model in models.items()
        for key, table in tables.items()
    }
    return pd.concat(parts, names=keys).reset_index() if parts else pd.DataFrame(columns=keys)


def _fit(model: BaseEstimator, users: pd.DataFrame, camps: pd.Series) -> BaseEstimator:
    return clone(model).fit(users, camps[users.index].to_numpy(dtype=str))


def _fit_and_predict(
    name: str, model: BaseEstimator, users: pd.DataFrame, camps: pd.Series, tables: Tables
) -> pd.DataFrame:
    return predict_all({name: _fit(model, users, camps)}, tables)
