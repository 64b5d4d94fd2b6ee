"""The time-sensitive topic model, how its topics are scored, and how they are shown."""

from tweetvote.topics.model import TopicModel

__all__ = ["TopicModel"]
