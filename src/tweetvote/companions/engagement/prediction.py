"""The regressors, their baselines, and how well each predicts later posts."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor

from tweetvote.companions.engagement.stacking import fitted
from tweetvote.evaluation import N_RESAMPLES
from tweetvote.parallel import run_all

MAX_SHUFFLED = 20_000  # posts
MAX_CLUSTERS = 2000  # more authors than this are redrawn in bundles, to bound the memory


def forest(seed: int) -> RandomForestRegressor:
    """The source's regressor. Small samples and large leaves suit counts that are half noise."""
    return RandomForestRegressor(
        40, min_samples_leaf=15, max_features=0.3, max_samples=0.3, random_state=seed
    )


def boosting(n_posts: int, seed: int) -> HistGradientBoostingRegressor:
    """Gradient-boosted trees, which get more leaves the more posts there are to learn from."""
    return HistGradientBoostingRegressor(
        max_leaf_nodes=int(np.clip(n_posts // 4000, 6, 31)),
        min_samples_leaf=min(50, 1 + n_posts // 20),
        max_features=0.5,
        early_stopping=False,
        random_state=seed,
    )


def predict_singly(
    regressor: Any, features: pd.DataFrame, targets: pd.DataFrame, later: pd.DataFrame
) -> np.ndarray:
    """Predictions for `later`, from one copy of `regressor` for each target."""
    jobs = [(regressor, features, targets[name]) for name in targets]
    models = run_all(fitted, jobs, "Fitting", threads=True)
    return np.column_stack([model.predict(later) for model in models])


def author_means(training: pd.DataFrame, trained: pd.Series, authors: pd.Series) -> pd.DataFrame:
    """For each of `authors`, their mean among the `trained` authors, or else everyone's mean."""
    means = training.groupby(trained).mean().reindex(authors)
    return means.fillna(training.mean()).set_axis(authors.index)


def recent_means(past: pd.DataFrame, training: pd.DataFrame) -> pd.DataFrame:
    """Each post's author's recent mean, or everyone's mean in `training` if there is no past."""
    recent = past["past recent " + training.columns].set_axis(training.columns, axis=1)
    return recent.fillna(training.mean())


def compare(
    predictions: dict[str, Any], truth: pd.DataFrame, authors: pd.Series, reference: str
) -> pd.DataFrame:
    """R² for each model and target, and the lead of `reference` over it, resampling the authors."""
    resampled = _Resampled(truth, authors)
    r2 = {name: resampled.r2(guess) for name, guess in predictions.items()}
    tables = {name: _table(truth, r2=r2[name], lead=r2[reference] - r2[name]) for name in r2}
    tables[reference] = _table(truth, r2=r2[reference])
    return pd.concat(tables, names=["model"])


def summary(scores: pd.DataFrame, n_posts: int) -> str:
    """The table of `compare` in two sentences, for the notebook's names of the models."""
    r2 = scores["r2"].groupby("model").agg(lambda both: "{:z.2f} and {:z.2f}".format(*both))
    stacked, single, mean = r2[["Stacking", "Boosting", "Author's mean"]]
    return (
        f"Stacking predicts the log reposts and likes of {n_posts:,} later posts with an R² of "
        f"{stacked}. The same regressor unstacked has {single}, and the author's mean has {mean}."
    )


def importance(
    model: Any, features: pd.DataFrame, truth: pd.DataFrame, authors: pd.Series, seed: int
) -> pd.DataFrame:
    """The R² lost when a feature is shuffled. Columns with the same first word move together."""
    rows = np.random.default_rng(seed).permutation(len(features))[:MAX_SHUFFLED]
    features, truth, authors = (part.iloc[rows] for part in (features, truth, authors))
    family = features.columns.str.split().str[0]
    names, resampled = list(family.unique()), _Resampled(truth, authors)
    jobs = [(model, features, family == name) for name in [None, *names]]
    whole, *rest = map(resampled.r2, run_all(_predict_shuffled, jobs, "Shuffling", threads=True))
    tables = {name: _table(truth, loss=whole - r2) for name, r2 in zip(names, rest, strict=True)}
    names.sort(key=lambda name: -tables[name]["loss"].mean())
    return pd.concat({name: tables[name] for name in names}, names=["feature"])


def _predict_shuffled(model: Any, features: pd.DataFrame, moved: np.ndarray) -> np.ndarray:
    """The rows are in random order, so each can take its neighbour's values."""
    values = features.to_numpy()
    shuffled = np.where(moved, np.roll(values, 1, axis=0), values)
    return model.predict(pd.DataFrame(shuffled, columns=features.columns))


class _Resampled:
    """The posts as they are, then many redraws of their authors; the same for every model."""

    def __init__(self, truth: pd.DataFrame, authors: pd.Series) -> None:
        self.truth, self.cluster = truth, authors.factorize(sort=True)[0] % MAX_CLUSTERS
        sizes = np.bincount(self.cluster)
        n = len(sizes)
        draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), N_RESAMPLES * (n > 1))
        self.weights = np.vstack([np.ones(n), draws])
        n_posts, centred = (self.weights @ sizes)[:, None], truth - truth.mean()
        variation = self._sum(centred**2) - self._sum(centred) ** 2 / n_posts
        self.variation = np.where(variation > 1e-9, variation, np.nan)

    def r2(self, guess: Any) -> np.ndarray:
        return 1 - self._sum((self.truth - np.asarray(guess)) ** 2) / self.variation

    def _sum(self, values: pd.DataFrame) -> np.ndarray:
        return self.weights @ values.groupby(self.cluster).sum().to_numpy()


def _table(truth: pd.DataFrame, **measures: np.ndarray) -> pd.DataFrame:
    columns: dict[str, np.ndarray] = {}
    for name, values in measures.items():
        low, high = pd.DataFrame(values[1:]).quantile([0.025, 0.975]).to_numpy()
        columns |= {name: values[0], f"{name}_low": low, f"{name}_high": high}
    return pd.DataFrame(columns, truth.columns.rename("target"))
