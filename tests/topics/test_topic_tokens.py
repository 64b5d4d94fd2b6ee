from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest

from tweetvote.text import fold, fold_all
from tweetvote.tokens import Tokenizer

CASES = {
    "Voting  for\n#HRC,@Ann!": ["vote", "#hrc", "@ann"],
    "taxes&amp;jobs https://t.co/x walls": ["tax", "job", "wall"],
    "I can't, she won’t": ["not", "not"],
    "2016 #1 x the": [],
    "#KAG kag Kags @kag #kag2020": ["#kag2020"],
    "ｔａｘ\u00a0jobs\u3000😀": ["tax", "job"],
    "選挙に行": ["選挙", "挙に", "に行"],
    "": [],
    " ": [],
}


@pytest.mark.parametrize("seed", range(5))
def test_a_text_gets_the_same_terms_in_any_company(seed):
    texts = np.random.default_rng(seed).choice(list(CASES), 3 * seed**2).tolist()
    tokens = Tokenizer(seeds=("#KAG",)).tokenize(texts)
    assert tokens.lists() == [CASES[text] for text in texts]
    assert tokens.terms.tolist() == sorted({term for text in texts for term in CASES[text]})
    rows = [Counter(CASES[text]) for text in texts]
    assert tokens.counts().toarray().tolist() == [[row[t] for t in tokens.terms] for row in rows]


def test_a_stem_is_shown_in_its_commonest_spelling():
    tokens = Tokenizer().tokenize(["votes votes", "Voting! voting, (voting) taxes", "taxed"])
    assert tokens.spellings.to_dict() == {"tax": "taxed", "vote": "voting"}


def test_missing_texts_and_slices_of_a_column_keep_their_rows():
    texts = pd.Series(["walls", "jobs", None, "taxes"])
    assert Tokenizer().tokenize(texts[1:]).lists() == [["job"], [], ["tax"]]
    assert Tokenizer().tokenize(pl.Series(texts)[1:]).lists() == [["job"], [], ["tax"]]


def test_counts_follow_a_given_vocabulary():
    tokens = Tokenizer().tokenize(["wall tax wall", "job"])
    assert tokens.counts(["wall", "unseen", "tax"]).toarray().tolist() == [[2, 0, 1], [0, 0, 0]]
    assert tokens.most_frequent(2).tolist() == ["wall", "job"]


def test_folding_a_column_is_folding_each_word():
    words = ["HAYIR", "hayır", "İyi", "Straße", "ΟΔΟΣ", "ＭＡＧＡ", "e\u0301", "plain", ""]
    assert fold_all(pl.Series(words)).to_list() == [fold(word) for word in words]
