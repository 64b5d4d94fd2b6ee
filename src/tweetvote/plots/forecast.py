"""District forecasts: their scores, their bigrams, their course and their map."""

import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PatchCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.dates import AutoDateLocator, num2date
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import PercentFormatter

from tweetvote.plots import measures
from tweetvote.plots.fonts import FontFile
from tweetvote.plots.style import INK, MUTED, RULE, WIDTH, add_key, camp_colour, canvas, wrap

Point = tuple[float, float]

_US = """
AK .. .. .. .. .. .. .. .. .. ME
.. .. .. .. .. WI .. .. .. VT NH
WA ID MT ND MN IL MI .. NY MA RI
OR NV WY SD IA IN OH PA NJ CT ..
CA UT CO NE MO KY WV VA MD DE ..
.. AZ NM KS AR TN NC SC DC .. ..
HI .. .. OK LA MS AL GA .. .. ..
.. .. .. TX .. .. .. .. FL .. ..
"""
US_GRID = {
    state: (column, row)
    for row, line in enumerate(_US.strip().splitlines())
    for column, state in enumerate(line.split())
    if state != ".."
}
_COLOURS = LinearSegmentedColormap.from_list("", [camp_colour(1), "#e6e6e6", camp_colour(0)])


def scores(table: pd.DataFrame, font: FontFile = None) -> Figure:
    """A row for each forecast, and a panel for each measure that `table` has."""
    labels = {
        "accuracy": "Winners named (%)",
        "error": "Mean error (points)",
        "gain": "Gain on its baseline (points)",
        "local_gain": "Local gain (points)",
    }
    table = table.assign(**100 * table.filter(like="accuracy"))
    figure = measures.scores(table, {key: labels[key] for key in labels if key in table}, font)
    figure.axes[0].set_ylabel("")
    for axes in figure.axes[-2:]:
        axes.axvline(0, **measures.CHOSEN)
    return figure


def influence(table: pd.DataFrame, parties: Sequence[str], font: FontFile = None) -> Figure:
    """A bar for each bigram, towards the party that it favours."""
    values = table["influence"].sort_values()
    with canvas(0.7 + 0.19 * len(values), [*values.index, *parties], font) as figure:
        axes = figure.subplots()
        axes.barh(range(len(values)), values, color=[camp_colour(int(v < 0)) for v in values])
        labels = [wrap(bigram, 2.6, max_lines=1) for bigram in values.index]
        axes.set_yticks(range(len(values)), labels, color=INK, size="medium")
        axes.axvline(0, color=MUTED, linewidth=0.8)
        axes.set(xlabel="Influence on the forecast share (points)", ylim=(-0.7, len(values) - 0.3))
        axes.grid(axis="x")
        handles = [Patch(color=camp_colour(side)) for side in (1, 0)]
        add_key(
            figure, handles, [f"Favours the {party} candidate" for party in parties[::-1]], "upper"
        )
    return figure


def day_by_day(
    daily: pd.DataFrame, days: pd.DataFrame, baseline: str, party: str, font: FontFile = None
) -> Figure:
    """Each race's forecast (a row of `daily`), and the mean error if the results are known."""
    is_scored = bool(days["error"].notna().any())
    with canvas(3, [party], font) as figure:
        panels = figure.subplots(1, 1 + is_scored, sharex=True, squeeze=False)[0]
        panels[0].plot(daily.T, color=MUTED, linewidth=0.4, alpha=0.25)
        panels[0].axhline(0.5, **measures.CHOSEN)
        panels[0].set_ylabel(wrap(f"Forecast {party} share", 2.4))
        panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        key = {"One race": Line2D([], [], color=RULE, linewidth=0.8)}
        key["Our forecast (mean over races)"] = panels[0].plot(days["mean_share"], color=INK)[0]
        if is_scored:
            panels[1].plot(days["error"], color=INK)
            key[f"Baseline: {baseline.lower()}"] = panels[1].plot(
                days["baseline_error"], "--", color=MUTED
            )[0]
            top = 1.1 * days[["error", "baseline_error"]].max(axis=None)
            panels[1].set(ylabel="Mean error (points)", ylim=(0, top))
            panels[1].grid(axis="y")
        panels[0].xaxis.set_major_locator(AutoDateLocator(minticks=2, maxticks=6))
        panels[0].xaxis.set_major_formatter(lambda x, _: f"{num2date(x):%d %b}".lstrip("0"))
        add_key(figure, list(key.values()), list(key), "upper")
    return figure


