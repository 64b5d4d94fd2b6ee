"""Posts a day."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from tweetvote.plots.events import Events, add_marks_key, draw_marks, event_marks
from tweetvote.plots.fonts import FontFile
from tweetvote.plots.style import WIDTH, add_key, camp_colour, canvas, grow

DASHES = ("-", "--", "-.", ":")  # a new one after every fourth camp
TICK_STEPS = {
    "{0.day} {0:%b}": ("D", "2D", "4D", "7D", "14D", "MS"),
    "{0:%b %Y}": ("2MS", "QS", "2QS"),
    "{0:%Y}": ("YS", "2YS", "5YS", "10YS", "50YS"),
}


def volume(daily: pd.DataFrame, events: Events, font: FontFile = None) -> Figure:
    """Figure 3. `daily` has a row for every calendar day and a column of counts for each camp."""
    marks = event_marks(events, daily.index)
    with canvas(3.2, [*daily.columns, *(mark.name for mark in marks)], font) as figure:
        axes = figure.subplots()
        lines = [draw_days(axes, daily[camp], camp_colour(i)) for i, camp in enumerate(daily)]
        for position, line in enumerate(lines):
            line.set(linestyle=DASHES[position // 4 % len(DASHES)])
        label_days(axes, daily, WIDTH - 1.2)
        grow(figure, draw_marks(axes, marks, WIDTH - 1.2))
        add_key(figure, lines, list(daily.columns), "upper")
        add_marks_key(figure, marks)
    return figure


def draw_days(axes: Axes, counts: pd.Series, colour: str) -> Line2D:
    marker = "o" if len(counts) <= 7 else ""  # one day alone makes no line
    days = date2num(counts.index.date)
    return axes.plot(days, counts.to_numpy(float), color=colour, marker=marker)[0]


def label_days(axes: Axes, counts: pd.DataFrame | pd.Series, width: float) -> None:
    """Scale and label axes, at least `width` wide, that show these daily counts."""
    first, last = counts.index[0].date(), counts.index[-1].date()
    margin = max(0.5, 0.02 * len(counts))
    axes.set_xlim(date2num(first) - margin, date2num(last) + margin)
    options = (
        (pattern, pd.date_range(first, last, freq=step))
        for pattern, steps in TICK_STEPS.items()
        for step in steps
    )
    pattern, ticks = next(
        (pattern, ticks)
        for pattern, ticks in options
        if len(ticks) <= min(10, max(3, width / (0.06 * len(pattern.format(last)) + 0.12)))
    )
    axes.set_xticks(date2num(ticks.date), [pattern.format(tick) for tick in ticks])
    years = str(first.year) if first.year == last.year else f"{first.year}–{last.year}"
    axes.set_xlabel(f"Day ({years})")

    axes.set_ylim(0, 1.06 * max(1, counts.max(axis=None)))
    axes.yaxis.set_major_locator(MaxNLocator(int(width) + 3, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set_ylabel("Posts a day")
    axes.grid(axis="y")
