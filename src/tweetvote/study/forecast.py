"""The [forecast] table of a study file. docs/forecast.md explains its keys."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from tweetvote.study.values import Files, OneOrMore, Section

Weighting = Literal["uniform", "linear", "quadratic", "sigmoid"]
SPORTS = ["baseball", "basketball", "espn", "football", "inning*", "kicker", "mlb", "nba", "nfl"]
SPORTS += ["nhl", "pitcher", "playoff*", "quarterback", "soccer", "touchdown*"]


class Forecast(Section):
    posts: Files
    races: Files
    train: datetime.date
    test: datetime.date
    days: Annotated[int, Field(ge=1, le=300)] = 42
    parties: Annotated[list[str], Field(min_length=2, max_length=2)] = ["Democrat", "Republican"]
    link: Literal["name", "author"] = "name"
    winners_only: bool = False
    off_topic: OneOrMore[str] = SPORTS
    offices: dict[int, dict[str, OneOrMore[str]]] = {}
    winner_weighting: Weighting = "linear"
    share_weighting: Weighting = "uniform"
    topics: Annotated[int, Field(ge=2, le=200)] = 12
    topics_day: datetime.date | None = None
    published: Files = Files()

    @property
    def elections(self) -> list[datetime.date]:
        return [self.train, self.test]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.train.year >= self.test.year or (self.test - self.train).days <= self.days:
            raise ValueError(
                "a forecast learns from an earlier election, so give `train` an earlier year "
                "than `test`, and a day before that campaign began."
            )
        if len({party.strip().lower() for party in self.parties} - {""}) < 2:
            raise ValueError("`parties` needs two different names; correct one.")
        if self.topics_day and not 0 < (self.test - self.topics_day).days <= self.days:
            raise ValueError(f"`topics_day` must be one of the {self.days} days before `test`.")
        for year in self.offices.keys() - {self.train.year, self.test.year}:
            raise ValueError(f"`offices` has the year {year}; use that of `train` or `test`.")
        return self
