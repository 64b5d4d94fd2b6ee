"""House elections of 2010 to 2014, and Huberty's predictions for 2012."""

import polars as pl

from tweetvote.datasets.congress2015.names import is_same_person
from tweetvote.datasets.downloads import fetch
from tweetvote.datasets.tables import fetch_csv

YEARS = (2010, 2012, 2014)
NOT_A_PERSON = r"(?i)^$|^(blank|void|over votes?|under votes?|scatter|other)\b"
# The returns lack special elections. These candidates had won one since the last general election.
SEATED_MIDTERM = [
    (2010, "CA", "John Garamendi"),
    (2010, "CA", "Judy Chu"),
    (2010, "FL", "Theodore Deutch"),
    (2010, "GA", "Tom Graves"),
    (2010, "HI", "Charles Djou"),
    (2010, "IL", "Mike Quigley"),
    (2010, "NY", "Scott Murphy"),
    (2010, "NY", "William Owens"),
    (2010, "PA", "Mark Critz"),
    (2012, "AZ", "Ron Barber"),
    (2012, "CA", "Janice Hahn"),
    (2012, "NV", "Mark Amodei"),
    (2012, "NY", "Kathleen Hochul"),
    (2012, "OR", "Suzanne Bonamici"),
    (2014, "AL", "Bradley Byrne"),
    (2014, "FL", "Curt Clawson"),
    (2014, "FL", "David Jolly"),
    (2014, "IL", "Robin Kelly"),
    (2014, "LA", "Vance McAllister"),
    (2014, "MA", "Katherine Clark"),
    (2014, "MO", "Jason Smith"),
    (2014, "SC", "Mark Sanford"),
]
# Donald Payne of New Jersey died in 2012, and his son of the same name won the seat.
ELDER_PAYNE = pl.col("name").str.starts_with("Donald M. Payne") & (pl.col("year") < 2012)


def races(accounts: pl.DataFrame) -> pl.DataFrame:
    """Each candidate's votes, whether they sat in the House, and their account if it is listed."""
    ballots, votes = _ballots(), pl.col("votes")
    winners = ballots.filter(votes == votes.max().over("year", "district"), ~ELDER_PAYNE)
    sitting = pl.concat(
        [
            winners.select(pl.col("year") + 2, "state", known_as="name"),
            pl.DataFrame(SEATED_MIDTERM, ["year", "state", "known_as"], orient="row"),
        ]
    )
    names = pl.concat_str(
        "first_name", "middle_name", "nickname", "last_name", separator=" ", ignore_nulls=True
    )
    owners = accounts.select(
        "state", "party", "author", known_as=pl.concat_list(names, "full_name")
    )
    incumbents = _recognise(ballots, sitting, ["year", "state"])["row"].implode()
    authors = _recognise(
        ballots.filter(~ELDER_PAYNE), owners.explode("known_as"), ["state", "party"]
    )
    return (
        ballots.filter(pl.col("year").is_in(YEARS))
        .join(authors.select("row", "author").unique(), "row", "left", validate="1:1")
        .with_columns(incumbent=pl.col("row").is_in(incumbents) | ELDER_PAYNE)
        .select("year", "district", "name", "party", "votes", "incumbent", "author")
        .sort("year", "district", -votes, "name")
    )


def huberty_predictions() -> pl.DataFrame:
    """The Democratic share of each district's vote, as predicted on each day."""
    place = pl.col("state_district").str
    return fetch_csv("markhuberty/*/continuous.prediction.master.csv").select(
        day="prediction.date",
        district=pl.format("{}-{}", place.head(2), place.tail(2).cast(pl.Int64)),
        share=pl.col("dem_vote_share").cast(pl.Float64) / 100,
    )


def _recognise(ballots: pl.DataFrame, people: pl.DataFrame, on: list[str]) -> pl.DataFrame:
    """Join `people` to the ballots that agree in `on` and bear the name they are `known_as`."""
    pairs = ballots.join(people.drop_nulls("known_as"), on)
    return pairs.filter(pl.Series(map(is_same_person, pairs["name"], pairs["known_as"])))


def _ballots() -> pl.DataFrame:
    """One row for each candidate from 2008 on. One who ran on several lines is a major party's."""
    [path] = fetch("MEDSL/*")
    # The file escapes quotation marks inside names twice over.
    text = path.read_text("latin-1").replace('""""', '""')
    lines = pl.read_csv(text.encode(), infer_schema=False, null_values="NA").select(
        pl.col("year").cast(pl.Int64),
        pl.col("party").replace(["", "none"], None),
        state="state_po",
        district=pl.format("{}-{}", "state_po", "district"),
        name="candidate",
        votes=pl.col("candidatevotes").cast(pl.Int64, strict=False),
    )
    party = pl.col("party")
    return (
        lines.filter(
            pl.col("year").is_between(2008, 2014), ~pl.col("name").str.contains(NOT_A_PERSON)
        )
        .group_by("year", "state", "district", "name")
        .agg(
            pl.col("votes").sum(),
            party=pl.when(party.str.starts_with("democrat").any())
            .then(pl.lit("Democrat"))
            .when((party == "republican").any())
            .then(pl.lit("Republican"))
            .otherwise(party.get(pl.col("votes").arg_max()).str.to_titlecase())
            .fill_null("Other"),
        )
        .with_row_index("row")
    )
