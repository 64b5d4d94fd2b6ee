"""How a post's counts differ from those of its author's other posts in the same month."""

import numpy as np
import pandas as pd
from scipy.linalg import qr
from statsmodels.regression.linear_model import OLS

WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
MIN_AUTHORS = 10  # with fewer clusters, clustered intervals are far too narrow
TOLERANCE = 1e-10
KEYS = ["party", "target", "kind", "term"]
COLUMNS = [*KEYS, "authors", "effect", "effect_low", "effect_high"]


def terms_of(features: pd.DataFrame) -> pd.DataFrame:
    """The regression's columns, by kind and term. The references are Monday and no area."""
    content = {
        "Hashtag": features["hashtags"] > 0,
        "Mention": features["mentions"] > 0,
        "Link or media": features["links"] > 0,
        "Reply": features["reply"],
        "Sentiment, +1": features["sentiment"],
    }
    days = {day: features["weekday"] == number for number, day in enumerate(WEEKDAYS) if number}
    kinds = {
        "content": pd.DataFrame(content),
        "weekday": pd.DataFrame(days),
        "area": pd.get_dummies(features["area"]),
    }
    return pd.concat(kinds, axis=1, names=KEYS[2:]).astype(float)


def estimate(posts: pd.DataFrame, terms: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """For each party and target, each term's effect with a 95% interval clustered by author.

    A term is left out if it varies for too few authors, or cannot be told from other terms.
    """
    rows = []
    for party, members in posts.groupby("party"):
        time, authors = members["time"].dt, members["author"]
        cell = members.groupby([authors, time.year, time.month]).ngroup()
        x, y = (_centred(table.loc[members.index], cell) for table in (terms, targets))
        gram = x.to_numpy().T @ x.to_numpy()
        n_authors = x.abs().gt(1e-9).groupby(authors).any().sum()
        shown = (n_authors >= MIN_AUTHORS) & _is_identified(gram)
        if not shown.any():
            continue
        # Pivoting puts a full set of independent columns first; every identified one is in it.
        basis = qr(gram, mode="r", pivoting=True)[1][: np.linalg.matrix_rank(gram, rtol=TOLERANCE)]
        design, clusters = x.to_numpy()[:, basis], {"groups": authors.factorize()[0]}
        for target in y:
            model = OLS(y[target].to_numpy(), design)
            fit = model.fit(cov_type="cluster", cov_kwds=clusters, use_t=True)
            rows += [
                (party, target, *terms.columns[term], n_authors.iloc[term], effect, *bounds)
                for term, effect, bounds in zip(basis, fit.params, fit.conf_int(), strict=True)
                if shown.iloc[term]
            ]
    table = pd.DataFrame(rows, columns=COLUMNS)
    position = terms.columns.get_indexer(pd.MultiIndex.from_frame(table[["kind", "term"]]))
    return table.iloc[np.argsort(position, kind="stable")].reset_index(drop=True)


def parties_of(posts: pd.DataFrame) -> list[str]:
    """The two parties with the most authors and then the rest, each in alphabetical order."""
    sizes = posts.groupby("party")["author"].nunique()
    largest = sizes.nlargest(2).index
    return sorted(sizes.index, key=lambda party: (party not in largest, party))


def _centred(table: pd.DataFrame, cell: pd.Series) -> pd.DataFrame:
    return table - table.groupby(cell).transform("mean")


def _is_identified(gram: np.ndarray) -> np.ndarray:
    """Whether each column is no mixture of the other columns."""
    return np.isclose(np.diag(np.linalg.pinv(gram, TOLERANCE, hermitian=True) @ gram), 1)
