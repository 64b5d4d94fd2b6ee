"""The shipped data sets: pinned downloads of real tweets, and a simulated election."""

from tweetvote.datasets.cache import NAMES, prepare

__all__ = ["NAMES", "prepare"]
