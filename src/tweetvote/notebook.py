"""The first call of every notebook."""

import os
from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from tweetvote import shipped
from tweetvote.errors import InputError
from tweetvote.runner.folders import Folders
from tweetvote.runner.steps import MANAGED, SCHEDULER, read_steps
from tweetvote.runner.workspace import Workspace
from tweetvote.study import Study, load_study


def start(number: str, study: str, out: str, changes: Sequence[str]) -> tuple[Study, Workspace]:
    """The study's settings and files. Opened by itself, a notebook first runs those it builds on."""
    settings = load_study(study, changes)
    if MANAGED not in os.environ:
        from tweetvote.runner.run import run_study

        folder = Path() if any(Path().glob(f"{number}_*.ipynb")) else shipped.NOTEBOOKS
        step = read_steps(folder)[number]
        if missing := step.missing(settings):
            raise InputError(f"This notebook needs a study file that sets {' and '.join(missing)}.")
        if step.after:
            run_study(study, out, only=step.after, changes=changes, notebooks=folder)
    if address := os.environ.get(SCHEDULER):
        from tweetvote.parallel import use_cluster

        use_cluster(address)
    threadpool_limits(1)  # sums split over threads round differently
    return settings, Workspace(Folders(settings, out), number)
