"""The paper's classifiers and their cross-validation: nothing leaks, and nothing is random."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB

from tweetvote.classifiers import oversample, paper_classifiers
from tweetvote.labels import seed_words, split_posts
from tweetvote.predictions import assign_folds, classify, cross_predict, fit_all, predict_all
from tweetvote.tbnb import TBNB
from tweetvote.tokens import Tokenizer
from tweetvote.users import seed_camps, user_table

SEEDS = {"blue": ["#ImWithHer"], "green": ["JillNotHill"], "red": ["maga"]}
NAMES = ["RDN", "Tree", "NB", "SVM", "MLP", "TBNB"]
N_WORDS = 12


@pytest.fixture(autouse=True)
def in_this_process():
    with parallel_config("sequential"):
        yield


def campaign():
    """Three unequal camps. Each user has a seed, their camp's own tag and some of 20 others."""
    rng = np.random.default_rng(0)
    rows = []
    for n, camp in enumerate(["blue"] * 12 + ["red"] * 6 + ["green"] * 4):
        noise = " ".join(f"#w{word}" for word in rng.integers(20, size=6))
        texts = [f"#{SEEDS[camp][0].lstrip('#')} #{camp}", f"#{camp} #{camp}", noise]
        rows += [(f"user{n:02}", text) for text in texts]
    return pd.DataFrame(rows, columns=["author", "text"])


def training(posts):
    split = split_posts(posts, SEEDS)
    return user_table(split, "training"), seed_camps(split)


def classifiers(names=NAMES, seeds=SEEDS):
    tokenizer = Tokenizer(seeds=seed_words(seeds) if seeds else ())
    models = paper_classifiers(TBNB(2, n_words=N_WORDS, tokenizer=tokenizer))
    return {name: models[name] for name in names}


def vocabulary(pipeline):
    steps = [getattr(step, "classifier_", step) for _, step in pipeline.steps]
    (words,) = [step.vocabulary_ for step in steps if hasattr(step, "vocabulary_")]
    return list(words)


USERS, CAMPS = training(campaign())
FOLDS = assign_folds(CAMPS, 2)


@pytest.fixture(scope="module")
def predictions():
    with parallel_config("sequential"):
        return cross_predict(classifiers(), USERS, CAMPS, FOLDS)


def test_the_rows_of_table_4():
    assert list(paper_classifiers(TBNB())) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_no_seed_reaches_the_features(name):
    def with_seeds(camps):
        said = camps.map(lambda camp: SEEDS[camp][0].lstrip("#"))
        posts = [f"#{s} {s} {s.upper()}! (#{s.lower()}) @{s} {s}'s " * 9 for s in said]
        return USERS.assign(texts=[[*t, p] for t, p in zip(USERS["texts"], posts, strict=True)])

    def seeds_among(words):
        return [word for word in words if any(s in word for s in ("imwith", "jillnot", "maga"))]

    loud = with_seeds(CAMPS)
    model = classifiers()[name].fit(loud, CAMPS)
    assert len(vocabulary(model)) == N_WORDS
    assert not seeds_among(vocabulary(model))
    swapped = with_seeds(CAMPS.map({"blue": "red", "red": "green", "green": "blue"}))
    pd.testing.assert_frame_equal(classify(model, swapped), classify(model, loud))
    assert seeds_among(vocabulary(classifiers(seeds=None)[name].fit(loud, CAMPS)))


def test_all_but_the_random_classifier_find_the_planted_camps(predictions):
    right = predictions["camp"] == predictions["author"].map(CAMPS)
    by_classifier = right.groupby(predictions["classifier"])
    assert by_classifier.size().tolist() == [len(USERS)] * len(NAMES)
    assert by_classifier.mean().drop("RDN").min() > 0.9
    assert by_classifier.mean()["RDN"] < 0.7


def test_naive_bayes_equals_scikit_learn_fitted_fold_by_fold(predictions):
    documents = USERS["texts"].map(" ".join)
    found = predictions.query("classifier == 'NB'").set_index("author").filter(like="score_")
    for fold in (0, 1):
        train, test, camps = (
            documents[fold != FOLDS],
            documents[fold == FOLDS],
            CAMPS[fold != FOLDS],
        )
        counter = CountVectorizer(token_pattern=r"#(?:w\d+|blue|green|red)")
        totals = counter.fit_transform(train).toarray().sum(axis=0)
        words = np.argsort(-totals, kind="stable")[:N_WORDS]
        idf = TfidfTransformer().fit(counter.transform(train)[:, words])
        X, held_out = (idf.transform(counter.transform(part)[:, words]) for part in (train, test))
        rows = oversample(camps)
        joint = MultinomialNB().fit(X[rows], camps.iloc[rows]).predict_joint_log_proba(held_out)
        assert_allclose(found.loc[test.index], joint - joint.mean(axis=1)[:, None], atol=1e-5)


def test_a_held_out_user_teaches_their_own_fold_nothing(predictions):
    """Vocabulary, IDF, topics or oversampling fitted on all users would move the others' scores."""
    changed, *others = FOLDS.index[FOLDS == 0]
    users, camps = USERS.copy(), CAMPS.copy()
    users.at[changed, "texts"] = np.array(["#new #w1 #w2 #w3 #red " * 50] * 3, object)
    camps[changed] = "green"
    after = cross_predict(classifiers(), users, camps, FOLDS)
    same_fold = predictions["author"].isin(others)
    pd.testing.assert_frame_equal(after[same_fold], predictions[same_fold], check_exact=True)
    other_fold = predictions["author"].map(FOLDS) == 1
    assert not after[other_fold].equals(predictions[other_fold])


def test_order_of_rows_changes_nothing(predictions):
    users, camps = training(campaign().sample(frac=1, random_state=1))
    shuffled = cross_predict(classifiers(), users, camps, assign_folds(camps, 2))
    # The order of a user's posts sets the order in which single-precision numbers are added.
    pd.testing.assert_frame_equal(shuffled, predictions, atol=1e-5)


def test_oversampling_keeps_everyone_and_evens_the_camps():
    rows = oversample(CAMPS)
    assert set(rows) == set(range(len(CAMPS)))
    assert CAMPS.iloc[rows].value_counts().tolist() == [12, 12, 12]
    tbnb = classifiers()["TBNB"].fit(USERS, CAMPS)[-1].classifier_
    assert_allclose(np.exp(tbnb.class_log_prior_), [1 / 3] * 3)


def test_folds_share_out_each_camp_and_shrink_to_the_smallest():
    assert pd.crosstab(CAMPS, FOLDS).values.tolist() == [[6, 6], [2, 2], [3, 3]]
    assert assign_folds(CAMPS, 5).nunique() == 4
    assert assign_folds(CAMPS[::-1], 2).sort_index().equals(FOLDS)


def test_unseen_users_are_classified_and_there_may_be_none():
    unseen = pd.DataFrame({"texts": [["#red #red"], ["#green"]]}, ["ann", "bo"])
    tables = {"unseen": unseen, "nobody": unseen.head(0)}
    found = predict_all(fit_all(classifiers(["SVM", "TBNB"]), USERS, CAMPS), tables)
    assert found[["author", "camp"]].values.tolist() == [["ann", "red"], ["bo", "green"]] * 2
