"""The [candidates] table of a study file."""

from tweetvote.study.values import Section


class Candidates(Section):
    pass
