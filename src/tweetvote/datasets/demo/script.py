"""The camps, topics and wording of the simulated election, as read from its two data files."""

import tomllib
from pathlib import Path

from tweetvote.datasets.demo.grammar import Rules

# A camp is stored as its position here. So is a voice: the camp whose wording a text uses.
CAMPS = ("clinton", "trump", "neither")
CLINTON, TRUMP, NEITHER = range(3)

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
TOPICS = tomllib.loads(Path(__file__).with_name("topics.toml").read_text("utf-8"))


def voice_rules(voice: int) -> dict[str, str]:
    """The wording of one camp, whatever the topic."""
    if voice == NEITHER:
        return PHRASES["rules"]
    return PHRASES["rules"] | PHRASES["partisan"] | PHRASES[CAMPS[voice]]


def topic_rules(name: str, voice: int) -> Rules:
    """The wording of one camp on one topic."""
    topic = TOPICS[name]
    if topic.get("off_topic"):
        return voice_rules(NEITHER) | PHRASES["off_topic"] | topic["rules"]
    return voice_rules(voice) | topic["rules"] | topic.get(CAMPS[voice], {})
