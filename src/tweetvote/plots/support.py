"""The camps' shares: overall, over time, by group and against a real result."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tweetvote.plots.events import Events, add_marks_key, draw_marks, event_marks
from tweetvote.plots.fonts import FontFile
from tweetvote.plots.notice import notice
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
from tweetvote.plots.timeline import label_days

COUNTED: dict[str, Any] = {"marker": "o", "markerfacecolor": "white", "linestyle": ""}
CORRECTED: dict[str, Any] = {"marker": "o", "linestyle": ""}
DIAGONAL: dict[str, Any] = {"color": MUTED, "linewidth": 0.8, "linestyle": "--"}
NO_GROUPS = "No group has enough users for a share."
MAX_GROUPS = 60


def shares(table: pd.DataFrame, font: FontFile = None) -> Figure:
    """Each camp's counted share beside the corrected one, from `shares.estimate`."""
    with canvas(0.6, table.index, font) as figure:
        names = [wrap(camp, 1.8) for camp in table.index]
        grow(figure, len(names) * (text_height(*names) + 0.35))
        axes = figure.subplots()
        for row, (counted, corrected, low, high) in enumerate(_values(table).T):
            colour = camp_colour(row)
            axes.plot(counted, row - 0.18, color=colour, clip_on=False, **COUNTED)
            axes.plot(corrected, row + 0.18, color=colour, clip_on=False, **CORRECTED)
            axes.hlines(row + 0.18, low, high, color=colour)
            labels = f"{counted:.1%}", f"{corrected:.1%} ({100 * low:.1f}–{100 * high:.1f})"
            for label, y, x in zip(labels, (-0.18, 0.18), (counted, corrected), strict=True):
                if np.isfinite(x):
                    where = axes.get_yaxis_transform()
                    axes.text(1.02, row + y, label, transform=where, va="center")
        axes.set_yticks(range(len(names)), names, color=INK, size="medium")
        axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5), xlabel="Share of classified accounts")
        percent(axes.xaxis)
        _key(figure, table["corrected"])
    return figure


def shares_over_time(table: pd.DataFrame, events: Events, font: FontFile = None) -> Figure:
    """A `shares.by_group` table whose groups are the first days of periods, above its users."""
    if table.empty:
        return notice(NO_GROUPS)
    table = table.assign(group=pd.DatetimeIndex(table["group"]).tz_localize(None))
    users = table.groupby("group")["users"].first()
    step = users.index.diff().min().days if len(users) > 1 else 1
    calendar = pd.date_range(users.index[0], users.index[-1] + pd.Timedelta(days=max(step - 1, 0)))
    marks, camps = event_marks(events, calendar), list(table["camp"].unique())
    with canvas(4.2, [*camps, *(mark.name for mark in marks)], font) as figure:
        above, below = figure.subplots(2, sharex=True, height_ratios=[3, 1])
        middles = date2num(users.index) + max(step - 1, 0) / 2
        # A period that was left out must show as a gap, not as a line drawn across it.
        gaps = np.flatnonzero(np.diff(middles) > 1.5 * step) + 1
        days = np.insert(middles, gaps, np.nan)
        for position, camp in enumerate(camps):
            values = _values(table[table["camp"] == camp].sort_values("group"))
            counted, corrected, low, high = np.insert(values, gaps, np.nan, axis=1)
            line = {"color": camp_colour(position), "markersize": 3.5 if len(users) < 60 else 1.5}
            # Side by side, so that one camp's interval does not hide another's.
            x = days + 0.07 * max(step, 1) * (position - (len(camps) - 1) / 2)
            above.vlines(x, low, high, color=line["color"], alpha=0.6, linewidth=1)
            above.plot(x, counted, **COUNTED | line | {"linestyle": ":", "linewidth": 0.8})
            above.plot(x, corrected, **CORRECTED | line | {"linestyle": "-"})
        lowest, highest = np.nanpercentile(_values(table), [0, 100])
        above.set_ylim(max(lowest - 0.1, -0.02), min(highest + 0.1, 1.02))
        above.set_ylabel("Share of classified accounts")
        percent(above.yaxis)
        below.bar(middles, users, width=0.8 * max(step, 1), color=MUTED)
        label_days(below, users.reindex(calendar.union(users.index), fill_value=0), WIDTH - 1.2)
        below.yaxis.set_major_locator(MaxNLocator(3, integer=True, steps=[1, 2, 5, 10]))
        below.set_ylabel("Accounts")
        figure.align_ylabels()
        grow(figure, draw_marks(above, marks, WIDTH - 1.2))
        _key(figure, table["corrected"], camps)
        add_marks_key(figure, marks)
    return figure


