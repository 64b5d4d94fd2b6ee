"""One command for a whole study."""

import json
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import nbformat
from filelock import FileLock, Timeout

from tweetvote import shipped
from tweetvote.errors import InputError
from tweetvote.rating import read_judgments
from tweetvote.runner import SCHEDULER
from tweetvote.runner.folders import Folders
from tweetvote.runner.kernel import execute, kernels
from tweetvote.runner.receipts import Receipts
from tweetvote.runner.report import report_page
from tweetvote.runner.steps import Step, read_steps, with_needed
from tweetvote.study import Study, load_study
from tweetvote.truth import read_results, read_truth

RUNNER = "run"


def run_study(
    study: str | Path = "demo",
    out: str | Path = ".",
    *,
    only: Sequence[str] = (),
    changes: Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    notebooks: Path = shipped.NOTEBOOKS,
) -> Path:
    """Run the notebooks whose results are out of date, and return the path of the report."""
    settings, steps = load_study(study, changes), read_steps(notebooks)
    wanted = with_needed(steps, only or list(steps))
    if all(step.missing(settings) for step in steps.values()):
        raise InputError(f'{study} names no posts; add a line like posts = ["tweets/*.csv"].')
    folders = Folders(settings, out)
    receipts = Receipts(folders)
    _check_late_inputs(settings)
    parameters = {"STUDY": str(study), "OUT": str(out), "SET": list(changes)}

    done: list[Step] = []
    left_out: dict[str, str] = {}
    with _lock(folders), closing(kernels(_environment(jobs, scheduler))) as supply:
        folders.discard(RUNNER)
        for number, step in steps.items():
            if missing := step.missing(settings):
                left_out[step.name] = f"the study file does not set “{'” or “'.join(missing)}”"
            elif receipts.holds(step):
                _tell(f"{step.name}: up to date")
            elif number not in wanted:
                left_out[step.name] = "it was not among the notebooks asked for"
            else:
                folders.discard(number)
                _tell(f"{step.name}: running")
                began = time.monotonic()
                executed, trace = execute(step, parameters, next(supply))
                receipts.issue(step, nbformat.writes(executed), trace)
                _tell(f"{step.name}: done in {time.monotonic() - began:.0f} s")
            if step.name in left_out:
                folders.discard(number)
            else:
                done.append(step)
        manifest = _manifest(receipts, done, left_out)
        folders.write(folders.figures / "manifest.json", manifest, RUNNER)
        executed_notebooks = [folders.notebooks / f"{step.name}.ipynb" for step in done]
        page = report_page(settings, executed_notebooks, left_out)
        folders.write(folders.figures / "report.html", page, RUNNER)
    return folders.figures / "report.html"


def run_those_before(number: str, study: str, out: str, changes: Sequence[str]) -> None:
    """Bring up to date what a notebook builds on, with the notebooks beside it if there are any."""
    folder = Path() if any(Path().glob(f"{number}_*.ipynb")) else shipped.NOTEBOOKS
    step = read_steps(folder)[number]
    if missing := step.missing(load_study(study, changes)):
        raise InputError(f"This notebook needs a study file that sets {' and '.join(missing)}.")
    if step.after:
        run_study(study, out, only=step.after, changes=changes, notebooks=folder)


def _check_late_inputs(study: Study) -> None:
    """Read the small files that only late notebooks use, so a fault in them costs no long work."""
    if study.raters:
        read_judgments(study.raters.paths(), list(study.camps))
    if study.shares.results:
        read_results(study.shares.results.path(), list(study.camps))
    for truth in study.truth.values():
        read_truth(truth.labels.path(), list(study.camps))


def _environment(jobs: int | None, scheduler: str | None) -> dict[str, str]:
    limits = ("LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS", "POLARS_MAX_THREADS") if jobs else ()
    return dict.fromkeys(limits, str(jobs)) | ({SCHEDULER: scheduler} if scheduler else {})


@contextmanager
def _lock(folders: Folders) -> Iterator[None]:
    folders.notebooks.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folders.notebooks / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        _tell(f"Waiting for another run of {folders.study.name} in this folder to end")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _manifest(receipts: Receipts, done: list[Step], left_out: dict[str, str]) -> str:
    study = receipts.folders.study
    manifest = {
        "study": study.name,
        "simulated": study.simulated,
        "seed": study.seed,
        "settings": receipts.settings,
        "inputs": receipts.inputs,
        "versions": receipts.versions,
        "notebooks": [step.name for step in done],
        "left_out": left_out,
    }
    return json.dumps(manifest, indent=1, ensure_ascii=False) + "\n"


def _tell(message: str) -> None:
    print(message, file=sys.__stderr__, flush=True)
