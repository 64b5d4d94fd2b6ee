"""Races, names and bigrams, against hand calculations and the simulation's planted truth."""

import datetime

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from tweetvote.companions.forecast import files, mentions, races
from tweetvote.companions.forecast.bigrams import Bigrams
from tweetvote.companions.forecast.topics import district_topics
from tweetvote.datasets import demo_races
from tweetvote.errors import InputError
from tweetvote.study.forecast import SPORTS, Forecast
from tweetvote.tokens import Tokenizer

PARTIES = ["Democrat", "Republican"]
RESULTS = """Year;District;Name;Party;Votes;Incumbent;Author
2010;CO-1;Ann Lee;Democrat;600;yes;
2010;CO-1;Bob Ray;Republican;400;;
2010;CO-2;Cy Orr;Republican;;yes;
2010;CO-3;Di Fox;Democrat;300;;
2010;CO-3;Ed Poe;Republican;700;;
2012;co01;Flo Kim;democrat;1,100;;
2012;co01;Gus Kim;Republican;900;;
2012;co01;Hal Roe;Green;500;;
2012;CO-2;Cy Orr;Republican;800;yes;
2012;CO-2;Ivy Orr;Democrat;200;;
2012;CO-3;Ann Lee;Democrat;450;yes;@RepAnn
2012;CO-3;Robert Q. (Bob) O'Ray, Jr.;Republican;550;;
2012;CO-4;Jo Ng;Democrat;500;;
2012;CO-4;Kit Wu;Democrat;400;;
2012;CO-5;Lou Day;Republican;500;;
2012;CO-5;Max Orr;Green;400;;
2012;CO-5;Gus Kim;Democrat;100;;
2012;CO-6;Ned Fay;Democrat;;;
2012;CO-6;Oli Tam;Republican;;;
2012;CO-6;Abe Zed;Green;;;
"""


def read(folder, text=RESULTS):
    (folder / "races.csv").write_text(text)
    return files.read_candidates(folder / "races.csv", PARTIES, [2010, 2012])


def posts_of(*texts):
    table = pd.DataFrame({"text": texts, "post": range(len(texts))})
    return table.assign(year=2012, author="x", day=pd.Timestamp("2012-11-01"), progress=1.0)


def test_shares_baselines_and_rules_by_hand(tmp_path):
    table = races.race_table(read(tmp_path), PARTIES)
    assert table.loc[(2010, "CO-2"), "left_out"] == races.UNCONTESTED
    later, nan = table.loc[2012], np.nan
    np.testing.assert_allclose(later["share"], [0.55, 0.2, 0.45, nan, nan, nan])
    np.testing.assert_allclose(later["won"], [1, 0, 0, 1, 0, nan])
    # CO-1 is open, CO-2 was unopposed, and the incumbent of CO-3 came from CO-1.
    np.testing.assert_allclose(later["previous_share"], [0.6, 0.25, 0.6, nan, nan, nan])
    np.testing.assert_allclose(later["held"], [1, 0, 1, nan, nan, nan])
    other = races.OTHER_PARTIES
    assert later["left_out"].dropna().to_dict() == {"CO-4": other, "CO-5": other}
    assert races.tally(table).to_dict("index") == {
        "kept": {"2010": 2, "2012": 4},
        other: {"2010": 0, "2012": 2},
        races.UNCONTESTED: {"2010": 1, "2012": 0},
    }