def tile_map(share: pd.Series, is_wrong: pd.Series, party: str, font: FontFile = None) -> Figure:
    """A tile for each district of `share`, which is empty where there is no forecast.

    Districts named like CO-7 are grouped by what precedes the hyphen; US states form a map.
    """
    corners, labels = _tile_layout(share.index)
    width, height = np.max(list(corners.values()), axis=0) + 1.2
    inches = min((WIDTH - 0.2) / width, 5.5 / height, 0.7)  # of one tile
    with canvas(height * inches + 0.8, [*corners, party], font) as figure:
        axes = figure.subplots()
        for name, (left, top) in labels.items():
            axes.text(left, top - 0.1, wrap(name, 3 * inches, 1, size=7), size=7, va="bottom")
        for name, (left, top) in corners.items() if inches > 0.35 else ():
            label = wrap(name.rpartition("-")[2], 0.82 * inches, 2, size=5.5)
            axes.text(left + 0.04, top + 0.05, label, size=5.5, va="top")
        scale = ScalarMappable(Normalize(0.25, 0.75), _COLOURS)
        values = share[list(corners)].to_numpy(float)
        fills = np.where(np.isnan(values)[:, None], 1, scale.to_rgba(values))
        tiles = [Rectangle(corner, 0.88, 0.88) for corner in corners.values()]
        axes.add_collection(
            PatchCollection(tiles, facecolors=fills, edgecolors=RULE, linewidths=0.4)
        )
        key: dict[str, Patch | Line2D] = {"No forecast": Patch(facecolor="white", edgecolor=RULE)}
        if is_wrong.any():
            centres = np.array([corners[name] for name in is_wrong.index[is_wrong]]) + 0.44
            cross: dict = {"color": INK, "markersize": min(40 * inches, 6), "markeredgewidth": 0.8}
            key["Wrong winner"] = axes.plot(*centres.T, "x", **cross)[0]
        axes.set(xlim=(-0.2, width), ylim=(height, 0), aspect="equal")
        axes.set_axis_off()
        bar: dict = {"location": "bottom", "shrink": 0.45, "aspect": 30, "pad": 0.035}
        label = wrap(f"Forecast {party} share", 4)
        figure.colorbar(
            scale, ax=axes, label=label, format=PercentFormatter(1, 0), extend="both", **bar
        )
        add_key(figure, list(key.values()), list(key), "upper")
    return figure


def _tile_layout(districts: pd.Index) -> tuple[dict[str, Point], dict[str, Point]]:
    """The top left corner of each district and of each group, in tiles."""
    groups: dict[str, list[str]] = {}
    for district in sorted(districts, key=lambda name: re.sub(r"\d+", _padded, name)):
        groups.setdefault(district.rpartition("-")[0], []).append(district)
    across = math.ceil(math.sqrt(1.6 * len(groups)))
    is_us = len(groups) > 9 and groups.keys() <= US_GRID.keys()
    places = [
        US_GRID[name] if is_us else (n % across, n // across) for n, name in enumerate(groups)
    ]
    grid = pd.DataFrame(places, list(groups), ["column", "row"])
    sizes = pd.Series({name: len(members) for name, members in groups.items()})
    wide = np.ceil(np.sqrt(sizes))
    # A column is as wide, and a row as tall, as its largest group.
    widths = wide.groupby(grid["column"]).max().clip(lower=3) + 1
    heights = np.ceil(sizes / wide).groupby(grid["row"]).max() + 1.8
    lefts, tops = widths.cumsum() - widths, heights.cumsum() - heights + 1.3
    labels = {name: (lefts[column], tops[row]) for name, column, row in grid.itertuples()}
    corners = {
        district: (left + n % wide[name], top + n // wide[name])
        for name, (left, top) in labels.items()
        for n, district in enumerate(groups[name])
    }
    return corners, labels


def _padded(number: re.Match) -> str:
    return number[0].zfill(6)
