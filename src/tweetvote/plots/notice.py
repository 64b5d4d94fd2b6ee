"""What stands in for a figure that has nothing to show."""

from matplotlib.figure import Figure

from tweetvote.plots.style import MUTED, canvas


def notice(sentence: str) -> Figure:
    with canvas(0.6) as figure:
        axes = figure.subplots()
        axes.set_axis_off()
        axes.text(0.5, 0.5, sentence, ha="center", va="center", color=MUTED)
    return figure
