"""The figures: one style, one function a figure.

Each function returns a matplotlib Figure that pyplot does not know about, and takes `font`, the
path of a font file for scripts that no installed font covers. `render` turns a figure into bytes.
"""

from tweetvote.plots.checks import calibration, share_errors
from tweetvote.plots.clouds import topic_clouds
from tweetvote.plots.diagrams import design, rating_form
from tweetvote.plots.export import render
from tweetvote.plots.measures import coherence, scores
from tweetvote.plots.style import camp_colour, canvas
from tweetvote.plots.support import shares, shares_against_result, shares_by_group, shares_over_time
from tweetvote.plots.timeline import volume
from tweetvote.plots.words import separating_words

__all__ = [
    "calibration",
    "camp_colour",
    "canvas",
    "coherence",
    "design",
    "rating_form",
    "render",
    "scores",
    "separating_words",
    "share_errors",
    "shares",
    "shares_against_result",
    "shares_by_group",
    "shares_over_time",
    "topic_clouds",
    "volume",
]
