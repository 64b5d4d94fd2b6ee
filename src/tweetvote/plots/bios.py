"""Partisan association from bios: the gain from averaging, the map, and the words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from tweetvote.plots.fonts import FontFile
from tweetvote.plots.notice import notice
from tweetvote.plots.style import INK, RULE, add_key, camp_colour, canvas, wrap
from tweetvote.plots.words import word_panels

MAX_DOTS = 5000
XY = ["dimension_1", "dimension_2"]


def averaging(table: pd.DataFrame, font: FontFile = None) -> Figure:
    """The error of a score and the AUC, by number of fits, from `validation.averaging`."""
    with canvas(2.7, font=font) as figure:
        error, area = figure.subplots(1, 2, sharex=True)
        error.plot(table["error"], "o-", color=INK)
        error.set(ylabel="Standard error of a user's score", ylim=(0, 1.08 * table["error"].max()))
        area.fill_between(table.index, table["auc_low"], table["auc_high"], color=RULE, alpha=0.4)
        area.plot(table["auc"], "o-", color=INK)
        area.set_ylabel("AUC, with its 95% interval")
        for axes in (error, area):
            axes.set_xlabel("Number of fits averaged")
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.grid(axis="y")
    return figure


def unfolding(
    users: pd.DataFrame, keywords: pd.DataFrame, camp: pd.Series, font: FontFile = None
) -> Figure:
    """The map: all keywords, and a sample of the users whose `camp` is known."""
    colours = {name: camp_colour(i) for i, name in enumerate(keywords["camp"].unique())}
    dots = users.join(camp.rename("camp"), how="inner").sort_index()
    dots = dots.sample(min(len(dots), MAX_DOTS), random_state=0)
    height = max(3.4, 0.1 * len(keywords))
    with canvas(height, [*keywords.index, *colours], font) as figure:
        whole, close = figure.subplots(1, 2, width_ratios=[2, 3])
        colour = dots["camp"].map(colours).tolist()
        whole.scatter(*dots[XY].T.to_numpy(), 5, colour, alpha=0.4, linewidths=0, rasterized=True)
        colour = keywords["camp"].map(colours).tolist()
        for axes, size, title in ((whole, 10, "Users and keywords"), (close, 30, "Keywords alone")):
            style: dict[str, Any] = {"marker": "D", "edgecolors": INK, "lw": 0.5, "zorder": 3}
            axes.scatter(*keywords[XY].T.to_numpy(), size, colour, **style)
            axes.set(title=title, xlabel="Dimension 1")
        whole.set_aspect("equal", adjustable="datalim")
        whole.set_ylabel("Dimension 2")
        _name_in_columns(close, keywords.assign(colour=colour), (height - 0.9) / 3.9)
        handles = [Line2D([], [], marker="o", ls="", color=each) for each in colours.values()]
        handles.append(Line2D([], [], marker="D", ls="", color=INK, markerfacecolor="white"))
        add_key(figure, handles, [*colours, "Keyword"], "upper")
    return figure


def _name_in_columns(axes: Axes, keywords: pd.DataFrame, aspect: float) -> None:
    """Keywords crowd together, so their names stand in two columns, tied to them by lines."""
    points = keywords[XY].to_numpy()
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    width = max(np.ptp(points, axis=0) / (0.34, 0.85 * aspect)) or 1
    half = np.array([width, width * aspect]) / 2
    (left, bottom), (right, top) = middle - half, middle + half
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", anchor="N")
    heights = np.linspace(bottom, top, (len(points) + 1) // 2 + 2)[1:-1]
    slots = np.array([(middle[0] + side * width, y) for side in (-0.21, 0.21) for y in heights])
    # The lines that are shortest in total never cross.
    slots = slots[linear_sum_assignment(cdist(points, slots))[1]]
    for (word, colour), point, slot in zip(keywords["colour"].items(), points, slots, strict=True):
        is_left = slot[0] < middle[0]
        line = {"arrowstyle": "-", "color": RULE, "lw": 0.6, "relpos": (is_left, 0.5)}
        style: dict[str, Any] = {"ha": "right" if is_left else "left", "va": "center", "size": 7.5}
        name = wrap(str(word), 1.1, 1, size=7.5)
        axes.annotate(name, point, slot, color=colour, zorder=2, arrowprops=line, **style)


def partisan_words(table: pd.DataFrame, camps: Sequence[str], font: FontFile = None) -> Figure:
    """A panel for each camp in a table from `Space.partisan_words`."""
    if table.empty:
        return notice("No word other than the keywords is in enough bios.")
    with canvas(0.3, [*camps, *table["word"]], font) as figure:
        for axes, ours, colour in word_panels(figure, table, camps):
            axes.hlines(range(len(ours)), ours["score_low"], ours["score_high"], color=colour)
            axes.plot(ours["score"], range(len(ours)), "o", color=colour)
            axes.set_xlim(0, 1.05 * table["score_high"].max())
            axes.grid(axis="y")
        figure.supxlabel("Cosine with the camp's axis (95% interval over fits)", size="medium")
    return figure
