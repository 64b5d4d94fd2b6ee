"""What every kind of file is opened as: named columns of text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import polars as pl


@dataclass
class Source:
    """An open file. Nested fields are columns with dotted names."""

    kind: str
    header: list[str]
    read: Callable[[Sequence[str]], Iterator[pl.DataFrame]]
    """Batches that hold those of the named columns which the file has."""

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {key(name): name for name in reversed(self.header)}

    def find(self, name: str) -> str | None:
        """The file's spelling of a column name, if it has that column."""
        return name if name in self.header else self._spellings.get(key(name))


def key(name: str) -> str:
    """The same for `created_at`, `createdAt` and `Created At`."""
    return re.sub(r"[\s_\ufeff-]", "", name).casefold()


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of a message about a wrong name: the nearest right one, or the choice."""
    names = {key(each): each for each in known if each}
    if nearest := get_close_matches(key(name), names, n=1, cutoff=0.7):
        return f"did you mean {names[nearest[0]]!r}?"
    return f"choose from {listed(names.values())}."


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:40]) for name in names if name]
    return ", ".join(shown[:25]) + (" and more" if shown[25:] else "")
