"""Simulated legislators' posts, whose reposts and likes follow planted effects."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from tweetvote.datasets.demo.grammar import write

N_AUTHORS, N_POSTS, N_BILLS = 80, 6000, 400  # at scale 1
MIN_AUTHORS, MIN_POSTS = 30, 600
FIRST_DAY, N_DAYS = pd.Timestamp("2016-01-01", tz="America/New_York"), 300
PARTIES = ["Democrat", "Republican"]

SUBJECTS = {
    "education": "schools | teachers | student loans | classrooms | college tuition | research",
    "energy": "pipelines | solar power | fuel prices | the electric grid | drilling | research",
    "health": "hospitals | nurses | drug prices | rural clinics | vaccines | research",
    "transport": "highways | bridges | rail service | airports | bus routes | fuel prices",
    "immigration": "immigration courts | visas for immigrants | immigration rules",
    "none": "the county fair | our office hours | the home team | the parade | my newsletter",
}
UNCODED = ("immigration", "none")  # no bill has these areas
VERDICTS = {
    -1: "A terrible failure on | Angry about the awful mess with | Sad to see the neglect of",
    0: "An update on | Speaking today about | Here are my notes on | A meeting about",
    1: "Great news on | Proud and happy to celebrate | Wonderful progress on | Thankful for",
}
POST = "{verdict} {subject} (this week|today|back home|in the district|this morning)."
BILL = "(A bill|An act) to (fund|regulate|study|reform) {subject} and ({subject}|{aside})"
ASIDES = "to amend title (5|10|20|26|42) | for other purposes | to report on {other}"

# What each adds to the log of a post's expected counts, for Democrats and for Republicans.
EFFECTS = {
    "hashtag": (0.15, 0.15),
    "mention": (-0.25, -0.25),
    "link": (0.0, 0.0),
    "reply": (-0.8, -0.8),
    "weekend": (0.3, 0.3),
    "tone": (-0.2, 0.1),
    "education": (0.0, 0.0),
    "energy": (-0.2, 0.3),
    "health": (0.3, -0.2),
    "transport": (-0.2, -0.2),
    "immigration": (0.4, 0.4),
}


class Simulation(NamedTuple):
    """What a researcher would collect, and what only a simulation can know."""

    posts: pd.DataFrame  # id, author, time, text, reposts, likes
    authors: pd.DataFrame  # author, party, followers
    bills: pd.DataFrame  # text, area
    traits: pd.DataFrame  # id, area, and a column for each of EFFECTS
    effects: pd.DataFrame  # trait, and a column for each party


def draw(scale: float, seed: int) -> Simulation:
    rng = np.random.default_rng(seed)
    n_authors = max(round(N_AUTHORS * scale), MIN_AUTHORS)
    n_posts = max(round(N_POSTS * scale), MIN_POSTS)
    fame, party = rng.normal(0, 0.7, n_authors), np.arange(n_authors) % len(PARTIES)
    authors = pd.DataFrame({"author": [f"sim_member{n}" for n in range(n_authors)]}).assign(
        party=np.take(PARTIES, party),
        followers=np.exp(9 + fame + rng.normal(0, 0.6, n_authors)).astype(int),
    )

    activity = rng.lognormal(0, 0.5, n_authors)
    author = rng.choice(n_authors, n_posts, p=activity / activity.sum())
    day = np.sort(rng.uniform(0, N_DAYS, n_posts))
    time = (FIRST_DAY + pd.to_timedelta(day * 86_400 // 1, "s")).as_unit("us")
    traits = _draw_traits(fame[author], time, rng)

    effects = pd.DataFrame(EFFECTS, PARTIES)
    drift = rng.normal(0, 0.07, (n_authors, N_DAYS // 7 + 1)).cumsum(axis=1)
    appeal = (traits[effects.columns].to_numpy(float) * effects.to_numpy()[party[author]]).sum(1)
    appeal += fame[author] + drift[author, day.astype(int) // 7] + rng.normal(0, 0.6, n_posts)
    posts = traits[["id"]].assign(
        author=authors["author"].to_numpy()[author],
        time=time.tz_convert("UTC"),
        text=_write_posts(traits, rng),
        reposts=rng.poisson(np.exp(3.0 + appeal + rng.normal(0, 0.3, n_posts))),
        likes=rng.poisson(np.exp(3.6 + appeal + rng.normal(0, 0.3, n_posts))),
    )
    return Simulation(
        posts, authors, _write_bills(rng), traits, effects.T.reset_index(names="trait")
    )


def build(folder: Path, scale: float, seed: int) -> None:
    simulation = draw(scale, seed)._asdict()
    for name in ("posts", "traits"):
        simulation.pop(name).to_parquet(folder / f"{name}.parquet")
    for name, table in simulation.items():
        table.to_csv(folder / f"{name}.csv", index=False)


def _draw_traits(
    fame: np.ndarray, time: pd.DatetimeIndex, rng: np.random.Generator
) -> pd.DataFrame:
    n = len(fame)
    area = rng.choice(list(SUBJECTS), n, p=[0.13, 0.13, 0.13, 0.13, 0.08, 0.4])
    reply = rng.random(n) < 0.08
    traits = {
        "id": [f"sim{number}" for number in range(n)],
        "area": area,
        "hashtag": rng.logistic(size=n) < -1.5 * fame,  # the famous need fewer: a confounder
        "mention": reply | (rng.random(n) < 0.3),
        "link": rng.random(n) < 0.6,
        "reply": reply,
        "weekend": time.day_of_week >= 5,
        "tone": rng.choice(list(VERDICTS), n),
    }
    return pd.DataFrame(traits | {name: area == name for name in SUBJECTS if name in EFFECTS})


def _write_posts(traits: pd.DataFrame, rng: np.random.Generator) -> pd.Series:
    voices = pd.MultiIndex.from_product([SUBJECTS, VERDICTS])
    rules = [{"post": POST, "subject": SUBJECTS[a], "verdict": VERDICTS[t]} for a, t in voices]
    voice = voices.get_indexer(pd.MultiIndex.from_frame(traits[["area", "tone"]]))
    return (
        np.where(traits["reply"], "@sim_voter ", "")
        + write("post", rules, voice, rng).to_pandas()
        + np.where(traits["mention"] & ~traits["reply"], " With @sim_colleague.", "")
        + np.where(traits["hashtag"], " #Congress", "")
        + np.where(traits["link"], " https://example.org/news", "")
    )


def _write_bills(rng: np.random.Generator) -> pd.DataFrame:
    areas = [area for area in SUBJECTS if area not in UNCODED]
    shared = {"bill": BILL, "aside": ASIDES, "other": " | ".join(SUBJECTS[area] for area in areas)}
    area = rng.integers(len(areas), size=N_BILLS)
    texts = write("bill", [shared | {"subject": SUBJECTS[each]} for each in areas], area, rng)
    return pd.DataFrame({"text": texts.to_pandas(), "area": np.take(areas, area)})
