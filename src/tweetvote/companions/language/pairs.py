"""Statistics over pairs of candidates.

Pairs that share a candidate are not independent, so every interval comes from a jackknife that
leaves out one candidate at a time.
"""

from collections.abc import Mapping

import networkx as nx
import numpy as np
import pandas as pd
from scipy import stats

EVERYONE = "All candidates"
FARTHEST = 4


def cohesion(models: pd.DataFrame, groups: Mapping[str, pd.Index]) -> pd.DataFrame:
    """The mean symmetric divergence of two rows of `models`: within each group, and among all."""
    sums = {}
    for group, members in {**groups, EVERYONE: models.index}.items():
        p = models.loc[members].to_numpy()
        log_p = np.log(p)
        own = np.vecdot(p, log_p)
        # The sum of (p - q) log(p / q) over members q, multiplied out so that no pair is formed.
        each = len(p) * own + own.sum() - p @ log_p.sum(axis=0) - log_p @ p.sum(axis=0)
        sums[group] = 2 * each.clip(0)  # a pair counts in both orders
    return _by_group(sums, "divergence", np.inf)


def density(follows: nx.DiGraph, groups: Mapping[str, pd.Index]) -> pd.DataFrame:
    """The share of the possible ties that exist: within each group, and among all."""
    degrees = {
        group: np.array([degree for _, degree in follows.subgraph(members).degree])
        for group, members in {**groups, EVERYONE: follows}.items()
    }
    return _by_group(degrees, "density", 1)


def by_distance(divergence: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
    """The mean divergence of candidates who are 1, 2, ... steps apart in the graph."""
    apart = steps.loc[divergence.index, divergence.index].to_numpy()
    kinds = {str(n): apart == n for n in range(1, FARTHEST)}
    kinds[f"{FARTHEST} or more"] = np.isfinite(apart) & (apart >= FARTHEST)
    kinds["no path"] = np.isinf(apart)
    rows = {
        kind: {"pairs": chosen.sum() // 2}
        | _interval("divergence", _means(divergence.to_numpy(), chosen), 0, np.inf)
        for kind, chosen in kinds.items()
        if chosen.any()
    }
    return pd.DataFrame.from_dict(rows, "index").rename_axis("steps")


def distance_correlations(
    divergence: pd.DataFrame, steps: pd.DataFrame, groups: Mapping[str, pd.Index]
) -> pd.DataFrame:
    """Pearson's r of divergence and steps over connected pairs: all, and those within a group."""
    rows = {}
    for group, members in {EVERYONE: divergence.index, **groups}.items():
        inside = divergence.index.intersection(members)
        x, y = (table.loc[inside, inside].to_numpy() for table in (divergence, steps))
        connected = np.isfinite(y) & (y > 0)
        mx, my, xx, yy, xy = (_means(each, connected) for each in (x, y, x**2, y**2, x * y))
        spread = (xx - mx**2) * (yy - my**2)
        r = (xy - mx * my) / np.sqrt(np.where(spread > 1e-12, spread, np.nan))
        rows[group] = {"pairs": connected.sum() // 2} | _interval("r", r, -1, 1)
    return pd.DataFrame.from_dict(rows, "index").rename_axis("group")


def _by_group(sums: Mapping[str, np.ndarray], name: str, highest: float) -> pd.DataFrame:
    """A row for each group, from each member's sum over their pairs with the others."""
    rows = {}
    for group, each in sums.items():
        means = _jackknife(each, np.full(len(each), 2 * (len(each) - 1)))
        rows[group] = {"candidates": len(each)} | _interval(name, means, 0, highest)
    return pd.DataFrame.from_dict(rows, "index").rename_axis("group")


def _means(values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """`_jackknife` for the chosen cells of a symmetric table, none of them on its diagonal."""
    return _jackknife(values.sum(axis=1, where=chosen), chosen.sum(axis=1))


def _jackknife(sums: np.ndarray, n_pairs: np.ndarray) -> np.ndarray:
    """The mean over all pairs, then that mean without each candidate who is in one.

    Both arrays have an entry for each candidate, so they hold every pair twice.
    """
    total, count = (each.sum() / 2 - np.r_[0, each[n_pairs > 0]] for each in (sums, n_pairs))
    return total / np.where(count, count, np.nan)


def _interval(name: str, estimates: np.ndarray, lowest: float, highest: float) -> dict[str, float]:
    value, rest = estimates[0], estimates[1:]
    n = len(rest) - 1
    margin = stats.t.ppf(0.975, n) * np.sqrt(n * rest.var()) if n > 1 else np.nan
    low, high = np.clip([value - margin, value + margin], lowest, highest)
    return {name: value, f"{name}_low": low, f"{name}_high": high}
