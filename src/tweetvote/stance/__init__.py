"""Our two classifiers: an improved TBNB, and the recommended Stance classifier."""

import pandas as pd
from sklearn.base import BaseEstimator, clone

from tweetvote.stance.model import StanceClassifier
from tweetvote.stance.storage import load_model, save_model
from tweetvote.stance.tbnb_plus import TBNBPlus
from tweetvote.stance.vectors import word_vectors
from tweetvote.tbnb import TBNB

__all__ = [
    "RECOMMENDED",
    "StanceClassifier",
    "TBNBPlus",
    "load_model",
    "our_classifiers",
    "save_model",
    "word_vectors",
]

RECOMMENDED = "Stance"


def our_classifiers(tbnb: TBNB, background: pd.DataFrame | None = None) -> dict[str, BaseEstimator]:
    """Our rows of Table 4, with the tokenizer and seed of `tbnb`.

    `background` is the user table of the study's unlabelled users. Word vectors are learnt from it
    here, once, and every fit shares them.
    """
    tokenizer, seed = tbnb.tokenizer, tbnb.random_state
    vectors = None if background is None else word_vectors(background, tokenizer, seed)
    return {
        "TBNB+": TBNBPlus(clone(tbnb)),
        "Stance": StanceClassifier(tokenizer, seed, vectors=vectors),
    }
