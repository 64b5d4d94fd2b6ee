"""A trained classifier as gzipped JSON, so that reading one runs no code."""

import gzip
import zlib
from pathlib import Path
from typing import Final, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict
from sklearn.utils.validation import check_is_fitted

from tweetvote.errors import InputError
from tweetvote.languages import language_name
from tweetvote.stance.model import StanceClassifier
from tweetvote.text import as_series
from tweetvote.tokens import Tokenizer

FORMAT: Final = "tweetvote-stance"
VERSION = 1  # raise it whenever terms are read or weighed differently
MAX_BYTES = 64 * 2**20  # unpacked


class _Header(BaseModel):
    format: Literal["tweetvote-stance"]
    version: int


class _Saved(_Header):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    tokenizer: Tokenizer
    camps: list[str]
    terms: list[str]
    words: list[str]
    rarity: bytes  # these three hold little-endian 32-bit floats
    weights: bytes
    intercept: bytes


def save_model(model: StanceClassifier) -> bytes:
    """The contents of a model file: the tokenizer, the terms and their weights."""
    check_is_fitted(model)
    saved = _Saved(
        format=FORMAT,
        version=VERSION,
        tokenizer=model.tokenizer,
        camps=list(map(str, model.classes_)),
        terms=model.terms_.to_list(),
        words=model.words_.to_list(),
        rarity=model.rarity_.astype("<f4").tobytes(),
        weights=model.weights_.astype("<f4").tobytes(),
        intercept=model.intercept_.astype("<f4").tobytes(),
    )
    content = saved.model_dump_json().encode()
    if len(content) > MAX_BYTES:
        raise InputError("The model is too large for a model file: train it on fewer camps.")
    return gzip.compress(content, compresslevel=6, mtime=0)


def load_model(path: str | Path) -> StanceClassifier:
    """The classifier in a file that `save_model` wrote."""
    try:
        with gzip.open(path) as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            problem = f"unpacks to more than the {MAX_BYTES // 2**20} MB that a model may have"
        elif (version := _Header.model_validate_json(content).version) != VERSION:
            problem = f"has model format {version}, but this tweetvote reads format {VERSION}"
        else:
            return _restore(_Saved.model_validate_json(content))
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        problem = "is damaged or is not a tweetvote model"
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check the path.") from None
    raise InputError(f"{path} {problem}: train and save the model again.")


def _restore(saved: _Saved) -> StanceClassifier:
    n_terms, n_camps = len(saved.terms), len(saved.camps)
    if not (len(set(saved.terms)) == n_terms == len(saved.words) > 0):
        raise ValueError("terms must be distinct, each with its word")
    if not len(set(saved.camps)) == n_camps > 1:
        raise ValueError("camps must be two or more, and distinct")
    language_name(saved.tokenizer.language)
    model = StanceClassifier(saved.tokenizer)
    model.classes_ = np.array(saved.camps, object)
    model.terms_, model.words_ = as_series(saved.terms), as_series(saved.words)
    model.rarity_ = _floats(saved.rarity, n_terms)
    model.weights_ = _floats(saved.weights, n_terms, n_camps)
    model.intercept_ = _floats(saved.intercept, 2, n_camps)
    return model


def _floats(content: bytes, *shape: int) -> np.ndarray:
    values = np.frombuffer(content, "<f4").reshape(shape)
    if not (np.abs(values) < 1e6).all():
        raise ValueError("weights must be numbers of a sane size")
    return values
