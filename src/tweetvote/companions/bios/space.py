"""Scores from cosines between texts and keywords, averaged over several fits."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.preprocessing import normalize

from tweetvote.companions.bios.texts import EMOJI_TAG, Corpus
from tweetvote.parallel import run_all
from tweetvote.privacy import publishable
from tweetvote.topics import doc2vec

MIN_BIOS_TO_SHOW, MIN_SHARE_TO_SHOW = 10, 0.002


@dataclass(frozen=True)
class Placement:
    """Where texts lie. `cosines` is texts by keywords, and each of `by_fit` texts by camps."""

    cosines: pd.DataFrame
    by_fit: list[pd.DataFrame]

    @property
    def scores(self) -> pd.DataFrame:
        """Each text's partisan association with each camp."""
        return sum(self.by_fit[1:], self.by_fit[0]) / len(self.by_fit)


@dataclass(frozen=True)
class Space:
    """Independent fits of one corpus. Their axes differ, so only cosines can be averaged."""

    corpus: Corpus
    fits: list[doc2vec.Fit]

    def place_bios(self) -> Placement:
        """The bios that the space was learnt from."""
        return self._place([fit.texts for fit in self.fits], self.corpus.authors)

    def place(self, texts: pd.Series) -> Placement:
        """Other texts, such as comments. Those with no known word are left out."""
        index, encoded = self.corpus.encode(texts)
        jobs = [(fit, encoded) for fit in self.fits]
        return self._place(run_all(doc2vec.Fit.infer, jobs, "Placing", threads=True), index)

    def partisan_words(
        self, n_words: int = 15, seeds: Iterable[str] = (), public_accounts: Iterable[str] = ()
    ) -> pd.DataFrame:
        """Each camp's closest common words, other than keywords, seeds and private accounts.

        The 95% interval covers the variation between fits only.
        """
        corpus, tokens = self.corpus, self.corpus.tokens
        placed = self._place([fit.words for fit in self.fits], corpus.vocabulary.rename("term"))
        by_fit = pd.concat([scores.rename_axis(columns="camp").stack() for scores in placed.by_fit])
        table = by_fit.groupby(["camp", "term"]).agg(score="mean", error="sem").reset_index()
        margin = table.pop("error") * stats.t.ppf(0.975, len(self.fits) - 1)
        table = table.assign(score_low=table["score"] - margin, score_high=table["score"] + margin)
        table["bios"] = table["term"].map(pd.Series((tokens.counts() > 0).sum(0), tokens.terms))

        given = [word.lstrip("#") for word in (*corpus.keywords.index, *seeds)]
        given_terms = corpus.preprocessing.tokenize([f"{word} #{word}" for word in given]).terms
        shown = publishable(tokens, public_accounts).difference(given_terms)
        enough = max(MIN_BIOS_TO_SHOW, MIN_SHARE_TO_SHOW * len(corpus.authors))
        table = table[table["term"].isin(shown) & (table["bios"] >= enough) & (table["score"] > 0)]
        top = table.sort_values(["camp", "score"], ascending=[True, False]).groupby("camp")
        table = top.head(n_words).reset_index(drop=True)
        words = table.pop("term").map(tokens.spellings).astype("str")
        table.insert(1, "word", words.str.replace(EMOJI_TAG, "emoji: "))
        return table

    def _place(self, vectors: list[np.ndarray], index: pd.Index) -> Placement:
        keywords = self.corpus.keywords
        rows = self.corpus.vocabulary.get_indexer(keywords["term"])
        cosines, by_fit = np.zeros((len(index), len(rows))), []
        for fit, placed in zip(self.fits, vectors, strict=True):
            unit, words = normalize(placed) if len(placed) else placed, normalize(fit.words[rows])
            poles = pd.DataFrame(words).groupby(keywords["camp"].to_numpy(), sort=False).mean()
            poles[:] = normalize(poles)
            cosines += unit @ words.T / len(self.fits)
            by_fit.append(toward(pd.DataFrame(unit, index), poles))
        return Placement(pd.DataFrame(cosines, index, keywords.index), by_fit)


def fit_space(
    corpus: Corpus, n_fits: int = 10, dimensions: int = 64, epochs: int = 10, seed: int = 0
) -> Space:
    """Fit doc2vec `n_fits` times."""
    jobs = [(corpus.texts, dimensions, epochs, (seed, number)) for number in range(n_fits)]
    return Space(corpus, run_all(doc2vec.fit, jobs, "Learning vectors", threads=True))


def toward(points: pd.DataFrame, poles: pd.DataFrame) -> pd.DataFrame:
    """Points by camps: how far each lies along the axis from the other camps' poles to this one."""
    axes = normalize(poles - poles.mean())
    return pd.DataFrame(points.to_numpy(float) @ axes.T, points.index, poles.index)