def shares_by_group(table: pd.DataFrame, font: FontFile = None) -> Figure:
    """A `shares.by_group` table: a panel a camp, and a row for each of the 60 largest groups."""
    if table.empty:
        return notice(NO_GROUPS)
    camps = list(table["camp"].unique())
    first = table[table["camp"] == camps[0]]
    shown = first.nlargest(MAX_GROUPS, "users").sort_values(["corrected", "counted"])[::-1]
    bands, across = grid_shape(len(camps), 4)
    with canvas(0.7 * bands, [*camps, *map(str, shown["group"])], font) as figure:
        pairs = zip(shown["group"], shown["users"], strict=True)
        names = [f"{wrap(str(group), 1.5, max_lines=1)} ({users:,})" for group, users in pairs]
        width = (WIDTH - 0.6 - max(map(text_width, names))) / across - 0.3
        titles = [wrap(camp, width, weight="bold") for camp in camps]
        grow(figure, bands * (max(0.17 * len(names), 1.3) + text_height(*titles)))
        rows = np.arange(len(names))
        for position, camp in enumerate(camps):
            axes = figure.add_subplot(bands, across, position + 1, title=titles[position])
            ours = table[table["camp"] == camp].set_index("group").loc[shown["group"]]
            counted, corrected, low, high = _values(ours)
            colour = camp_colour(position)
            axes.hlines(rows, low, high, color=colour, linewidth=1)
            axes.plot(counted, rows, color=colour, **COUNTED)
            axes.plot(corrected, rows, color=colour, **CORRECTED)
            axes.set_yticks(rows, names, color=INK)
            axes.set(xlim=(-0.03, 1.03), ylim=(len(rows) - 0.5, -0.5))
            axes.set_ylabel("Group (accounts)", visible=not position % across)
            axes.tick_params(labelleft=not position % across)
            percent(axes.xaxis, 5 if across == 2 else 2)
            axes.grid(axis="y")
        cut = f", in the {len(shown)} largest of {len(first):,} groups" * (len(first) > len(shown))
        figure.supxlabel(f"Share of classified accounts{cut}", size="medium")
        _key(figure, table["corrected"])
    return figure


def shares_against_result(
    table: pd.DataFrame, camp: str, camps: Sequence[str], font: FontFile = None
) -> Figure:
    """Each group's counted and corrected share against its vote, from `shares.against_result`."""
    if table.empty:
        return notice("No group has both enough users and a result.")
    colour = camp_colour(list(camps).index(camp))
    with canvas(3.9, [camp, *map(str, table["group"])], font) as figure:
        left, right = figure.subplots(1, 2, sharex=True, sharey=True)
        right.vlines(table["result"], table["low"], table["high"], color=colour, alpha=0.35)
        for axes, name, style in ((left, "counted", COUNTED), (right, "corrected", CORRECTED)):
            axes.plot([0, 1], [0, 1], **DIAGONAL)
            axes.plot(table["result"], table[name], color=colour, **style)
            _name_furthest(axes, table, name)
            axes.set_title(f"{name.capitalize()}\n{_fit(table[name], table['result'])}")
            axes.set(xlim=(0, 1), ylim=(-0.02, 1.02))
            axes.set_xlabel(wrap(f"Share of the vote: {camp}", 3))
            percent(axes.xaxis)
            percent(axes.yaxis)
        left.set_ylabel(wrap(f"Share of classified accounts: {camp}", 2.7))
        key = {"Accounts match the vote": Line2D([], [], **DIAGONAL)}
        if table["corrected"].notna().any():
            key["95% interval"] = Line2D([], [], color=colour, alpha=0.35)
        add_key(figure, list(key.values()), list(key), "upper")
    return figure


def percent(axis: Axis, n_steps: int = 5) -> None:
    axis.set_major_locator(MaxNLocator(n_steps + 1, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axis.grid(True)


def _name_furthest(axes: Axes, table: pd.DataFrame, share: str) -> None:
    """Name the group that lies furthest from the diagonal, on the side away from the others."""
    if (gaps := (table[share] - table["result"]).dropna()).empty:
        return
    row = table.loc[gaps.abs().idxmax()]
    is_above = row[share] > row["result"]
    axes.annotate(
        wrap(str(row["group"]), 1.4, 2, size=7.5),
        (row["result"], row[share]),
        (0.03, min(row[share] + 0.25, 1)) if is_above else (0.97, max(row[share] - 0.2, 0.1)),
        ha="left" if is_above else "right",
        va="top",
        size=7.5,
        arrowprops={"arrowstyle": "-", "color": MUTED, "linewidth": 0.6, "shrinkB": 4},
    )


def _fit(share: pd.Series, result: pd.Series) -> str:
    if share.isna().all():
        return "none is given"
    error = f"mean gap {100 * (share - result).abs().mean():.1f} points"
    varied = len(share) > 2 and share.nunique() > 1 and result.nunique() > 1
    return f"r = {share.corr(result):.2f}, {error}" if varied else error


def _values(table: pd.DataFrame) -> np.ndarray:
    return table[["counted", "corrected", "corrected_low", "corrected_high"]].to_numpy(float).T


def _key(figure: Figure, corrected: pd.Series, camps: Sequence[str] = ()) -> None:
    handles = [
        *(Patch(color=camp_colour(i)) for i in range(len(camps))),
        Line2D([], [], color=INK, **COUNTED),
    ]
    labels = [*camps, "Counted (no corrected share is given)"]
    if corrected.notna().any():
        handles.append(Line2D([], [], color=INK, marker="o"))
        labels[-1:] = ["Counted", "Corrected, 95% interval"]
    add_key(figure, handles, labels, "upper")
