"""Checked values from a column of `read_table`. An empty or "NA" cell stays missing."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from tweetvote.errors import InputError
from tweetvote.posts.values import present, to_flag
from tweetvote.text import as_series

_NO = ["false", "f", "no", "n", "0", "0.0"]
_IN_THOUSANDS = "[1-9][0-9]{0,2}([,. '\u00a0][0-9]{3})+"


def as_flags(path: Path, cells: pd.Series) -> pd.Series:
    """1 for yes and 0 for no."""
    is_yes = pl.select(to_flag(pl.lit(as_series(cells)))).to_series().to_numpy()
    flags = pd.Series(is_yes, cells.index, float).where(is_yes | cells.str.lower().isin(_NO))
    return _checked(path, cells, flags, "write yes or no")


def as_counts(path: Path, cells: pd.Series) -> pd.Series:
    """Whole numbers from 0 up, also written as 1,234 or 1.234. A share or a percentage is none."""
    digits = cells.str.replace(r"\D", "", regex=True)
    counts = pd.to_numeric(cells.mask(cells.str.fullmatch(_IN_THOUSANDS), digits), errors="coerce")
    is_count = counts.between(0, 1e12) & (counts == counts.round())
    return _checked(path, cells, counts.where(is_count), "give a count")


def as_numbers(path: Path, cells: pd.Series) -> pd.Series:
    return _checked(path, cells, pd.to_numeric(cells, errors="coerce"), "write a plain number")


def spelt_as(cells: pd.Series, names: Iterable[str]) -> pd.Series:
    """The one of `names` that each cell holds in any letter case, or else missing."""
    return cells.str.casefold().map({name.casefold(): name for name in names})


def spelt_alike(cells: pd.Series) -> pd.Series:
    """One spelling for cells that differ only in letter case, as "democrat" and "Democrat"."""
    return cells.groupby(cells.str.casefold()).transform("min")


def require(path: Path, cells: pd.Series, is_good: pd.Series, fix: str) -> None:
    """Refuse the first cell that is not good, and say how to `fix` it."""
    if not is_good.all():
        cell = cells[~is_good].iloc[0]
        found = "a row with no" if pd.isna(cell) else f"{cell!r} in the column"
        raise InputError(f"{path} has {found} {cells.name}; {fix}.")


def _checked(path: Path, cells: pd.Series, values: pd.Series, fix: str) -> pd.Series:
    is_missing = pl.select(present(pl.lit(as_series(cells)))).to_series().is_null().to_numpy()
    require(path, cells, np.isfinite(values.astype(float)) | is_missing, fix)
    return values.astype(float).rename(cells.name)
