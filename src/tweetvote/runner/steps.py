"""The numbered notebooks, and what each one needs."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tweetvote.errors import InputError
from tweetvote.study import Study

LESSON = "lesson"


@dataclass(frozen=True)
class Step:
    """A notebook. Its metadata names the notebooks it comes `after` and the keys it `needs`."""

    name: str
    notebook: NotebookNode

    @property
    def number(self) -> str:
        return self.name[:2]

    @property
    def after(self) -> list[str]:
        return self.notebook.metadata.get("tweetvote", {}).get("after", [])

    def missing(self, study: Study) -> list[str]:
        """The keys that the study must set before this notebook can run."""
        needs = self.notebook.metadata.get("tweetvote", {}).get("needs", [])
        return [key for key in needs if not getattr(study, key)]


def read_steps(folder: Path) -> dict[str, Step]:
    """The notebooks in `folder`, by number and in order, without their lessons and exercises."""
    steps: dict[str, Step] = {}
    # Sorted by stem, the copies that Jupyter makes come after their original and are passed over.
    for path in sorted(folder.glob("[0-9][0-9]_*.ipynb"), key=lambda path: path.stem):
        try:
            notebook = nbformat.read(path, as_version=4)
        except (ValueError, nbformat.ValidationError):
            raise InputError(f"{path} is not a valid notebook; copy it out again.") from None
        notebook.cells = [c for c in notebook.cells if LESSON not in c.metadata.get("tags", [])]
        steps.setdefault(path.name[:2], Step(path.stem, notebook))
    if not steps:
        raise InputError(f"{folder} holds no notebooks; `tweetvote notebooks` copies them out.")
    return steps


def with_needed(steps: dict[str, Step], chosen: Iterable[str]) -> set[str]:
    """The numbers of the chosen notebooks and of all that they build on."""
    numbers = set()
    for name in chosen:
        if (number := name.partition("_")[0].zfill(2)) not in steps:
            raise InputError(f"There is no notebook {name}; choose from {', '.join(steps)}.")
        numbers |= {number, *with_needed(steps, steps[number].after)}
    return numbers
