"""The [engagement] table of a study file. docs/engagement.md explains its keys."""

import datetime
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from tweetvote.study.values import Files, OneOrMore, Section

Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Model = Annotated[Word, AfterValidator(lambda name: "vader" if name.lower() == "vader" else name)]


class Engagement(Section):
    posts: Files
    authors: Files = Files()
    coded: Files = Files()
    area_keywords: dict[Word, Annotated[OneOrMore[Word], Field(min_length=1)]] = {}
    min_confidence: Annotated[float, Field(ge=0, le=1)] = 0.5
    sentiment: Model = "vader"
    start: datetime.date | None = None
    split: datetime.date | None = None
    layers: Annotated[int, Field(ge=1, le=10)] = 3
    max_posts: Annotated[int, Field(ge=100)] = 120_000

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.posts:
            raise ValueError('no posts are named; add a line like posts = ["tweets/*.csv"].')
        if self.start and self.split and self.start >= self.split:
            raise ValueError(f"start ({self.start}) must come before split ({self.split}).")
        return self
