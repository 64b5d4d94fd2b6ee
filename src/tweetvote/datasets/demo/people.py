"""Who takes part in the simulated election."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import expit, logit

from tweetvote.datasets.demo.grammar import write
from tweetvote.datasets.demo.script import CAMPS, CLINTON, NEITHER, TRUMP, voice_rules

NEUTRAL_SHARE = 0.12
CLINTON_SHARE = 0.70  # of the users who take a side, as in the paper's Table 2
SEED_USER_SHARE = 0.42  # of the same
HOMOPHILY = 0.85  # the chance that a retweet or reply is sought within one's own camp

REGIONS = [f"Simulated region {letter}" for letter in "ABCDEFGHIJKL"]
REGION_SIZE = np.array([9, 5, 14, 7, 11, 6, 8, 12, 5, 10, 7, 6]) / 100
REGION_LEAN = np.linspace(-0.8, 0.8, len(REGIONS))  # toward Clinton, in log odds


@dataclass(frozen=True)
class People:
    """One entry a user in every field."""

    handle: pl.Series
    camp: np.ndarray
    region: np.ndarray
    activity: np.ndarray  # relative number of posts
    fame: np.ndarray  # relative chance of being retweeted or replied to
    zeal: np.ndarray  # the chance that a post on the campaign uses the camp's own wording
    uses_seeds: np.ndarray
    is_troll: np.ndarray  # uses the other camp's seed hashtags too
    is_paster: np.ndarray  # spreads ready-made posts


def draw_people(n: int, rng: np.random.Generator) -> People:
    region = rng.choice(len(REGIONS), n, p=REGION_SIZE)
    for_clinton = rng.random(n) < expit(logit(CLINTON_SHARE) + 0.06 + REGION_LEAN[region])
    camp = np.where(rng.random(n) < NEUTRAL_SHARE, NEITHER, np.where(for_clinton, CLINTON, TRUMP))
    takes_side = camp != NEITHER
    uses_seeds = takes_side & (rng.random(n) < SEED_USER_SHARE)
    return People(
        handle=draw_handles(np.arange(n), rng),
        camp=camp,
        region=region,
        # The paper's Trump supporters were fewer and busier.
        activity=rng.lognormal(0, 1.1, n)
        * np.where(camp == TRUMP, 1.5, 1)
        * np.where(uses_seeds, 0.8, 1),
        fame=rng.lognormal(0, 1.8, n),
        zeal=takes_side * rng.beta(np.where(uses_seeds, 2.2, 1.8), 3.0),
        uses_seeds=uses_seeds,
        is_troll=uses_seeds & (rng.random(n) < np.where(camp == TRUMP, 0.10, 0.05)),
        is_paster=takes_side & (rng.random(n) < 0.04),
    )


def draw_handles(numbers: np.ndarray, rng: np.random.Generator) -> pl.Series:
    stems = write("handle", [voice_rules(NEITHER)], np.zeros_like(numbers), rng)
    return stems + pl.Series(numbers).cast(pl.String)


def draw_profiles(people: People, rng: np.random.Generator) -> pl.DataFrame:
    """What users say about themselves. Many leave the bio or the place empty."""
    n = len(people.camp)
    voice = np.where(rng.random(n) < 0.8 * people.zeal, people.camp, NEITHER)
    bio = write("bio", [voice_rules(each) for each in range(len(CAMPS))], voice, rng)
    return pl.select(
        author=people.handle,
        bio=pl.when(pl.Series(rng.random(n) < 0.88)).then(bio),
        state=pl.when(pl.Series(rng.random(n) < 0.7)).then(pl.Series(REGIONS)[people.region]),
    )


def draw_contacts(
    camp: np.ndarray, their_camp: np.ndarray, their_fame: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """For each entry of `camp`, the position of someone to turn to: famous and like-minded."""
    contact = rng.choice(len(their_camp), len(camp), p=their_fame / their_fame.sum())
    stays_home = rng.random(len(camp)) < HOMOPHILY
    for side in (CLINTON, TRUMP):
        seekers = stays_home & (camp == side)
        fame = their_fame * (their_camp == side)
        contact[seekers] = rng.choice(len(fame), seekers.sum(), p=fame / fame.sum())
    return contact


def draw_results(rng: np.random.Generator) -> pl.DataFrame:
    """Each region's votes. Voters share their region's lean, but not the platform's 70/30."""
    voters = 10_000_000 * REGION_SIZE
    share = expit(REGION_LEAN + rng.normal(0, 0.2, len(REGIONS)))
    return pl.DataFrame(
        {
            "group": np.repeat(REGIONS, 2),
            "camp": [CAMPS[CLINTON], CAMPS[TRUMP]] * len(REGIONS),
            "votes": np.c_[voters * share, voters * (1 - share)].ravel().astype(int),
        }
    )
