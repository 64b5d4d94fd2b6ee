"""Write many sentences at once from a small grammar.

A rule lists alternatives, separated by line breaks or `|`. Inside one, `(a|b)` is a choice and
`{name}` stands for another rule. Earlier alternatives are commoner, as words are in real text.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from tweetvote.progress import progress

Rules = Mapping[str, str]

SEPARATOR = re.compile(r"\s*[|\n]\s*(?![^(]*\))")
SLOT = re.compile(r"(\{\w+\}|\([^()]*\))")
BATCH = 100_000


def write(
    start: str, dialects: Sequence[Rules], dialect: np.ndarray, rng: np.random.Generator
) -> pl.Series:
    """One expansion of the rule `start` for each entry of `dialect`, an index into `dialects`."""
    grammar = _Grammar()
    roots = np.array([grammar.add(rules[start], rules, {}) for rules in dialects])
    return grammar.expand(roots[dialect], rng)


class _Grammar:
    """Rules as numbered nodes. A part of an alternative is a node, or ~i for the ith literal."""

    def __init__(self) -> None:
        self.literals: dict[str, int] = {}
        self.alternatives: list[list[int]] = []
        # Node n's alternatives divide the interval from n to n + 1 by their probability.
        self.upper_bounds: list[float] = []
        self.n_nodes = 0

    def add(self, rule: str, rules: Rules, known: dict[str, int]) -> int:
        if rule not in known:
            alternatives = [
                [self._part(part, rules, known) for part in SLOT.split(text) if part]
                for text in SEPARATOR.split(rule.strip())
            ]
            weights = np.cumsum(1 / (np.arange(len(alternatives)) + 3))
            self.alternatives += alternatives
            self.upper_bounds += (self.n_nodes + weights / weights[-1]).tolist()
            known[rule] = self.n_nodes
            self.n_nodes += 1
        return known[rule]

    def _part(self, part: str, rules: Rules, known: dict[str, int]) -> int:
        if SLOT.fullmatch(part):
            return self.add(rules[part[1:-1]] if part[0] == "{" else part[1:-1], rules, known)
        return ~self.literals.setdefault(part, len(self.literals))

    def expand(self, roots: np.ndarray, rng: np.random.Generator) -> pl.Series:
        bounds = np.array(self.upper_bounds)
        sizes = np.array([len(parts) for parts in self.alternatives])
        firsts = np.cumsum(sizes) - sizes
        all_parts = np.concatenate(self.alternatives)
        literals = pa.array(list(self.literals), pa.string())

        texts = []
        for start in progress(range(0, max(len(roots), 1), BATCH), "Simulating"):
            parts = roots[start : start + BATCH]
            offsets = np.arange(len(parts) + 1)  # where each text's parts begin
            while (is_node := parts >= 0).any():
                nodes = parts[is_node]
                chosen = np.searchsorted(bounds, nodes + rng.random(len(nodes)), side="right")
                counts = np.ones(len(parts), int)
                counts[is_node] = sizes[chosen]
                offsets = np.r_[0, np.cumsum(counts)][offsets]
                parts = np.repeat(parts, counts)
                parts[parts >= 0] = all_parts[_ranges(firsts[chosen], sizes[chosen])]
            pieces = pa.ListArray.from_arrays(offsets, literals.take(~parts))
            texts.append(pl.Series(pc.binary_join(pieces, "")))
        return pl.concat(texts)


def _ranges(firsts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges from each first to first + size, end to end."""
    return np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
