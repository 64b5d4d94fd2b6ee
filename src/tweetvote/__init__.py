"""Who supports which side of a vote, and what each side talks about, from social-media posts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tweetvote.labels import label_users
    from tweetvote.posts import read_posts
    from tweetvote.tbnb import TBNB
    from tweetvote.topics import TopicModel
    from tweetvote.topics.coherence import coherence

__all__ = ["TBNB", "TopicModel", "coherence", "label_users", "read_posts"]

_HOMES = {
    "TBNB": "tbnb",
    "TopicModel": "topics",
    "coherence": "topics.coherence",
    "label_users": "labels",
    "read_posts": "posts",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts without the numerical libraries."""
    if name not in _HOMES:
        raise AttributeError(f"module 'tweetvote' has no attribute {name!r}")
    return getattr(import_module(f"tweetvote.{_HOMES[name]}"), name)
