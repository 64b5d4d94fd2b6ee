import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

from tweetvote.companions import bios
from tweetvote.companions.bios import behaviour, rivals, validation
from tweetvote.errors import InputError
from tweetvote.plots import bios as plots
from tweetvote.plots import render
from tweetvote.study.bios import Bios
from tweetvote.tokens import Tokenizer
from tweetvote.topics import doc2vec

CAMPS = ["red", "green", "blue"]
KEYWORDS = {camp: [f"{camp}party"] for camp in CAMPS}
PLAIN = bios.Preprocessing()


def planted(n=900, seed=0, hobby="{camp}hobby{k}"):
    """Everyone has two of their camp's hobbies and three common words; a third name the party."""
    rng = np.random.default_rng(seed)
    camp = pd.Series(rng.choice(CAMPS, n), [f"user{i:04}" for i in range(n)])

    def bio(camp):
        words = [hobby.format(camp=camp, k=k) for k in rng.choice(5, 2)]
        words += [f"common{k}" for k in rng.choice(30, 3)] + KEYWORDS[camp] * (rng.random() < 0.33)
        return " ".join(rng.permutation(words))

    return camp.map(bio), camp


@pytest.fixture(scope="module")
def space():
    return bios.fit_space(bios.read_corpus(planted()[0], KEYWORDS, PLAIN), 5, 16)


def test_users_who_name_no_party_are_placed_in_their_camp(space):
    texts, camp = planted()
    silent = camp[~texts.str.contains("party")]
    assert validation.auc(space.place_bios().scores, silent)["auc"] > 0.95
    assert validation.auc(rivals.count_keywords(space.corpus, texts), silent)["auc"] == 0.5


def test_bios_without_a_signal_score_as_chance():
    texts, camp = planted(hobby="hobby{k}")
    scores = bios.fit_space(bios.read_corpus(texts, KEYWORDS, PLAIN), 5, 16).place_bios().scores
    assert abs(validation.auc(scores, camp[~texts.str.contains("party")])["auc"] - 0.5) < 0.06


def test_scores_agree_with_gensim(space):
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    tagged = [TaggedDocument(w, [i]) for i, w in enumerate(space.corpus.tokens.lists())]
    options = {"vector_size": 16, "window": 10, "alpha": 0.05, "sample": 0, "workers": 1}
    model = Doc2Vec(tagged, dm=0, dbow_words=1, epochs=10, **options)
    texts, words = model.dv.vectors, model.wv[list(space.corpus.vocabulary)]
    fit = doc2vec.Fit(texts - texts.mean(0), words - words.mean(0), None, None, None, 0)
    theirs = bios.Space(space.corpus, [fit]).place_bios().scores
    assert theirs.corrwith(space.place_bios().scores).min() > 0.9


def test_new_texts_are_placed_by_their_own_words_and_unknown_ones_not_at_all(space):
    texts = pd.Series({"a": "redhobby1 redhobby2", "b": "zzz", "c": "", "d": "bluehobby3 common1"})
    scores = space.place(texts).scores
    assert scores.idxmax(axis=1).to_dict() == {"a": "red", "d": "blue"}
    assert np.allclose(space.place(texts[["d"]]).scores, scores.loc[["d"]], atol=1e-6)
    assert space.place(texts[["b"]]).scores.empty


def test_partisan_words_are_the_planted_ones_without_keywords_or_seeds(space):
    words = space.partisan_words(4, seeds=["redhobby0"])
    assert len(words) == 12
    assert all(w.startswith(f"{c}hobby") for c, w in zip(words["camp"], words["word"], strict=True))
    assert "redhobby0" not in set(words["word"])


def test_only_public_accounts_are_among_the_words():
    corpus = bios.read_corpus(planted(hobby="@{camp}{k}")[0], KEYWORDS, PLAIN)
    words = bios.fit_space(corpus, 2, 16).partisan_words(public_accounts=["red1"])["word"]
    assert set(words[words.str.startswith("@")]) == {"@red1"}


def test_the_stated_error_is_the_distance_to_independent_fits(space):
    placed = space.place_bios()
    other = bios.fit_space(space.corpus, 5, 16, seed=1).place_bios().scores
    measured = np.sqrt(((placed.scores - other) ** 2).to_numpy().mean() / 2)
    assert validation.averaging(placed, planted()[1])["error"][5] == pytest.approx(measured, 0.25)


