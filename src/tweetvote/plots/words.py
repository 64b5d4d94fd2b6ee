"""The words that separate the camps."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from tweetvote.plots.fonts import FontFile
from tweetvote.plots.notice import notice
from tweetvote.plots.style import INK, WIDTH, camp_colour, canvas, grow, text_height, wrap


def separating_words(
    table: pd.DataFrame, camps: Sequence[str] = (), font: FontFile = None
) -> Figure:
    """A panel of bars for each camp in a `contrast.separating_words` table.

    `camps` is the study's order of camps, which sets the colours; by default it is the table's.
    """
    if table.empty:
        return notice("No word separates the camps by more than chance would.")
    camps = list(camps) or list(table["camp"].unique())
    across = 2 if len(camps) in (2, 4) else min(len(camps), 3)
    down, width = -(-len(camps) // across), WIDTH / across
    n_rows = table.groupby("camp").size().max()
    with canvas(0.3, [*camps, *table["word"]], font) as figure:
        titles = [wrap(camp, width / 2 - 0.2, 4, weight="bold") for camp in camps]
        grow(figure, down * (0.18 * n_rows + 0.45 + text_height(*titles)))
        for position, camp in enumerate(camps):
            axes = figure.add_subplot(down, across, position + 1, title=titles[position])
            ours = table[table["camp"] == camp]
            words = [wrap(word, width / 2, max_lines=1) for word in ours["word"]]
            axes.barh(range(len(ours)), ours["z"], height=0.7, color=camp_colour(position))
            axes.set_yticks(range(len(ours)), words, color=INK, size="medium")
            axes.set(xlim=(0, 1.03 * table["z"].max()), ylim=(n_rows - 0.4, -0.6))
            axes.locator_params(axis="x", nbins=4)
            axes.tick_params(axis="y", length=0)
            axes.grid(axis="x")
        label = "How far the word sets the camp's users apart (z of the log-odds ratio)"
        figure.supxlabel(label, size="medium")
    return figure
