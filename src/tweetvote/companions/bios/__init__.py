"""Partisan association from bios, after Wu, Mebane and others. docs/bios.md gives the method."""

from tweetvote.companions.bios import behaviour, rivals, validation
from tweetvote.companions.bios.space import Placement, Space, fit_space
from tweetvote.companions.bios.texts import Preprocessing, latest_bios, preprocessings, read_corpus
from tweetvote.companions.bios.unfolding import unfold

__all__ = [
    "Placement",
    "Preprocessing",
    "Space",
    "behaviour",
    "fit_space",
    "latest_bios",
    "preprocessings",
    "read_corpus",
    "rivals",
    "unfold",
    "validation",
]
