from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetvote import languages
from tweetvote.errors import InputError
from tweetvote.tokens import Tokenizer


def terms(text, **settings):
    return " ".join(Tokenizer(**settings).tokenize([text]).lists()[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tax https://t.co/a1 HTTP://B.EXAMPLE/c www.d.example pic.twitter.com/e", "tax"),
        ("tax &amp; wall &gt; &amp;amp; &#39;job&#x27;", "tax wall job"),
        ("#Voting_Rights @Voters voting", "#voting_rights @voters vote"),
        ("@ann.bsky.social u/Ann-B", "@ann.bsky.social u/ann-b"),
        ("the bill is not for her", "bill not her"),
        ("never against, no, yes", "never against no ye"),
        ("don't won’t", "not not"),
        ("RT 2016 #1 a 🙂 !!!", ""),
        ("#भारत मतदान", "#भारत मतदान"),
        ("Выборы انتخابات ΕΚΛΟΓΈΣ", "выборы انتخابات εκλογές"),
        ("总统选举", "总统 统选 选举"),
        ("cafe\u0301 café", "café café"),
    ],
)
def test_preprocessing(text, expected):
    assert terms(text) == expected


def test_stems_are_those_of_porters_paper():
    words = "caresses ponies hopping relational generalizations oscillators"
    assert terms(words) == "caress poni hop relat gener oscil"


def test_a_stem_is_shown_as_its_commonest_spelling():
    tokens = Tokenizer().tokenize(["Policies, policy", "policies", "voting votes"])
    assert tokens.spellings.to_dict() == {"polici": "policies", "vote": "votes"}


def test_vocabulary_is_the_most_frequent_words_not_the_most_widespread():
    tokens = Tokenizer().tokenize(["wall wall wall wall", "tax job", "tax gun", "tax"])
    assert tokens.most_frequent(3).tolist() == ["wall", "tax", "gun"]


def test_empty_texts_keep_their_rows():
    tokens = Tokenizer(seeds=("maga",)).tokenize(["#maga https://t.co/a", "tax wall tax", None, ""])
    assert tokens.counts(["tax", "absent"]).toarray().tolist() == [[0, 0], [2, 0], [0, 0], [0, 0]]


@pytest.mark.parametrize("texts", [[], [""], ["the"]])
def test_a_corpus_without_words(texts):
    assert Tokenizer().tokenize(texts).counts().shape == (len(texts), 0)


def test_seeds_go_with_or_without_their_hash():
    text = "#ImWithHer IMWITHHER @imwithher ＃ｉｍｗｉｔｈｈｅｒ HAYIR #imwithher2016 tax"
    seeds = ("#ImWithHer", "hayır")
    assert terms(text, seeds=seeds) == "#imwithher2016 tax"
    assert terms(text, seeds=seeds, strict=True) == "tax"
    assert terms("请你支持小英连任", seeds=("支持小英",)) == "请你 连任"


def test_stop_words_and_language_are_settings():
    assert terms("the tax wall", stop_words=("Tax",), keep_words=("The",)) == "the wall"
    assert terms("Die Wahlen sind nicht", language="German") == "wahl nicht"
    assert terms("the ponies", language="none") == "the ponies"
    with pytest.raises(InputError, match=r"'klingon' is unknown.*english"):
        terms("tax", language="klingon")


def test_every_language_works_by_name_and_by_code():
    for name, code in languages.CODES.items():
        assert languages.language_name(code) == name
        assert "rt" in languages.stop_words(name)
        assert languages.stemmer(code)("2016") == "2016"


WORDS = ["tax", "wall", "#tax", "@ann", "job"]


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(st.lists(st.lists(st.sampled_from([*WORDS, "the", "#maga"])), max_size=5))
def test_counts_agree_with_a_counter(texts):
    tokens = Tokenizer(seeds=("maga",)).tokenize([" ".join(words) for words in texts])
    expected = [[Counter(words)[word] for word in WORDS] for words in texts]
    assert tokens.counts(WORDS).toarray().tolist() == expected
