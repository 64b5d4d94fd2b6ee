"""Who is near to whom, and who is central. `follows` has a tie from follower to followed."""

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

MAX_ROUNDS = 10_000
MAX_CANDIDATES = 2000  # for distances and the drawing, whose cost grows with the square


def sample(candidates: pd.Index, seed: int = 0) -> pd.Index:
    """All the candidates or, if they are too many to compare each with each, a random part."""
    drawn = np.random.default_rng(seed).permutation(len(candidates))[:MAX_CANDIDATES]
    return candidates[np.sort(drawn)]


def steps(follows: nx.DiGraph, among: pd.Index) -> pd.DataFrame:
    """The fewest ties, of either direction, between any two of `among`; infinite without a path."""
    rows = pd.Index(follows).get_indexer(among)
    lengths = csgraph.dijkstra(_ties(follows), directed=False, indices=rows)
    return pd.DataFrame(lengths[:, rows], among, among)


def centrality(follows: nx.DiGraph, seed: int = 0) -> pd.DataFrame:
    """Each candidate's degrees, closeness, PageRank, and HITS authority and hub scores."""
    ties, others = _ties(follows), sample(pd.RangeIndex(len(follows)), seed)
    authority, hub = _hits(ties)
    measures = {
        "in-degree": ties.sum(axis=0),
        "out-degree": ties.sum(axis=1),
        "closeness in": _closeness(ties, others),
        "closeness out": _closeness(ties.T, others),
        "closeness both ways": _closeness(ties.maximum(ties.T), others),
        "PageRank": list(nx.pagerank(follows, tol=1e-12, max_iter=MAX_ROUNDS).values()),
        "HITS authority": authority,
        "HITS hub": hub,
    }
    return pd.DataFrame(measures, pd.Index(follows))


def layout(follows: nx.DiGraph, seed: int = 0) -> pd.DataFrame:
    """Places x and y for the largest connected part, by a spring layout that knows no party.

    Of too many candidates, those with the most ties are taken.
    """
    ties = _ties(follows)
    rows = np.sort(np.argsort(-(ties + ties.T).sum(axis=0), kind="stable")[:MAX_CANDIDATES])
    part = csgraph.connected_components(ties[rows][:, rows], directed=False)[1]
    rows = rows[part == np.bincount(part).argmax()]
    places = np.array(list(nx.spring_layout(nx.Graph(ties[rows][:, rows]), seed=seed).values()))
    # A few loosely tied candidates fly so far out that all others would shrink to a blot.
    radius = np.linalg.norm(places, axis=1, keepdims=True)
    rim = 1.15 * np.quantile(radius, 0.97)
    return pd.DataFrame(places / np.maximum(radius, rim), pd.Index(follows)[rows], ["x", "y"])


def _ties(follows: nx.DiGraph) -> sparse.csr_array:
    return nx.to_scipy_sparse_array(follows, dtype=float)


def _closeness(ties: sparse.sparray, others: pd.Index) -> np.ndarray:
    """1 / the mean steps from the `others` with a path, times their share (Wasserman and Faust)."""
    lengths = csgraph.dijkstra(ties, indices=others)
    has_path = np.isfinite(lengths) & (lengths > 0)
    total, n_others = lengths.sum(axis=0, where=has_path), (lengths > 0).sum(axis=0)
    return has_path.sum(axis=0) ** 2 / (total.clip(1) * n_others)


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
