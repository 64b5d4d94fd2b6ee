"""Parquet files and pandas frames, whose typed columns become text like any other file's."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
import polars as pl

from tweetvote.posts.files import unreadable
from tweetvote.posts.source import Source


def open_parquet(path: Path) -> Source:
    try:
        table = pl.scan_parquet(path, glob=False)
        while nested := table.select(pl.selectors.struct()).collect_schema().names():
            table = table.unnest(nested, separator=".")
        header = table.collect_schema().names()
    except (OSError, pl.exceptions.PolarsError) as error:
        raise unreadable(path, error) from None

    def read(names: Sequence[str]) -> Iterator[pl.DataFrame]:
        wanted = table.select(pl.selectors.by_name(names, require_all=False))
        try:
            for batch in wanted.collect_batches(chunk_size=100_000):
                yield pl.DataFrame([_as_text(column) for column in batch])
        except (OSError, pl.exceptions.PolarsError) as error:
            raise unreadable(path, error) from None

    return Source("Parquet", header, read)


def open_frame(frame: pd.DataFrame) -> Source:
    if any(name and name not in frame for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = dict(_flatten(frame))

    def read(names: Sequence[str]) -> Iterator[pl.DataFrame]:
        yield pl.DataFrame({name: _from_pandas(columns[name]) for name in names if name in columns})

    return Source("data frame", list(columns), read)


def _flatten(frame: pd.DataFrame, prefix: str = "") -> Iterator[tuple[str, pd.Series]]:
    for name, column in frame.items():
        if column.dtype == object and any(isinstance(cell, dict) for cell in column):
            cells = [cell if isinstance(cell, dict) else {} for cell in column]
            yield from _flatten(pd.DataFrame(cells, dtype=object), f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", column


def _from_pandas(column: pd.Series) -> pl.Series:
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        column = column.dt.tz_convert("UTC")
    if column.dtype != object:
        return _as_text(pl.Series(column))
    cells = zip(column, column.isna(), strict=True)
    texts = [None if gap else str(cell).encode(errors="ignore").decode() for cell, gap in cells]
    return pl.Series(texts, dtype=pl.String)


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        return column.map_elements(lambda cell: str(list(cell)), return_dtype=pl.String)
    if column.dtype.is_float():
        # Whole numbers lose their ".0"; those too large to be exact keep their exponent.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)
