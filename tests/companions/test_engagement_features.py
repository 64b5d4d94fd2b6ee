"""Reading the inputs, and what is made of each post."""

import datetime

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from tweetvote.companions.engagement import areas, features, inputs, sentiment
from tweetvote.datasets.demo_engagement import draw
from tweetvote.errors import InputError
from tweetvote.study import load_study
from tweetvote.tokens import Tokenizer

TRANSFORMER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


@pytest.fixture(scope="module")
def simulation():
    return draw(0.2, 0)


def posts_of(**columns):
    defaults = {"id": list("pqrs"), "author": "ann", "text": "Hello", "is_repost": False}
    defaults |= {"time": pd.date_range("2020-01-04", periods=4, tz="UTC"), "reposts": 1, "likes": 2}
    return pd.DataFrame(defaults | columns)


def written(tmp_path, text):
    (tmp_path / "table.csv").write_text(text, "utf-8")
    return tmp_path / "table.csv"


def test_only_originals_with_both_counts_are_kept():
    posts = posts_of(is_repost=[True, False, False, False], likes=[5, None, -1, 0])
    assert inputs.counted_posts(posts)["id"].tolist() == ["s"]
    kept = inputs.counted_posts(posts_of(author=["ann", "bob"] * 2), excluded=["ann"])
    assert kept["id"].tolist() == ["q", "s"]


