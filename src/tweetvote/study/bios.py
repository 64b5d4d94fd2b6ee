"""The [bios] table of a study file."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from tweetvote.errors import InputError
from tweetvote.posts.source import suggest
from tweetvote.study.values import Files, OneOrMore, Section


class Bios(Section):
    keywords: dict[str, OneOrMore[str]] = {}
    fits: Annotated[int, Field(ge=5, le=100)] = 10
    dimensions: Annotated[int, Field(ge=2, le=1000)] = 64
    epochs: Annotated[int, Field(ge=1, le=1000)] = 10
    likes: Files = Files()
    comments: Files = Files()
    subreddits: dict[str, OneOrMore[str]] = {}

    def keywords_of(self, camps: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        """Each camp's keywords, in the order of `camps`. By default they are its seed hashtags."""
        for key in ("keywords", "subreddits"):
            for camp in sorted(getattr(self, key).keys() - camps.keys()):
                raise InputError(f"{camp!r} in [bios.{key}] is no camp; {suggest(camp, camps)}")
        for camp in (camp for camp in camps if self.comments and not self.subreddits.get(camp)):
            raise InputError(f"{camp!r} has no subreddit; add one under [bios.subreddits].")
        return {camp: self.keywords.get(camp) or _hashtags(seeds) for camp, seeds in camps.items()}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for word in (word for words in self.keywords.values() for word in words):
            if len(word.replace("-", " ").split()) != 1:
                raise ValueError(f"the keyword {word!r} is not one word; give single words.")
        names = [name.lower() for names in self.subreddits.values() for name in names]
        for name in (name for name in names if names.count(name) > 1):
            raise ValueError(f"the subreddit {name!r} is listed twice; keep it in one camp.")
        return self


def _hashtags(seeds: Sequence[str]) -> list[str]:
    return ["#" + seed.lstrip("#") for seed in seeds if "@" not in seed and "/" not in seed]
