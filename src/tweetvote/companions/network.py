"""Who is central among the candidates. `follows` is square, and true where row follows column."""

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

MAX_ROUNDS = 10_000


def steps(follows: pd.DataFrame, *, directed: bool = False) -> pd.DataFrame:
    """The length of the shortest path from row to column; infinite where there is none."""
    lengths = csgraph.shortest_path(_ties(follows), directed=directed, unweighted=True)
    return pd.DataFrame(lengths, follows.index, follows.index)


def centrality(follows: pd.DataFrame) -> pd.DataFrame:
    """Each candidate's degrees, closeness, PageRank, and HITS authority and hub scores."""
    ties, outward = _ties(follows), steps(follows, directed=True).to_numpy()
    authority, hub = _hits(ties)
    measures = {
        "in-degree": ties.sum(axis=0),
        "out-degree": ties.sum(axis=1),
        "closeness in": _closeness(outward.T),
        "closeness out": _closeness(outward),
        "closeness both ways": _closeness(steps(follows).to_numpy()),
        "PageRank": list(nx.pagerank(nx.DiGraph(ties), tol=1e-12, max_iter=MAX_ROUNDS).values()),
        "HITS authority": authority,
        "HITS hub": hub,
    }
    return pd.DataFrame(measures, follows.index)


def layout(follows: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Places x and y for the largest connected part, by a spring layout that knows no party."""
    part = csgraph.connected_components(_ties(follows), directed=False)[1]
    members = follows.index[part == np.bincount(part).argmax()]
    graph = nx.Graph(_ties(follows.loc[members, members]))
    places = np.array(list(nx.spring_layout(graph, seed=seed).values()))
    # A few loosely tied candidates fly so far out that all others would shrink to a blot.
    radius = np.linalg.norm(places, axis=1, keepdims=True)
    rim = 1.15 * np.quantile(radius, 0.97)
    return pd.DataFrame(places / np.maximum(radius, rim), members, ["x", "y"])


def _ties(follows: pd.DataFrame) -> sparse.csr_array:
    return sparse.csr_array(follows.to_numpy(float))


def _closeness(lengths: np.ndarray) -> np.ndarray:
    """1 / the mean distance to those reached, times the share reached (Wasserman and Faust)."""
    reached = np.isfinite(lengths)
    n_others, total = reached.sum(axis=1) - 1, lengths.sum(axis=1, where=reached)
    return n_others**2 / (total.clip(1) * (len(lengths) - 1))


def _hits(ties: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Kleinberg's iteration. An eigensolver would choose at random between equally strong parts."""
    hub = np.ones(ties.shape[0])
    for _ in range(MAX_ROUNDS):
        authority = hub @ ties
        before, hub = hub, ties @ authority
        hub /= hub.sum() or 1
        if np.abs(hub - before).sum() < 1e-12:
            break
    return authority / (authority.sum() or 1), hub
