"""Checking classifiers against raters: whom to show, the page they use, and what they decided."""

from tweetvote.rating.judgments import read_judgments
from tweetvote.rating.page import rating_page
from tweetvote.rating.questions import NEITHER, REASONS
from tweetvote.rating.sampling import item_codes, sample_users
from tweetvote.rating.simulation import simulate_judgments
from tweetvote.rating.verdicts import agreement_summary, majority

__all__ = [
    "NEITHER",
    "REASONS",
    "agreement_summary",
    "item_codes",
    "majority",
    "rating_page",
    "read_judgments",
    "sample_users",
    "simulate_judgments",
]