def test_the_order_of_rows_changes_nothing(space):
    corpus = bios.read_corpus(planted()[0][::-1], KEYWORDS, PLAIN)
    assert bios.fit_space(corpus, 5, 16).place_bios().scores.equals(space.place_bios().scores)


@pytest.mark.slow
def test_new_processes_agree_whatever_their_threads_and_hashes():
    code = (
        f"import runpy; t = runpy.run_path({__file__!r}); b, x = t['bios'], t['planted']()[0];"
        "s = b.fit_space(b.read_corpus(x, t['KEYWORDS'], t['PLAIN']), 3, 16);"
        "print(s.place_bios().scores.to_csv(), s.place(x).scores.to_csv())"
    )
    settings = [os.environ | {"PYTHONHASHSEED": n, "LOKY_MAX_CPU_COUNT": n} for n in "12"]
    first, second = (subprocess.check_output([sys.executable, "-c", code], env=e) for e in settings)
    assert first == second
    assert b"user0899" in first


def test_each_step_of_preprocessing():
    text = ["My #GunOwner 🌊🇺🇸 &#39; http://x.org/#TopPart"]
    steps = bios.preprocessings(Tokenizer(seeds=("gunowner",))).values()
    emoji = ["#emoji_water_wave", "#emoji_flag_us"]
    assert [step.tokenize(text).lists()[0] for step in steps] == [
        ["#gunowner"],
        ["#gunowner", *emoji],
        ["gunown", *emoji],
        ["gunown", *emoji, "gun", "owner"],
        ["my", "gunown", *emoji, "gun", "owner"],
    ]


def test_the_loss_finds_the_preprocessing_that_keeps_the_signal():
    texts, camp = planted()
    for name, emoji in zip(CAMPS, "🌹🌲🌊", strict=True):
        texts = texts.str.replace(rf"{name}hobby\d", emoji, regex=True)
    candidates = {"plain": PLAIN, "emoji": bios.Preprocessing(emoji=True)}
    table = validation.compare_preprocessing(texts, KEYWORDS, candidates, camp, 16)
    assert table["loss"].idxmin() == "emoji"
    assert table.loc["plain", "excess_low"] > 0


def test_unusable_keywords_and_missing_bios_are_explained():
    texts, camp = planted(100)
    with pytest.raises(InputError, match="No keyword of 'red'"):
        validation.compare_preprocessing(texts, KEYWORDS | {"red": ["zzz"]}, {"": PLAIN}, camp)
    with pytest.raises(InputError, match="another camp"):
        bios.read_corpus(texts, KEYWORDS | {"red": ["BlueParties"]}, PLAIN)
    with pytest.raises(InputError, match="no bios"):
        bios.latest_bios(pd.DataFrame({"author": ["a"], "time": [1]}))
    with pytest.raises(InputError, match="users of each camp"):
        behaviour.usable({"seeds": camp[:9]}, camp.index, CAMPS)


def test_the_latest_bio_that_is_not_blank_counts():
    posts = pd.DataFrame({"author": [*"aaab"], "time": [2, 1, 3, 1], "bio": ["x", "y", " ", None]})
    assert bios.latest_bios(posts).to_dict() == {"a": "x"}


def test_unfolding_recovers_a_planted_map():
    rng = np.random.default_rng(0)
    users = rng.normal(0, 0.2, (200, 2))
    words = np.array([[0.4, 0.1], [0.3, -0.1], [0.35, 0], [-0.4, 0.1], [-0.3, -0.1], [-0.35, 0]])
    distances = cdist(users, words)
    found = bios.unfold(pd.DataFrame(1 - distances**2 / 2), pd.Series([*"aaabbb"]))
    assert np.abs(cdist(found.users, found.keywords.iloc[:, :2]) - distances).mean() < 0.01
    assert np.corrcoef(found.scores["a"], users[:, 0])[0, 1] > 0.99
    assert (found.keywords["dimension_1"][:3] < found.keywords["dimension_1"][3:].min()).all()


