"""How negative (-1) or positive (+1) a text sounds."""

from importlib.util import find_spec

import pandas as pd
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from tweetvote.errors import InputError
from tweetvote.parallel import run_all
from tweetvote.progress import progress
from tweetvote.text import URL, as_series

VADER = "vader"
MAX_CHARACTERS = 1000  # VADER's time grows with the square of a text's length
CHUNK, BATCH = 20_000, 32


def score_sentiment(texts: pd.Series, model: str = VADER) -> pd.Series:
    """Each text's score by VADER, or by the transformer with this name or in this folder."""
    plain = as_series(texts).str.replace_all(URL, "").str.slice(0, MAX_CHARACTERS)
    # Sorted by length, batches need little padding, and are the same for any order of rows.
    distinct = sorted(set(plain), key=lambda text: (len(text), text))
    if model == VADER:
        jobs = [(distinct[at : at + CHUNK],) for at in range(0, len(distinct), CHUNK)]
        scores = [score for part in run_all(_vader, jobs, "Sentiment") for score in part]
    else:
        scores = _transformer(distinct, model)
    by_text = pd.Series(scores, distinct, dtype=float)
    return pd.Series(by_text[plain.to_list()].to_numpy(), texts.index, name="sentiment")


def _vader(texts: list[str]) -> list[float]:
    analyzer = SentimentIntensityAnalyzer()
    return [analyzer.polarity_scores(text)["compound"] for text in texts]


def _transformer(texts: list[str], name: str) -> list[float]:
    """The probability of the positive labels less that of the negative ones."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError(
            f"The sentiment model {name!r} needs PyTorch and Transformers; install tweetvote "
            f'with its `sentiment` extra, or set sentiment = "{VADER}".'
        )
    from transformers import logging, pipeline

    logging.disable_progress_bar()
    try:
        classify = pipeline("text-classification", name, top_k=None, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The sentiment model {name!r} could not be loaded; check its name or folder, "
            "and the connection to Hugging Face."
        ) from error
    labels = classify.model.config.id2label.values()
    signs = {label: _sign(label) for label in labels}
    if not {-1, 1} <= set(signs.values()):
        raise InputError(
            f"The model {name!r} has the labels {', '.join(labels)}; "
            "choose one whose labels are called positive and negative."
        )
    answers = classify((text for text in texts), batch_size=BATCH, truncation=True, max_length=256)
    return [
        sum(signs[each["label"]] * each["score"] for each in answer)
        for answer in progress(answers, "Sentiment", len(texts))
    ]


def _sign(label: str) -> int:
    return ("pos" in label.lower()) - ("neg" in label.lower())
