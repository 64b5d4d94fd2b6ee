"""A figure as the bytes of a file."""

import io

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from tweetvote.errors import InputError
from tweetvote.plots.style import MUTED, styled, text_height, wrap

UNDATED = {"png": {}, "pdf": {"CreationDate": None}}


def render(figure: Figure, format: str, *, note: str = "") -> bytes:
    """The figure as "png" or "pdf", the same bytes every time, with `note` in a strip below it."""
    if format not in UNDATED:
        raise InputError(f'A figure cannot be saved as "{format}": choose "png" or "pdf".')
    file = io.BytesIO()
    with styled([note]):
        _freeze_layout(figure)  # or each drawing would move the axes a little
        page = _stamp(figure, note) if note else None
        figure.savefig(file, format=format, dpi=130, bbox_inches=page, metadata=UNDATED[format])
        if note:
            figure.texts[-1].remove()
    return _with_palette(file) if format == "png" else file.getvalue()


def _freeze_layout(figure: Figure) -> None:
    """Put everything in its place for good; legends would follow the edge of a larger page."""
    if not (engine := figure.get_layout_engine()):
        return
    engine.execute(figure)
    figure.set_layout_engine(None)
    for legend in figure.legends:
        anchor = legend.get_bbox_to_anchor().transformed(figure.transFigure.inverted())
        legend.set_bbox_to_anchor(anchor.frozen(), figure.transFigure)


def _stamp(figure: Figure, note: str) -> Bbox:
    """Write the note under the figure and return the page that holds both."""
    width, height = figure.get_size_inches()
    note = wrap(note, width - 0.2)
    figure.text(1 - 0.1 / width, 0, note, ha="right", va="top", color=MUTED)
    return Bbox.from_extents(0, -text_height(note) - 0.06, width, height)


def _with_palette(png: io.BytesIO) -> bytes:
    """The same picture in 256 colours, which takes about a third of the room."""
    file = io.BytesIO()
    picture = Image.open(png).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    picture.save(file, "png", dpi=(130, 130))
    return file.getvalue()
