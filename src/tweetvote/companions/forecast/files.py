"""Reading the candidates of each race, and forecasts that others published."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from tweetvote.cells import as_counts, as_flags, require, spelt_as
from tweetvote.errors import InputError
from tweetvote.posts import account_name, read_table


def read_candidates(path: Path, parties: Sequence[str], years: Sequence[int]) -> pd.DataFrame:
    """A row for each candidate: year, district, name, party, votes, incumbent and author."""
    columns = ["year", "district", "name", "party", "votes"]
    table = read_table(path, columns).reindex(columns=[*columns, "incumbent", "author"])
    table = table.astype("str").fillna({"party": "Other"})
    _require_filled(path, table, ["year", "district", "name"])
    year = table["year"].str.removesuffix(".0")
    require(path, year, year.str.fullmatch(r"\d{4}"), "write a year like 2012")
    table = table.assign(
        year=year.astype(int),
        district=table["district"].map(_district),
        party=spelt_as(table["party"], parties).fillna(table["party"]),
        votes=as_counts(path, table["votes"]),
        incumbent=as_flags(path, table["incumbent"]) == 1,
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
    require(path, listed["name"], once, "it is twice in one race, so add up its rows")
    return table.sort_values(columns[:4], ignore_index=True)


def read_published(path: Path) -> pd.DataFrame:
    """Someone's forecasts of the first party's share: year, district, day and share."""
    table = read_table(path, ["day", "district", "share"])
    _require_filled(path, table, ["day", "district"])
    table = table.dropna(subset="share")
    day = pd.to_datetime(table["day"].str[:10], format="%Y-%m-%d", errors="coerce")
    share = pd.to_numeric(table["share"], errors="coerce")
    require(path, table["day"], day.notna(), "write a day like 2012-11-05")
    require(path, table["share"], share.between(0, 1), "give a share from 0 to 1")
    district = table["district"].map(_district)
    rows = pd.DataFrame({"year": day.dt.year, "district": district, "day": day, "share": share})
    return rows.sort_values(list(rows), ignore_index=True)


def _district(name: str) -> str:
    """One spelling for CO-7, co07 and CO 7."""
    code = re.fullmatch(r"([A-Za-z]{2})[- ]?(\d+)", name)
    return f"{code[1].upper()}-{int(code[2])}" if code else name


def _require_filled(path: Path, table: pd.DataFrame, columns: list[str]) -> None:
    for column in columns:
        require(path, table[column], table[column].notna(), "fill it in or delete the row")
