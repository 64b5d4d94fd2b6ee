"""Tweets of the Senate candidates of 2022, losers included, with the outcomes of their races."""

from pathlib import Path

import polars as pl

from tweetvote.datasets.downloads import fetch
from tweetvote.datasets.tables import clean_posts, fetch_csv, surname

PARTIES = {"DEM": "Democrat", "REP": "Republican"}
# Oklahoma also filled a second seat. California's two contests were for one, so they are one race.
SPECIAL = ("Kendra Horn", "Markwayne Mullin")
# Listed for Mark Holland of Kansas, but the account of a Canadian minister of that name.
WRONG_ACCOUNT = "markhollandlib"


def build(folder: Path) -> None:
    followers = _sheet("users").select(author=_handle("username"), followers="followers_count")
    posts = _posts().join(followers, "author", "left", maintain_order="left")
    candidates = _with_ideology(_candidates()).join(
        posts.select("author", "followers").unique(), "author"
    )
    posts.write_parquet(folder / "posts.parquet")
    candidates.sort("author").write_csv(folder / "candidates.csv")
    _mentions(posts).write_csv(folder / "follows.csv")


def _sheet(name: str) -> pl.DataFrame:
    [path] = fetch(f"nikos-galanos/*/{name}.xlsx")
    return pl.read_excel(path)


def _handle(column: str) -> pl.Expr:
    return pl.col(column).str.strip_chars().str.to_lowercase()


def _posts() -> pl.DataFrame:
    # The spreadsheet rounded the tweets' ids, so they are not read.
    tweets = _sheet("tweets").select(
        "text",
        author="username",
        time=pl.col("created_at").str.to_datetime("%a %b %d %H:%M:%S %z %Y"),
        likes="favorites",
        reposts="retweets",
    )
    counts = pl.when(~pl.col("is_repost")).then(pl.col("likes", "reposts"))
    return clean_posts(tweets).filter(pl.col("author") != WRONG_ACCOUNT).with_columns(counts)


def _candidates() -> pl.DataFrame:
    # The list gives Wisconsin's senator's handle to his namesake in Pennsylvania too.
    is_namesake = (pl.col("State") == "Pennsylvania") & (pl.col("TwitterId") == "SenRonJohnson")
    listed = _sheet("Senator_candidates").select(
        author=pl.when(is_namesake).then(pl.lit("johnsonussenate")).otherwise(_handle("TwitterId")),
        name="Candidate",
        party="Party",
        state_name="State",
        office_seat_name=pl.when(pl.col("Candidate").is_in(SPECIAL))
        .then(pl.lit("Class II"))
        .otherwise(pl.lit("Class III")),
        incumbent=pl.col("Currently_Serving") == 1,
    )
    state = pl.col("state_abbrev")
    return listed.join(_seats(), ["state_name", "office_seat_name"]).select(
        "author",
        "name",
        "party",
        state=state,
        race=pl.when(pl.col("name").is_in(SPECIAL)).then(state + "-special").otherwise(state),
        incumbent="incumbent",
        same_party=pl.col("party") == pl.col("held_by"),
        won=surname("name") == pl.col("winner"),
    )


def _seats() -> pl.DataFrame:
    """For each seat, the surname of its winner in 2022 and the party of its winner before."""
    cycle = pl.col("cycle").cast(pl.Int64)
    winners = fetch_csv("fivethirtyeight/*/election_results_senate.csv").filter(
        pl.col("ballot_party").is_in(list(PARTIES)),
        pl.col("stage").is_in(["general", "runoff"]),
        winner="true",
    )
    return (
        winners.sort(cycle, "stage")
        .group_by("state_abbrev", "office_seat_name", state_name="state")
        .agg(
            winner=surname("candidate_name").filter(cycle == 2022).last(),
            held_by=pl.col("ballot_party").replace(PARTIES).filter(cycle < 2022).last(),
        )
    )


def _with_ideology(candidates: pl.DataFrame) -> pl.DataFrame:
    """Add the DW-NOMINATE score of those who sat in the 116th Congress."""
    key = pl.concat_str("state", pl.col("name").str.head(1), surname("name")).alias("key")
    members = fetch_csv("sdmccabe/*").select(
        state="state_abbrev",
        name=pl.col("bioname").str.replace("^(.+?), (.).*", "$2 $1"),  # "HORN, Kendra": "K HORN"
        ideology="nominate_dim1",
    )
    scores = members.select(key, "ideology").unique("key", keep="none")
    return candidates.with_columns(key).join(scores, "key", "left").drop("key")


def _mentions(posts: pl.DataFrame) -> pl.DataFrame:
    """An edge from each candidate to every other whom they mention or retweet."""
    named = pl.col("text").str.to_lowercase().str.extract_all(r"@\w+")
    return (
        posts.select(source="author", target=named)
        .explode("target")
        .with_columns(pl.col("target").str.strip_prefix("@"))
        .filter(
            pl.col("target").is_in(posts["author"].implode()), pl.col("source") != pl.col("target")
        )
        .unique()
        .sort("source", "target")
    )
