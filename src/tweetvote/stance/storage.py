"""A trained classifier as a file that runs no code when it is read."""

from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel

from tweetvote.errors import InputError
from tweetvote.stance.model import StanceClassifier
from tweetvote.tokens import Tokenizer

MAX_BYTES = 200_000_000


class _Saved(BaseModel):
    version: Literal[0]
    tokenizer: Tokenizer
    camps: list[str]
    terms: list[str]
    weights: list[list[float]]
    intercept: list[float]


def save_model(model: StanceClassifier) -> bytes:
    """The contents of a model file."""
    saved = _Saved(
        version=0,
        tokenizer=model.tokenizer,
        camps=model.classes_.tolist(),
        terms=model.terms_.tolist(),
        weights=model.weights_.tolist(),
        intercept=model.intercept_.tolist(),
    )
    return saved.model_dump_json().encode()


def load_model(path: str | Path) -> StanceClassifier:
    """The classifier in a file that `save_model` wrote."""
    try:
        with Path(path).open("rb") as file:
            saved = _Saved.model_validate_json(file.read(MAX_BYTES))
    except (OSError, ValueError):
        raise InputError(f"{path} is not a readable model: train and save it again.") from None
    model = StanceClassifier(saved.tokenizer)
    model.classes_, model.terms_ = np.array(saved.camps), pd.Index(saved.terms)
    model.weights_, model.intercept_ = np.array(saved.weights), np.array(saved.intercept)
    return model
