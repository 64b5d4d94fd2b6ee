import datetime
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tweetvote.companions import language
from tweetvote.errors import InputError
from tweetvote.tokens import Tokenizer

WORDS = ["school", "job", "tax", "farm", "wall", "coal", "bank", "park"]


def invent(seed, n=80):
    rng = np.random.default_rng(seed)
    texts = [" ".join(rng.choice(WORDS, rng.integers(1, 7))) for _ in range(n)]
    return pd.DataFrame({"author": rng.choice(list("abcdef"), n), "text": texts})


def fit(documents, **settings):
    return language.LanguageModels(documents, Tokenizer(), **settings)


def as_printed(documents, members, smoothing=0.001):
    """The source's formulas term by term, with every division that the library cancels."""

    def bags(texts):
        return [Counter([*t.split(), *map(" ".join, pairwise(t.split()))]) for t in texts]

    def tf_udf(term, some):
        return np.mean([bag[term] for bag in some]) * np.mean([term in bag for bag in some])

    everyone, own = (
        bags(documents["text"]),
        bags(documents["text"][documents["author"].isin(members)]),
    )
    df = Counter(term for bag in everyone for term in bag)
    weight = pd.Series({t: tf_udf(t, own) * np.log(1 + len(everyone) / df[t]) for t in df})
    corpus = pd.Series({t: tf_udf(t, everyone) for t in df})
    return (1 - smoothing) * weight / weight.sum() + smoothing * corpus / corpus.sum()


@pytest.mark.parametrize("seed", range(3))
def test_models_follow_the_printed_formulas(seed):
    documents = invent(seed)
    models = fit(documents, smoothing=0.05)
    found = pd.concat([models.candidates(), models.groups({"ab": pd.Index(["a", "b"])})])
    for name in ("a", "f", "ab"):
        expected = as_printed(documents, list(name), 0.05)
        assert found.loc[name].to_dict() == pytest.approx(expected.to_dict())


def test_divergence_matches_a_hand_calculation_and_scipy():
    two = pd.DataFrame([[0.5, 0.5], [0.9, 0.1]])
    assert np.allclose(language.kl(two, two), [[0, 0.510826], [0.368064, 0]], atol=1e-6)
    assert language.symmetric_kl(two).loc[0, 1] == pytest.approx(0.878890, abs=1e-6)
    models = fit(invent(0)).candidates()
    expected = stats.entropy(models.to_numpy()[:, None], models.to_numpy()[None], axis=2)
    assert np.allclose(language.kl(models, models), expected)


def test_a_party_model_leaves_out_the_candidate_and_their_race():
    documents = invent(1)
    parties = {"x": pd.Index(list("abc")), "y": pd.Index(list("def"))}
    found = language.from_parties(fit(documents), parties, pd.Series({"a": "1", "d": "1"}))
    for who, party, rest in [
        ("a", "x", "bc"),
        ("a", "y", "ef"),
        ("b", "x", "ac"),
        ("b", "y", "def"),
    ]:
        expected = stats.entropy(as_printed(documents, [who]), as_printed(documents, list(rest)))
        assert found.loc[who, party] == pytest.approx(expected)


def test_row_order_changes_nothing_even_where_terms_are_cut(monkeypatch):
    monkeypatch.setattr(language.model, "MAX_TERMS", 20)
    documents = invent(2)
    first, second = (fit(d).candidates() for d in (documents, documents[::-1]))
    assert first.shape == (6, 20)
    pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_mentions_are_no_terms_and_the_wordless_get_the_corpus():
    texts = ["tax @someone job", "farm", "@someone"]
    models = fit(pd.DataFrame({"author": list("aab"), "text": texts}))
    assert sorted(models.terms) == ["farm", "job", "tax"]
    assert np.allclose(models.candidates().loc["b"], 1 / 3)
    with pytest.raises(InputError, match="no words"):
        fit(pd.DataFrame({"author": list("ab"), "text": ["the", "@someone"]}))


