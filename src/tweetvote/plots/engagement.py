"""How well engagement is predicted, and what goes with more of it."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tweetvote.plots.fonts import FontFile
from tweetvote.plots.style import INK, MUTED, add_key, camp_colour, camp_marker, canvas, grow, wrap

REFERENCES = {"weekday": ", against Monday", "area": ", against no area"}


def scores(table: pd.DataFrame, font: FontFile = None) -> Figure:
    """Each model's R², from `prediction.compare`."""
    return _dots(table.reset_index(), "model", "r2", "R² on later posts (log counts)", [], font)


def importance(table: pd.DataFrame, font: FontFile = None) -> Figure:
    """Each feature's importance, from `prediction.importance`."""
    table = table.rename({"past": "author's past", "area": "policy area"}).reset_index()
    label = "R² lost by shuffling (log scale above 0.01)"
    return _dots(table, "feature", "loss", label, [], font, linear_below=0.01)


def effects(table: pd.DataFrame, parties: list[str], font: FontFile = None) -> Figure:
    """Rows of `effects.estimate`, all of one kind. The order of `parties` sets the colours."""
    kind = table["kind"].iloc[0]
    if kind == "area":  # unlike weekdays, areas have no order of their own
        means = table.groupby("term")["effect"].transform("mean")
        table = table.loc[means.sort_values(ascending=False, kind="stable").index]
    table = table.replace({"term": {"Sentiment, +1": "Sentiment, one unit up"}})
    label = f"Change in log(1 + count){REFERENCES.get(kind, '')}"
    return _dots(table, "term", "effect", label, parties, font)


def _dots(
    table: pd.DataFrame,
    row: str,
    value: str,
    label: str,
    parties: list[str],
    font: FontFile,
    linear_below: float = 0,
) -> Figure:
    """A panel for each target, with a dot and an interval for each row and party."""
    names, targets = pd.Index(table[row].unique()), table["target"].unique()
    drawn = [party for party in parties if party in set(table["party"])]
    with canvas(0.8, [*names, *drawn], font) as figure:
        grow(figure, len(names) * (0.14 + 0.07 * max(len(drawn), 1)))
        panels = figure.subplots(1, len(targets), sharex=True, sharey=True, squeeze=False)[0]
        if linear_below:
            panels[0].set_xscale("symlog", linthresh=linear_below)
            panels[0].xaxis.set_major_formatter("{x:g}")
        else:
            panels[0].locator_params(axis="x", nbins=7, steps=[1, 2, 5, 10])
        key = {}
        for axes, target in zip(panels, targets, strict=True):
            for place, party in enumerate(drawn or [""]):
                part, colour, marker = table[table["target"] == target], INK, "o"
                if party:
                    part, position = part[part["party"] == party], parties.index(party)
                    colour, marker = camp_colour(position), camp_marker(position)
                y = names.get_indexer(part[row]) + 0.6 * ((place + 0.5) / max(len(drawn), 1) - 0.5)
                axes.hlines(y, part[f"{value}_low"], part[f"{value}_high"], colour, linewidth=1.1)
                key[party] = axes.plot(part[value], y, marker, color=colour, markersize=4)[0]
            axes.axvline(0, color=MUTED, linewidth=0.8)
            axes.set(title=target.capitalize(), xlabel=label)
            axes.grid()
        labels = [wrap(name[:1].upper() + name[1:], 2.2, max_lines=1) for name in names]
        panels[0].set_yticks(np.arange(len(names)), labels, color=INK, size="medium")
        panels[0].set_ylim(len(names) - 0.5, -0.5)
        if drawn:
            add_key(figure, list(key.values()), drawn, "upper")
    return figure
