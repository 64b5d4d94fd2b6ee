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
    grammar = _Grammar(start, dialects)
    batches = np.array_split(grammar.roots[dialect], len(dialect) // BATCH + 1)
    return pl.concat([grammar.write(roots, rng) for roots in progress(batches, "Simulating")])


class _Grammar:
    """Rules as numbered nodes. A part of an alternative is a node, or ~i for the ith literal."""

    def __init__(self, start: str, dialects: Sequence[Rules]) -> None:
        literals: dict[str, int] = {}
        nodes: list[list[list[int]]] = []

        def add_rule(rule: str, rules: Rules, known: dict[str, int]) -> int:
            if rule not in known:
                texts = SEPARATOR.split(rule.strip())
                nodes.append([split(text, rules, known) for text in texts])
                known[rule] = len(nodes) - 1
            return known[rule]

        def split(text: str, rules: Rules, known: dict[str, int]) -> list[int]:
            return [
                add_rule(rules[part[1:-1]] if part[0] == "{" else part[1:-1], rules, known)
                if SLOT.fullmatch(part)
                else ~literals.setdefault(part, len(literals))
                for part in filter(None, SLOT.split(text))
            ]

        self.roots = np.array([add_rule(rules[start], rules, {}) for rules in dialects])
        self.literals = pa.array(list(literals))
        self.is_phrase = np.array([len(literal.strip()) > 5 for literal in literals])
        alternatives = [parts for node in nodes for parts in node]
        self.parts = np.concatenate(alternatives)
        self.sizes = np.array([len(parts) for parts in alternatives])
        self.firsts = np.cumsum(self.sizes) - self.sizes
        # Node n's alternatives divide the interval from n to n + 1 by their probability.
        weights = [np.cumsum(1 / (np.arange(len(node)) + 3)) for node in nodes]
        self.bounds = np.concatenate([n + each / each[-1] for n, each in enumerate(weights)])

    def write(self, roots: np.ndarray, rng: np.random.Generator, retries: int = 3) -> pl.Series:
        """A text for each root. One that repeats a phrase is written again."""
        literal, offsets = self._expand(roots, rng)
        pieces = pa.ListArray.from_arrays(offsets, self.literals.take(literal))
        texts = pl.Series(pc.binary_join(pieces, ""))

        row = np.repeat(np.arange(len(roots)), np.diff(offsets))
        uses = np.sort((row * len(self.literals) + literal)[self.is_phrase[literal]])
        stammers = np.unique(uses[1:][np.diff(uses) == 0] // len(self.literals))
        if retries and len(stammers):
            texts.scatter(stammers, self.write(roots[stammers], rng, retries - 1))
        return texts

    def _expand(self, parts: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Replace nodes until only literals are left; return them, and where each text begins."""
        offsets = np.arange(len(parts) + 1)
        while (is_node := parts >= 0).any():
            nodes = parts[is_node]
            chosen = np.searchsorted(self.bounds, nodes + rng.random(len(nodes)), side="right")
            counts = np.ones(len(parts), int)
            counts[is_node] = self.sizes[chosen]
            offsets = np.r_[0, np.cumsum(counts)][offsets]
            parts = np.repeat(parts, counts)
            parts[parts >= 0] = self.parts[_ranges(self.firsts[chosen], self.sizes[chosen])]
        return ~parts, offsets


def _ranges(firsts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges from each first to first + size, end to end."""
    return np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
