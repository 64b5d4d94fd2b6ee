"""Our two classifiers: an improved TBNB, and the recommended Stance classifier."""

import pandas as pd
from sklearn.base import BaseEstimator, clone

from tweetvote.stance.model import StanceClassifier
from tweetvote.stance.storage import load_model, save_model
from tweetvote.stance.tbnb_plus import TBNBPlus
from tweetvote.tbnb import TBNB

__all__ = [
    "RECOMMENDED",
    "StanceClassifier",
    "TBNBPlus",
    "load_model",
    "our_classifiers",
    "save_model",
]

RECOMMENDED = "Stance"


def our_classifiers(tbnb: TBNB, background: pd.DataFrame | None = None) -> dict[str, BaseEstimator]:
    """Our rows of Table 4, with the tokenizer and seed of `tbnb`."""
    return {
        "TBNB+": TBNBPlus(clone(tbnb)),
        "Stance": StanceClassifier(tbnb.tokenizer, tbnb.random_state),
    }
