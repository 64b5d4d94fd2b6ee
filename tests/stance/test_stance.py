import base64
import gzip
import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit, softmax
from sklearn.base import clone
from sklearn.naive_bayes import MultinomialNB

from tweetvote.errors import InputError
from tweetvote.predictions import classify
from tweetvote.stance import (
    RECOMMENDED,
    StanceClassifier,
    TBNBPlus,
    load_model,
    our_classifiers,
    save_model,
    storage,
    word_vectors,
)
from tweetvote.stance.regression import calibrate
from tweetvote.stance.terms import read_terms
from tweetvote.tbnb import TBNB
from tweetvote.tokens import Tokenizer

SEEDS = ("goredteam", "goblueteam", "gogreenteam")
TOKENIZER = Tokenizer(seeds=SEEDS)
NANS = base64.urlsafe_b64encode(np.full(4, np.nan, "<f4").tobytes()).decode()
CAMPS = np.array(["red", "blue", "green"])


def table(*texts, **columns):
    """A user table with one list of posts for each user."""
    empty = {"bio": "", "reposts": [[]] * len(texts), "reposted": [[]] * len(texts)}
    index = pd.Index([f"person{i:04}" for i in range(len(texts))], name="author")
    return pd.DataFrame({"texts": list(texts)} | empty | columns, index)


def invent(sizes, seed=0, zeal=0.3, n_posts=6, slogans=range(5)):
    """Users who mix common words with their camp's slogans (red0x, ...), seeds in between."""
    rng, camp = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)

    def post(c, seeded):
        voices = np.where(rng.random(2) < zeal, c, rng.integers(len(sizes), size=2))
        words = [f"{CAMPS[voice]}{rng.choice(slogans)}x" for voice in voices]
        words += [f"word{i}x" for i in rng.integers(150, size=3)]
        return " ".join(words[:2] + [f"#{SEEDS[c]}"] * seeded + words[2:])

    users = table(
        *([post(c, i == 0) for i in range(n_posts)] for c in camp),
        bio=[post(c, True) for c in camp],
        reposts=[[post(c, True)] for c in camp],
        reposted=[[SEEDS[c], "news"] for c in camp],
    )
    return users, CAMPS[camp]


def rewrite(users, pattern, replacement):
    def change(text):
        return re.sub(pattern, replacement, text)

    lists = {c: [list(map(change, row)) for row in users[c]] for c in users if c != "bio"}
    return users.assign(bio=users["bio"].map(change), **lists)


@pytest.fixture(scope="module")
def data():
    return invent([90, 60])


@pytest.fixture(scope="module")
def model(data):
    vectors = word_vectors(invent([80, 80], seed=1)[0], TOKENIZER)
    assert vectors is not None
    return StanceClassifier(TOKENIZER, vectors=vectors).fit(*data)


def test_terms_by_hand():
    users = table(
        ["They BUILD #GoRedTeam walls 🇺🇸 http://a.b", "ok"],
        bio=["Proud mom 🌊"],
        reposts=[["RT @news: taxes"]],
        reposted=[["other"]],
    )
    read = read_terms(users, Tokenizer(seeds=SEEDS, stop_words=("OK",)))
    assert set(read.spell(read.shared(1, 100))) == {
        *("they", "build", "walls", "🇺🇸", "they build", "build walls"),
        *("@news", "taxes", "@news taxes", "@other", "bio: proud", "bio: mom", "bio: 🌊"),
    }


@pytest.mark.parametrize("sizes", [[10, 10], [10, 10, 10], [200, 12]])
def test_planted_camps_are_found(sizes):
    fitted = StanceClassifier(TOKENIZER).fit(*invent(sizes, zeal=0.7))
    users, camps = invent([40] * len(sizes), seed=1, zeal=0.7)
    assert np.mean(fitted.predict(users) == camps) > 0.9
    assert np.allclose(fitted.predict_proba(users).sum(axis=1), 1)
    assert all(row.camp in row.word for row in fitted.top_words(2).itertuples())


def test_a_script_without_spaces():
    users = table(*[["我们支持减税政策"]] * 10, *[["我们需要保护环境"]] * 10)
    fitted = StanceClassifier(Tokenizer("chinese")).fit(users, ["tax"] * 10 + ["green"] * 10)
    assert fitted.predict(table(["请保护环境"], ["减税吧"])).tolist() == ["green", "tax"]


@pytest.mark.parametrize("replacement", ["", "#GoBlueTeam", "goredteam", "#goredteam #GOBLUETEAM"])
def test_seeds_change_no_prediction(model, data, replacement):
    edited = rewrite(data[0], r"#?go\w+team", replacement)
    edited["reposted"] = [["news"]] * len(edited)
    assert np.array_equal(model.predict_proba(edited), model.predict_proba(data[0]))


def test_a_post_of_seeds_alone_leaves_no_trace(model):
    proba = model.predict_proba(table(["red1x"], ["#goblueteam", "red1x"], ["red1x #goblueteam"]))
    assert (proba == proba[0]).all()


