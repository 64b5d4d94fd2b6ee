"""Candidates' terms, places and ties."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from tweetvote.plots.fonts import FontFile
from tweetvote.plots.measures import scores
from tweetvote.plots.style import MUTED, RULE, add_key, camp_colour, canvas, styled, wrap
from tweetvote.plots.words import separating_words

Groups = Mapping[str, pd.Index]
MARKERS = "os^DvP"  # so that the groups differ in grey print too


def terms(table: pd.DataFrame, groups: Sequence[str], font: FontFile = None) -> Figure:
    """A panel of bars for each group in a `defining_terms` table."""
    bars = table.rename(columns={"group": "camp", "term": "word", "divergence": "z"})
    figure = separating_words(bars, groups, font)
    with styled(font=font):
        figure.supxlabel("The term's part in the divergence from the corpus (nats)", size="medium")
    return figure


def intervals(
    table: pd.DataFrame, columns: Mapping[str, str], rows: str = "", font: FontFile = None
) -> Figure:
    """A panel of values with intervals for each of `columns`; `rows` says what the rows are."""
    figure = scores(table, columns, font)
    figure.axes[0].yaxis.label.set_text(rows)
    return figure


def scale(
    position: pd.Series, ideology: pd.Series, groups: Groups, font: FontFile = None
) -> Figure:
    """The language scale, between the first two groups, against an outside score."""
    first, second = list(groups)[:2]
    with canvas(4, groups, font) as figure:
        axes = figure.subplots()
        axes.axhline(0, color=MUTED, linewidth=0.8, linestyle=":")
        _dots(figure, axes, pd.DataFrame({"x": ideology, "y": position}).dropna(), groups, 14)
        ends = wrap(f"{first} below 0, {second} above", 3.3)
        axes.set(xlabel="Ideology score", ylabel=f"Language scale (nats)\n{ends}")
    return figure


def graph(
    follows: pd.DataFrame, places: pd.DataFrame, groups: Groups, font: FontFile = None
) -> Figure:
    """The ties among the candidates in `places`. A dot's area grows with its in-degree."""
    ties = follows.loc[places.index, places.index].to_numpy()
    ends = places.to_numpy()[np.argwhere(np.triu(ties | ties.T))]
    opacity = float(np.clip(15 / np.sqrt(len(ends)) - 0.04, 0.02, 0.6))
    with canvas(5.5, groups, font) as figure:
        axes = figure.subplots()
        lines = LineCollection(list(ends), colors=MUTED, linewidths=0.35, alpha=opacity)
        lines.set(rasterized=True, zorder=0)
        axes.add_collection(lines)
        followed = ties.sum(axis=0)
        _dots(figure, axes, places, groups, 8 + 50 * followed / followed.max())
        axes.set_axis_off()
    return figure


def _dots(
    figure: Figure, axes: Axes, places: pd.DataFrame, groups: Groups, area: float | np.ndarray
) -> None:
    """Draw each candidate once, as the last group that holds them, so that factions show."""
    places, key = places.assign(area=area, group=-1), {}
    for position, members in enumerate(groups.values()):
        places.loc[places.index.isin(members), "group"] = position
    for position, part in places.groupby("group"):
        key[[*groups, "In no group"][position]] = axes.scatter(
            *(part["x"], part["y"], part["area"]),
            color=camp_colour(position) if position >= 0 else RULE,
            marker=MARKERS[position % len(MARKERS)],
            edgecolors="white",
            linewidths=0.3,
        )
    add_key(figure, list(key.values()), list(key), "upper")