def test_authors_are_matched_however_they_are_spelt(tmp_path):
    path = written(tmp_path, "Author;Party;Followers\n@Ann;Green;10\nbob;green;\n;Red;1\n")
    posts = posts_of(author=["ann", "ann", "bob", "cy"], followers=[7, None, None, None])
    posts = inputs.counted_posts(posts, inputs.read_authors(path))
    assert posts["party"].tolist() == ["Green", "Green", "Green", inputs.NO_PARTY]
    assert posts["followers"].fillna(-1).tolist() == [7, 10, -1, -1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("author,party\nann,Red\nANN,Blue\n", "two parties"),
        ("author,party,followers\nann,Red,many\n", "'many' in the column followers"),
        ("author,party\nnobody,Red\n", "no post's author"),
        ("author,party\nann,\n", "no post's author"),
        ("author,side\nann,Red\n", "no column 'party'"),
    ],
)
def test_bad_tables_of_authors_are_explained(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        inputs.counted_posts(posts_of(), inputs.read_authors(written(tmp_path, text)))


def test_other_bad_inputs_are_explained(tmp_path, simulation):
    with pytest.raises(InputError, match="Every post has 0 likes"):
        inputs.counted_posts(simulation.posts.assign(is_repost=False, likes=0))
    with pytest.raises(InputError, match="no counts of likes"):
        inputs.counted_posts(posts_of().drop(columns="likes"))
    with pytest.raises(InputError, match="No original post"):
        inputs.counted_posts(posts_of(is_repost=True))
    with pytest.raises(InputError, match="two areas"):
        inputs.read_coded(written(tmp_path, "text,area\n" + "one title,a\nanother,b\n" * 9))
    study = '[engagement]\nposts = "table.csv"\nstart = 2020-02-01\nsplit = 2020-01-01\n'
    (tmp_path / "study.toml").write_text(study)
    with pytest.raises(InputError, match="must come before split"):
        load_study(str(tmp_path / "study.toml"))


def test_the_split_keeps_days_whole():
    days = pd.Series(pd.date_range("2020-01-01", periods=9).repeat(30))
    assert inputs.split_by_time(days).tolist() == [False] * 180 + [True] * 90
    chosen = inputs.split_by_time(days, datetime.date(2020, 1, 3), datetime.date(2020, 1, 5))
    assert (chosen.index[0], chosen.idxmax()) == (60, 120)
    with pytest.raises(InputError, match="0 posts with counts come before"):
        inputs.split_by_time(days, start=datetime.date(2021, 1, 1))


def test_a_post_is_described_in_local_time():
    posts = inputs.counted_posts(posts_of(text="@bob see #a #b https://x.org/#c/@d"))
    row = features.describe(posts, "America/New_York").iloc[0]
    names = ["hashtags", "mentions", "links", "reply", "weekday", "hour"]
    assert row[names].tolist() == [2, 1, 1, True, 4, 19]


def test_the_past_by_hand():
    times = pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta([0, 5, 25, 30], "h")
    past = features.authors_past(posts_of(time=times, reposts=np.expm1([2.0, 4, 9, 9])))
    assert past["past overall reposts"].tolist() == pytest.approx(
        [np.nan] * 2 + [2, 3], nan_ok=True
    )
    older = 0.5 ** (1 / 5)
    assert past["past latest reposts"][3] == pytest.approx((2 * older + 4) / (older + 1))


@pytest.mark.parametrize("row", [300, 700, 1100])
def test_the_past_sees_no_count_of_the_last_day_or_of_another_author(simulation, row):
    posts = simulation.posts
    hidden = posts["time"] > posts["time"][row] - pd.Timedelta(days=1)
    hidden |= posts["author"] != posts["author"][row]
    changed = posts.assign(**{name: posts[name].mask(hidden, 10**6) for name in features.TARGETS})
    expected = features.authors_past(posts).loc[row]
    assert expected.notna().all()
    pd.testing.assert_series_equal(features.authors_past(changed).loc[row], expected)


def test_a_frozen_past_stands_still(simulation):
    posts = simulation.posts
    known = pd.Series(posts.index < 600)
    frozen = features.authors_past(posts, known)["past overall likes"][700:]
    means = np.log1p(posts["likes"][known]).groupby(posts["author"]).mean()
    assert frozen.tolist() == pytest.approx(posts["author"][700:].map(means).tolist(), nan_ok=True)


def test_sentiment_is_vaders_compound_score():
    texts = pd.Series(["Not good at all!", "", "A GREAT day", "Not good at all!"], [9, 3, 5, 1])
    expected = [SentimentIntensityAnalyzer().polarity_scores(text)["compound"] for text in texts]
    assert sentiment.score_sentiment(texts).to_dict() == dict(
        zip(texts.index, expected, strict=True)
    )


def test_a_transformer_without_its_extra_is_explained(monkeypatch):
    monkeypatch.setattr(sentiment, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="`sentiment` extra"):
        sentiment.score_sentiment(pd.Series(["Hello"]), TRANSFORMER)


@pytest.mark.real_data
def test_a_real_transformer(tmp_path):
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
    texts = pd.Series(["A wonderful day for all of us", "A terrible failure", "1 " * 900])
    good, bad, long = sentiment.score_sentiment(texts, TRANSFORMER)
    assert good > 0.9 and bad < -0.9 and abs(long) <= 1
    with pytest.raises(InputError, match="could not be loaded"):
        sentiment.score_sentiment(texts, str(tmp_path))


def test_on_known_words_the_area_classifier_is_plain_tf_idf(simulation):
    texts, truth = simulation.bills["text"], simulation.bills["area"]
    weights = TfidfVectorizer(analyzer=list).fit_transform(Tokenizer().tokenize(texts).lists())
    expected = LogisticRegression(C=100, max_iter=500).fit(weights, truth)
    ours = areas.AreaClassifier(Tokenizer()).fit(texts, truth)
    assert ours.regression_.coef_ == pytest.approx(expected.coef_, abs=0.01)


def test_planted_areas_are_found_and_the_rest_is_left_alone(simulation):
    rules = {"immigration": ["immigra*"]}
    found = areas.assign_areas(simulation.posts["text"], simulation.bills, rules, Tokenizer(), 0.5)
    truth = simulation.traits["area"]
    assert (found == truth)[truth != "none"].mean() > 0.75
    assert found[truth == "none"].isna().all()


def test_the_first_keyword_rule_wins_and_unknown_words_dilute(simulation):
    rules = {"a": ["nurses"], "b": ["nurses", "zebra"]}
    texts = pd.Series(["nurses", "zebra", "#Hospitals", "hospitals " + "cake candles " * 9, ""])
    found = areas.assign_areas(texts, simulation.bills, rules, Tokenizer(), 0.5)
    assert found.fillna("-").tolist() == ["a", "b", "health", "-", "-"]


def test_abstaining_trades_coverage_for_accuracy(simulation):
    table = areas.score_areas(simulation.bills, Tokenizer(), 0.9, 0)
    assert table["accuracy"].is_monotonic_increasing and table["accuracy"].iloc[0] < 0.35
    assert table["answered"].iloc[2] < table["answered"].iloc[1] == 1
