"""Training classifiers, and collecting what they say about users they have not seen.

Predictions are one table with a row for each classifier and user: `classifier`, `users` (which
table of users), `author`, `camp`, and `score_<camp>` for every camp. The scores are probabilities
where a classifier gives them. A user with no usable text has no scores and no camp.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from tweetvote.progress import progress

Classifiers = Mapping[str, BaseEstimator]
Tables = Mapping[str, pd.DataFrame]


def classify(model: BaseEstimator, users: pd.DataFrame) -> pd.DataFrame:
    """A fitted classifier's camp and scores for each user, indexed like `users`."""
    score = getattr(model, "predict_proba", None) or model.decision_function
    values = score(users) if len(users) else np.empty((0, len(model.classes_)))
    scores = pd.DataFrame(values, users.index, model.classes_, dtype=float)
    camp = scores.dropna().idxmax(axis=1).astype("str")
    return scores.add_prefix("score_").assign(camp=camp)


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
    return _run(jobs, "Cross-validating")


def fit_predict(
    classifiers: Classifiers, users: pd.DataFrame, camps: pd.Series, tables: Tables
) -> pd.DataFrame:
    """Predictions for each of `tables` by classifiers trained on all of `users`."""
    return _run([(*named, users, camps, tables) for named in classifiers.items()], "Training")


def _run(jobs: list[tuple], label: str) -> pd.DataFrame:
    results: Iterable[pd.DataFrame] = Parallel(n_jobs=-1, return_as="generator")(
        delayed(_train_and_classify)(*job) for job in jobs
    )
    return pd.concat(progress(results, label, len(jobs)), ignore_index=True)


def _train_and_classify(
    name: str, model: BaseEstimator, users: pd.DataFrame, camps: pd.Series, tables: Tables
) -> pd.DataFrame:
    with threadpool_limits(1):  # sums split over threads round differently
        fitted = clone(model).fit(users, camps[users.index].to_numpy(dtype=str))
        results = {key: classify(fitted, table) for key, table in tables.items()}
    return pd.concat(results, names=["users", "author"]).reset_index().assign(classifier=name)
