"""How much of a tag's use comes from the other side."""

import numpy as np
import pandas as pd
from scipy.stats import beta

TOLERATED = 0.1


def other_side(users: np.ndarray, camp: np.ndarray, sizes: np.ndarray) -> pd.DataFrame:
    """The share of each tag's users who would be outside its `camp` if all camps were as large.

    `users` is tags by camps, and `sizes` has the number of users in each camp (for each tag).
    `low` and `high` are an exact 95% interval. All three are NaN without evidence.
    """
    rows, sizes = np.arange(len(users)), np.broadcast_to(sizes, users.shape)
    own, own_size = users[rows, camp], sizes[rows, camp]
    others, others_size = users.sum(axis=1) - own, sizes.sum(axis=1) - own_size
    with np.errstate(divide="ignore", invalid="ignore"):
        raw = others / (own + others)
        low = np.where(others > 0, beta.ppf(0.025, others, own + 1), raw)
        high = np.where(own > 0, beta.ppf(0.975, others + 1, own), raw)
        shares = np.array([raw, low, high])
        weighted = shares * (users.shape[1] - 1) / others_size
        equal = weighted / (weighted + (1 - shares) / own_size)
    return pd.DataFrame(equal.T, columns=["other_side", "other_side_low", "other_side_high"])
