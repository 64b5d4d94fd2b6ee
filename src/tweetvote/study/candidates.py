"""The [candidates] table of a study file. docs/language.md explains it."""

import datetime
from typing import Annotated

from pydantic import Field, PositiveInt

from tweetvote.study.values import Files, Section


class Candidates(Section):
    posts: Files
    table: Files
    follows: Files = Files()
    ties: str = "follows"  # what the ties in that file are, for captions
    pages: Files = Files()
    election_day: datetime.date | None = None
    parties: list[str] = []
    min_posts: PositiveInt = 10
    smoothing: Annotated[float, Field(gt=0, lt=1)] = 0.001
