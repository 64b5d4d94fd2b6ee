"""Deciding whether a notebook's results still hold.

A receipt is written last. It has checksums of the code, of the notebook, of the settings that the
notebook read (with the files that they name), and of every file that it read or wrote.
"""

import hashlib
import json
import platform
import re
from importlib.metadata import requires, version
from typing import Any

from tweetvote import shipped
from tweetvote.runner.folders import Folders, checksum
from tweetvote.runner.steps import Step
from tweetvote.study.values import files_in


class Receipts:
    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self.versions = _versions()
        self.settings = folders.study.model_dump(mode="json")
        self.inputs: dict[str, str] = {}
        self._settings = {}
        for key, value in folders.study:
            named = (pair for files in files_in(value) for pair in files.named().items())
            checksums = {name: self.inputs.get(name) or checksum(path) for name, path in named}
            self.inputs |= checksums
            self._settings[key] = _digest(self.settings[key], checksums)
        code = sorted(path for path in shipped.PACKAGE.rglob("*.*") if path.is_file())
        code = [path for path in code if {"__pycache__", "bundled"}.isdisjoint(path.parts[-4:])]
        code += sorted(shipped.PAPER.glob("*.csv"))
        self._code = _digest(self.versions, folders.study.simulated, *map(checksum, code))

    def holds(self, step: Step) -> bool:
        """Whether running the notebook again would give the files that are there."""
        try:
            receipt = json.loads((self.folders.notebooks / f"{step.name}.json").read_bytes())
            files = {name: checksum(self.folders.out / name) for name in receipt["files"]}
            return receipt == self._receipt(step, receipt["settings"], files)
        except (OSError, ValueError, KeyError):
            return False

    def issue(self, step: Step, executed: str, trace: str) -> None:
        """Keep the executed notebook, and then the receipt for all that `trace` lists."""
        keys, files = json.loads(trace)
        path = self.folders.notebooks / f"{step.name}.ipynb"
        self.folders.write(path, executed, step.number)
        files[path.relative_to(self.folders.out).as_posix()] = checksum(path)
        receipt = json.dumps(self._receipt(step, keys, files), indent=1)
        self.folders.write(path.with_suffix(".json"), receipt, step.number)

    def _receipt(self, step: Step, keys: list[str], files: dict[str, str]) -> dict[str, Any]:
        return {
            "code": self._code,
            "notebook": _digest([cell.source for cell in step.notebook.cells]),
            "settings": {key: self._settings[key] for key in keys},
            "files": files,
        }


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _versions() -> dict[str, str]:
    needed = [
        re.split(r"[^\w-]", line)[0] for line in requires("tweetvote") or () if ";" not in line
    ]
    libraries = {name: version(name) for name in ["tweetvote", *needed]}
    return {"python": platform.python_version(), **libraries}
