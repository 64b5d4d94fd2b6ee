"""Candidates' language, after Livne and others. docs/language.md gives the method."""

from tweetvote.companions.language.comparison import (
    against_ideology,
    defining_terms,
    from_parties,
    groups_of,
    major_parties,
    scale,
    sides,
)
from tweetvote.companions.language.inputs import (
    campaign_posts,
    documents_of,
    read_candidates,
    read_follows,
    read_pages,
)
from tweetvote.companions.language.model import LanguageModels, kl, symmetric_kl
from tweetvote.companions.language.pairs import (
    by_distance,
    cohesion,
    density,
    distance_correlations,
)

__all__ = [
    "LanguageModels",
    "against_ideology",
    "by_distance",
    "campaign_posts",
    "cohesion",
    "defining_terms",
    "density",
    "distance_correlations",
    "documents_of",
    "from_parties",
    "groups_of",
    "kl",
    "major_parties",
    "read_candidates",
    "read_follows",
    "read_pages",
    "scale",
    "sides",
    "symmetric_kl",
]
