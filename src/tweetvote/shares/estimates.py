"""Counted and corrected shares, overall and by group, and when no share should be given."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from tweetvote.errors import InputError
from tweetvote.shares.correction import Correction, count
from tweetvote.shares.scores import by_true_camp, classified

UNDECIDED, UNCLASSIFIED = "undecided", "unclassified"
COLUMNS = ["counted", "corrected", "corrected_low", "corrected_high"]
MIN_HELD_OUT = 20
MIN_AUC = 0.7
MAX_WIDTH = 0.3


def estimate(
    unseen: pd.DataFrame, held_out: pd.DataFrame, truth: pd.Series, seed: int = 0
) -> pd.DataFrame:
    """Each camp's share of the classified users: counted, and corrected with a 95% interval.

    The corrected columns are NaN when `why_not` has a reason.
    """
    correction = _correction(unseen.columns, held_out, truth, seed)
    values = _shares(classified(unseen).to_numpy(), correction)
    return pd.DataFrame(values, unseen.columns.rename("camp"), COLUMNS)


def by_group(
    unseen: pd.DataFrame,
    groups: pd.Series,
    held_out: pd.DataFrame,
    truth: pd.Series,
    min_users: int = 100,
    seed: int = 0,
) -> pd.DataFrame:
    """`estimate` for every group with `min_users` classified users: a row a group and camp.

    `groups` is indexed by author. An author may be in several groups, and counts once in each.
    """
    correction = _correction(unseen.columns, held_out, truth, seed)
    known = classified(unseen)
    scores = known.to_numpy()
    members = pd.DataFrame({"group": groups.array, "row": known.index.get_indexer(groups.index)})
    members = members[members["row"] >= 0].drop_duplicates().sort_values("row")
    rows = [
        (group, camp, len(users), *values)
        for group, users in members.groupby("group")["row"]
        if len(users) >= min_users
        for camp, values in zip(known.columns, _shares(scores[users], correction), strict=True)
    ]
    table = pd.DataFrame(rows, columns=["group", "camp", "users", *COLUMNS])
    return table.astype({"group": groups.dtype, "users": int} | dict.fromkeys(COLUMNS, float))


def why_not(held_out: pd.DataFrame, truth: pd.Series) -> str | None:
    """The sentence that says why this classifier cannot support a share, or None if it can."""
    camps, known = held_out.columns, by_true_camp(held_out, truth)
    refusal = "No corrected share is given, because"
    for camp, scores in zip(camps, known, strict=True):
        if len(scores) < MIN_HELD_OUT:
            return (
                f"{refusal} measuring the classifier's errors takes {MIN_HELD_OUT} labelled users "
                f"of each camp with enough seed-free posts, and '{camp}' has {len(scores)}."
            )
    for one, other in combinations(range(len(camps)), 2):
        ours, theirs = (known[camp][:, one] - known[camp][:, other] for camp in (one, other))
        auc = mannwhitneyu(ours, theirs).statistic / (len(ours) * len(theirs))
        if auc < MIN_AUC:
            return (
                f"{refusal} the classifier is too weak at telling '{camps[one]}' from "
                f"'{camps[other]}' on seed-free posts (AUC {auc:.3f}, and it takes {MIN_AUC})."
            )
    low, high = Correction(known, seed=0).interval(np.full(len(camps), 1 / len(camps)))
    if (width := (high - low).max()) > MAX_WIDTH:
        return (
            f"{refusal} the classifier's errors are known so roughly that its interval would "
            f"span {100 * width:.0f} points or more: it takes more labelled users."
        )
    return None


def decide(scores: pd.DataFrame, threshold: float = 2 / 3) -> pd.Series:
    """Each user's likeliest camp, or "undecided" if its probability is below `threshold`.

    By default a camp must be twice as likely as not. A user without scores is "unclassified".
    The doubt is the classifier's, not the user's: corrected shares include the undecided.
    """
    if not 0 <= threshold <= 1:
        raise InputError(f"The threshold is a probability between 0 and 1, not {threshold}.")
    if taken := {UNDECIDED, UNCLASSIFIED} & set(scores.columns):
        raise InputError(f'"{min(taken)}" stands for no camp, so give that camp another name.')
    known = classified(scores)
    camp = known.idxmax(axis=1).astype("str").where(known.max(axis=1) >= threshold, UNDECIDED)
    return camp.reindex(scores.index, fill_value=UNCLASSIFIED).rename("camp")


def _correction(
    camps: pd.Index, held_out: pd.DataFrame, truth: pd.Series, seed: int
) -> Correction | None:
    if len(held_out) and set(held_out.columns) != set(camps):
        raise InputError("The unseen and the held-out scores need the same camps as columns.")
    held_out = held_out.reindex(columns=camps)
    return None if why_not(held_out, truth) else Correction(by_true_camp(held_out, truth), seed)


def _shares(scores: np.ndarray, correction: Correction | None) -> np.ndarray:
    table = np.full((scores.shape[1], len(COLUMNS)), np.nan)
    if len(scores):
        table[:, 0] = count(scores)
        if correction:
            table[:, 1:] = correction.correct(scores).T
    return table
