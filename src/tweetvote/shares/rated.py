"""Shares from raters' verdicts on a random sample, made more precise by the classifier."""

import numpy as np
import pandas as pd
from scipy.stats import norm

from tweetvote.errors import InputError
from tweetvote.rating.questions import camp_answers
from tweetvote.shares.scores import classified


def prediction_powered(unseen: pd.DataFrame, verdicts: pd.Series) -> pd.DataFrame:
    """The share of all `unseen` users that raters would put in each camp, or in "neither".

    `verdicts` is indexed by author and must be a simple random sample of those users. This is
    PPI++ (Angelopoulos, Duchi and Zrnic 2023), with a 95% interval; NaN without verdicts.
    """
    answers = pd.Index(camp_answers(list(unseen.columns)), name="camp")
    if strangers := sorted(map(str, set(verdicts.dropna()) - set(answers))):
        raise InputError(f"A verdict is one of {', '.join(answers)}, not '{strangers[0]}'.")
    if not verdicts.index.is_unique:
        raise InputError("A user has several verdicts: take the raters' majority first.")
    scores = classified(unseen).reindex(unseen.index.sort_values()).fillna(1 / unseen.shape[1])
    verdicts = verdicts.reindex(scores.index)
    rated, values = verdicts.notna().to_numpy(), scores.to_numpy()
    n, n_others = rated.sum(), (~rated).sum()
    table = pd.DataFrame(np.nan, answers, ["share", "share_low", "share_high"])
    if not n:
        return table

    said = np.eye(len(answers))[answers.get_indexer(verdicts[rated])]
    guess = values * _trust(said[:, :-1], values, rated)
    guess = np.column_stack([guess, -guess.sum(axis=1)])  # "neither" is what the camps leave
    miss = said - guess[rated]
    share, variance = miss.mean(axis=0), miss.var(axis=0) / n
    if n_others:
        share += guess[~rated].mean(axis=0)
        variance += guess[~rated].var(axis=0) / n_others
    share = share.clip(0) / share.clip(0).sum()
    # The rule of three: a sample of n can miss 3/n of the users altogether and show no variance.
    margin = np.hypot(norm.ppf(0.975) * np.sqrt(variance), 3 / n)
    table[:] = np.column_stack([share, share - margin, share + margin]).clip(0, 1)
    return table


def _trust(said: np.ndarray, scores: np.ndarray, rated: np.ndarray) -> np.ndarray:
    """The weight on each camp's scores that gives the least variance; 0 if they are useless."""
    covariance = ((said - said.mean(axis=0)) * scores[rated]).mean(axis=0)
    variance = scores.var(axis=0) * len(scores) / max(1, len(scores) - 1)
    slope = np.divide(covariance, variance, out=np.zeros_like(variance), where=variance > 1e-12)
    return (slope * (1 - rated.mean())).clip(0, 1)
