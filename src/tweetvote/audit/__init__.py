"""Checks on the seeds that every label rests on, and on who fills a camp. See docs/seeds.md."""

from tweetvote.audit.proposals import propose_seeds
from tweetvote.audit.seeds import audit_seeds
from tweetvote.audit.volume import concentration

__all__ = ["audit_seeds", "concentration", "propose_seeds"]
