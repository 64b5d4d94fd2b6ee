"""What the real data sets share: reading their CSV files and making a posts table."""

from collections.abc import Sequence

import polars as pl

from tweetvote.datasets.downloads import fetch
from tweetvote.posts import read_posts


def fetch_csv(pattern: str) -> pl.DataFrame:
    """The matching CSV files of the registry as one table, with every column as text."""
    tables = [pl.read_csv(path, infer_schema=False) for path in fetch(pattern)]
    return pl.concat(tables, how="diagonal")


def clean_posts(raw: pl.DataFrame, keep: Sequence[str] = ()) -> pl.DataFrame:
    """The posts table of rows whose columns already have the table's names."""
    return pl.from_pandas(read_posts(raw.to_pandas(), keep=keep))


def surname(name: str) -> pl.Expr:
    """The last word of a column of names, without suffix, accents or case: a key for joins."""
    plain = pl.col(name).str.normalize("NFKD").str.to_lowercase().str.replace_all("[^a-z -]", "")
    return plain.str.extract(r"([a-z]+)(?: +(?:jr|sr|ii|iii|iv))? *$")
