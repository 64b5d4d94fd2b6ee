"""A study file: what to read, who the camps are, and each method's settings."""

from tweetvote.study.loading import load_study
from tweetvote.study.settings import Study

__all__ = ["Study", "load_study"]
