"""The look that all figures share, and text that fits the room it is given."""

import math
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from tweetvote.plots.fonts import FontFile, families_for

WIDTH = 7.5  # inches, as are all lengths here
FONT_SIZE = 8.5
LINE_HEIGHT = 0.145
INK, MUTED, RULE, PALE = "#222222", "#666666", "#c4c4c4", "#f3f3f3"

# Okabe and Ito's palette, with an olive for its yellow, which cannot be read on white.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999933")
MARKERS = "os^DvP"  # so that the camps differ in grey print too

STYLE = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": FONT_SIZE,
    "axes.titleweight": "bold",
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.08,
    "figure.dpi": 130,
    "figure.titlesize": 10.5,
    "figure.titleweight": "bold",
    "font.size": FONT_SIZE,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": MUTED,
    "xtick.labelsize": 7.5,
    "ytick.color": MUTED,
    "ytick.labelsize": 7.5,
}


def camp_colour(position: int) -> str:
    """The colour of the camp at this position in the study's list of camps."""
    return PALETTE[position % len(PALETTE)]


def camp_marker(position: int) -> str:
    return MARKERS[position % len(MARKERS)]


@contextmanager
def styled(texts: Iterable[str] = (), font: FontFile = None) -> Iterator[None]:
    """Apply the style, with fonts that can draw `texts`, whatever the caller's rcParams are."""
    settings = {**STYLE, "font.family": families_for(texts, font)}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        # families_for has said this once; matplotlib would repeat it for every glyph.
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
        yield


@contextmanager
def canvas(height: float, texts: Iterable[str] = (), font: FontFile = None) -> Iterator[Figure]:
    """An empty figure to draw on inside the `with` block. `texts` is the users' text it shows."""
    with styled(texts, font):
        yield Figure(figsize=(WIDTH, height), layout="constrained")


def text_width(text: str, **font: Any) -> float:
    """The width of the longest line, in the current style."""
    face = FontProperties(**font)
    measure = text_to_path.get_text_width_height_descent
    return max(measure(line, face, ismath=False)[0] for line in text.split("\n")) / 72


def wrap(text: str, width: float, max_lines: int = 3, **font: Any) -> str:
    """Break `text` into lines no wider than `width`; what exceeds `max_lines` is cut with "…"."""
    for columns in range(min(len(text), int(width * 25)), 1, -1):
        lines = textwrap.wrap(text, columns, break_on_hyphens=False)
        if len(lines) > max_lines:
            lines[max_lines - 1 :] = [lines[max_lines - 1] + "…"]
        if all(text_width(line, **font) <= width for line in lines):
            return "\n".join(lines)
    return text


def text_height(*texts: str) -> float:
    """The height of the tallest of these texts."""
    return LINE_HEIGHT * max((text.count("\n") + 1 for text in texts), default=0)


def grid_shape(n: int, most_across: int) -> tuple[int, int]:
    """The rows and columns for `n` things: as few rows as can be, filled evenly."""
    down = math.ceil(n / most_across)
    return down, math.ceil(n / down)


def grow(figure: Figure, height: float) -> None:
    figure.set_figheight(figure.get_figheight() + height)


def add_key(
    figure: Figure, handles: Sequence[Artist], labels: Sequence[str], side: str, **options: Any
) -> None:
    """Put a legend on the "upper" or "lower" side, and make the figure taller to hold it."""
    labels = [wrap(label, WIDTH / 2 - 0.75) for label in labels]
    widths = [text_width(label) + 0.6 for label in labels]
    fitting = len(labels) if sum(widths) < WIDTH - 0.2 else int((WIDTH - 0.2) // max(widths))
    options |= {"loc": f"outside {side} center", "ncols": grid_shape(len(labels), fitting)[1]}
    key = figure.legend(handles, labels, **options)
    grow(figure, key.get_window_extent().height / figure.dpi)
