"""Scores and shares set against a known truth."""

import numpy as np
import pandas as pd

from tweetvote.errors import InputError
from tweetvote.progress import progress
from tweetvote.shares.correction import Correction, count
from tweetvote.shares.estimates import MIN_HELD_OUT
from tweetvote.shares.scores import by_true_camp

TRUE_SHARES = np.arange(1, 10) / 10
N_TRIALS = 400
N_BINS = 10


def stress_test(held_out: pd.DataFrame, truth: pd.Series, seed: int = 0) -> pd.DataFrame:
    """Mean absolute errors and coverage when the first camp's true share is 10%, 20% ... 90%.

    Each trial measures the classifier's errors on a random half of the held-out users, and draws
    `users` users from the other half. Errors are taken against the share in that crowd, and
    coverage against the share that it was drawn with. Empty when there are too few users.
    """
    known, rng = by_true_camp(held_out, truth), np.random.default_rng(seed)
    size = min(map(len, known)) // 2
    rows = []
    for trial in progress(range(N_TRIALS if size >= MIN_HELD_OUT else 0), "Testing the shares"):
        shuffled = [scores[rng.permutation(len(scores))] for scores in known]
        halves = [np.array_split(scores, 2) for scores in shuffled]
        correction = Correction([half for half, _ in halves], seed + trial, n_draws=1000)
        for true in TRUE_SHARES:
            others = np.full(len(known) - 1, (1 - true) / (len(known) - 1))
            sizes = rng.multinomial(size, [true, *others])
            crowd = np.concatenate([half[:n] for (_, half), n in zip(halves, sizes, strict=True)])
            corrected, low, high = correction.correct(crowd)[:, 0]
            errors = np.abs([count(crowd)[0], corrected] - sizes[0] / size)
            rows.append((true, *errors, low <= true <= high))
    columns = ["true_share", "counted_error", "corrected_error", "coverage"]
    means = pd.DataFrame(rows, columns=columns).astype(float).groupby("true_share").mean()
    return means.reset_index().assign(camp=held_out.columns[0], users=size)


def calibration_curve(held_out: pd.DataFrame, truth: pd.Series) -> pd.DataFrame:
    """For each camp and tenth of the probability scale: predicted, observed and users.

    Users are weighted so that all camps are equally large, as the probabilities assume.
    """
    known = by_true_camp(held_out, truth)
    sizes = np.array([len(scores) for scores in known])
    true_camp = np.repeat(np.arange(len(known)), sizes)
    weight, rows = 1 / sizes[true_camp], []
    for position, scores in enumerate(np.concatenate(known).T if sizes.all() else []):
        bins = np.minimum((scores * N_BINS).astype(int), N_BINS - 1)
        for tenth in np.unique(bins):
            inside = bins == tenth
            pairs = [scores[inside], true_camp[inside] == position]
            means = np.average(pairs, axis=1, weights=weight[inside])
            rows.append((held_out.columns[position], *means, inside.sum()))
    return pd.DataFrame(rows, columns=["camp", "predicted", "observed", "users"])


def against_result(table: pd.DataFrame, results: pd.DataFrame, camp: str) -> pd.DataFrame:
    """One camp's rows of a `by_group` table, with its share of the votes cast for the camps.

    `results` has the columns group, camp and votes. Groups without a result are left out.
    """
    if missing := sorted({"group", "camp", "votes"} - set(results.columns)):
        raise InputError(f"The results need a column '{missing[0]}'.")
    for name, frame in (("shares", table), ("results", results)):
        if len(frame) and camp not in set(frame["camp"]):
            raise InputError(f"The {name} have no camp '{camp}': spell it as the study does.")
    cast = results[results["camp"].isin(table["camp"])]
    votes = cast["votes"].where(cast["camp"] == camp, 0).groupby(cast["group"]).sum()
    result = votes / cast.groupby("group")["votes"].sum()
    ours = table[table["camp"] == camp].drop(columns="camp")
    ours = ours.rename(columns={"corrected_low": "low", "corrected_high": "high"})
    ours = ours.assign(result=result.reindex(ours["group"]).to_numpy(float))
    return ours.dropna(subset="result").reset_index(drop=True)
