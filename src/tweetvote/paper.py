"""Published numbers: those printed in the paper, and ours for the shipped studies."""

from collections.abc import Sequence

import pandas as pd

from tweetvote import shipped
from tweetvote.tables import flat


def printed(name: str) -> pd.DataFrame:
    """One of the paper's tables, such as "table4"."""
    return pd.read_csv(shipped.PAPER / f"{name}.csv")


def beside(table: pd.DataFrame, name: str, on: list[str], camps: Sequence[str]) -> pd.DataFrame:
    """`table` with the paper's values as `paper_` columns. Camps are paired in their order."""
    theirs = printed(name).add_prefix("paper_")
    theirs = theirs.astype(dict.fromkeys(theirs.select_dtypes(int), "Int64"))  # room for gaps
    keys = {key: theirs[f"paper_{key}"].astype("str") for key in on}
    if "camp" in on:
        pairs = dict(zip(["proClinton", "proTrump"], camps, strict=False))
        keys["camp"] = keys["camp"].replace(pairs)
    theirs = theirs.drop(columns=[f"paper_{key}" for key in on if key != "camp"]).assign(**keys)
    return flat(table).merge(theirs, "left", on=on)


def published(study: str, name: str) -> pd.DataFrame:
    """A table that ships with the package, such as "table4_classification" of "us2020"."""
    table = pd.read_csv(shipped.FIGURES / study / f"{name}.csv")
    return table.map(lambda cell: cell.removeprefix("'") if isinstance(cell, str) else cell)
