"""How well classifiers and topic models score."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from tweetvote.plots.fonts import FontFile
from tweetvote.plots.style import (
    INK,
    MUTED,
    WIDTH,
    add_key,
    camp_colour,
    canvas,
    grid_shape,
    grow,
    text_height,
    text_width,
    wrap,
)

# Camps own the colours, so these are told apart by shape.
OURS = {"marker": "o", "linestyle": "", "color": INK}
PAPERS = {"marker": "D", "linestyle": "", "color": MUTED, "markerfacecolor": "none"}
CHOSEN: dict[str, Any] = {"color": MUTED, "linewidth": 0.8, "linestyle": ":"}
CURVES: dict[str, dict[str, Any]] = {
    "average": {"marker": "o", "linestyle": "-"},
    "c@10": {"marker": "^", "linestyle": "--", "markerfacecolor": "white"},
    "c@20": {"marker": "s", "linestyle": "-.", "markerfacecolor": "white"},
    "c@30": {"marker": "x", "linestyle": ":"},
}


def scores(table: pd.DataFrame, columns: Mapping[str, str], font: FontFile = None) -> Figure:
    """A row for each classifier in `table`, and a panel for each of `columns` (name: axis label).

    A column `name` is drawn with the interval from `name_low` to `name_high`, and beside the
    paper's value, `paper_name`, where the table has these.
    """
    names = [str(name) for name in table.index]
    with canvas(0.5, [*names, *columns.values()], font) as figure:
        names = [wrap(name, 1.8, max_lines=2) for name in names]
        width = (WIDTH - 0.5 - max(map(text_width, names))) / len(columns) - 0.3
        labels = [wrap(label, width) for label in columns.values()]
        grow(figure, len(names) * (text_height(*names) + 0.13) + text_height(*labels))
        panels = figure.subplots(1, len(columns), sharey=True, squeeze=False)[0]
        rows, n_steps = np.arange(len(table)), int(np.clip(width / 0.3, 2, 8))
        key: dict[str, Line2D] = {}
        for axes, name, label in zip(panels, columns, labels, strict=True):
            parts = table.reindex(columns=[name, f"{name}_low", f"{name}_high", f"paper_{name}"])
            value, low, high, paper = parts.to_numpy(float, na_value=np.nan).T
            axes.hlines(rows, low, high, color=INK, linewidth=1.2)
            ours = axes.plot(value, rows, **OURS)[0]
            if np.isfinite(high - low).any():
                key["95% interval"] = Line2D([], [], color=INK, linewidth=1.2)
            if np.isfinite(paper).any():
                key["This study"] = ours
                key["The paper's value"] = axes.plot(paper, rows, **PAPERS, markersize=5.5)[0]
            if not np.isfinite([value, paper]).any():
                _say_unmeasured(axes)
            else:
                axes.locator_params(axis="x", nbins=n_steps, steps=[1, 2, 5, 10])
            axes.ticklabel_format(axis="x", useOffset=False)
            axes.margins(x=0.08)
            axes.set_xlabel(label)
            axes.grid()
        panels[0].set_yticks(rows, names, color=INK, size="medium")
        panels[0].set(ylim=(len(table) - 0.5, -0.5), ylabel="Classifier")
        if key:
            add_key(figure, list(key.values()), list(key), "upper")
    return figure


def _say_unmeasured(axes: Axes) -> None:
    axes.set_xticks([])
    axes.text(0.5, 0.5, "Not\nmeasured", transform=axes.transAxes, ha="center", va="center")


def coherence(curves: pd.DataFrame, chosen: Mapping[str, int], font: FontFile = None) -> Figure:
    """Figure B. `curves` has the columns camp, k, average, c@10, c@20, c@30 and mixing.

    `chosen` gives each camp's K, in the study's order of camps, which sets the colours.
    """
    bands, across = grid_shape(len(chosen), 4)
    width = (WIDTH - 0.3) / across - 0.65
    drawn = [name for name in CURVES if curves[name].notna().any()]
    with canvas(3.9 * bands, chosen, font) as figure:
        titles = [f"{wrap(camp, width, 6, weight='bold')}\nK = {k}" for camp, k in chosen.items()]
        grow(figure, bands * text_height(*titles))
        grid = figure.add_gridspec(2 * bands, across, height_ratios=[3, 2] * bands)
        for position, (camp, k) in enumerate(chosen.items()):
            band, column = divmod(position, across)
            first: Any = figure.axes[:2] or [None, None]  # one scale for all camps
            above = figure.add_subplot(grid[2 * band, column], sharey=first[0])
            below = figure.add_subplot(grid[2 * band + 1, column], sharex=above, sharey=first[1])
            above.set_title(titles[position])
            curve, colour = curves[curves["camp"] == camp].sort_values("k"), camp_colour(position)
            for name in drawn:
                above.plot(curve["k"], curve[name], color=colour, linewidth=1.1, **CURVES[name])
            below.plot(curve["k"], curve["mixing"], color=colour, marker="o", linewidth=1.1)
            below.xaxis.set_major_locator(
                MaxNLocator(int(width / 0.3), integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
            )
            below.set_xlabel("Number of topics, K")
            above.tick_params(labelbottom=False)
            for axes, label in ((above, "Coherence"), (below, "Mixing degree")):
                axes.axvline(k, **CHOSEN)
                axes.set_ylabel("" if column else label)
                axes.ticklabel_format(axis="y", useOffset=False, style="plain")
                axes.grid(axis="y")
        figure.align_ylabels()
        handles = [Line2D([], [], color=INK, linewidth=1.1, **CURVES[name]) for name in drawn]
        labels = [name.replace("average", "Average") for name in drawn]
        add_key(figure, [*handles, Line2D([], [], **CHOSEN)], [*labels, "Chosen K"], "upper")
    return figure
