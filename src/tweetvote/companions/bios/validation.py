"""Choosing the preprocessing on some users, and scoring every method on the others."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from tweetvote.companions.bios.behaviour import among
from tweetvote.companions.bios.space import Placement, Space
from tweetvote.companions.bios.texts import Keywords, Preprocessing, read_corpus
from tweetvote.errors import InputError
from tweetvote.parallel import run_all
from tweetvote.predictions import assign_folds
from tweetvote.topics import doc2vec

Z = stats.norm.ppf(0.975)


def auc(scores: pd.DataFrame, camp: pd.Series) -> dict[str, float]:
    """The mean AUC of each camp against the rest, over the users in both, and its 95% interval.

    The variance is DeLong's. It sets the size of a Jeffreys interval, which stays within 0 and 1.
    """
    camp = among(camp, scores.index)
    scores = scores.loc[camp.index]
    if camp.nunique() < 2:
        return dict.fromkeys(["auc", "auc_low", "auc_high"], np.nan)
    areas, influence = [], np.zeros(len(camp))
    for name in (names := sorted(camp.unique())):
        ours, score = (camp == name).to_numpy(), scores[name]
        others_below = (score.rank() - score.groupby(ours).rank()).to_numpy()
        n_own, n_other = (np.where(side, ours.sum(), (~ours).sum()) for side in (ours, ~ours))
        right = np.where(ours, others_below / n_other, 1 - others_below / n_other)
        areas.append(right[ours].mean())
        influence += (right - areas[-1]) / n_own / len(names)
    area, variance = float(np.mean(areas)), np.sum(influence**2)
    size = area * (1 - area) / variance if variance > 1e-12 else camp.value_counts().min()
    low, high = stats.beta.ppf([0.025, 0.975], area * size + 0.5, (1 - area) * size + 0.5)
    return {"auc": area, "auc_low": min(low, area), "auc_high": max(high, area)}


def losses(cosines: pd.DataFrame, camp: pd.Series, seed: int = 0) -> pd.Series:
    """Each user's cross-validated log-loss when `camp` is predicted from the cosines.

    A user without cosines gets zeros, so leaving hard users out gains nothing.
    """
    folds = PredefinedSplit(assign_folds(camp, seed=seed))
    features, codes = cosines.reindex(camp.index, fill_value=0), pd.factorize(camp, sort=True)[0]
    chances = cross_val_predict(_regression(), features, codes, cv=folds, method="predict_proba")
    return pd.Series(-np.log(chances[np.arange(len(camp)), codes]), camp.index)


def compare_preprocessing(
    bios: pd.Series,
    keywords: Keywords,
    candidates: Mapping[str, Preprocessing],
    camp: pd.Series,
    dimensions: int = 64,
    epochs: int = 10,
    seed: int = 0,
) -> pd.DataFrame:
    """Each candidate's loss after one fit, and its `excess` over the best, with a 95% interval.

    A candidate under which some camp has no keyword is left out.
    """
    corpora, errors = {}, []
    for name, candidate in candidates.items():
        try:
            corpora[name] = read_corpus(bios, keywords, candidate)
        except InputError as error:
            errors.append(error)
    if not corpora:
        raise errors[-1]
    # The final fits count up from (seed, 0), and must not inherit the winner's luck.
    jobs = [(corpus.texts, dimensions, epochs, (seed, 0, 1)) for corpus in corpora.values()]
    fits = run_all(doc2vec.fit, jobs, "Trying preprocessing", threads=True)
    camp, loss = among(camp, bios.index).sort_index(), pd.DataFrame()
    for (name, corpus), fit in zip(corpora.items(), fits, strict=True):
        loss[name] = losses(Space(corpus, [fit]).place_bios().cosines, camp, seed)
    excess = loss.sub(loss[loss.mean().idxmin()], axis=0)
    table = {
        "words": {name: len(corpus.vocabulary) for name, corpus in corpora.items()},
        "loss": loss.mean(),
        "excess": excess.mean(),
        "excess_low": excess.mean() - Z * excess.sem(),
        "excess_high": excess.mean() + Z * excess.sem(),
    }
    return pd.DataFrame(table).rename_axis("preprocessing")


def weigh_cosines(cosines: pd.DataFrame, camp: pd.Series) -> pd.DataFrame:
    """Everyone's chance of each camp, by the loss's regression fitted to the users in `camp`."""
    camp = among(camp, cosines.index)
    model = _regression().fit(cosines.loc[camp.index], camp)
    return pd.DataFrame(model.predict_proba(cosines), cosines.index, model.classes_)


def averaging(placed: Placement, camp: pd.Series) -> pd.DataFrame:
    """For each number of fits: the standard error of a score, and the AUC of so many fits' mean.

    The error is the spread between fits over the root of their number. The AUC and its bounds are
    means over all runs of so many neighbouring fits.
    """
    scores = placed.scores
    by_fit, known = np.stack(placed.by_fit), camp.index.get_indexer(scores.index) >= 0
    spread, rows = np.sqrt(by_fit.var(axis=0, ddof=1).mean()), {}
    for n in range(1, len(by_fit) + 1):
        runs = (np.roll(by_fit[:, known], -start, 0)[:n].mean(0) for start in range(len(by_fit)))
        areas = [auc(pd.DataFrame(run, scores.index[known], scores.columns), camp) for run in runs]
        rows[n] = {"error": spread / np.sqrt(n), **pd.DataFrame(areas).mean()}
    return pd.DataFrame.from_dict(rows, "index").rename_axis("fits")


def compare(methods: Mapping[str, pd.DataFrame], camp: pd.Series) -> pd.DataFrame:
    """Each method's coverage of the users in `camp`, and its AUC on those it covers.

    Methods cover different users, so `auc_of_bios` is the first method's AUC on this method's.
    """
    first, rows = next(iter(methods.values())), {}
    for name, scores in methods.items():
        covered = among(camp, scores.index)
        if len(covered):
            rows[name] = {"users": len(covered), "coverage": len(covered) / len(camp)}
            rows[name] |= auc(scores, covered) | {"auc_of_bios": auc(first, covered)["auc"]}
    return pd.DataFrame.from_dict(rows, "index").rename_axis("method")


def coverage(methods: Mapping[str, pd.DataFrame], n_users: int) -> pd.DataFrame:
    """How many of all `n_users` each method can place."""
    users = pd.Series({name: len(scores) for name, scores in methods.items()})
    return pd.DataFrame({"users": users, "coverage": users / n_users}).rename_axis("method")


def _regression() -> Pipeline:
    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
