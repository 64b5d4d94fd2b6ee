"""The [bios] table of a study file."""

from tweetvote.study.values import Section


class Bios(Section):
    pass
