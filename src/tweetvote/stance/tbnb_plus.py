"""TBNB with steadier topic tables, in which no user counts for too much."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from tweetvote.stance.model import best_camps
from tweetvote.tbnb import TBNB

PRIOR_WORDS = 2000  # a table of far fewer words than this has little of its own to say


class TBNBPlus(ClassifierMixin, BaseEstimator):
    """The published TBNB's topics and scoring, with better estimates of each topic's table.

    `X` is a table from `users.user_table`, of which only the original posts count.

    Parameters
    ----------
    tbnb : gives the topics, vocabulary, smoothing and tokenizer. Its word selection is not used.
    shrinkage : from 0 to 1, the least share of a topic's table that comes from all topics pooled.
    damping : each post of a user with n posts counts n ** -damping.

    Attributes
    ----------
    tbnb_ : the fitted TBNB, holding the new tables.
    """

    def __init__(self, tbnb: TBNB, *, shrinkage: float = 0.6, damping: float = 0.5) -> None:
        self.tbnb = tbnb
        self.shrinkage = shrinkage
        self.damping = damping

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Fit TBNB, then mix each camp's topic tables with that camp's pooled table."""
        weight = np.maximum(X["texts"].map(len).to_numpy(float), 1) ** -self.damping
        self.tbnb_ = clone(self.tbnb).fit(X["texts"], y, weight)
        self.classes_, counts = self.tbnb_.classes_, self.tbnb_.feature_count_
        # With equal totals, smoothing and shrinking treat a small camp like a large one.
        totals = counts.sum(axis=(0, 2))[:, None]
        counts = counts * totals.mean() / np.where(totals > 0, totals, 1)
        pooled = normalize(counts.sum(axis=0) + self.tbnb.smoothing, "l1")
        # The camps share one mix. Otherwise a post's topic would count as evidence by itself.
        fewest = counts.sum(axis=2, keepdims=True).min(axis=1, keepdims=True)
        own = (1 - self.shrinkage) * fewest / (fewest + PRIOR_WORDS)
        tables = np.array([normalize(table, "l1") for table in counts])
        self.tbnb_.feature_log_prob_ = np.log(own * tables + (1 - own) * pooled)
        return self

    def decision_function(self, X: pd.DataFrame) -> np.ndarray:
        """Users by camps; higher means likelier. NaN for a user with no known word."""
        check_is_fitted(self)
        scores = self.tbnb_.predict_joint_log_proba(X["texts"]) - self.tbnb_.class_log_prior_
        scores[~scores.any(axis=1)] = np.nan
        return scores - scores.mean(axis=1, keepdims=True)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """Each user's likeliest camp, or None."""
        return best_camps(self.decision_function(X), self.classes_)

    def top_words(self, n_words: int = 10) -> pd.DataFrame:
        """For each topic and camp, the stems that bring the camp most evidence, without mentions.

        `weight` is the word's probability times its log-ratio to the camps' mean in that topic.
        """
        check_is_fitted(self)
        words, tables = self.tbnb_.vocabulary_, self.tbnb_.feature_log_prob_
        evidence = np.exp(tables) * (tables - tables.mean(axis=1, keepdims=True))
        cells = pd.MultiIndex.from_product(
            [range(len(tables)), self.classes_, words], names=["topic", "camp", "word"]
        )
        table = pd.Series(evidence.ravel(), cells, name="weight").reset_index()
        table = table[~table["word"].str.startswith(("@", "u/"))]
        ranked = table.sort_values(["topic", "camp", "weight"], ascending=[True, True, False])
        return ranked.groupby(["topic", "camp"]).head(n_words).reset_index(drop=True)
