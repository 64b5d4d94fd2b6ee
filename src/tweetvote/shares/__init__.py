"""Each camp's share of the users, with the classifier's errors taken out. See docs/shares.md.

A "scores" frame is users by camps and holds probabilities; an unclassified user's row is all NaN.
`held_out` holds out-of-fold scores for labelled users' seed-free posts, and `truth` their camps.
"""

from tweetvote.shares.checks import against_result, calibration_curve, stress_test
from tweetvote.shares.estimates import UNCLASSIFIED, UNDECIDED, by_group, decide, estimate, why_not
from tweetvote.shares.rated import prediction_powered

__all__ = [
    "UNCLASSIFIED",
    "UNDECIDED",
    "against_result",
    "by_group",
    "calibration_curve",
    "decide",
    "estimate",
    "prediction_powered",
    "stress_test",
    "why_not",
]
