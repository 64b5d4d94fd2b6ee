"""The [engagement] table of a study file."""

from tweetvote.study.values import Section


class Engagement(Section):
    pass
