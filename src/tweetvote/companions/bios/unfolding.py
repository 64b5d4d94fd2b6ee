"""Metric unfolding: users and keywords on one map, near each other where their cosine is high."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tweetvote.companions.bios.space import toward

MAX_STEPS = 300
TOLERANCE = 1e-4  # the relative gain in stress at which to stop
DIMENSIONS = ["dimension_1", "dimension_2"]


@dataclass(frozen=True)
class Unfolding:
    """Coordinates of users and keywords. `stress` is the map's relative error in distances."""

    users: pd.DataFrame
    keywords: pd.DataFrame  # with each one's camp
    stress: float

    @property
    def scores(self) -> pd.DataFrame:
        """Users by camps. Two camps are read off the first dimension, and more off both."""
        poles = self.keywords.groupby("camp", sort=False).mean()
        used = DIMENSIONS[: len(poles) - 1]
        return toward(self.users[used], poles[used])


def unfold(cosines: pd.DataFrame, camps: pd.Series) -> Unfolding:
    """Unfold users-by-keywords cosines. `camps` gives each keyword's; the first camp lies left."""
    wanted = np.sqrt(2 * (1 - np.ascontiguousarray(cosines, float).clip(max=1)))
    users, keywords = _start(wanted)
    stress, total = np.inf, np.sum(wanted**2)
    for _ in range(MAX_STEPS):
        lengths = cdist(users, keywords)
        now = float(np.linalg.norm(wanted - lengths) / np.sqrt(total))
        gain, stress = stress - now, now
        if gain <= TOLERANCE * stress:
            break
        users = _moved(users, keywords, wanted, lengths)
        keywords = _moved(keywords, users, wanted.T, cdist(users, keywords).T)

    axes = np.linalg.svd(keywords - keywords.mean(axis=0))[2]  # the keywords' longest one first
    users, keywords = ((points - users.mean(axis=0)) @ axes.T for points in (users, keywords))
    camps = camps[cosines.columns]
    first = keywords[(camps == camps.iloc[0]).to_numpy(), 0].mean() - keywords[:, 0].mean()
    signs = np.where([first > 0, keywords[:, 1].mean() < 0], -1, 1)
    return Unfolding(
        pd.DataFrame(users * signs, cosines.index, DIMENSIONS),
        pd.DataFrame(keywords * signs, camps.index, DIMENSIONS).assign(camp=camps),
        stress,
    )


def _start(wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Classical scaling."""
    products = -0.5 * wanted**2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    left, sizes, right = np.linalg.svd(products, full_matrices=False)
    scale = np.sqrt(sizes[:2])
    balance = (len(left) / right.shape[1]) ** 0.25  # gives both sets the same spread
    return left[:, :2] * scale * balance, right[:2].T * scale / balance


def _moved(
    points: np.ndarray, others: np.ndarray, wanted: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """Each point at the mean of the places where the others want it: one step of SMACOF."""
    stretch = wanted / np.maximum(lengths, 1e-9)
    pulls = points * stretch.sum(axis=1, keepdims=True) - stretch @ others
    return others.mean(axis=0) + pulls / len(others)
