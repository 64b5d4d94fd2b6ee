"""Metric unfolding: users and keywords on one map, near each other where their cosine is high."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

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
    wanted = np.sqrt(2 * (1 - cosines.to_numpy(np.float32).clip(max=1)))
    users, keywords = _start(wanted)
    stress = np.inf
    for _ in range(MAX_STEPS):
        users = keywords.mean() + _pulls(users, keywords, wanted)[0].mean(axis=1)
        pulls, now = _pulls(users, keywords, wanted)
        keywords = users.mean() - pulls.mean(axis=0, dtype=complex).astype(np.complex64)
        gain, stress = stress - now, now
        if gain <= TOLERANCE * stress:
            break

    # Squaring doubles angles, so the mean square points at twice the angle of the longest axis.
    turn = np.exp(-0.5j * np.angle(np.mean((keywords - keywords.mean()) ** 2)))
    users, keywords = ((points - users.mean()) * turn for points in (users, keywords))
    camps = camps[cosines.columns]
    first = keywords[(camps == camps.iloc[0]).to_numpy()].mean() - keywords.mean()
    signs = np.where([first.real > 0, keywords.imag.mean() < 0], -1, 1)
    return Unfolding(
        pd.DataFrame(np.c_[users.real, users.imag] * signs, cosines.index, DIMENSIONS),
        pd.DataFrame(np.c_[keywords.real, keywords.imag] * signs, camps.index, DIMENSIONS).assign(
            camp=camps
        ),
        stress,
    )


def _start(wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Classical scaling. A point of the plane is a complex number."""
    products = -0.5 * wanted.astype(float) ** 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    left, sizes, right = np.linalg.svd(products, full_matrices=False)
    mix = np.sqrt(sizes[:2]) * [1, 1j]
    balance = (len(left) / right.shape[1]) ** 0.25  # gives both sets the same spread
    users, keywords = left[:, :2] @ mix * balance, mix @ right[:2] / balance
    return users.astype(np.complex64), keywords.astype(np.complex64)


def _pulls(users: np.ndarray, keywords: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, float]:
    """From each keyword to where it wants each user, and the stress of the present places."""
    gaps = users[:, None] - keywords
    lengths = np.abs(gaps)
    stress = np.sqrt(np.sum((wanted - lengths) ** 2, dtype=float) / np.sum(wanted**2, dtype=float))
    return gaps * (wanted / np.maximum(lengths, 1e-9)), float(stress)
