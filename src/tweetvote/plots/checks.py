"""Whether the shares and the probabilities can be trusted."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tweetvote.plots.fonts import FontFile
from tweetvote.plots.notice import notice
from tweetvote.plots.style import INK, MUTED, add_key, camp_colour, canvas, wrap
from tweetvote.plots.support import COUNTED, DIAGONAL, percent

TOO_FEW = "There are too few labelled users with seed-free posts for this check."


def share_errors(table: pd.DataFrame, font: FontFile = None) -> Figure:
    """Errors and coverage over the true shares of `shares.stress_test`."""
    if table.empty:
        return notice(TOO_FEW)
    camp, true = table["camp"].iloc[0], table["true_share"]
    with canvas(2.8, [camp], font) as figure:
        left, right = figure.subplots(1, 2, sharex=True)
        key = {
            "Counted": left.plot(
                true, 100 * table["counted_error"], color=MUTED, **COUNTED | {"linestyle": ":"}
            )[0],
            "Corrected": left.plot(true, 100 * table["corrected_error"], "o-", color=INK)[0],
            "Stated coverage, 95%": right.axhline(0.95, **DIAGONAL),
        }
        left.set(ylim=(0, None), xlim=(0, 1), ylabel="Mean error (points)")
        left.grid(axis="y")
        right.plot(true, table["coverage"], "o-", color=INK, clip_on=False)
        right.set_ylim(min(0.8, table["coverage"].min() - 0.02), 1)
        right.set_ylabel("Intervals that hold the true share")
        percent(right.yaxis)
        for axes in (left, right):
            axes.set_xlabel(wrap(f"True share: {camp}", 3))
            percent(axes.xaxis)
        add_key(figure, list(key.values()), list(key), "upper")
    return figure


def calibration(curve: pd.DataFrame, font: FontFile = None) -> Figure:
    """A `shares.calibration_curve` beside the users behind each point.

    Of two camps only the first is drawn, as the second is its mirror image.
    """
    if curve.empty:
        return notice(TOO_FEW)
    camps = list(curve["camp"].unique())
    camps = camps[:1] if len(camps) == 2 else camps
    with canvas(3.1, camps, font) as figure:
        left, right = figure.subplots(1, 2, sharex=True)
        handles: list[Line2D] = left.plot([0, 1], [0, 1], **DIAGONAL)
        for position, camp in enumerate(camps):
            points, colour = curve[curve["camp"] == camp], camp_colour(position)
            handles += left.plot(points["predicted"], points["observed"], "o-", color=colour)
            right.plot(points["predicted"], points["users"], "o-", color=colour)
        left.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        left.set_ylabel("Users truly in the camp (equal camps)")
        percent(left.yaxis)
        right.set(ylim=(0, None), ylabel="Held-out users")
        right.locator_params(axis="y", integer=True, nbins=6)
        right.yaxis.set_major_formatter("{x:,.0f}")
        right.grid(axis="y")
        for axes in (left, right):
            axes.set_xlabel("Predicted probability of the camp")
            percent(axes.xaxis)
        add_key(figure, handles, ["Perfect calibration", *camps], "upper")
    return figure