def test_the_third_rule_and_too_few_races(tmp_path):
    candidates = read(tmp_path)
    linked = mentions.link_by_name(posts_of("Cy Orr v Ivy Orr", "Ann Lee"), candidates)
    table = races.race_table(candidates, PARTIES)
    for needed, kept in ((2, ["CO-2"]), (1, ["CO-2", "CO-3"])):
        reasons = races.leave_out_unheard(table, linked, needed).loc[2012, "left_out"]
        assert list(reasons.index[reasons.isna()]) == kept
        assert reasons["CO-4"] == races.OTHER_PARTIES
    with pytest.raises(InputError, match="there are 2 and 4"):
        races.split(table, 2010, 2012)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (";600;", ";60%;", "'60%' in the column votes"),
        ("2010;CO-1;Ann", "last;CO-1;Ann", "'last' in the column year"),
        (";yes;", ";maybe;", "write yes or no"),
        ("Bob Ray", "Ann Lee", "twice in one race"),
        ("Bob Ray", "", "no name"),
        ("Republican", "GOP", "no 'Republican' candidate in 2010"),
    ],
)
def test_bad_results_are_refused(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, RESULTS.replace(old, new))


def test_published_shares_are_not_percentages(tmp_path):
    (tmp_path / "theirs.csv").write_text("day,district,share\n2012-11-05,CO-1,55\n")
    with pytest.raises(InputError, match="from 0 to 1"):
        files.read_published(tmp_path / "theirs.csv")


@pytest.mark.parametrize(
    "change",
    [
        {"test": "2010-11-02"},
        {"train": "2014-11-04"},
        {"parties": ["Left", "left"]},
        {"topics_day": "2012-11-06"},
        {"offices": {2011: {"president": "X"}}},
    ],
)
def test_contradictory_settings_are_refused(change):
    good = {"posts": "p", "races": "r", "train": "2010-11-02", "test": "2012-11-06"}
    Forecast(**good)
    with pytest.raises(ValueError, match=next(iter(change))):
        Forecast(**good | change)


def test_a_campaign_ends_at_local_midnight_before_election_day():
    times = ["2012-11-02 03:59", "2012-11-02 04:00", "2012-11-06 04:59", "2012-11-06 05:00"]
    posts = pd.DataFrame({"time": pd.to_datetime(times, utc=True), "text": list("abcd")})
    posts, day = posts.assign(author="x"), datetime.date(2012, 11, 6)
    found = mentions.in_campaigns(posts, [day], 4, "America/New_York")
    assert dict(zip(found["text"], found["progress"], strict=True)) == {"b": 0.25, "c": 1}
    with pytest.raises(InputError, match="No post is from"):
        mentions.in_campaigns(posts, [day.replace(year=2010)], 4)


def test_names_become_roles(tmp_path):
    candidates = read(tmp_path)
    posts = posts_of(
        "ANN LEE's plan beats O'Ray, says @someone http://t.co/x",
        "Bob O'Ray meets Obama and @repann",
        "Joann Leeds, Ann Leeds and Lee",  # nobody's whole name
        "Gus Kim",  # runs twice
        "Cy Orr or Orr",  # both candidates are an Orr
    )
    linked = mentions.link_by_name(posts, candidates)
    offices = {2012: {"president": ["Obama"]}, 2010: {"speaker": ["plan"]}}
    found = mentions.with_roles(linked, races.nominees(candidates, PARTIES), offices)
    assert found[["district", "text"]].to_numpy().tolist() == [
        ["CO-2", "republican_role or orr"],
        ["CO-3", "democrat_role s plan beats republican_role says"],
        ["CO-3", "republican_role meets president_role and democrat_role"],
    ]
    assert mentions.show_roles("green_party_role meets") == "[green party] meets"


def test_own_posts_go_to_their_authors_race(tmp_path):
    posts = posts_of("mine", "Ann Lee").assign(author=["repann", "fan"])
    linked = mentions.link_by_author(posts, read(tmp_path))
    assert linked[["text", "district", "party"]].to_numpy().tolist() == [
        ["mine", "CO-3", "Democrat"]
    ]


def test_bigram_counts_match_scikit_learn():
    rng, words = np.random.default_rng(0), ["tax", "farm", "coal", "school"]
    texts = [" ".join(rng.choice(words, rng.integers(6))) for _ in range(200)]
    ours = Bigrams.count(posts_of(*texts).assign(district="A"), Tokenizer())
    theirs = CountVectorizer(ngram_range=(2, 2), vocabulary=list(ours.names))
    assert len(ours.names) == 16
    np.testing.assert_array_equal(ours.counts.toarray(), theirs.transform(texts).toarray())


