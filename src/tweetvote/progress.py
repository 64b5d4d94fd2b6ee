"""One progress bar for all long work."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `steps`, with a bar once they have taken two seconds."""
    # The process's own stream reaches the terminal and stays out of a notebook's saved outputs.
    return tqdm(steps, label, total, leave=False, file=sys.__stderr__, mininterval=1, delay=2)
