"""The kinds of value that a study file holds."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, RootModel, model_validator

from tweetvote import ledger
from tweetvote.datasets import prepare
from tweetvote.errors import InputError
from tweetvote.posts import account_name, find_files, read_accounts
from tweetvote.posts.source import suggest

T = TypeVar("T")
OneOrMore = Annotated[list[T], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]
DATASET = "dataset:"


class Section(BaseModel):
    """A table of settings, in which an unknown key is an error."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"the key {key!r} is unknown; {suggest(key, cls.model_fields)}")
        return table


class Files(RootModel):
    """Paths, globs or folders relative to the study file, or "dataset:<name>/<file>"."""

    root: OneOrMore[str] = []
    _folder: Path = Path()
    _simulation: dict[str, Any] = {}

    def model_post_init(self, context: Any) -> None:
        if context:
            self._folder, self._simulation = context["folder"], context["simulation"]

    def __bool__(self) -> bool:
        return bool(self.root)

    def patterns(self) -> list[str]:
        return self.root

    def paths(self) -> list[Path]:
        """The files, downloaded or simulated first if need be."""
        return sorted(set(self.named().values()))

    def path(self) -> Path:
        """The one file that is meant."""
        if len(paths := self.paths()) != 1:
            raise InputError(f"{', '.join(self.root)} matches {len(paths)} files; name just one.")
        return paths[0]

    def named(self) -> dict[str, Path]:
        """The files, by names that do not depend on this computer."""
        files = {}
        for pattern in self.patterns():
            if pattern.startswith(DATASET):
                dataset, _, inner = pattern.removeprefix(DATASET).partition("/")
                folder, prefix = prepare(dataset, **self._simulation), f"{DATASET}{dataset}/"
            else:
                folder, prefix, inner = self._folder, "", pattern
            for path in _inputs(folder / Path(inner).expanduser()):
                inside = path.is_relative_to(folder)
                files[prefix + (path.relative_to(folder) if inside else path).as_posix()] = path
        return files


class Accounts(Files):
    """Accounts, as "@name" or as files that list them."""

    def patterns(self) -> list[str]:
        return [entry for entry in self.root if not entry.startswith("@")]

    def names(self) -> list[str]:
        typed = {account_name(entry) for entry in self.root if entry.startswith("@")}
        return sorted(typed.union(*map(read_accounts, self.paths())))


def files_in(value: Any) -> Iterator[Files]:
    """Every list of files in a setting, however deep."""
    if isinstance(value, Files):
        yield value
    elif isinstance(value, Section | dict):
        for inner in dict(value).values():
            yield from files_in(inner)


def _inputs(pattern: Path) -> list[Path]:
    found = find_files(pattern)
    if os.path.isfile(pattern):  # noqa: PTH113 (Path.is_file raises on a very long glob)
        return found
    results = {folder: ledger.writers(folder) for folder in {path.parent for path in found}}
    if not (inputs := [path for path in found if path.name not in results[path.parent]]):
        raise InputError(f"Only results of an earlier run match {pattern}; check the path.")
    return inputs
