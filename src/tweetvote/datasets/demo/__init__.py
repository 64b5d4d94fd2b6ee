"""A simulated 2016 election in the paper's setting, with the truth about every user and post."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl

from tweetvote.datasets.demo.people import draw_handles, draw_people, draw_profiles, draw_results
from tweetvote.datasets.demo.posting import draw_originals, draw_reposts
from tweetvote.datasets.demo.script import CAMPS
from tweetvote.errors import InputError

# At scale 1.
N_USERS = 7_200
N_ORIGINALS = 57_000
N_REPOSTS = 11_000

MIN_SCALE, MAX_SCALE = 0.01, 200
N_LISTED_ACTIVE, N_LISTED_SILENT = 8, 32


class Simulation(NamedTuple):
    """What a researcher would collect, and what only a simulation can know."""

    posts: pd.DataFrame  # id, author, time, text, is_repost, reposted_author, bio, state
    users: pd.DataFrame  # author, camp, is_neutral, is_troll, is_bot, uses_seeds, zeal
    post_topics: pd.DataFrame  # id, topic, wording
    results: pd.DataFrame  # group, camp, votes
    bots: list[str]  # a list of suspect accounts, of which a few post


def draw_election(scale: float, seed: int) -> Simulation:
    if not MIN_SCALE <= scale <= MAX_SCALE:
        raise InputError(
            f"The simulation cannot run at scale {scale:g}; "
            f"choose a scale from {MIN_SCALE} to {MAX_SCALE}."
        )
    if seed < 0:
        raise InputError(f"The seed {seed} is negative; choose a whole number from 0 up.")
    rng = np.random.default_rng(seed)
    n_users = round(N_USERS * scale)

    people = draw_people(n_users, rng)
    originals = draw_originals(people, round(N_ORIGINALS * scale), rng)
    reposts = draw_reposts(people, originals, round(N_REPOSTS * scale), rng)
    posts = pl.concat([originals, reposts], how="diagonal").sort("second", maintain_order=True)
    posts = posts.hstack(draw_profiles(people, rng)[posts["user"]]).with_columns(
        id=pl.format("sim{}", pl.row_index()),
        time=pl.from_epoch("second").dt.replace_time_zone("UTC"),
        is_repost=pl.col("reposted_author").is_not_null(),
    )

    is_bot = people.is_paster & (np.cumsum(people.is_paster) <= N_LISTED_ACTIVE)
    silent_bots = draw_handles(n_users + np.arange(N_LISTED_SILENT), rng)
    users = pl.DataFrame({"author": people.handle, "camp": pl.Series(CAMPS)[people.camp]})
    users = users.with_columns(
        is_neutral=pl.col("camp") == "neither",
        is_troll=people.is_troll,
        is_bot=is_bot,
        uses_seeds=people.uses_seeds,
        zeal=people.zeal,
    )
    visible = ["id", "author", "time", "text", "is_repost", "reposted_author", "bio", "state"]
    return Simulation(
        posts=posts.select(visible).to_pandas(),
        users=users.to_pandas(),
        post_topics=posts.select("id", "topic", "wording").to_pandas(),
        results=draw_results(rng).to_pandas(),
        bots=sorted([*people.handle.filter(is_bot), *silent_bots]),
    )


def build(folder: Path, scale: float, seed: int) -> None:
    election = draw_election(scale, seed)
    election.posts.to_parquet(folder / "posts.parquet")
    election.users.to_parquet(folder / "users.parquet")
    election.post_topics.to_parquet(folder / "post_topics.parquet")
    election.users[["author", "camp"]].to_csv(folder / "truth.csv", index=False)
    election.results.to_csv(folder / "results.csv", index=False)
    (folder / "bots.txt").write_text("\n".join(election.bots) + "\n", "utf-8")
