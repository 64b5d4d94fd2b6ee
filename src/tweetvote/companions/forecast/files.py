"""Reading the candidates of each race, and forecasts that others published."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from tweetvote.errors import InputError
from tweetvote.posts import account_name, read_table

_YES, _NO = ("true", "t", "yes", "y", "1", "1.0"), ("false", "f", "no", "n", "0", "0.0")
_COUNT = r"\d+|\d{1,3}([,. '\u00a0]\d{3})+"


def read_candidates(path: Path, parties: Sequence[str], years: Sequence[int]) -> pd.DataFrame:
    """A row for each candidate: year, district, name, party, votes, incumbent and author."""
    columns = ["year", "district", "name", "party", "votes"]
    table = read_table(path, columns).reindex(columns=[*columns, "incumbent", "author"])
    table = table.astype("str").fillna({"incumbent": "no", "party": "Other"})
    _require(path, table, ["year", "district", "name"])
    year, votes = (table[name].str.removesuffix(".0") for name in ("year", "votes"))
    incumbent = table["incumbent"].str.lower()
    _refuse(path, year, year.str.fullmatch(r"\d{4}"), "write a year like 2012")
    _refuse(path, votes, votes.isna() | votes.str.fullmatch(_COUNT), "give a count or nothing")
    _refuse(path, incumbent, incumbent.isin(_YES + _NO), "write yes or no")
    spelling = {party.lower(): party for party in parties}
    table = table.assign(
        year=year.astype(int),
        district=table["district"].map(_district),
        party=table["party"].str.lower().map(spelling).fillna(table["party"]),
        votes=votes.str.replace(r"\D", "", regex=True).astype(float),
        incumbent=incumbent.isin(_YES),
        author=table["author"].map(account_name, na_action="ignore").astype("str"),
    )
    for wanted in years:
        for party in parties:
            if not (table["year"].eq(wanted) & table["party"].eq(party)).any():
                raise InputError(
                    f"{path} has no {party!r} candidate in {wanted}; add that election, or "
                    "spell `forecast.parties` as the file does."
                )
    listed = table[table["party"].isin(parties)]
    once = ~listed.duplicated(["year", "district", "name"])
    _refuse(path, listed["name"], once, "it is twice in one race, so add up its rows")
    return table.sort_values(columns[:4], ignore_index=True)


def read_published(path: Path) -> pd.DataFrame:
    """Someone's forecasts of the first party's share: year, district, day and share."""
    table = read_table(path, ["day", "district", "share"])
    _require(path, table, ["day", "district"])
    table = table.dropna(subset="share")
    day = pd.to_datetime(table["day"].str[:10], format="%Y-%m-%d", errors="coerce")
    share = pd.to_numeric(table["share"], errors="coerce")
    _refuse(path, table["day"], day.notna(), "write a day like 2012-11-05")
    _refuse(path, table["share"], share.between(0, 1), "give a share from 0 to 1")
    district = table["district"].map(_district)
    rows = pd.DataFrame({"year": day.dt.year, "district": district, "day": day, "share": share})
    return rows.sort_values(list(rows), ignore_index=True)


def _district(name: str) -> str:
    """One spelling for CO-7, co07 and CO 7."""
    code = re.fullmatch(r"([A-Za-z]{2})[- ]?(\d+)", name)
    return f"{code[1].upper()}-{int(code[2])}" if code else name


def _require(path: Path, table: pd.DataFrame, columns: list[str]) -> None:
    for column in columns:
        if table[column].isna().any():
            raise InputError(f"{path} has a row with no {column}; fill it in or delete the row.")


def _refuse(path: Path, cells: pd.Series, is_good: pd.Series, fix: str) -> None:
    if not is_good.all():
        raise InputError(f"{path} has {cells[~is_good].iloc[0]!r} under {cells.name}; {fix}.")
