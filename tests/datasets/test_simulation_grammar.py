import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetvote.datasets.demo import grammar


def write(rules, n=2_000):
    return grammar.write("start", [rules], np.zeros(n, int), np.random.default_rng(0))


def test_every_sentence_of_the_grammar_appears_and_no_other():
    rules = {"start": "(a|the {size}) {pet}!\nhi", "size": "big | wee", "pet": "cat"}
    assert set(write(rules)) == {"a cat!", "the big cat!", "the wee cat!", "hi"}


def test_earlier_alternatives_are_commoner():
    # Weights of 1/3 and 1/4.
    assert (write({"start": "a | b"}, 20_000) == "a").mean() == pytest.approx(4 / 7, abs=0.01)


def test_a_sentence_seldom_repeats_a_phrase():
    texts = write({"start": "{x}+{x}", "x": "apples | oranges | cherries | lemons"})
    assert np.mean([len(set(text.split("+"))) == 1 for text in texts]) < 0.02  # by chance, 0.27


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(0, 2), max_size=12))
def test_each_row_speaks_its_own_dialect_across_batches(dialect):
    dialects = [{"start": "<{word}>", "word": "é" * (n + 1)} for n in range(3)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grammar, "BATCH", 5)
        texts = grammar.write("start", dialects, np.array(dialect, int), np.random.default_rng(0))
    assert texts.to_list() == [f"<{'é' * (n + 1)}>" for n in dialect]
