"""Tables, pictures and sentences in a notebook's output. Nothing in them is read as markup."""

import base64
import html

import pandas as pd
from IPython.display import display

from tweetvote import tables

FINDING = "tweetvote_finding"


def table(frame: pd.DataFrame, caption: str = "", columns: list[str] | None = None) -> None:
    cells = tables.readable(frame, columns)
    _show(tables.to_html(cells, caption), f"{caption}\n{cells.to_string(index=False)}")


def image(png: bytes, caption: str) -> None:
    content = {"image/png": base64.b64encode(png).decode(), "text/plain": caption}
    # nbconvert takes an image's alternative text from this metadata.
    display(content, metadata={"image/png": {"alt": caption}}, raw=True)
    _show(f'<p class="caption">{html.escape(caption)}</p>', caption)


def text(sentence: str, *, is_finding: bool = False) -> None:
    tag = "blockquote" if is_finding else "p"
    _show(
        f"<{tag}>{html.escape(sentence)}</{tag}>", sentence, {FINDING: True} if is_finding else {}
    )


def _show(markup: str, plain: str, metadata: dict[str, bool] | None = None) -> None:
    # These classes keep MathJax from typesetting what stands between two dollar signs.
    markup = f'<div class="result tex2jax_ignore mathjax_ignore">{markup}</div>'
    display({"text/html": markup, "text/plain": plain}, metadata=metadata, raw=True)