@pytest.mark.parametrize(("seed_free", "replacement"), [(True, "#goredteam"), (False, "")])
def test_seeds_in_training_change_no_weight(data, seed_free, replacement):
    users, camps = data
    unfitted = StanceClassifier(TOKENIZER, seed_free=seed_free)
    edited = rewrite(users, r"#go\w+team", replacement)
    assert save_model(clone(unfitted).fit(edited, camps)) == save_model(unfitted.fit(users, camps))


def test_strict_also_removes_tokens_that_contain_a_seed():
    users, camps = invent([60, 60], zeal=0)
    users = rewrite(users, r"(go\w+team)", r"\1wins")
    for strict in (False, True):
        tbnb = TBNB(2, tokenizer=Tokenizer(seeds=SEEDS, strict=strict))
        models = {n: m.fit(users, camps) for n, m in our_classifiers(tbnb, users).items()}
        assert models[RECOMMENDED].terms_.str.contains("team").any() != strict
        for fitted in models.values():
            without = classify(fitted, rewrite(users, r"#?go\w+wins", ""))
            assert without.equals(classify(fitted, users)) == strict


def test_probabilities_are_calibrated_for_equal_camps():
    fitted = StanceClassifier(TOKENIZER).fit(*invent([900, 300], n_posts=1))
    users, camps = invent([700, 700], seed=1, n_posts=1)
    red = classify(fitted, users)["score_red"]
    bins = pd.DataFrame({"said": red, "was": camps == "red"}).groupby(pd.qcut(red, 4)).mean()
    assert bins["said"].max() - bins["said"].min() > 0.5
    assert (bins["said"] - bins["was"]).abs().max() < 0.08


def test_writing_a_lot_is_no_evidence():
    quiet, busy = invent([300, 100], zeal=0, n_posts=1), invent([30, 90], 1, zeal=0, n_posts=30)
    users, camps = pd.concat([quiet[0], busy[0]], ignore_index=True), np.r_[quiet[1], busy[1]]
    others = invent([20, 20], 2, zeal=0, n_posts=30)[0]
    even, uneven = (
        classify(StanceClassifier(TOKENIZER, even_activity=on).fit(users, camps), others)
        for on in (True, False)
    )
    assert abs(even["score_blue"].mean() - 0.5) < 0.1 < uneven["score_blue"].mean() - 0.5


def test_noise_gives_no_confidence():
    fitted = StanceClassifier(TOKENIZER).fit(*invent([150, 50], zeal=0))
    assert np.abs(fitted.predict_proba(invent([50, 50], 1, zeal=0)[0]) - 0.5).mean() < 0.1


def test_calibration_recovers_a_planted_line():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(20_000, 3))
    camp = rng.multinomial(1, softmax(2 * scores + [0, 1, -1], axis=1)).argmax(axis=1)
    ones = np.ones(len(camp))
    slope, (shift,) = calibrate(scores, ones[:, None], camp, ones)
    assert [slope, *(shift - shift[0])] == pytest.approx([2, 0, 1, -1], abs=0.08)


def test_vectors_carry_evidence_to_words_that_no_labelled_user_wrote():
    background = invent([200, 200], seed=1, zeal=0.9, slogans=range(10))[0]
    training = invent([30, 30], zeal=0.9)
    users = table(["red7x red8x red9x"], ["blue7x blue8x blue9x"])
    for given, expected in ((background, ["red", "blue"]), (None, [None, None])):
        fitted = our_classifiers(TBNB(tokenizer=TOKENIZER), given)[RECOMMENDED].fit(*training)
        assert fitted.predict(users).tolist() == expected


def test_seed_free_training_discounts_words_that_only_go_with_seeds():
    users, camps = invent([60, 60])
    users = rewrite(users, "#goredteam", "#goredteam rally")
    weights = [
        StanceClassifier(TOKENIZER, seed_free=seed_free).fit(users, camps).explain(table(["rally"]))
        for seed_free in (True, False)
    ]
    assert weights[0]["weight"].item() < weights[1]["weight"].item()


@pytest.mark.parametrize("n_users", [0, 2])
def test_a_tiny_background_gives_no_vectors(data, n_users):
    assert word_vectors(data[0][:n_users], TOKENIZER) is None


def test_users_without_usable_text_are_unclassified(model, data):
    users = table(["#goredteam http://a.b"], [""], ["unheard"], [], ["red1x"])
    for fitted in (model, TBNBPlus(TBNB(2, tokenizer=TOKENIZER)).fit(*data)):
        assert classify(fitted, users)["camp"].isna().tolist() == [True] * 4 + [False]
        assert classify(fitted, users[:1])["camp"].isna().all()
    assert model.explain(users)["author"].tolist() == ["person0004"]
    assert model.explain(users[:0]).empty


