"""Topics as word clouds, each above its trend."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox

from tweetvote.errors import InputError
from tweetvote.plots.events import Events, add_marks_key, draw_marks, event_marks
from tweetvote.plots.fonts import FontFile
from tweetvote.plots.style import MUTED, WIDTH, camp_colour, canvas, grid_shape, text_height, wrap
from tweetvote.plots.timeline import draw_days, label_days

MAX_TOPICS = 6
EDGE = np.array([186, 136])  # from a cloud's centre, in half points or so, as are the words' sizes
LARGEST_WORD, LEGIBLE_WORD = 72, 14
SHADES = (1, 0.55, 0.8)  # of the camp's colour, to tell neighbouring words apart


def topic_clouds(
    topics: Mapping[str, Mapping[str, float]],
    trends: pd.DataFrame,
    camp: str,
    camps: Sequence[str],
    events: Events,
    font: FontFile = None,
) -> Figure:
    """Figures 4-7: one to six of a camp's topics.

    `topics` maps each title to its words' weights; `trends` has a row for every calendar day and
    a column of counts for each title.
    """
    if not 1 <= len(topics) <= MAX_TOPICS:
        raise InputError(f"A figure holds 1 to {MAX_TOPICS} topics, not {len(topics)}.")
    marks = event_marks(events, trends.index, start=True)
    words = [word for weights in topics.values() for word in weights]
    colour = camp_colour(list(camps).index(camp))
    down, across = grid_shape(len(topics), 3)
    width = WIDTH / across
    texts = [camp, *topics, *words, *(mark.name for mark in marks)]
    with canvas(1, texts, font) as figure:
        heading = wrap(f"Topics of the {camp} community", WIDTH - 0.4, size=10.5, weight="bold")
        figure.suptitle(heading)
        titles = [wrap(title, width - 0.3, weight="bold") for title in topics]
        grid = figure.add_gridspec(2 * down, 1)
        # A grid for each row lets the clouds use the margin that the trends need for labels.
        rows = [grid[row].subgridspec(1, across) for row in range(2 * down)]
        for position, (name, weights) in enumerate(topics.items()):
            row, column = divmod(position, across)
            cloud = figure.add_subplot(rows[2 * row][column], title=titles[position])
            _draw_cloud(cloud, weights, colour)
            trend = figure.add_subplot(rows[2 * row + 1][column])
            _draw_trend(trend, trends[name], colour, width - 0.8)
            marks_height = draw_marks(trend, marks, width - 0.8)
        cloud_height = 1.7 if across == 3 else 2.3
        heights = [cloud_height + text_height(*titles) + 0.15, 1.3 + marks_height] * down
        grid.set_height_ratios(heights)
        figure.set_figheight(sum(heights) + 1.3 * text_height(heading) + 0.1)
        add_marks_key(figure, marks)
    return figure


def _draw_trend(axes: Axes, counts: pd.Series, colour: str, width: float) -> None:
    line = draw_days(axes, counts, colour)
    line.set_linewidth(1)
    axes.fill_between(*line.get_data(), color=colour, alpha=0.15, linewidth=0)
    label_days(axes, counts, width)
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set_fontsize(7.5)


def _draw_cloud(axes: Axes, weights: Mapping[str, float], colour: str) -> None:
    """Draw words as outlines, which stay sharp in print and may mix fonts, as a picture cannot."""
    axes.set(xlim=(-EDGE[0], EDGE[0]), ylim=(-EDGE[1], EDGE[1]), aspect="equal")
    axes.set(xticks=[], yticks=[], facecolor=(colour, 0.06))
    axes.spines[:].set_visible(False)
    if not weights:
        axes.text(0, 0, "No words to show", ha="center", va="center", color=MUTED)
        return
    words = sorted(weights, key=lambda word: (-weights[word], word))
    outlines = [_outline(word) for word in words]
    roots = np.sqrt([weights[word] / (weights[words[0]] or 1) for word in words])
    places = _arrange(np.array([_ink(outline).size for outline in outlines]), roots)
    for rank, (word, outline, (x, y, size)) in enumerate(zip(words, outlines, places, strict=True)):
        shade = np.multiply(to_rgb(colour), SHADES[rank % len(SHADES)])
        placed = outline.transformed(Affine2D().scale(size).translate(x, y))
        axes.add_artist(PathPatch(placed, color=shade, linewidth=0, label=word))


def _outline(word: str) -> Path:
    """The word in type of size 1, with its middle at the origin."""
    outline = TextPath((0, 0), word, size=1)
    return outline.transformed(Affine2D().translate(*-_ink(outline).get_points().mean(axis=0)))


def _ink(outline: Path) -> Bbox:
    """Nearly `get_extents`, which takes far longer because it solves every curve."""
    points = np.asarray(outline.vertices)[outline.codes != Path.CLOSEPOLY]
    return Bbox([points.min(axis=0), points.max(axis=0)]) if len(points) else Bbox.unit()


def _arrange(shapes: np.ndarray, roots: np.ndarray) -> np.ndarray:
    """Each word's x, y and size, as large as all can be. Size grows with the root of the weight."""
    for largest in np.geomspace(LARGEST_WORD, 3, 100):
        smallest = np.clip(LEGIBLE_WORD, largest / 4, largest * 0.7)
        sizes = smallest + (largest - smallest) * roots
        sizes = np.minimum(sizes, 1.75 * EDGE[0] / shapes[:, 0])
        # A wide space at each end keeps two neighbours from reading as one word.
        boxes = (shapes + np.array([0.3, 0.06])) * sizes[:, None] + (5, 4)
        if (middles := _pack(boxes)) is not None:
            return np.column_stack([middles, sizes])
    raise InputError(f"{len(roots)} words do not fit in one cloud: show fewer words a topic.")


def _pack(boxes: np.ndarray) -> np.ndarray | None:
    """Put each box in turn at the free place nearest the centre; None if one finds no room."""
    steps = np.linspace(-1, 1, 91)
    distance, grid = np.hypot(steps[:, None], steps), np.outer(steps, EDGE - 4)
    middles = np.empty((0, 2))
    for box in boxes:
        # Boxes overlap if they do so on both axes, so each axis can be tested alone.
        near = abs(grid[:, None] - middles) < (boxes[: len(middles)] + box) / 2
        inside = abs(grid) + box / 2 <= EDGE
        free = np.outer(*inside.T) & (near[..., 0].astype(float) @ near[..., 1].T == 0)
        if not free.any():
            return None
        across, up = np.argwhere(free)[distance[free].argmin()]
        middles = np.vstack([middles, (grid[across, 0], grid[up, 1])])
    return middles
