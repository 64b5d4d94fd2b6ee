"""Candidates against parties: defining terms, and a scale from one party to another."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import special, stats

from tweetvote.companions.language.model import LanguageModels, kl
from tweetvote.errors import InputError
from tweetvote.evaluation import accuracy, confusion, with_interval
from tweetvote.posts.source import suggest

MIN_GROUP = 3
MIN_SCORED = 5
N_DEFINING = 10


def major_parties(party: pd.Series, named: Sequence[str] = ()) -> list[str]:
    """The `named` parties as the table spells them; by default the two largest, by alphabet."""
    sizes = party.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    spelling = {name.casefold(): name for name in sizes.index[sizes >= MIN_GROUP]}
    if len(spelling) < 2:
        raise InputError(
            f"It takes two parties with {MIN_GROUP} candidates each who wrote enough posts; "
            "check the column party, or lower candidates.min_posts."
        )
    for name in named:
        if name.casefold() not in spelling:
            raise InputError(
                f"The party {name!r} has fewer than {MIN_GROUP} candidates who wrote enough posts; "
                f"{suggest(name, spelling.values())}"
            )
    chosen = list(dict.fromkeys(spelling[name.casefold()] for name in named))
    if len(chosen) == 1:
        raise InputError("candidates.parties names a single party; name two or more.")
    return chosen or sorted(sizes.index[:2])


def groups_of(candidates: pd.DataFrame, parties: Sequence[str]) -> dict[str, pd.Index]:
    """The members of the major parties, then of other parties and factions that are not tiny."""
    groups = {party: pd.Index([]) for party in parties} | dict(candidates.groupby("party").groups)
    for faction, members in candidates.groupby("faction").groups.items():
        groups[f"{faction} (faction)"] = members
    return {name: members for name, members in groups.items() if len(members) >= MIN_GROUP}


def defining_terms(models: LanguageModels, groups: Mapping[str, pd.Index]) -> pd.DataFrame:
    """The terms that add most to each group's divergence from the corpus, and how many use them."""
    parts, corpus = {}, models.corpus().iloc[0]
    for name, model in models.groups(groups).iterrows():
        terms = {"divergence": special.rel_entr(model, corpus), "users": models.users(groups[name])}
        parts[name] = pd.DataFrame(terms).query("divergence > 0").nlargest(N_DEFINING, "divergence")
    return pd.concat(parts, names=["group", "term"]).reset_index()


def from_parties(
    models: LanguageModels, parties: Mapping[str, pd.Index], race: pd.Series
) -> pd.DataFrame:
    """Each candidate's divergence from each party, as it speaks outside the candidate's race.

    Opponents share names and places, which would pull each toward the other's party.
    """
    return pd.concat(kl(own, rest) for own, rest in models.by_race(parties, race)).sort_index()


def scale(divergence: pd.DataFrame) -> pd.Series:
    """How much nearer to the second party of `from_parties` than to the first, in nats."""
    return (divergence.iloc[:, 0] - divergence.iloc[:, 1]).rename("scale")


def sides(position: pd.Series, party: pd.Series, parties: Sequence[str]) -> pd.DataFrame:
    """How often the scale's sign gives a candidate's party, among the first two parties."""
    two = list(parties[:2])
    party = party[party.isin(two)]
    calls = {
        "the larger party": pd.Series(party.mode()[0], party.index),
        "language scale": np.sign(position[party.index]).map({-1: two[0], 1: two[1]}),
    }
    rows = {
        name: {"candidates": len(party)} | with_interval(accuracy, confusion(party, called, two))
        for name, called in calls.items()
    }
    return pd.DataFrame.from_dict(rows, "index").rename_axis("predictor")


def against_ideology(
    position: pd.Series, candidates: pd.DataFrame, parties: Sequence[str]
) -> pd.DataFrame:
    """Pearson's r with `ideology`, among the first two parties' candidates and within each."""
    known = candidates.assign(scale=position).dropna(subset=["scale", "ideology"])
    known = known[known["party"].isin(parties[:2])]
    party = known["party"] == parties[1]
    predictors = {
        ("Both parties", "party alone"): party.astype(float),
        ("Both parties", "language scale"): known["scale"],
        (parties[0], "language scale"): known["scale"][~party],
        (parties[1], "language scale"): known["scale"][party],
    }
    rows = []
    for names, values in predictors.items():
        ideology = known["ideology"][values.index]
        if len(values) >= MIN_SCORED and np.ptp(values) and np.ptp(ideology):
            result = stats.pearsonr(values, ideology)
            rows.append((*names, len(values), result.statistic, *result.confidence_interval()))
    return pd.DataFrame(rows, columns=["among", "predictor", "candidates", "r", "r_low", "r_high"])
