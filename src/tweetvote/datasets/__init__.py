"""The shipped data sets: pinned downloads of real tweets, and a simulated election."""

from typing import TYPE_CHECKING

from tweetvote.datasets.cache import NAMES, prepare

if TYPE_CHECKING:
    from tweetvote.datasets.demo import Simulation

__all__ = ["NAMES", "prepare", "simulate"]


def simulate(scale: float = 1.0, seed: int = 0) -> "Simulation":
    """Simulate an election of about 68,000 posts by 7,200 users, both times `scale`."""
    # Imported here so that finding a prepared data set needs no numerical library.
    from tweetvote.datasets.demo import draw_election

    return draw_election(scale, seed)
