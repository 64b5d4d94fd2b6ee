"""The [forecast] table of a study file."""

from tweetvote.study.values import Section


class Forecast(Section):
    pass
