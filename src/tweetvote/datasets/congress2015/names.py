"""Recognise one politician under two spellings: the election returns have many misprints."""

import re
import unicodedata
from difflib import SequenceMatcher

SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
# Given names that the returns use for one person, and that do not begin alike.
ALIASES = {
    "bob": "robert",
    "bobby": "robert",
    "jim": "james",
    "phil": "david",
    "ral": "raul",
    "rodd": "todd",
    "tom": "thomas",
}
MIN_LIKENESS = 0.8


def is_same_person(one: str, other: str) -> bool:
    """Whether two names share a given name and, but for a misprint, a surname."""
    first, second = _words(one), _words(other)
    return (
        bool(_given(first) & _given(second))
        and (
            SequenceMatcher(None, first[-1], second[-1]).ratio() >= MIN_LIKENESS
            # A surname of two words may be cut short or run together.
            or first[-1] in second[1:]
            or second[-1] in first[1:]
        )
    )


def _words(name: str) -> list[str]:
    plain = re.sub("[^a-z -]", "", unicodedata.normalize("NFKD", name).lower())
    return [word for word in re.findall("[a-z]+", plain) if word not in SUFFIXES]


def _given(words: list[str]) -> set[str]:
    """How the given names begin. A middle initial is shared too often to count."""
    names = [words[0], *(word for word in words[1:-1] if len(word) > 1)]
    return {ALIASES.get(name, name)[:3] for name in names}
