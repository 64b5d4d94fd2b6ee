"""A post's policy area, learnt from coded texts such as the titles of bills."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from tweetvote import evaluation
from tweetvote.text import as_series, has_keyword
from tweetvote.tokens import Tokenizer

N_FOLDS = 5


class AreaClassifier:
    """Logistic regression on TF-IDF weights, in which unknown words count towards a text's length.

    Ignoring them would make a birthday greeting with one word of policy look like a pure example.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer

    def fit(self, texts: pd.Series, areas: pd.Series) -> Self:
        terms, counts = self._count(texts)
        self.n_texts_ = len(texts)
        self.n_holding_ = pd.Series((counts > 0).sum(axis=0), terms)
        self.regression_ = LogisticRegression(C=100, max_iter=500)
        self.regression_.fit(self._weigh(terms, counts), areas)
        return self

    def predict(self, texts: pd.Series, min_confidence: float = 0) -> pd.Series:
        """Each text's likeliest area; missing if that is unsure, or if no word is known."""
        weights = self._weigh(*self._count(texts))
        chances = self.regression_.predict_proba(weights)
        areas = pd.Series(self.regression_.classes_[chances.argmax(axis=1)], texts.index, "str")
        return areas.where((chances.max(axis=1) >= min_confidence) & (weights.sum(axis=1) > 0))

    def _count(self, texts: pd.Series) -> tuple[pd.Index, sparse.csr_array]:
        tokens = self.tokenizer.tokenize(texts.str.replace("#", " "))  # titles have no hashtags
        return tokens.terms, tokens.counts().astype(float)

    def _weigh(self, terms: pd.Index, counts: sparse.csr_array) -> sparse.csr_array:
        n_holding = self.n_holding_.reindex(terms, fill_value=0).to_numpy()
        weights = counts * (1 + np.log((1 + self.n_texts_) / (1 + n_holding)))
        lengths = np.sqrt((weights**2).sum(axis=1)).clip(min=1)
        column = self.n_holding_.index.get_indexer(terms)
        known = np.flatnonzero(column >= 0)
        shape = len(terms), len(self.n_holding_)
        to_known = sparse.csr_array((np.ones(len(known)), (known, column[known])), shape)
        return (weights / lengths[:, None]).tocsr() @ to_known


def assign_areas(
    texts: pd.Series,
    coded: pd.DataFrame | None,
    keywords: Mapping[str, Sequence[str]],
    tokenizer: Tokenizer,
    min_confidence: float,
) -> pd.Series:
    """Each text's area, or missing. The first of the `keywords` rules that matches overrules."""
    areas = pd.Series(index=texts.index, dtype="str")
    if coded is not None:
        classifier = AreaClassifier(tokenizer).fit(coded["text"], coded["area"])
        areas = classifier.predict(texts, min_confidence)
    for area, words in reversed(list(keywords.items())):
        areas = areas.mask(has_keyword(as_series(texts), words).to_numpy(), area)
    return areas


def score_areas(
    coded: pd.DataFrame, tokenizer: Tokenizer, min_confidence: float, seed: int
) -> pd.DataFrame:
    """Cross-validated on the coded texts: the share that each rule answers, and its accuracy."""
    texts, truth, parts = coded["text"], coded["area"], []
    folds = StratifiedKFold(N_FOLDS, shuffle=True, random_state=seed)
    for train, test in folds.split(texts, truth):
        classifier = AreaClassifier(tokenizer).fit(texts.iloc[train], truth.iloc[train])
        answers = {
            "Commonest area": truth.iloc[train].mode()[0],
            "Classifier": classifier.predict(texts.iloc[test]),
            "Classifier, when sure": classifier.predict(texts.iloc[test], min_confidence),
        }
        parts.append(pd.DataFrame(answers))
    rows = {}
    for rule, answer in pd.concat(parts).reindex(coded.index).items():
        sure = answer.notna()
        table = evaluation.confusion(truth[sure], answer[sure], sorted(set(truth)))
        accuracy = evaluation.with_interval(evaluation.accuracy, table) if sure.any() else {}
        rows[rule] = {"texts": sure.sum(), "answered": sure.mean(), **accuracy}
    return pd.DataFrame.from_dict(rows, "index").rename_axis("rule")
