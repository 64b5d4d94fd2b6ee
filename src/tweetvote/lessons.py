"""What the notebooks' lessons use: checks for exercises, and results on real tweets."""

import hashlib
from numbers import Real
from typing import Any

import numpy as np

from tweetvote import paper
from tweetvote.runner import display

RIGHT = "Right."
WRONG = "Not yet. Numbers count to two decimals, and a share is a fraction such as 0.25."


def check(answer: Any, expected: Any) -> None:
    """Say whether `answer` is `expected`, which the student edition gives as its `disguise`."""
    if answer is ...:
        print("Not answered yet.")
    else:
        print(RIGHT if disguise(answer) in (expected, disguise(expected)) else WRONG)


def disguise(answer: Any) -> str:
    """A short code for a word, a number to two decimals, or a list of these."""
    answer = np.asarray(answer).tolist()
    if isinstance(answer, list):
        text = " ".join(map(disguise, answer))
    else:
        text = f"{float(answer):z.2f}" if isinstance(answer, Real) else str(answer).lower()
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def on_real_data(
    study: str, name: str, caption: str, columns: list[str] | None = None, rows: str = ""
) -> None:
    """Show a published table of a shipped study; `rows` is a pandas query."""
    table = paper.published(study, name)
    display.table(table.query(rows) if rows else table, f"{caption} Real data: {study}.", columns)
