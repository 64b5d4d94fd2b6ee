"""Topics as word clouds, each above its trend."""

import math
import random
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox
from PIL import ImageFont
from wordcloud import WordCloud

from tweetvote.errors import InputError
from tweetvote.plots.events import Events, add_marks_key, draw_marks, event_marks
from tweetvote.plots.fonts import FontFile
from tweetvote.plots.style import MUTED, WIDTH, camp_colour, canvas, text_height, wrap
from tweetvote.plots.timeline import draw_days, label_days

MAX_TOPICS = 6
CLOUD_WIDTH, CLOUD_HEIGHT = 360, 260  # pixels of the grid on which words are placed
LARGEST_WORD = 72
SMALLEST_SHARE = 0.25  # of the largest word's size, so that the lightest word can be read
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
    across = 2 if len(topics) == 4 else min(len(topics), 3)
    down = math.ceil(len(topics) / across)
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
    axes.set(xlim=(-6, CLOUD_WIDTH + 6), ylim=(-6, CLOUD_HEIGHT + 6), aspect="equal")
    axes.set(xticks=[], yticks=[], facecolor=(colour, 0.06))
    axes.spines[:].set_visible(False)
    if not weights:
        middle = CLOUD_WIDTH / 2, CLOUD_HEIGHT / 2
        axes.text(*middle, "No words to show", ha="center", va="center", color=MUTED)
        return
    for rank, (word, box) in enumerate(_place(weights, findfont(FontProperties())).items()):
        shade = np.multiply(to_rgb(colour), SHADES[rank % len(SHADES)])
        outline = TextPath((0, 0), word, size=100)
        ink = Bbox.null()
        ink.update_from_data_xy(outline.vertices[outline.codes != Path.CLOSEPOLY])
        if ink.width > 0 and ink.height > 0:
            fit = Affine2D().translate(*-ink.get_points().mean(axis=0))
            fit.scale(min(box.width / ink.width, box.height / ink.height))
            fit.translate(*box.get_points().mean(axis=0))
            patch = PathPatch(fit.transform_path(outline), color=shade, linewidth=0, label=word)
            axes.add_artist(patch)


def _place(weights: Mapping[str, float], font: str) -> dict[str, Bbox]:
    """A box for every word. The size of its type grows with the square root of its weight."""
    words = sorted(weights, key=lambda word: (-weights[word], word))
    roots = np.sqrt([weights[word] / (weights[words[0]] or 1) for word in words])
    shares = SMALLEST_SHARE + (1 - SMALLEST_SHARE) * roots
    widths = np.array([max(1, _measure(word, font, 100)[0]) for word in words]) / 100
    largest = min(LARGEST_WORD, math.sqrt(0.62 * CLOUD_WIDTH * CLOUD_HEIGHT / (widths @ shares**2)))
    # WordCloud drops the words that it has no room for, so shrink them all until none is dropped.
    chance = random.Random(0)
    while largest >= 4:
        sizes = np.maximum(2, np.minimum(largest * shares, 0.94 * CLOUD_WIDTH / widths).round())
        cloud = WordCloud(
            font_path=font,
            width=CLOUD_WIDTH,
            height=CLOUD_HEIGHT,
            margin=8,
            max_words=len(words),
            max_font_size=int(sizes.max()),
            min_font_size=max(1, int(sizes.min()) - 1),
            relative_scaling=1,
            prefer_horizontal=1,
            color_func=lambda *_, **__: "black",  # the default imports pyplot
            random_state=chance,
        ).generate_from_frequencies(dict(zip(words, sizes, strict=True)))
        if len(cloud.layout_) == len(words):
            boxes = {}
            for (word, _), size, (top, left), *_ in cloud.layout_:
                width, height = _measure(word, font, size)
                boxes[word] = Bbox.from_bounds(left, CLOUD_HEIGHT - top - height, width, height)
            return boxes
        largest *= 0.97
    raise InputError(f"{len(words)} words do not fit in one cloud: show fewer words a topic.")


def _measure(word: str, font: str, size: int) -> tuple[float, float]:
    left, top, right, bottom = ImageFont.truetype(font, size).getbbox(word)
    return right - left, bottom - top
