"""What the notebooks' lessons use: checks for exercises, and results on real tweets."""

import hashlib
from numbers import Real
from typing import Any

import numpy as np

from tweetvote import paper
from tweetvote.runner import display

RIGHT = "Right."


def check(answer: Any, expected: Any) -> None:
    """Say whether `answer` is `expected`, which the student edition gives as its `disguise`."""
    if answer is ...:
        print("Not answered yet.")
    else:
        print(
            RIGHT if disguise(answer) in (expected, disguise(expected)) else "Not yet: try again."
        )


def disguise(answer: Any) -> str:
    """A short code for a word, a number to two decimals, or a list of these."""
    answer = np.asarray(answer).tolist()
    if isinstance(answer, list):
        text = " ".join(map(disguise, answer))
    else:
        text = f"{float(answer):z.2f}" if isinstance(answer, Real) else str(answer).lower()
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def on_real_data(study: str, name: str, columns: list[str] | None = None, rows: str = "") -> None:
    """Show a published table of a shipped study; `rows` is a pandas query."""
    table = paper.published(study, name)
    display.table(table.query(rows) if rows else table, f"Real data: {name} of {study}.", columns)