def test_explanations_add_up_to_the_log_odds(model, data):
    users = data[0][::10]
    words, said = model.explain(users, n_words=1000), classify(model, users)
    constant, drift = np.diff(model.intercept_)[:, 0]
    toward_red = constant + drift * np.log(words.groupby("author").size())
    lead = np.where(said["camp"] == "red", 1, -1) * toward_red
    sureness = said.filter(like="score_").max(axis=1)
    assert np.allclose(words.groupby("author")["weight"].sum() + lead, logit(sureness), atol=1e-4)
    assert words.groupby("author")["camp"].first().tolist() == said["camp"].tolist()
    top = words.groupby("author")["weight"].nlargest(3)
    assert model.explain(users, n_words=3)["weight"].tolist() == top.tolist()


def test_top_words_name_no_account(data):
    fitted = StanceClassifier(TOKENIZER).fit(rewrite(data[0], "red1x", "@private"), data[1])
    assert "@private" in fitted.terms_
    assert not fitted.top_words(10_000)["word"].str.contains("private").any()


def test_order_of_users_and_posts_does_not_matter(model, data):
    users, camps = data
    order = np.random.default_rng(0).permutation(len(users))
    shuffled = users.assign(texts=[texts[::-1] for texts in users["texts"]]).iloc[order]
    copy = pickle.loads(pickle.dumps(clone(model))).fit(shuffled, camps[order])
    assert np.array_equal(copy.predict_proba(users), model.predict_proba(users))


@pytest.mark.parametrize(
    ("text", "camps"), [("hello", "aaaa"), ("hello", "aaab"), ("#goredteam", "aabb")]
)
def test_too_little_to_learn_from(text, camps):
    with pytest.raises(InputError, match="two or more camps"):
        StanceClassifier(TOKENIZER).fit(table(*[[text]] * 4), list(camps))


def test_a_saved_model_is_the_same_model(model, data, tmp_path):
    (tmp_path / "model").write_bytes(save_model(model))
    loaded, users = load_model(tmp_path / "model"), data[0]
    assert loaded.tokenizer == TOKENIZER
    assert classify(loaded, users).equals(classify(model, users))
    assert loaded.explain(users).equals(model.explain(users))


def test_a_saved_model_holds_no_users_and_no_posts(data):
    users = data[0].assign(bio=["my secret", *data[0]["bio"][1:]])
    content = gzip.decompress(save_model(StanceClassifier(TOKENIZER).fit(users, data[1]))).decode()
    assert "red1x" in content
    assert not any(text in content for text in ("person0", "secret", users["texts"].iloc[0][1]))


def edit_file(content, **changes):
    return gzip.compress(json.dumps(json.loads(gzip.decompress(content)) | changes).encode())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda _: b"", "damaged"),
        (lambda _: pickle.dumps({}), "damaged"),
        (lambda _: gzip.compress(b'{"version": 1}'), "damaged"),
        (lambda content: content[:-100], "damaged"),
        (lambda content: content[:500] + bytes(20) + content[520:], "damaged"),
        (lambda content: edit_file(content, version=2), "format 2"),
        (lambda content: edit_file(content, camps=["red", "red"]), "damaged"),
        (lambda content: edit_file(content, words=["one"]), "damaged"),
        (lambda content: edit_file(content, weights="AAAAAA=="), "damaged"),
        (lambda content: edit_file(content, intercept=NANS), "damaged"),
        (lambda content: edit_file(content, tokenizer={"language": "elvish"}), "damaged"),
    ],
)
def test_bad_files_are_refused(model, tmp_path, damage, message):
    (tmp_path / "model").write_bytes(damage(save_model(model)))
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "model")


def test_missing_and_oversized_files_are_refused(model, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="cannot be read"):
        load_model(tmp_path / "model")
    (tmp_path / "model").write_bytes(save_model(model))
    monkeypatch.setattr(storage, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        load_model(tmp_path / "model")


def test_fully_shrunk_tbnb_is_weighted_naive_bayes():
    users = table(["tax tax", "wall tax"], ["wall pay"], ["pay pay", "love tax"], ["love love"])
    camps = ["red", "red", "blue", "blue"]
    plus = TBNBPlus(TBNB(2), shrinkage=1, damping=1).fit(users, camps)
    counts = np.array([[3, 1, 0, 0], [0, 1, 1, 0], [1, 0, 2, 1], [0, 0, 0, 2]])
    expected = MultinomialNB().fit(counts, camps, [0.5, 1, 0.5, 1]).predict_proba(counts)
    assert np.allclose(softmax(plus.decision_function(users), axis=1), expected)


def test_tbnb_plus_finds_a_word_whose_side_depends_on_the_topic():
    def user(on_tax, on_sea):
        return [f"tax budget income wage {on_tax}", f"sea fish boat coast {on_sea}"] * 2

    users = table(*[user("love", "hate")] * 100, *[user("hate", "love")] * 100)
    camps = ["red"] * 100 + ["blue"] * 100
    plus = TBNBPlus(TBNB(2)).fit(users, camps)
    assert plus.predict(users).tolist() == camps
    tax = plus.tbnb_.post_topics(["tax budget"])[0]
    words = plus.top_words(1).set_index(["topic", "camp"])["word"]
    assert (words[tax, "red"], words[1 - tax, "red"]) == ("love", "hate")