def test_auc_matches_scikit_learn_and_its_interval_covers_the_truth():
    rng, camp = np.random.default_rng(0), pd.Series(["a"] * 30 + ["b"] * 90)
    covered = []
    for _ in range(150):
        score = (rng.normal(size=120) + (camp == "a")).round(1)
        found = validation.auc(pd.DataFrame({"a": score, "b": -score}), camp)
        assert found["auc"] == pytest.approx(roc_auc_score(camp == "a", score))
        covered.append(found["auc_low"] < 0.7602 < found["auc_high"])  # Phi(1 / sqrt 2)
    assert 0.9 < np.mean(covered) < 0.995


def test_methods_are_compared_on_the_users_they_cover():
    camp, score = pd.Series([*"aabb"]), pd.Series([4, 1, 2, 0])
    first = pd.DataFrame({"a": score, "b": -score})
    table = validation.compare({"all": first, "some": -first.loc[[0, 2]], "none": first[:0]}, camp)
    assert table[["coverage", "auc", "auc_of_bios"]].to_numpy().tolist() == [
        [1, 0.75, 0.75],
        [0.5, 0, 1],
    ]


def test_correspondence_analysis_matches_the_textbook_and_finds_the_camps():
    rng, camp = np.random.default_rng(0), planted(150)[1]
    table = rng.random((150, 24)) < np.where(camp.to_numpy()[:, None] == CAMPS * 8, 0.7, 0.05)
    row, column = np.nonzero(table)
    island = pd.DataFrame({"author": [*"vwxyz"], "account": 99})
    links = pd.concat([pd.DataFrame({"author": camp.index[row], "account": column}), island])
    shares = table / table.sum()
    expected = np.outer(shares.sum(1), shares.sum(0))
    left, sizes, _ = np.linalg.svd((shares - expected) / np.sqrt(expected), full_matrices=False)
    textbook = (left * sizes)[:, :2] / np.sqrt(shares.sum(1))[:, None]
    assert np.allclose(np.abs(rivals.correspondence(links, 2)), np.abs(textbook))
    assert validation.auc(rivals.ideal_points(links, camp[:50], CAMPS), camp[50:])["auc"] > 0.95
    assert rivals.ideal_points(links[:3], camp, CAMPS).empty


def test_leaning_ignores_ties_strangers_and_oneself(tmp_path):
    path = tmp_path / "likes.csv"
    path.write_text("Author;Account\n@A;x\na;x\na;y\nb;x\nb;y\nc;z\nx;x\n")
    camp_of = pd.Series({"x": "red", "y": "blue"})
    assert behaviour.leaning(behaviour.read_likes([path]), camp_of).to_dict() == {"a": "red"}


def test_commenters_are_scored_once_each():
    comments = pd.DataFrame({"author": [*"aabc"], "text": [*"qprs"], "subreddit": [*"RrBZ"]})
    texts, camp = behaviour.commenters(comments, {"red": ["r/R"], "blue": ["b"]})
    assert texts.to_dict() == {"a": "p q ", "b": "r "}
    assert camp.to_dict() == {"a": "red", "b": "blue"}
    with pytest.raises(InputError, match="'typo'"):
        behaviour.commenters(comments, {"red": ["r"], "blue": ["typo"]})


def test_settings():
    camps = {"yes": ["voteyes", "@yes", "r/yes"], "no": ["voteno"]}
    assert Bios(keywords={"no": "x"}).keywords_of(camps) == {"yes": ["#voteyes"], "no": ["x"]}
    with pytest.raises(InputError, match="did you mean 'yes'"):
        Bios(keywords={"yess": "x"}).keywords_of(camps)
    with pytest.raises(InputError, match="no subreddit"):
        Bios(comments="c.csv", subreddits={"yes": "a"}).keywords_of(camps)
    with pytest.raises(ValueError, match="one word"):
        Bios(keywords={"no": "better together"})


def test_figures_name_every_keyword_and_word(space):
    found = bios.unfold(space.place_bios().cosines, space.corpus.keywords["camp"])
    figure = plots.unfolding(found.users, found.keywords, planted()[1])
    assert {text.get_text() for text in figure.axes[1].texts} == {f"{c}party" for c in CAMPS}
    words = space.partisan_words(3)
    figure = plots.partisan_words(words, CAMPS)
    assert {t.get_text() for a in figure.axes for t in a.get_yticklabels()} == set(words["word"])
    assert render(figure, "png").startswith(b"\x89PNG")
