"""Short marks for events above a time axis, and their key."""

import datetime
import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tweetvote.plots.style import LINE_HEIGHT, MUTED, add_key, text_width

Events = Mapping[str, datetime.date]

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
LEADER = {
    "arrowstyle": "-",
    "color": MUTED,
    "linewidth": 0.6,
    "patchA": None,
    "relpos": (0.5, 0),
    "shrinkA": 0,
    "shrinkB": 0,
}
MARK_FONT: dict[str, Any] = {"size": 7.5, "weight": "bold"}


class Mark(NamedTuple):
    symbol: str
    name: str
    day: datetime.date


def event_marks(events: Events, days: pd.DatetimeIndex, *, start: bool = False) -> list[Mark]:
    """A distinct symbol for each event that falls on one of `days`, in order of time."""
    first, last = days[0].date(), days[-1].date()
    marks: list[Mark] = []
    for day, name in sorted((day, name) for name, day in events.items() if first <= day <= last):
        # "S" is always set aside, so that an event has one symbol in all figures.
        taken = {"S", *(mark.symbol for mark in marks)}
        marks.append(Mark(next(s for s in _symbols(name) if s not in taken), name, day))
    return [Mark("S", "Start", first), *marks] if start else marks


def _symbols(name: str) -> Iterator[str]:
    """Best first: the number in "Second debate" or "Round 2", an initial, then longer forms."""
    words = re.findall(r"[^\W_]+", name.lower())
    for word in words:
        if word in ORDINALS:
            yield str(ORDINALS.index(word) + 1)
        elif re.fullmatch(r"[1-9](st|nd|rd|th)?", word):
            yield word[0]
    initials = "".join(word[0].upper() for word in words if word[0].isalpha()) or "E"
    yield initials[0]
    yield initials[:2]
    yield from (f"{initials[0]}{number}" for number in itertools.count(2))


def draw_marks(axes: Axes, marks: Sequence[Mark], width: float) -> float:
    """Mark the events on axes at least `width` wide. Returns the height taken above the axes."""
    if not marks:
        return 0
    gap = (max(text_width(mark.symbol, **MARK_FONT) for mark in marks) + 0.05) / width
    rows = math.ceil(len(marks) * gap)
    left, right = axes.get_xlim()
    for row in range(rows):
        in_row = marks[row::rows]
        days = date2num([mark.day for mark in in_row])
        places = _spread((days - left) / (right - left), gap)
        for mark, day, place in zip(in_row, days, places, strict=True):
            axes.axvline(day, color=MUTED, linewidth=0.6, linestyle=":", zorder=1.8)
            axes.annotate(
                mark.symbol,
                xy=(day, 1),
                xycoords=axes.get_xaxis_transform(),
                xytext=(place, 5 + 72 * LINE_HEIGHT * row),
                textcoords=("axes fraction", "offset points"),
                ha="center",
                va="bottom",
                arrowprops=None if row else LEADER,
                **MARK_FONT,
            )
    return 0.07 + rows * LINE_HEIGHT


def _spread(places: np.ndarray, gap: float) -> np.ndarray:
    """Push sorted places in [0, 1] away from each other until they are `gap` apart."""
    steps = gap * np.arange(len(places))
    pushed_right = np.maximum.accumulate(places - steps)
    pushed_left = np.minimum.accumulate((places - steps)[::-1])[::-1]
    return np.clip((pushed_left + pushed_right) / 2, 0, 1 - steps[-1]) + steps


def add_marks_key(figure: Figure, marks: Sequence[Mark]) -> None:
    if marks:
        labels = [f"{symbol}: {name} ({day.day} {day:%b %Y})" for symbol, name, day in marks]
        blanks = [Line2D([], [], linestyle="") for _ in marks]
        add_key(figure, blanks, labels, "lower", handlelength=0, handletextpad=0, fontsize=7.5)
