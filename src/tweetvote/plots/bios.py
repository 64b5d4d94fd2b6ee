"""Partisan association from bios: the gain from averaging, the map, and the words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from tweetvote.plots.fonts import FontFile
from tweetvote.plots.notice import notice
from tweetvote.plots.style import (
    INK,
    RULE,
    WIDTH,
    add_key,
    camp_colour,
    canvas,
    grow,
    text_height,
    wrap,
)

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
    with canvas(max(3.4, 0.1 * len(keywords)), [*keywords.index, *colours], font) as figure:
        whole, close = figure.subplots(1, 2, width_ratios=[2, 3])
        colour = dots["camp"].map(colours).tolist()
        whole.scatter(*dots[XY].T.to_numpy(), 5, colour, alpha=0.4, linewidths=0, rasterized=True)
        colour = keywords["camp"].map(colours).tolist()
        for axes, size, title in ((whole, 10, "Users and keywords"), (close, 30, "Keywords alone")):
            style: dict[str, Any] = {"marker": "D", "edgecolors": INK, "lw": 0.5, "zorder": 3}
            axes.scatter(*keywords[XY].T.to_numpy(), size, colour, **style)
            axes.set(title=title, xlabel="Dimension 1")
            axes.set_aspect("equal", adjustable="datalim")
        whole.set_ylabel("Dimension 2")
        close.margins(x=0.9)
        across = keywords.assign(colour=colour).sort_values(XY[0])
        _name_at_edge(close, across.iloc[: len(across) // 2], 0.29, "right")
        _name_at_edge(close, across.iloc[len(across) // 2 :], 0.71, "left")
        handles = [Line2D([], [], marker="o", ls="", color=each) for each in colours.values()]
        handles.append(Line2D([], [], marker="D", ls="", color=INK, markerfacecolor="white"))
        add_key(figure, handles, [*colours, "Keyword"], "upper")
    return figure


def _name_at_edge(axes: Axes, keywords: pd.DataFrame, x: float, align: str) -> None:
    """Keywords crowd together, so their names stand in a column, tied to them by lines."""
    heights = np.linspace(0, 1, len(keywords) + 2)[1:-1]
    line = {"arrowstyle": "-", "color": RULE, "lw": 0.6, "relpos": (align == "right", 0.5)}
    for y, (word, row) in zip(heights, keywords.sort_values(XY[1]).iterrows(), strict=True):
        name, place = wrap(str(word), 1.1, 1, size=7.5), (row[XY[0]], row[XY[1]])
        style = {"color": row["colour"], "ha": align, "va": "center", "arrowprops": line}
        axes.annotate(name, place, (x, y), textcoords="axes fraction", size=7.5, zorder=2, **style)


def partisan_words(table: pd.DataFrame, camps: Sequence[str], font: FontFile = None) -> Figure:
    """A panel for each camp in a table from `Space.partisan_words`."""
    if table.empty:
        return notice("No word other than the keywords is in enough bios.")
    across = 2 if len(camps) in (2, 4) else 3
    down, width, n_rows = (
        -(-len(camps) // across),
        WIDTH / across,
        table["camp"].value_counts().max(),
    )
    with canvas(0.3, [*camps, *table["word"]], font) as figure:
        titles = [wrap(camp, width / 2 - 0.2, 4, weight="bold") for camp in camps]
        grow(figure, down * (0.18 * n_rows + 0.45 + text_height(*titles)))
        for position, camp in enumerate(camps):
            axes = figure.add_subplot(down, across, position + 1, title=titles[position])
            ours, colour = table[table["camp"] == camp], camp_colour(position)
            rows, words = range(len(ours)), [wrap(word, width / 2, 1) for word in ours["word"]]
            axes.hlines(rows, ours["score_low"], ours["score_high"], color=colour)
            axes.plot(ours["score"], rows, "o", color=colour)
            axes.set_yticks(rows, words, color=INK, size="medium")
            axes.set(xlim=(0, 1.05 * table["score_high"].max()), ylim=(n_rows - 0.4, -0.6))
            axes.locator_params(axis="x", nbins=4)
            axes.grid()
        figure.supxlabel("Cosine with the camp's axis (95% interval over fits)", size="medium")
    return figure
