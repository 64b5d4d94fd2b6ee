"""A notebook's only way to pass results on: named files, each noted as it is read or written."""

import hashlib
import json
import re
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from tweetvote import tables
from tweetvote.errors import InputError
from tweetvote.plots import render
from tweetvote.runner import display
from tweetvote.runner.folders import Folders, checksum


class Workspace:
    """The files of one study, as one notebook sees them."""

    def __init__(self, folders: Folders, notebook: str) -> None:
        self._folders, self._notebook = folders, notebook
        self._files: dict[str, str] = {}
        self._note = "Simulated data." if folders.study.simulated else ""

    @property
    def font(self) -> Path | None:
        """The study's font for figures, if it names one."""
        font = self._folders.study.font
        return font.path() if font else None

    def load(self, name: str) -> pd.DataFrame:
        """A frame that an earlier notebook saved or published."""
        path = self._folders.data / f"{name}.parquet"
        if not path.exists():
            raise InputError(f"No notebook has saved '{name}'; run the one that makes it.")
        self._note_file(path, checksum(path))
        return pd.read_parquet(path)

    def save(self, name: str, frame: pd.DataFrame, *, csv: bool = False) -> None:
        """Keep a frame in the working folder, and with `csv` also for R and Stata."""
        self.write(f"{name}.parquet", frame.to_parquet())
        if csv:
            self.write(f"{name}.csv", self._csv(frame))

    def write(self, file: str, content: bytes | str) -> None:
        """Keep any other file in the working folder."""
        self._write(self._folders.data / file, content)

    def table(
        self,
        name: str,
        frame: pd.DataFrame,
        caption: str,
        columns: list[str] | None = None,
        *,
        show: bool = True,
    ) -> None:
        """Publish a table. The CSV has all columns; the page and the LaTeX have `columns`."""
        name = _file_stem(name)
        self.save(name, tables.flat(frame))
        if len(frame):
            latex = tables.to_latex(tables.readable(frame, columns), self._marked(caption))
            self._write(self._folders.figures / f"{name}.csv", self._csv(frame))
            self._write(self._folders.figures / f"{name}.tex", latex)
        if show:
            self.show(frame, caption, columns)

    def figure(self, name: str, figure: Figure, caption: str) -> None:
        """Publish a figure as PNG and PDF. The caption is also its alternative text."""
        images = {kind: render(figure, kind, note=self._note) for kind in ("png", "pdf")}
        for kind, image in images.items():
            self._write(self._folders.figures / f"{_file_stem(name)}.{kind}", image)
        display.image(images["png"], self._marked(caption))

    def show(
        self, result: pd.DataFrame | Figure, caption: str, columns: list[str] | None = None
    ) -> None:
        """Show a table or figure about the study without publishing a file."""
        if isinstance(result, Figure):
            display.image(render(result, "png", note=self._note), self._marked(caption))
        elif len(result):
            display.table(result, self._marked(caption), columns)

    def quote(self, table: pd.DataFrame, caption: str) -> None:
        """Show a table that comes from elsewhere, and so is never marked as simulated."""
        display.table(table, caption)

    def say(self, sentence: str) -> None:
        """Show a sentence that holds computed values."""
        display.text(sentence)

    def finding(self, sentence: str) -> None:
        """Show a main result, which the report repeats at its top."""
        display.text(self._marked(sentence), is_finding=True)

    def trace(self) -> str:
        """The settings and the files that the notebook has touched, as JSON."""
        return json.dumps([sorted(self._folders.study._consulted), self._files])

    def _marked(self, caption: str) -> str:
        return f"{caption} {self._note}".strip()

    def _csv(self, frame: pd.DataFrame) -> str:
        return tables.to_csv(frame.assign(simulated=True) if self._note else frame)

    def _write(self, path: Path, content: bytes | str) -> None:
        content = content.encode() if isinstance(content, str) else content
        self._folders.write(path, content, self._notebook)
        self._note_file(path, hashlib.sha256(content).hexdigest())

    def _note_file(self, path: Path, digest: str) -> None:
        self._files[path.relative_to(self._folders.out).as_posix()] = digest


def _file_stem(name: str) -> str:
    """A result's name may hold a camp's or a column's, and so any character."""
    return re.sub(r"[\W_]+", "_", name)[:70].strip("_")
