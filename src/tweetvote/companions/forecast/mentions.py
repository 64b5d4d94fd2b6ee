"""Which posts belong to which race, and their text with roles in place of names."""

import datetime
import re
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd
import polars as pl

from tweetvote.companions.forecast.races import RACE
from tweetvote.days import local_days
from tweetvote.errors import InputError
from tweetvote.text import HASHTAG, MENTION, UNSPACED, WORD, as_series, clean, has_keyword

ROLE_MARK = "_role"
_NICKNAME = re.compile(r"[\"“(]+([^\"”)]+)[\"”)]+")
_SUFFIX = re.compile(r",?\s+(?:jr|sr|ii|iii|iv)\b\.?", re.IGNORECASE)


def in_campaigns(
    posts: pd.DataFrame, elections: Sequence[datetime.date], n_days: int, timezone: str = "UTC"
) -> pd.DataFrame:
    """The posts of the `n_days` before each election day, which itself is left out.

    `progress` runs from 1 / `n_days` on the first day to 1 on the last.
    """
    dated = posts[["author", "text"]].assign(day=local_days(posts["time"], timezone))
    parts = []
    for election in elections:
        days_left = (pd.Timestamp(election) - dated["day"]).dt.days
        part = dated.assign(year=election.year, progress=(n_days + 1 - days_left) / n_days)
        parts.append(part[days_left.between(1, n_days)])
        if parts[-1].empty:
            raise InputError(
                f"No post is from the {n_days} days before {election}; "
                "check `forecast.train` and `forecast.test`, or add that campaign's posts."
            )
    return pd.concat(parts, ignore_index=True).rename_axis("post").reset_index()


def link_by_author(posts: pd.DataFrame, candidates: pd.DataFrame) -> pd.DataFrame:
    """The posts that candidates wrote, each with its author's district and party."""
    return posts.merge(candidates[[*RACE, "party", "author"]].dropna())


def link_by_name(posts: pd.DataFrame, candidates: pd.DataFrame) -> pd.DataFrame:
    """A row for each post and each candidate whom it names in full or by handle.

    A name that two candidates of one election share links to neither.
    """
    names = _aliases(candidates).query("~is_surname").drop_duplicates(["year", "alias"], keep=False)
    patterns = names["alias"].drop_duplicates().tolist()
    found = _spaced(posts["text"]).str.extract_many(patterns, overlapping=True)
    hits = pl.DataFrame({"post": posts["post"].to_numpy(), "alias": found})
    named = posts.merge(hits.explode("alias", empty_as_null=False).to_pandas())
    linked = named.merge(names[[*RACE, "party", "alias"]]).drop(columns="alias")
    return linked.drop_duplicates(["post", "district", "party"], ignore_index=True)


def is_off_topic(texts: pd.Series, keywords: Sequence[str]) -> pd.Series:
    """Whether each text has a word that gives away a namesake."""
    found = has_keyword(as_series(texts), keywords).to_numpy() if keywords else False
    return pd.Series(found, texts.index)


def with_roles(
    linked: pd.DataFrame,
    nominees: pd.DataFrame,
    offices: Mapping[int, Mapping[str, Sequence[str]]],
) -> pd.DataFrame:
    """Each post once for each of its races, with roles for names and without other handles.

    `offices` gives, by year, the names of each office's holder.
    """
    posts = linked.drop_duplicates(["post", "district"]).merge(nominees[RACE].drop_duplicates())
    posts = posts.sort_values([*RACE, "day", "text"], ignore_index=True)
    aliases = _aliases(nominees).drop_duplicates([*RACE, "alias"], keep=False)
    roles: dict[tuple, dict[str, str]] = {race: {} for race in posts.groupby(RACE).groups}
    for year, district, alias, party in aliases[[*RACE, "alias", "party"]].to_numpy():
        roles.get((year, district), {})[alias] = _role(party)
    holders = {
        year: {alias: _role(office) for office in held for alias in _patterns(held[office])}
        for year, held in offices.items()
    }
    texts, parts = _spaced(posts["text"]), [as_series([])]
    for race, rows in sorted(posts.groupby(RACE).indices.items()):
        swaps = holders.get(race[0], {}) | roles[race]
        longest_first = sorted(filter(None, swaps), key=len, reverse=True)
        replacements = [swaps[alias] for alias in longest_first]
        parts.append(texts[rows].str.replace_many(longest_first, replacements, leftmost=True))
    text = pl.concat(parts).str.replace_all(MENTION, " ").str.replace_all(r"\s+", " ")
    return posts[[*RACE, "day", "progress"]].assign(text=text.str.strip_chars().to_pandas())


def show_roles(bigram: str) -> str:
    """A bigram as readers see it: "rep democrat_role" becomes "rep [democrat]"."""
    return re.sub(rf"(\S+){ROLE_MARK}\b", lambda role: f"[{role[1].replace('_', ' ')}]", bigram)


def _role(name: str) -> str:
    word = re.sub(r"\W+", "_", name.lower())
    return f" {word}{ROLE_MARK} "


def _spaced(texts: Iterable[str]) -> pl.Series:
    """Plain words, each with a space of its own on both sides, so that names match whole."""
    words = clean(as_series(texts)).str.extract_all(f"{HASHTAG}|{MENTION}|{WORD}")
    return " " + words.list.join("  ") + " "


def _patterns(names: Iterable[str]) -> list[str]:
    return [name.strip() if re.search(UNSPACED, name) else name for name in _spaced(names)]


def _aliases(candidates: pd.DataFrame) -> pd.DataFrame:
    """A row for each way of naming each candidate."""
    rows = []
    for person in candidates.itertuples():
        name = _SUFFIX.sub("", person.name)
        surname, _, given = _NICKNAME.sub(" ", name).partition(",")
        words = f"{given} {surname}".split() or [name]
        firsts = [words[0], *_NICKNAME.findall(name)] if len(words) > 1 else []
        full = [" ".join(words), *(f"{first} {words[-1]}" for first in firsts)]
        full += [f"@{person.author}"] if pd.notna(person.author) else []
        who = person.year, person.district, person.party, person.name
        rows += [(*who, alias, False) for alias in full] + [(*who, words[-1], True)]
    table = pd.DataFrame(rows, columns=[*RACE, "party", "name", "alias", "is_surname"])
    table["alias"] = _patterns(table["alias"])
    return table[table["alias"].str.strip() != ""].drop_duplicates(list(table)[:-1])
