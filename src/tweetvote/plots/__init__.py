"""The figures: one style, one function a figure.

Each function returns a matplotlib Figure that pyplot does not know about, and takes `font`, the
path of a font file for scripts that no installed font covers. `render` turns a figure into bytes.
"""

from tweetvote.plots.clouds import topic_clouds
from tweetvote.plots.diagrams import design, rating_form
from tweetvote.plots.export import render
from tweetvote.plots.measures import coherence, scores
from tweetvote.plots.style import camp_colour, canvas
from tweetvote.plots.timeline import volume

__all__ = [
    "camp_colour",
    "canvas",
    "coherence",
    "design",
    "rating_form",
    "render",
    "scores",
    "topic_clouds",
    "volume",
]
