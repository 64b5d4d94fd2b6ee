"""Simulated candidates of 2016, with posts, ties and results. docs/language.md has the plan."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from tweetvote.datasets.demo.grammar import write
from tweetvote.datasets.demo.script import CLINTON, NEITHER, TRUMP, topic_rules

N_RACES, MIN_RACES, MAX_RACES = 150, 20, 435
POSTS_EACH, PAGES_EACH = 60, 4
FACTION = "Frontier Caucus"
START, N_DAYS = pd.Timestamp("2016-08-01 04:00", tz="UTC"), 99

# How often Democrats, Republicans, independents and the faction raise each topic.
AGENDAS = {
    "economy": (4, 4, 3, 2),
    "health_care": (3, 3, 2, 1),
    "immigration": (2, 3, 2, 6),
    "climate": (3, 1, 2, 0.5),
    "guns": (2, 2, 2, 5),
    "veterans": (2, 3, 2, 1),
    "supreme_court": (1, 2, 1, 2),
    "turnout": (3, 2, 2, 1),
}
PARTIES = np.array(["Democrat", "Republican", "Independent"])


def build(folder: Path, scale: float, seed: int) -> None:
    rng = np.random.default_rng([seed, 10])
    people = draw_candidates(int(np.clip(round(N_RACES * scale), MIN_RACES, MAX_RACES)), rng)
    agenda = _draw_agendas(people, rng)
    _draw_posts(people, agenda, rng).to_parquet(folder / "posts.parquet")
    pages = _draw_texts(people, agenda, np.repeat(people.index, 3 * PAGES_EACH), rng)
    pages = pages.groupby(pages.index // 3).agg({"author": "first", "text": " ".join})
    pages.to_csv(folder / "pages.csv", index=False)
    _draw_follows(people, rng).to_csv(folder / "follows.csv", index=False)
    people[["author", "ideology", "quality"]].to_csv(folder / "truth.csv", index=False)
    # Only those who get to vote in a legislature have an ideology score.
    people["ideology"] = people["ideology"].where(people["incumbent"] | people["won"]).round(3)
    people.drop(columns="quality").to_csv(folder / "candidates.csv", index=False)


def draw_candidates(n_races: int, rng: np.random.Generator) -> pd.DataFrame:
    """Two or three to a race, won by the seat's lean, incumbency, a hidden quality and luck."""
    race, party = np.nonzero(rng.random((n_races, 3)) < [1, 1, 0.15])
    side, lean = np.array([-1, 1, 0])[party], rng.normal(size=n_races)
    same_party = side == np.sign(lean + rng.normal(0, 0.6, n_races))[race]
    incumbent = same_party & (rng.random(n_races) < 0.75)[race]
    quality = rng.normal(size=len(race))
    in_faction = (party == 1) & (rng.random(len(race)) < 0.25)
    strength = side * lean[race] / 2 + 0.3 * incumbent + 0.5 * quality - 3 * (party == 2)
    strength = pd.Series(strength + rng.normal(0, 0.4, len(race)))
    people = {
        "author": [f"sim_cand{number:04}" for number in range(len(race))],
        "party": PARTIES[party],
        "faction": np.where(in_faction, FACTION, ""),
        "race": [f"Sim{number:03}" for number in race],
        "incumbent": incumbent,
        "same_party": same_party,
        "won": strength == strength.groupby(race).transform("max"),
        "ideology": rng.normal(0.4 * side + 0.2 * in_faction, 0.15),
        "followers": rng.lognormal(8 + incumbent + 0.3 * quality, 1).astype(int),
        "quality": quality,
    }
    return pd.DataFrame(people)


def _draw_agendas(people: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
    """Each candidate's own mix of topics. The faction's members stray less from theirs."""
    in_faction = people["faction"] == FACTION
    group = np.where(in_faction, 3, pd.Index(PARTIES).get_indexer(people["party"]))
    usual = np.array(list(AGENDAS.values())).T[group]
    weights = rng.gamma(usual * np.where(in_faction, 3, 1)[:, None])
    return weights / weights.sum(axis=1, keepdims=True)


def _draw_texts(
    people: pd.DataFrame, agenda: np.ndarray, writer: np.ndarray, rng: np.random.Generator
) -> pd.DataFrame:
    """A text for each entry of `writer`. Ideology sets how often it takes a side, and which."""
    ideology = people["ideology"].to_numpy()[writer]
    side = np.where(rng.random(len(writer)) < expit(5 * ideology), TRUMP, CLINTON)
    voice = np.where(rng.random(len(writer)) < 0.2 + 0.6 * abs(ideology), side, NEITHER)
    topic = rng.multinomial(1, agenda[writer]).argmax(axis=1)
    dialects = [topic_rules(name, each) for name in AGENDAS for each in range(3)]
    texts = write("post", dialects, 3 * topic + voice, rng).to_pandas()
    return pd.DataFrame({"author": people["author"].array[writer], "text": texts})


def _draw_posts(people: pd.DataFrame, agenda: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """How much and how a candidate posts has no bearing on the result."""
    n_posts = rng.poisson(POSTS_EACH * rng.lognormal(0, 0.7, len(people)))
    writer = np.repeat(people.index, n_posts)
    posts = _draw_texts(people, agenda, writer, rng)
    posts["text"] += np.where(rng.random(len(posts)) < 0.1, " #" + people["race"].array[writer], "")
    posts["text"] += np.where(rng.random(len(posts)) < 0.3, " https://example.org/page", "")
    posts["is_repost"] = rng.random(len(posts)) < 0.15
    posts["time"] = START + pd.to_timedelta(rng.integers(N_DAYS * 86_400, size=len(posts)), "s")
    return posts.assign(id="simc" + posts.index.astype("str"))


def _draw_follows(people: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Candidates follow the like-minded, their faction, incumbents and those of high quality."""
    ideology, in_faction = people["ideology"].to_numpy(), people["faction"].eq(FACTION).to_numpy()
    appeal = (0.7 * people["incumbent"] + 0.4 * people["quality"]).to_numpy()
    odds = appeal - 4 * abs(ideology[:, None] - ideology) + np.outer(in_faction, in_faction)
    follows = rng.random(odds.shape) < expit(odds + rng.normal(-3, 0.7, (len(people), 1)))
    np.fill_diagonal(follows, False)
    source, target = people["author"].to_numpy()[np.array(follows.nonzero())]
    return pd.DataFrame({"source": source, "target": target})
