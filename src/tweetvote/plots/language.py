"""Candidates' terms, places and ties."""

from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy import sparse

from tweetvote.companions.winners import BACKGROUND, GUESS
from tweetvote.plots.fonts import FontFile
from tweetvote.plots.measures import CHOSEN, scores
from tweetvote.plots.notice import notice
from tweetvote.plots.style import MUTED, add_key, camp_colour, camp_marker, canvas, wrap
from tweetvote.plots.words import word_panels

Groups = Mapping[str, pd.Index]


def terms(table: pd.DataFrame, groups: Sequence[str], font: FontFile = None) -> Figure:
    """A panel of bars for each group in a `defining_terms` table."""
    if table.empty:
        return notice("No term sets a group apart from the corpus.")
    words = table.rename(columns={"group": "camp", "term": "word"})
    label = "The term's part in the divergence from the corpus (nats; the panels' scales differ)"
    with canvas(0.3, [*groups, *words["word"]], font) as figure:
        # Small groups are far from the corpus, and on one scale would dwarf the major parties.
        for axes, ours, colour in word_panels(figure, words, groups):
            axes.barh(range(len(ours)), ours["divergence"], height=0.7, color=colour)
        figure.supxlabel(label, size="medium")
    return figure


def distance(table: pd.DataFrame, font: FontFile = None) -> Figure:
    """The mean divergence at each network distance, from `by_distance`."""
    label = "Mean symmetric divergence of two candidates (nats)"
    figure = scores(table.rename(str.capitalize), {"divergence": label}, font)
    figure.axes[0].yaxis.label.set_text("Steps apart")
    return figure


def winners(table: pd.DataFrame, font: FontFile = None) -> Figure:
    """Rows of `winners.compare`: each model's accuracy, and its gain if it adds variables."""
    points = 100 * table.filter(regex="accuracy|gain")
    points.loc[table.index.isin([GUESS, BACKGROUND]), ["gain", "gain_low", "gain_high"]] = np.nan
    labels = {"accuracy": "Outcomes called rightly (%)", "gain": "Gain on the background (points)"}
    figure = scores(points.rename(str.capitalize), labels, font)
    figure.axes[0].set_ylabel("")
    figure.axes[1].axvline(0, **CHOSEN)
    return figure


def scale(
    position: pd.Series, ideology: pd.Series, groups: Groups, font: FontFile = None
) -> Figure:
    """The language scale, between the first two groups, against an outside score."""
    first, second = list(groups)[:2]
    with canvas(4, groups, font) as figure:
        axes = figure.subplots()
        axes.axhline(0, **CHOSEN)
        _dots(figure, axes, pd.DataFrame({"x": ideology, "y": position}).dropna(), groups, 22)
        ends = wrap(f"← sounds {first}, sounds {second} →", 3.3)
        axes.set(xlabel="Outside score of ideology", ylabel=f"Language scale (nats)\n{ends}")
    return figure


def graph(
    follows: nx.DiGraph, places: pd.DataFrame, groups: Groups, font: FontFile = None
) -> Figure:
    """The ties among the candidates in `places`. A dot's area grows with its in-degree."""
    ties = nx.to_scipy_sparse_array(follows, list(places.index))
    ends = places.to_numpy()[np.transpose(sparse.triu(ties + ties.T).nonzero())]
    opacity = float(np.clip(22 / np.sqrt(len(ends)) - 0.08, 0.02, 0.9))
    with canvas(5.5, groups, font) as figure:
        axes = figure.subplots()
        lines = LineCollection(list(ends), colors="#999999", linewidths=0.35, alpha=opacity)
        lines.set(rasterized=True, zorder=0)
        axes.add_collection(lines)
        followed = ties.sum(axis=0)
        _dots(figure, axes, places, groups, 14 + 50 * followed / followed.max())
        axes.set_axis_off()
    return figure


def _dots(
    figure: Figure, axes: Axes, places: pd.DataFrame, groups: Groups, area: float | np.ndarray
) -> None:
    """Draw each candidate once, as the last group that holds them, so that factions show."""
    places, key = places.assign(area=area, group=len(groups)), {}
    for position, members in enumerate(groups.values()):
        places.loc[places.index.isin(members), "group"] = position
    for position, part in places.groupby("group"):
        colour = camp_colour(position) if position < len(groups) else MUTED
        look: dict = {"color": colour, "marker": camp_marker(position)}
        axes.scatter(part["x"], part["y"], part["area"], edgecolors="white", lw=0.3, **look)
        key[[*groups, "All others"][position]] = Line2D([], [], linestyle="", **look)
    add_key(figure, list(key.values()), list(key), "upper")
