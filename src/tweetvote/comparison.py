"""Classifiers side by side: the further columns of Table 4, and Table 7."""

from collections.abc import Mapping

import pandas as pd

from tweetvote.evaluation import score_classifiers

_MEASURES = [
    f"{name}{end}"
    for name in ("accuracy", "balanced_accuracy", "kappa")
    for end in ("", "_low", "_high")
]


def score_view(predictions: pd.DataFrame, truth: pd.Series, prefix: str) -> pd.DataFrame:
    """The number of users and the balanced accuracy, in columns that begin with `prefix`."""
    columns = ["n", *(name for name in _MEASURES if name.startswith("balanced"))]
    return score_classifiers(predictions, truth).reindex(columns=columns).add_prefix(f"{prefix}_")


def score_against_each(predictions: pd.DataFrame, truths: Mapping[str, pd.Series]) -> pd.DataFrame:
    """A row for each classifier and source of truth, which names a table of predicted users."""
    rows = [
        {"classifier": classifier, "truth": name, **scores}
        for name, truth in truths.items()
        for classifier, scores in score_classifiers(
            predictions[predictions["users"] == name], truth
        ).iterrows()
    ]
    columns = ["classifier", "truth", "n", *_MEASURES, "auc"]
    return pd.DataFrame(rows, columns=columns).astype({"classifier": "str", "n": int})
