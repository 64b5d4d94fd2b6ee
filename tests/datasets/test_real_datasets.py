"""The prepared files against counts made separately from the collectors' own files."""

import pandas as pd
import pytest

from tweetvote.datasets import prepare
from tweetvote.posts import read_posts

pytestmark = pytest.mark.real_data


def load(name, file):
    path = prepare(name) / file
    return pd.read_csv(path) if file.endswith(".csv") else pd.read_parquet(path)


def labelled_counts(posts, *camps):
    """How many users used only the first camp's hashtags, and how many only the second's."""
    originals = posts[~posts["is_repost"]]
    first, second = (
        set(originals["author"][originals["text"].str.contains(rf"(?i)#(?:{tags})\b")])
        for tags in camps
    )
    return len(first - second), len(second - first)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("us2016", "posts.parquet"),
        ("us2016", "registered_posts.parquet"),
        ("us2016", "registered_reposts.parquet"),
        ("us2016", "constance_posts.parquet"),
        ("us2020", "posts.parquet"),
    ],
)
def test_posts_files_are_clean_and_lose_nothing_when_read(name, file):
    posts = load(name, file)
    assert posts["id"].is_unique
    assert str(posts["time"].dt.tz) == "UTC"
    assert (posts["author"] == posts["author"].str.lower()).all()
    assert posts["text"].str.contains(r"&(?:amp|lt|gt|#\d+);").mean() < 0.001
    read = read_posts(prepare(name) / file)
    assert len(read) == len(posts)
    assert read["is_repost"].sum() == posts["is_repost"].sum()


def test_colorado():
    posts = load("us2016", "posts.parquet")
    assert len(posts) == 45_197
    assert posts["author"].nunique() == pytest.approx(20_000, rel=0.01)
    assert posts["is_repost"].mean() == pytest.approx(0.49, abs=0.005)
    assert posts["reposted_author"].notna().equals(posts["is_repost"])
    # The source dates this tweet "Nov 1, 2016 11:59:27 PM".
    time = posts.set_index("id")["time"]["793603391402287105"]
    assert time.floor("s") == pd.Timestamp("2016-11-01 23:59:27", tz="UTC")
    assert labelled_counts(
        posts,
        "imwithher|alwayshillary|strongertogether|nevertrump|dumptrump|notrump|antitrump",
        "trumptrain|alwaystrump|votetrump|crookedhillary|neverhillary|corrupthillary|nohillary",
    ) == pytest.approx((1_640, 275), rel=0.02)


def test_registered_voters():
    camps = load("us2016", "registered.csv")
    posts = load("us2016", "registered_posts.parquet")
    assert camps["camp"].value_counts().to_dict() == {"clinton": 299, "trump": 94}
    assert set(posts["author"]) == set(camps["author"])
    assert posts["author"].value_counts().min() == 4
    assert not posts["is_repost"].any()
    assert load("us2016", "registered_reposts.parquet")["is_repost"].all()
    # The first debate began at 21:00 Eastern time.
    assert posts["time"].min().floor("min") == pd.Timestamp("2016-09-27 01:00", tz="UTC")


def test_constance():
    camps = load("us2016", "constance.csv")
    posts = load("us2016", "constance_posts.parquet")
    # For Clinton or against Trump; for Trump or against Clinton; neutral toward either.
    expected = {"clinton": 156 + 223, "trump": 74 + 99, "neither": 8 + 12}
    assert camps["camp"].value_counts().to_dict() == expected
    assert set(posts["author"]) == set(camps["author"])
    assert posts["author"].value_counts().max() == 5
    assert not posts["is_repost"].any()
    assert not posts["text"].str.contains("{{link}}", regex=False).any()


def test_listed_accounts():
    handles = (prepare("bots") / "accounts.txt").read_text().split()
    assert len(set(handles)) == 2_752
    assert "ten_gop" in handles


def test_tweets_of_2020():
    posts = load("us2020", "posts.parquet").query("time < '2020-11-04 00:00Z'")
    assert len(posts) == 421_530
    assert posts["author"].nunique() == pytest.approx(126_770, abs=5)
    assert posts["time"].min() == pd.Timestamp("2020-10-15", tz="UTC")
    assert labelled_counts(
        posts,
        "bidenharris2020|votebluetosaveamerica|voteblue|dumptrump|votehimout|ridinwithbiden",
        "trump2020|kag|kag2020|trumptrain|trumppence2020|4moreyears|votered",
    ) == pytest.approx((9_130, 9_250), rel=0.02)


def test_results_of_2020():
    votes = load("us2020", "results.csv").pivot(index="group", columns="camp", values="votes")
    assert len(votes) == 51
    assert set(votes.index) <= set(load("us2020", "posts.parquet")["state"])
    assert votes.sum().to_dict() == pytest.approx({"biden": 81.28e6, "trump": 74.22e6}, rel=0.001)
    assert (votes["biden"] > votes["trump"]).sum() == 26  # 25 states and the capital
    assert votes.loc["Georgia", "biden"] - votes.loc["Georgia", "trump"] == 11_779
