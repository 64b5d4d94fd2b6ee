"""Opening any supported file, and reading small side tables."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import pandas as pd
import polars as pl

from tweetvote.errors import InputError
from tweetvote.posts.files import kind, read_blocks
from tweetvote.posts.frames import open_parquet
from tweetvote.posts.records import open_json
from tweetvote.posts.rows import open_delimited, open_workbook
from tweetvote.posts.source import Source, key, listed


def open_file(path: Path, expected: Iterable[str], encoding: str, skipped: Counter[str]) -> Source:
    """Open a file. `expected` column names locate its header; `skipped` counts its bad lines."""
    known = set(map(key, expected))
    if kind(path) == ".parquet":
        return open_parquet(path)
    if kind(path) in (".xlsx", ".xlsm"):
        return open_workbook(path, known, skipped)
    if kind(path) in (".zip", ".rar", ".7z", ".tar", ".bz2", ".xz", ".xls", ".rds", ".dta", ".sav"):
        raise InputError(
            f"{path} is a {kind(path)} file, which cannot be read; unpack it or save it as CSV."
        )
    blocks = read_blocks(path, encoding, skipped)
    first = next(blocks, b"")
    head, blocks = first.decode(), chain([first], blocks)
    if "json" in kind(path) or re.match(r'\s*(\[\s*)?\{\s*"', head):
        return open_json(path, head, blocks, skipped)
    return open_delimited(path, head, blocks, known, skipped)


def read_table(
    path: str | Path, required: Sequence[str] = (), *, encoding: str = "utf-8"
) -> pd.DataFrame:
    """A small table as text, with empty cells missing and headers like `lower_case`.

    The `required` columns are found in any letter case or spacing, and named as given.
    """
    skipped: Counter[str] = Counter()
    source = open_file(Path(path), required, encoding, skipped)
    if not any(source.header):
        raise InputError(f"{path} is empty; fill it in or export it again.")
    names = {name: re.sub(r"\s+", "_", name.strip().lower()) for name in source.header if name}
    for name in required:
        if (spelling := source.find(name)) is None:
            raise InputError(
                f"{path} has no column {name!r}, only {listed(source.header)}; add or rename one."
            )
        names[spelling] = name
    spellings = {name: spelling for spelling, name in reversed(names.items())}
    names = {spelling: name for spelling, name in names.items() if spellings[name] == spelling}
    empty = pl.DataFrame(schema=dict.fromkeys(names, pl.String))
    table = pl.concat([empty, *source.read(list(names))], how="diagonal").rename(names)
    if skipped:
        raise InputError(
            f"{path} has a {next(iter(skipped))}; check its quotes and separators, "
            "or save it again from a spreadsheet."
        )
    table = table.select(pl.all().str.strip_chars().replace("", None))
    return table.filter(pl.any_horizontal(pl.all().is_not_null())).to_pandas().astype("str")
