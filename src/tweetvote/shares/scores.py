"""From frames of scores to checked arrays."""

import numpy as np
import pandas as pd

from tweetvote.errors import InputError


def classified(scores: pd.DataFrame) -> pd.DataFrame:
    """The users who have scores, sorted, so that the order of rows changes no result."""
    if scores.shape[1] < 2 or not scores.index.is_unique:
        raise InputError("Scores need one row for each user and a column for each of 2+ camps.")
    known = scores.dropna(how="all").astype(float).sort_index()
    values = known.to_numpy()
    if (values < 0).any() or not np.allclose(values.sum(axis=1), 1, atol=1e-3):
        raise InputError(
            "Each user's scores must be probabilities that add up to 1: "
            "use a classifier's predict_proba."
        )
    return known


def by_true_camp(held_out: pd.DataFrame, truth: pd.Series) -> list[np.ndarray]:
    """The scores of each camp's classified users, in the order of the columns."""
    known = classified(held_out)
    camp = truth.reindex(known.index)
    if strangers := sorted(map(str, set(camp.dropna()) - set(known.columns))):
        raise InputError(f"The scores lack the camp '{strangers[0]}': name a column after it.")
    return [known[camp.isin([name])].to_numpy() for name in known.columns]
