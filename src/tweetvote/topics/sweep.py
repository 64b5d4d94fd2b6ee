"""Fitting many topic models side by side."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from tweetvote.parallel import run_all
from tweetvote.topics.model import TopicModel

Key = TypeVar("Key", bound=Hashable)

METHODS = {
    "LDA by VB": {"inference": "vb", "time_weight": 0},
    "TVB": {"inference": "vb", "time_weight": None},
    "LDA by Gibbs": {"inference": "gibbs", "time_weight": 0},
    "Gibbs with time": {"inference": "gibbs", "time_weight": None},
}


class Sample(NamedTuple):
    """The posts that a community's models are fitted to."""

    counts: sparse.csr_array
    times: pd.Series


def draw_sample(
    counts: sparse.csr_array, times: pd.Series, max_posts: int = 200_000, seed: int = 0
) -> Sample:
    """Up to `max_posts` random posts among those that hold a word."""
    worded = np.flatnonzero(np.diff(counts.indptr))
    rows = np.sort(np.random.default_rng(seed).permutation(worded)[:max_posts])
    return Sample(counts[rows], times.iloc[rows])


def variant(model: TopicModel, **settings: object) -> TopicModel:
    """An unfitted copy of `model` with other settings."""
    return clone(model).set_params(**settings)


def fit_all(plans: Mapping[Key, tuple[TopicModel, Sample]]) -> dict[Key, TopicModel]:
    """Each model fitted to its sample, one fit a core and the longest first."""
    keys = sorted(plans, key=lambda key: -plans[key][0].n_topics * plans[key][1].counts.nnz)
    models = run_all(_fit, [plans[key] for key in keys], "Fitting topic models", threads=True)
    fitted = dict(zip(keys, models, strict=True))
    return {key: fitted[key] for key in plans}


def _fit(model: TopicModel, sample: Sample) -> TopicModel:
    return variant(model, n_jobs=1).fit(*sample)
