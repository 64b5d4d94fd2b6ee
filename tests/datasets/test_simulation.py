import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import ComplementNB
from sklearn.pipeline import make_pipeline

from tweetvote.datasets import prepare, simulate
from tweetvote.errors import InputError
from tweetvote.posts import read_posts

SEEDS = {
    "clinton": "imwithher|alwayshillary|strongertogether|nevertrump|dumptrump|notrump|antitrump",
    "trump": "trumptrain|alwaystrump|votetrump|crookedhillary|neverhillary|corrupthillary"
    "|nohillary",
}
ANY_SEED = "|".join(SEEDS.values())
KEYWORD = r"(?i)\b(?:trump|hillary|clinton|debate|vote|election|debatenight)\b"


@pytest.fixture(scope="module")
def election():
    return simulate()


@pytest.fixture(scope="module")
def posts(election):
    posts = election.posts.merge(election.post_topics).merge(election.users)
    return posts.assign(local=posts["time"].dt.tz_convert("America/New_York").dt.tz_localize(None))


@pytest.fixture(scope="module")
def originals(posts):
    return posts[~posts["is_repost"]]


@pytest.fixture(scope="module")
def tags_used(originals):
    uses = {camp: originals["text"].str.contains(rf"(?i)#(?:{SEEDS[camp]})\b") for camp in SEEDS}
    return pd.DataFrame(uses).groupby(originals["author"]).any()


@pytest.fixture(scope="module")
def labels(tags_used):
    return tags_used[tags_used.sum(axis=1) == 1].idxmax(axis=1)


def test_size_and_imbalance(posts, originals, labels):
    assert 60_000 <= len(posts) <= 70_000
    assert len(labels) == pytest.approx(2_500, rel=0.1)
    assert (labels == "clinton").mean() == pytest.approx(0.7, abs=0.03)
    on_election = originals[originals["text"].str.contains(KEYWORD)]["author"].value_counts()
    assert (on_election.drop(labels.index, errors="ignore") >= 4).sum() > 2_000


def test_it_is_about_as_hard_as_real_tweets(originals, labels):
    texts = originals["text"].str.replace(rf"(?i)#?\b(?:{ANY_SEED})\b|https\S+", "", regex=True)
    users = texts.groupby(originals["author"]).agg(" ".join)[labels.index]
    words = TfidfVectorizer(max_features=5_000, token_pattern=r"[#@]?\w+", stop_words="english")
    # With two classes, this is Naive Bayes with equal priors; it needs no oversampling.
    model = make_pipeline(words, ComplementNB(alpha=0.3))
    scores = cross_val_score(model, users, labels.to_numpy(), scoring="balanced_accuracy")
    assert 0.78 < scores.mean() < 0.88


def test_all_of_the_papers_hashtags_appear_in_several_cases(originals):
    tags = originals["text"].str.findall(rf"(?i)#({ANY_SEED})\b").explode().dropna()
    spellings = tags.groupby(tags.str.lower().to_numpy()).nunique()
    assert set(spellings.index) == set(ANY_SEED.split("|"))
    assert spellings.min() > 1


def test_only_trolls_mix_hashtags_or_get_the_wrong_label(election, tags_used, labels):
    users = election.users.set_index("author")
    mixers = tags_used.index[tags_used.all(axis=1)]
    mislabelled = labels.index[labels != users["camp"][labels.index]]
    assert min(len(mixers), len(mislabelled)) > 20
    assert users["is_troll"][mixers.union(mislabelled)].all()


def test_neutral_users_write_for_no_camp(originals):
    neutral = originals[originals["is_neutral"]]
    assert len(neutral) > 3_000
    assert set(neutral["wording"]) == set(neutral["camp"]) == {"neither"}


