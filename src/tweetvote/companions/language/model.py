"""Language models of candidates and groups, and the divergence between two models."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from tweetvote.errors import InputError
from tweetvote.tokens import Tokenizer, Tokens, adder

MAX_TERMS = 50_000  # the commonest are kept


class LanguageModels:
    """Probabilities of terms, for any candidate or set of candidates.

    Parameters
    ----------
    documents : the columns author and text.
    smoothing : the share of every model that is the corpus's, above 0 and below 1.
    pairs : whether two neighbouring words also make a term.
    """

    def __init__(
        self,
        documents: pd.DataFrame,
        tokenizer: Tokenizer,
        smoothing: float = 0.001,
        *,
        pairs: bool = True,
    ) -> None:
        counts, self.terms = _count_terms(tokenizer.tokenize(documents["text"]), pairs)
        author, authors = pd.factorize(documents["author"], sort=True)
        self.authors, self.smoothing = pd.Index(authors, name="author"), smoothing
        by_author = adder(author, len(authors)).astype(float)
        self._tf, self._df = by_author @ counts, by_author @ counts.sign()
        # The source divides tf and df by the number of documents, which scaling to 1 undoes.
        tf, df = self._tf.sum(axis=0), self._df.sum(axis=0)
        self._idf, self._corpus = np.log1p(len(documents) / df), tf * df / (tf @ df)

    def corpus(self) -> pd.DataFrame:
        """The model of all documents, as one row."""
        return pd.DataFrame(self._corpus[None], ["corpus"], self.terms)

    def candidates(self) -> pd.DataFrame:
        """A row for each candidate."""
        return self._models(self._tf * self._df, self.authors)

    def groups(self, groups: Mapping[str, pd.Index]) -> pd.DataFrame:
        """A row for each group, from its members' documents pooled."""
        members = self._members(groups)
        return self._models((members @ self._tf) * (members @ self._df), pd.Index(list(groups)))

    def by_race(
        self, groups: Mapping[str, pd.Index], race: pd.Series
    ) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """For each race, its candidates' models, and the groups' models without those candidates.

        A candidate whose race is unknown is alone in one.
        """
        number, races = pd.factorize(race.reindex(self.authors))
        number = np.where(number < 0, len(races) + np.arange(len(number)), number)
        members, names = self._members(groups), pd.Index(list(groups))
        all_tf, all_df = members @ self._tf, members @ self._df
        for rows in pd.Series(number).groupby(number).indices.values():
            tf, df, inside = self._tf[rows], self._df[rows], members[:, rows]
            rest = (all_tf - inside @ tf) * (all_df - inside @ df)
            yield self._models(tf * df, self.authors[rows]), self._models(rest, names)

    def users(self, group: pd.Index) -> pd.Series:
        """How many of the group's members use each term."""
        return pd.Series((self._df[self.authors.isin(group)] > 0).sum(axis=0), self.terms)

    def _members(self, groups: Mapping[str, pd.Index]) -> np.ndarray:
        return np.array([self.authors.isin(group) for group in groups.values()], float)

    def _models(self, tf_df: np.ndarray | sparse.csr_array, names: pd.Index) -> pd.DataFrame:
        weights = tf_df if isinstance(tf_df, np.ndarray) else tf_df.toarray()
        weights *= self._idf
        weights[~weights.any(axis=1)] = self._corpus  # nothing is known of those without a term
        weights *= (1 - self.smoothing) / weights.sum(axis=1, keepdims=True)
        weights += self.smoothing * self._corpus
        return pd.DataFrame(weights, names, self.terms, copy=False)


def kl(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """KL(P || Q) in nats, for each row P of `first` (down) and Q of `second` (across)."""
    p, q = first.to_numpy(), second.to_numpy()
    divergence = np.vecdot(p, np.log(p))[:, None] - p @ np.log(q).T
    return pd.DataFrame(divergence.clip(0), first.index, second.index)


def symmetric_kl(models: pd.DataFrame) -> pd.DataFrame:
    """KL(P || Q) + KL(Q || P) for every two rows."""
    one_way = kl(models, models)
    return one_way + one_way.T


def _count_terms(tokens: Tokens, pairs: bool) -> tuple[sparse.csr_array, pd.Index]:
    """A documents-by-terms matrix and the terms as written. Mentions of accounts are no terms."""
    n_words, ids = len(tokens.terms), tokens.ids.astype(np.int64)
    document = np.repeat(np.arange(len(tokens.offsets) - 1), np.diff(tokens.offsets))
    is_word = ~tokens.terms.str.startswith(("@", "u/"))[ids]
    starts_pair = pairs & is_word[:-1] & is_word[1:] & (np.diff(document) == 0)
    # A word's code is its id; a pair's is a two-digit number in base n_words.
    codes = np.r_[ids[is_word], ((ids[:-1] + 1) * n_words + ids[1:])[starts_pair]]
    rows = np.r_[document[is_word], document[:-1][starts_pair]]
    if not len(codes):
        raise InputError("The candidates' posts hold no words; check their text column.")
    distinct, uses = np.unique(codes, return_counts=True)
    kept = pd.Index(distinct[np.argsort(-uses, kind="stable")[:MAX_TERMS]])
    columns = kept.get_indexer(codes)
    cells = rows[columns >= 0], columns[columns >= 0]
    shape = len(tokens.offsets) - 1, len(kept)
    counts = sparse.csr_array((np.ones(len(cells[0])), cells), shape=shape)
    first, last = np.divmod(kept.to_numpy(), n_words)
    spelling = tokens.spellings.to_numpy()
    return counts, pd.Index(np.where(first, spelling[first - 1] + " ", "") + spelling[last])
