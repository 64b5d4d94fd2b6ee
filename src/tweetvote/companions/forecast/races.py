"""Races: their results, what was known beforehand, and which of them can be forecast."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tweetvote.errors import InputError

RACE = ["year", "district"]
MIN_RACES = 20
UNCONTESTED, OTHER_PARTIES = "uncontested", "not between the two parties"
UNHEARD = "no posts for a candidate"
SAFE_SHARE = 0.75  # stands in for the share of a winner who had no opponent from the other party


def race_table(candidates: pd.DataFrame, parties: Sequence[str]) -> pd.DataFrame:
    """A row for each year and district. All numbers speak of the first party.

    `share` is its part of the two parties' votes, `won` is 1 or 0, `held` says whether it was the
    incumbent party, and `previous_share` is its share at the election before. `left_out` names
    the rule, if any, that the race falls under.
    """
    sides = {parties[0]: 1.0, parties[1]: 0.0}
    ranked = _ranked(candidates).assign(side=lambda c: c["party"].map(sides))
    by_race = ranked.groupby(RACE)
    pairs = nominees(candidates, parties)
    votes = pairs.pivot(index=RACE, columns="party", values="votes").reindex(columns=parties)
    races = pd.DataFrame({"left_out": OTHER_PARTIES}, by_race.size().index)
    races.loc[by_race.size() == 1, "left_out"] = UNCONTESTED
    races.loc[votes.index, "left_out"] = None
    races["share"] = votes[parties[0]] / votes.sum(axis=1, skipna=False)
    is_decided = (by_race["votes"].max() > 0) | (by_race.size() == 1)
    races["won"] = by_race["side"].first(skipna=False).where(is_decided)

    before = races.reindex(_predecessors(ranked)).set_axis(races.index)
    sitting = ranked[ranked["incumbent"]].groupby(RACE)["side"].mean().reindex(races.index)
    races["held"] = sitting.where(sitting.isin([0, 1]), before["won"])
    safe = before["won"].map({1: SAFE_SHARE, 0: 1 - SAFE_SHARE})
    return races.assign(previous_share=before["share"].fillna(safe))


def nominees(candidates: pd.DataFrame, parties: Sequence[str]) -> pd.DataFrame:
    """The two main candidates of every race in which they are one of each party.

    They are the two with the most votes or, before the count, those of the two parties.
    """
    ranked = _ranked(candidates)
    by_race, is_major = ranked.groupby(RACE), ranked["party"].isin(parties)
    is_counted = by_race["votes"].transform("max") > 0
    main = ranked[is_major & (~is_counted | (by_race.cumcount() < 2))]
    party = main.groupby(RACE)["party"]
    return main[(party.transform("size") == 2) & (party.transform("nunique") == 2)]


def winners(candidates: pd.DataFrame) -> pd.DataFrame:
    """The candidate with the most votes in each race that has been counted."""
    return _ranked(candidates[candidates["votes"] > 0]).drop_duplicates(RACE)


def leave_out_unheard(races: pd.DataFrame, linked: pd.DataFrame, needed: int = 2) -> pd.DataFrame:
    """The third rule: `linked` must have posts for `needed` of a race's two candidates."""
    heard = linked.groupby(RACE)["party"].nunique().reindex(races.index, fill_value=0)
    is_unheard = races["left_out"].isna() & (heard < needed)
    return races.assign(left_out=races["left_out"].mask(is_unheard, UNHEARD))


def tally(races: pd.DataFrame) -> pd.DataFrame:
    """How many races are kept, and how many fall under each rule, with a column for each year."""
    reasons = races["left_out"].fillna("kept").rename("race")
    return reasons.groupby("year").value_counts().unstack("year", 0).rename(columns=str)


def split(races: pd.DataFrame, earlier: int, later: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The races to learn from, which need a result, and those to forecast."""
    kept = races[races["left_out"].isna()]
    year = kept.index.get_level_values("year")
    train, test = kept[year == earlier].dropna(subset="share"), kept[year == later]
    if len(train) < MIN_RACES or test.empty:
        raise InputError(
            f"A forecast needs {MIN_RACES} races with results and posts in {earlier} and one with "
            f"posts in {later}, but there are {len(train)} and {len(test)}; add races or posts, or "
            "check the candidates' names, `forecast.link` and `forecast.winners_only`."
        )
    return train, test


def _ranked(candidates: pd.DataFrame) -> pd.DataFrame:
    return candidates.sort_values([*RACE, "votes", "name"], ascending=[True, True, False, True])


def _predecessors(ranked: pd.DataFrame) -> pd.MultiIndex:
    """For each race, the one that its incumbent last won, or else the district's last one.

    Following the incumbent survives a renumbering of the districts.
    """
    years = np.unique(ranked["year"])
    rows = ranked.assign(
        before=ranked["year"].map(dict(zip(years[1:], years, strict=False))).fillna(0).astype(int),
        state=ranked["district"].str.replace(r"-\w+$", "", regex=True),
        name=ranked["name"].str.lower(),
    )
    # A person is recognised by name or by account.
    people = rows.assign(won=~rows.duplicated(RACE)).melt(
        [*RACE, "before", "state", "incumbent", "won"], ["name", "author"], value_name="person"
    )
    won = people.loc[people["won"], [*RACE, "state", "person"]].dropna()
    won = won.rename(columns={"year": "before", "district": "old_district"})
    moved = people[people["incumbent"]].merge(won)[[*RACE, "old_district"]]
    moved = moved.drop_duplicates().drop_duplicates(RACE, keep=False)
    races = rows.drop_duplicates(RACE).merge(moved, "left")
    old_district = races["old_district"].fillna(races["district"])
    return pd.MultiIndex.from_arrays([races["before"], old_district])
