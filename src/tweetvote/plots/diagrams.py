"""The two figures that show no data: the research design and the rating page."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from tweetvote.plots.fonts import FontFile
from tweetvote.plots.style import (
    INK,
    MUTED,
    PALE,
    RULE,
    WIDTH,
    camp_colour,
    canvas,
    text_height,
    wrap,
)
from tweetvote.rating.questions import CAMP_QUESTION, NEITHER_LABEL, REASON_QUESTION, REASONS

LEFT, RIGHT, COLUMN = 0.15, 4.05, 3.3
GAP = 0.38


def design(camps: Sequence[str], font: FontFile = None) -> Figure:
    """Figure 1: the components of the analysis."""
    with canvas(1, camps, font) as figure:
        axes = figure.subplots()
        full, third = WIDTH - 2 * LEFT, 2.2
        top = 0.05
        bottom = _step(axes, LEFT, top, full, "Posts", "What was collected, without the reposts")

        top = bottom + GAP
        training = (
            "Users who match the seeds of one camp only, such as its hashtags, and so get its label"
        )
        unseen = "Users without a label who post often enough about the vote to be classified"
        for left, title, text in (
            (LEFT, "Training data", training),
            (RIGHT, "Unseen data", unseen),
        ):
            _arrow(axes, (left + COLUMN / 2, top - GAP), (left + COLUMN / 2, top))
            bottom = _step(axes, left, top, COLUMN, title, text)

        top = bottom + GAP
        for left in (LEFT, RIGHT):
            _arrow(axes, (left + COLUMN / 2, bottom), (left + COLUMN / 2, top))
        learning = "Learn each camp's words with the seeds removed; compared by cross-validation"
        _step(axes, LEFT, top, COLUMN, "Classifiers", learning)
        _arrow(axes, (LEFT + COLUMN, top + 0.36), (RIGHT, top + 0.36))
        bottom = _write(axes, RIGHT + COLUMN / 2, top + 0.1, "Communities", **_HEADING) + 0.05
        bottom = _write(axes, RIGHT + COLUMN / 2, bottom, "Each unseen user joins one", ha="center")
        colours = [camp_colour(position) for position in range(len(camps))]
        bottom = _options(axes, RIGHT + 0.15, bottom + 0.08, camps, colours) + 0.03
        _box(axes, RIGHT, top, COLUMN, bottom - top)

        fork, top = bottom + GAP / 2, bottom + 1.25 * GAP
        uses = {
            "Validation": "Raters judge a sample of users from their posts alone",
            "Support": "Users and posts of each community, day by day",
            "Topics": "What each community talks about, and when",
        }
        stem, first, last = RIGHT + COLUMN / 2, LEFT + third / 2, WIDTH - LEFT - third / 2
        axes.plot([stem, stem, first, last], [bottom, fork, fork, fork], color=MUTED, linewidth=1)
        for middle, (title, text) in zip((first, WIDTH / 2, last), uses.items(), strict=True):
            _arrow(axes, (middle, fork), (middle, top))
            bottom = _step(axes, middle - third / 2, top, third, title, text)
        _crop(figure, axes, bottom)
    return figure


def rating_form(camps: Sequence[str], font: FontFile = None) -> Figure:
    """Figure 2: a sketch of the rating page, with bars for the posts."""
    with canvas(1, camps, font) as figure:
        axes = figure.subplots()
        left, inner = LEFT + 0.2, WIDTH - 2 * LEFT - 0.4
        _write(axes, left + inner, 0.2, "Rater: ____________", ha="right", color=MUTED)
        top = _write(axes, left, 0.2, "Posts by one anonymous user", weight="bold") + 0.12
        for number, length in enumerate((0.9, 0.62, 0.97, 0.45, 0.78, 0.86, 0.55, 0.7), start=1):
            _box(axes, left, top, inner, 0.24)
            axes.text(left + 0.1, top + 0.125, f"Post {number}", va="center", color=MUTED, size=7.5)
            _box(axes, left + 0.65, top + 0.085, length * (inner - 0.7), 0.07, RULE)
            top += 0.3

        bottoms = []
        for x, question, answers in (
            (left, CAMP_QUESTION, [*camps, NEITHER_LABEL]),
            (RIGHT - 0.15, REASON_QUESTION, list(REASONS.values())),
        ):
            below = _write(axes, x, top + 0.12, question, weight="bold") + 0.1
            bottoms.append(_options(axes, x, below, answers))

        top = max(bottoms) + 0.1
        for x, label in ((left, "Back"), (left + 1, "Next"), (left + inner - 0.9, "Save CSV")):
            _box(axes, x, top, 0.9, 0.28)
            axes.text(x + 0.45, top + 0.145, label, ha="center", va="center")
        _box(axes, LEFT, 0.05, WIDTH - 2 * LEFT, top + 0.4, "none")
        _crop(figure, axes, top + 0.45)
    return figure


# The helpers below measure in inches from the top left, and return the bottom of what they drew.

_HEADING = {"ha": "center", "weight": "bold", "size": 9.5}


def _write(axes: Axes, x: float, top: float, text: str, **style: Any) -> float:
    axes.text(x, top, text, va="top", **style)
    return top + text_height(text)


def _step(axes: Axes, left: float, top: float, width: float, title: str, text: str) -> float:
    middle = left + width / 2
    bottom = _write(axes, middle, top + 0.1, title, **_HEADING) + 0.05
    bottom = _write(axes, middle, bottom, wrap(text, width - 0.3), ha="center") + 0.1
    _box(axes, left, top, width, bottom - top)
    return bottom


def _options(
    axes: Axes, left: float, top: float, labels: Sequence[str], colours: Sequence[str] = ()
) -> float:
    """A list whose bullets have these colours, or are empty radio buttons."""
    for position, label in enumerate(labels):
        edge, face = (colours[position],) * 2 if colours else (INK, "white")
        axes.plot(left + 0.06, top + 0.06, "o", color=edge, markerfacecolor=face, markersize=7)
        top = _write(axes, left + 0.2, top, wrap(label, COLUMN - 0.5)) + 0.07
    return top


def _box(
    axes: Axes, left: float, top: float, width: float, height: float, fill: str = PALE
) -> None:
    corners = "round,pad=0,rounding_size=0.035"
    axes.add_patch(FancyBboxPatch((left, top), width, height, corners, fc=fill, ec=RULE, lw=0.8))


def _arrow(axes: Axes, tail: tuple[float, float], head: tuple[float, float]) -> None:
    arrow = {"arrowstyle": "-|>", "color": MUTED, "shrinkA": 0, "shrinkB": 1}
    axes.annotate("", head, tail, arrowprops=arrow)


def _crop(figure: Figure, axes: Axes, bottom: float) -> None:
    axes.set(xlim=(0, WIDTH), ylim=(bottom + 0.05, 0))
    axes.set_axis_off()
    figure.set_figheight(bottom + 0.17)
