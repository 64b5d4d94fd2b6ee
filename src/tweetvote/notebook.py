"""The first call of every notebook."""

import os
from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from tweetvote.runner import MANAGED, SCHEDULER
from tweetvote.runner.folders import Folders
from tweetvote.runner.workspace import Workspace
from tweetvote.study import Study, load_study


def start(number: str, study: str, out: str, changes: Sequence[str]) -> tuple[Study, Workspace]:
    """The study's settings and files. A notebook opened by itself first runs those it needs."""
    settings = load_study(study, changes)
    if MANAGED not in os.environ:
        from tweetvote.runner.run import run_those_before

        run_those_before(number, study, out, changes)
    if address := os.environ.get(SCHEDULER):
        from tweetvote.parallel import use_cluster

        use_cluster(address)
    threadpool_limits(1, "blas")  # sums split over threads round differently
    return settings, Workspace(Folders(settings, out), number)