def test_activity_is_heavy_tailed(posts):
    counts = posts["author"].value_counts()
    assert counts.max() > 20 * counts.median()
    assert counts.head(len(counts) // 10).sum() > len(posts) / 3


def test_the_calendar(posts):
    days = posts["local"].dt.strftime("%m-%d").value_counts()
    assert (days.index.min(), days.index.max(), len(days)) == ("08-01", "11-08", 100)
    assert set(days.index[:4]) == {"09-26", "10-09", "10-19", "11-08"}
    hours = posts["local"].dt.hour.value_counts()
    assert hours[20] > 4 * hours[4]


def test_topics_rise_and_fall(originals):
    letter = originals.query("topic == 'fbi_letter'")["local"]
    assert letter.min() >= pd.Timestamp("2016-10-28 13:00")
    assert letter.median() < pd.Timestamp("2016-11-01")
    assert originals["topic"].nunique() > 24


def test_everyday_posts_have_no_keyword_and_no_seed(originals):
    everyday = originals.query("topic in ['sports', 'daily_life', 'entertainment']")["text"]
    assert len(everyday) > 2_000
    assert not everyday.str.contains(f"{KEYWORD}|{ANY_SEED}").any()


def test_retweets_follow_their_original_and_stay_mostly_within_a_camp(election, posts, originals):
    reposts = posts[posts["is_repost"]]
    quoted = "RT @" + originals["author"] + ": " + originals["text"]
    first_posted = originals["time"].groupby(quoted).min()
    assert (reposts["text"].map(first_posted) < reposts["time"]).all()
    their_camp = reposts["reposted_author"].map(election.users.set_index("author")["camp"])
    is_same = (their_camp == reposts["camp"])[~reposts["is_neutral"]]
    assert 0.8 < is_same.mean() < 0.97


def test_some_posts_are_pasted_by_many_users(originals):
    assert originals.groupby("text")["author"].nunique().max() > 30
    assert originals["text"].nunique() > 0.9 * len(originals)


def test_texts_are_finished_and_mention_only_candidates_outlets_and_simulated_users(posts):
    assert not pd.concat([posts["text"], posts["bio"].dropna()]).str.contains(r"[{}()|]|  ").any()
    assert posts["author"].str.fullmatch(r"sim_[a-z]+\d+").all()
    mentioned = set(posts["text"].str.lower().str.findall(r"@(\w+)").explode().dropna())
    assert mentioned - set(posts["author"]) == {
        *("realdonaldtrump", "hillaryclinton", "cnn", "foxnews", "msnbc"),
        *("nytimes", "washingtonpost", "abc", "nbcnews", "cbsnews"),
    }


def test_some_listed_accounts_post(election):
    posting = set(election.bots) & set(election.posts["author"])
    assert posting == set(election.users.query("is_bot")["author"])
    assert 0 < len(posting) < len(election.bots)


def test_regions_vote_roughly_as_their_users_lean(election, posts):
    users = posts.drop_duplicates("author").query("not is_neutral")
    user_share = (users["camp"] == "clinton").groupby(users["state"]).mean()
    votes = election.results.pivot(index="group", columns="camp", values="votes")
    assert set(votes.index) == set(user_share.index)
    assert user_share.corr(votes["clinton"] / votes.sum(axis=1)) > 0.7


@settings(derandomize=True, deadline=None, max_examples=4)
@given(st.floats(0.01, 0.1), st.integers(0, 2**40))
def test_any_small_election_is_whole(scale, seed):
    election = simulate(scale, seed)
    assert len(election.posts) == pytest.approx(68_000 * scale, rel=0.05)
    assert election.posts["id"].is_unique
    assert election.posts["id"].equals(election.post_topics["id"])
    assert sorted(election.posts["author"].unique()) == sorted(election.users["author"])


def test_the_seed_matters():
    assert not simulate(0.01, 1).posts["text"].equals(simulate(0.01, 2).posts["text"])


@pytest.mark.parametrize(
    "bad", [{"scale": 0}, {"scale": 1e6}, {"scale": float("nan")}, {"seed": -1}]
)
def test_impossible_settings_are_refused(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        simulate(**bad)


def test_the_prepared_files_read_back_unchanged(tmp_path, monkeypatch):
    monkeypatch.setenv("TWEETVOTE_CACHE", str(tmp_path))
    folder, election = prepare("demo", scale=0.05, seed=3), simulate(0.05, 3)
    columns = ["author", "text", "is_repost", "time"]
    read = read_posts(folder / "posts.parquet").set_index("id").loc[election.posts["id"], columns]
    assert read.to_numpy().tolist() == election.posts[columns].to_numpy().tolist()
    assert pd.read_csv(folder / "truth.csv").equals(election.users[["author", "camp"]])
    assert (folder / "bots.txt").read_text().split() == election.bots
