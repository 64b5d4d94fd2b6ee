"""Each camp's words, ranked."""

from collections.abc import Iterator, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tweetvote.plots.fonts import FontFile
from tweetvote.plots.notice import notice
from tweetvote.plots.style import (
    INK,
    WIDTH,
    camp_colour,
    canvas,
    grid_shape,
    grow,
    text_height,
    wrap,
)


def separating_words(
    table: pd.DataFrame, camps: Sequence[str] = (), font: FontFile = None
) -> Figure:
    """A panel of bars for each camp in a `contrast.separating_words` table.

    `camps` is the study's order of camps, which sets the colours; by default it is the table's.
    """
    if table.empty:
        return notice("No word separates the camps by more than chance would.")
    camps = list(camps) or list(table["camp"].unique())
    with canvas(0.3, [*camps, *table["word"]], font) as figure:
        for axes, ours, colour in word_panels(figure, table, camps):
            axes.barh(range(len(ours)), ours["z"], height=0.7, color=colour)
            axes.set_xlim(0, 1.03 * table["z"].max())
        label = "How far the word sets the camp's users apart (z of the log-odds ratio)"
        figure.supxlabel(label, size="medium")
    return figure


def word_panels(
    figure: Figure, table: pd.DataFrame, camps: Sequence[str]
) -> Iterator[tuple[Axes, pd.DataFrame, str]]:
    """For each camp: axes with a row for each of its words, its part of `table`, and its colour."""
    down, across = grid_shape(len(camps), 3)
    width, n_rows = WIDTH / across, table["camp"].value_counts().max()
    titles = [wrap(camp, width / 2 - 0.2, 4, weight="bold") for camp in camps]
    grow(figure, down * (0.18 * n_rows + 0.45 + text_height(*titles)))
    for position, camp in enumerate(camps):
        axes = figure.add_subplot(down, across, position + 1, title=titles[position])
        ours = table[table["camp"] == camp]
        words = [wrap(word, width / 2, max_lines=1) for word in ours["word"]]
        axes.set_yticks(range(len(ours)), words, color=INK, size="medium")
        axes.set_ylim(n_rows - 0.4, -0.6)
        axes.locator_params(axis="x", nbins=4)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        yield axes, ours, camp_colour(position)
