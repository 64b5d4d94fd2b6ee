"""Where a study's results go, and how they are written."""

import hashlib
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tweetvote import ledger
from tweetvote.errors import InputError
from tweetvote.study import Study
from tweetvote.study.values import files_in


class Folders:
    """`figures` holds what may be published; `data` holds posts and per-user rows."""

    def __init__(self, study: Study, out: str | Path) -> None:
        self.study = study
        self.out = Path(out).expanduser().resolve()
        self.figures = self.out / "figures" / study.name
        self.data = self.out / "data" / study.name
        self.notebooks = self.data / "notebooks"

    @cached_property
    def inputs(self) -> set[Path]:
        return {path.resolve() for files in files_in(self.study) for path in files.paths()}

    def write(self, path: Path, content: bytes | str, writer: str) -> None:
        """Put a whole file in place at once, so that a killed run leaves no half of one."""
        if path.resolve() in self.inputs:
            raise InputError(
                f"{path} is an input of the study, but a result would overwrite it; "
                "move it, or choose another folder with --out."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        ledger.record(path, writer)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)

    def discard(self, writer: str) -> None:
        """Delete the results that `writer` made."""
        for folder in (self.notebooks, self.figures, self.data):
            names = {name for name, by in ledger.writers(folder).items() if by == writer}
            with suppress(FileNotFoundError):
                for path in list(folder.iterdir()):
                    if path.name in names and path.resolve() not in self.inputs:
                        path.unlink()


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
