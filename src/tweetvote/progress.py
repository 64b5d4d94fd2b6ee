"""One progress bar for all long work."""

import sys
import threading
from collections.abc import Iterable
from multiprocessing import parent_process
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `steps`, with a bar once they have taken two seconds. Workers stay silent."""
    # The process's own stream reaches the terminal and stays out of a notebook's saved outputs.
    stream = sys.__stderr__
    if not stream or parent_process() or threading.current_thread() != threading.main_thread():
        return steps
    first, then = (2, 0.5) if stream.isatty() else (20, 20)  # a log needs few lines
    return tqdm(steps, label, total, leave=False, file=stream, delay=first, mininterval=then)