def test_time_weights_and_filters_by_hand(monkeypatch):
    posts = posts_of("tax cut", "coal farm", "coal farm", "school debt").assign(
        district=list("AABC"),
        progress=[0.5, 1, 1, 1],
        day=pd.to_datetime(["2012-11-01", *["2012-11-02"] * 3]),
    )
    bigrams = Bigrams.count(posts, Tokenizer())
    index = bigrams.posts.index.unique()
    sigmoid = 0.5 / (0.5 + 1 / (1 + np.exp(-5)))
    for name, share in {
        "uniform": 0.5,
        "linear": 1 / 3,
        "quadratic": 0.2,
        "sigmoid": sigmoid,
    }.items():
        assert bigrams.shares(index, name)["tax cut"].tolist() == pytest.approx([share, 0, 0])
    early = bigrams.shares(index, until=pd.Timestamp("2012-11-01"))
    assert early["tax cut"].tolist() == early.sum(axis=1).tolist() == [1, 0, 0]
    # Of A and B, both have "coal farm" and neither has "school debt".
    assert list(bigrams.filtered(index[:2]).names) == ["tax cut"]
    monkeypatch.setattr("tweetvote.companions.forecast.bigrams.MAX_BIGRAMS", 1)
    assert list(bigrams.filtered(index).names) == ["coal farm"]


@pytest.fixture(scope="module")
def simulation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("races")
    demo_races.build(folder, 0.4, 1)
    candidates = files.read_candidates(folder / "races.csv", PARTIES, [2010, 2012])
    posts = pd.read_parquet(folder / "posts.parquet").assign(author=lambda posts: posts["id"])
    posts = mentions.in_campaigns(posts, [datetime.date(2012, 11, 6)], 42)
    truth = pd.read_parquet(folder / "post_truth.parquet").set_index("id").loc[posts["author"]]
    planted = pd.read_csv(folder / "race_truth.csv", index_col=races.RACE)
    return candidates, mentions.link_by_name(posts, candidates), truth, planted


def test_planted_races_links_and_namesakes_are_found(simulation):
    candidates, linked, truth, planted = simulation
    other = races.OTHER_PARTIES
    reasons = {"uncontested": races.UNCONTESTED, "third party": other, "one party": other}
    found = races.race_table(candidates, PARTIES)["left_out"]
    assert found.dropna().to_dict() == planted["kind"].map(reasons).dropna().to_dict()
    columns = ["district", "party"]
    assert linked[columns].to_numpy().tolist() == truth[columns].to_numpy().tolist()
    dropped = mentions.is_off_topic(linked["text"], [*SPORTS, "album", "concert"]).to_numpy()
    assert truth["is_namesake"][dropped].all()
    assert dropped[truth["is_namesake"]].mean() > 0.8
    assert not mentions.is_off_topic(linked["text"], []).any()


def test_districts_get_their_planted_issue(simulation):
    candidates, linked, truth, planted = simulation
    on_topic = linked[~truth["is_namesake"].to_numpy()]
    posts = mentions.with_roles(on_topic, races.nominees(candidates, PARTIES), {})
    day = pd.Timestamp("2012-11-01")
    topics = district_topics(posts, day, Tokenizer(), 12).set_index("district")
    assert topics["posts"].sum() == posts["day"].between("2012-10-28", day).sum()
    busy = topics[topics["posts"] >= 8].join(planted.loc[2012])
    issues = {word: name for name, words in demo_races.ISSUES.items() for word in words.split("|")}
    found = busy["terms"].str.split(", ").str[0].map(issues).dropna()
    assert len(found) > len(busy) / 2  # the others get a topic about campaigning
    assert (found == busy["issue"][found.index]).mean() > 0.8  # chance is 1 in 6
    assert district_topics(posts, pd.Timestamp("2011-01-01"), Tokenizer(), 12).empty