def test_a_planted_slogan_defines_its_party():
    documents = invent(3)
    documents.loc[documents["author"].isin(["a", "b"]), "text"] += " freedom"
    terms = language.defining_terms(fit(documents), {"x": pd.Index(list("abc"))})
    assert terms.loc[0, ["term", "users"]].tolist() == ["freedom", 2]


def test_major_parties_are_the_two_largest_or_those_named():
    party = pd.Series(["Red"] * 5 + ["Blue"] * 4 + ["Green"] * 3 + ["Pirate"])
    assert language.major_parties(party) == ["Blue", "Red"]
    assert language.major_parties(party, ["red", "Green", "Blue"]) == ["Red", "Green", "Blue"]
    for named, cause in [(["Red", "Blu"], "mean 'Blue'"), (["Red", "red"], "single party")]:
        with pytest.raises(InputError, match=cause):
            language.major_parties(party, named)
    with pytest.raises(InputError, match="two parties"):
        language.major_parties(party[:7])


def written(tmp_path, text):
    (tmp_path / "table.csv").write_text(text, "utf-8")
    return tmp_path / "table.csv"


def test_candidates_are_read_as_people_type_them(tmp_path):
    text = "Author;Party;Race;Won;Same Party;Ideology\n@Bo;red;1;No;;NA\nAl;Red;1;TRUE;1;-0.5\n"
    table = language.read_candidates(written(tmp_path, text))
    assert table["party"].to_dict() == {"al": "Red", "bo": "Red"}
    numbers = table[["won", "same_party", "ideology", "followers"]]
    np.testing.assert_equal(numbers.to_numpy(), [[1, 1, -0.5, np.nan], [0, *[np.nan] * 3]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("author,name\nal,Al", "no column 'party'"),
        ("author,party\nal,Red\n@AL,Blue", "two rows for al"),
        ("author,party\nal,Red\nbo,", "bo no party"),
        ("author,party,won\nal,Red,yes", "in which race"),
        ("author,party,incumbent\nal,Red,maybe", "'maybe' in the column incumbent"),
        ("author,party,ideology\nal,Red,inf", "a plain number"),
        ("author,party,followers\nal,Red,-1", "give a count"),
    ],
)
def test_a_faulty_table_is_explained(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        language.read_candidates(written(tmp_path, text + "\n"))


def test_follows_ignore_repeats_loops_and_strangers(tmp_path):
    path = written(tmp_path, "source,target\n@A,b\na,b\nb,b\nc,a\n")
    follows = language.read_follows(path, pd.Index(["a", "b", "d"]))
    assert (list(follows), list(follows.edges)) == (["a", "b", "d"], [("a", "b")])
    with pytest.raises(InputError, match="no two candidates"):
        language.read_follows(path, pd.Index(["b", "c"]))


def test_posts_end_when_election_day_begins_in_the_local_zone():
    times = pd.to_datetime(["2022-11-08 04:59", "2022-11-08 05:00", "2022-11-01 00:00"], utc=True)
    posts = pd.DataFrame({"author": ["a", "a", "voter"], "time": times})
    day, zone = datetime.date(2022, 11, 8), "America/New_York"
    assert language.campaign_posts(posts, pd.Index(["a"]), day, zone).index.tolist() == [0]
    with pytest.raises(InputError, match="by a candidate"):
        language.campaign_posts(posts, pd.Index(["b"]), day, zone)
    with pytest.raises(InputError, match="dated before"):
        language.campaign_posts(posts, pd.Index(["a"]), day, "UTC")


def test_documents_are_the_originals_and_pages_of_those_who_wrote_enough():
    posts = pd.DataFrame({"author": list("aaabbcc"), "text": list("1234567")})
    posts["is_repost"] = posts["text"].isin(["3", "7"])
    pages = pd.DataFrame({"author": ["a", "c"], "text": ["8", "9"]})
    assert "".join(language.documents_of(posts, pages, 2)["text"]) == "12458"
    with pytest.raises(InputError, match="min_posts"):
        language.documents_of(posts, None, 3)
