"""Statistics over pairs of candidates.

Pairs that share a candidate are not independent, so every interval comes from a jackknife that
leaves out one candidate at a time.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import stats

EVERYONE = "All candidates"
FARTHEST = 4


def by_group(
    values: pd.DataFrame, groups: Mapping[str, pd.Index], name: str, highest: float = np.inf
) -> pd.DataFrame:
    """The mean of a square table over the pairs within each group, and over all pairs."""
    rows = {}
    for group, members in {**groups, EVERYONE: values.index}.items():
        inside = values.loc[members, members].to_numpy(float)
        means = _means(inside, np.ones(inside.shape, bool))
        rows[group] = {"candidates": len(members)} | _interval(name, means, 0, highest)
    return pd.DataFrame.from_dict(rows, "index").rename_axis("group")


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
        x, y = (table.loc[members, members].to_numpy() for table in (divergence, steps))
        connected = np.isfinite(y) & (y > 0)
        mx, my, xx, yy, xy = (_means(each, connected) for each in (x, y, x**2, y**2, x * y))
        spread = (xx - mx**2) * (yy - my**2)
        r = (xy - mx * my) / np.sqrt(np.where(spread > 1e-12, spread, np.nan))
        rows[group] = {"pairs": connected.sum() // 2} | _interval("r", r, -1, 1)
    return pd.DataFrame.from_dict(rows, "index").rename_axis("group")


def _means(values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The mean of the chosen pairs, then that mean without each candidate who is in one."""
    chosen = chosen & ~np.eye(len(chosen), dtype=bool)
    involved = chosen.any(axis=0) | chosen.any(axis=1)
    total, n_pairs = (
        table.sum() - np.r_[0, (table.sum(axis=0) + table.sum(axis=1))[involved]]
        for table in (np.where(chosen, values, 0), chosen)
    )
    return total / np.where(n_pairs, n_pairs, np.nan)


def _interval(name: str, estimates: np.ndarray, lowest: float, highest: float) -> dict[str, float]:
    value, rest = estimates[0], estimates[1:]
    n = len(rest) - 1
    margin = stats.t.ppf(0.975, n) * np.sqrt(n * rest.var()) if n > 1 else np.nan
    low, high = np.clip([value - margin, value + margin], lowest, highest)
    return {name: value, f"{name}_low": low, f"{name}_high": high}
