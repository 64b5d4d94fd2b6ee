"""The prepared files against counts made separately from the collectors' own files."""

import pandas as pd
import pytest

from tweetvote.datasets import prepare
from tweetvote.datasets.tables import fetch_csv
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
        ("congress2015", "posts.parquet"),
        ("senate2022", "posts.parquet"),
        ("reddit2020", "posts.parquet"),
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


def test_tweets_of_congress():
    posts = load("congress2015", "posts.parquet")
    assert (len(posts), posts["author"].nunique()) == (935_601, 514)
    # 12,824 of the source's 772,579 originals are retweets typed by hand.
    assert (~posts["is_repost"]).sum() == pytest.approx(772_579 - 12_824, abs=20)
    counts = posts[["likes", "reposts"]]
    assert counts[posts["is_repost"]].isna().all(axis=None)
    assert counts[~posts["is_repost"]].isna().sum(axis=None) == 4  # negative in the source
    assert counts.min(axis=None) == 0
    tweet = posts.set_index("id").loc["629381837152911361"]
    assert tweet[["author", "reposts", "likes"]].tolist() == ["repcorrinebrown", 8, 3]
    assert tweet["time"] == pd.Timestamp("2015-08-06 20:01:37", tz="UTC")
    assert posts["followers"].notna().all()


def test_members_and_whom_they_follow():
    members = load("congress2015", "candidates.csv").set_index("author")
    assert members.index.is_unique
    assert len(members) == 519
    assert set(members["party"]) == {"Democrat", "Republican", "Independent"}
    assert members.loc["sensanders", ["party", "state"]].tolist() == ["Independent", "VT"]
    assert members[["race", "incumbent", "same_party", "won"]].isna().all(axis=None)
    scores = members.groupby("party")["ideology"]
    assert scores.count().sum() == pytest.approx(360, abs=5)
    assert scores.max()["Democrat"] < 0 < scores.min()["Republican"]

    follows = load("congress2015", "follows.csv")
    assert len(follows.drop_duplicates()) == len(follows) == 60_061
    assert set(follows["source"]) | set(follows["target"]) <= set(members.index)
    assert "repdavidyoung" in follows.query("source == 'reptoddyoung'")["target"].tolist()


@pytest.mark.parametrize(
    ("year", "democrats", "republicans", "incumbents_beaten"),
    [(2010, 193, 242, 54), (2012, 201, 234, 27), (2014, 188, 247, 14)],
)
def test_house_elections_end_as_they_did(year, democrats, republicans, incumbents_beaten):
    ballots = load("congress2015", "races.csv").query("year == @year")
    won = ballots["votes"] == ballots.groupby("district")["votes"].transform("max")
    seats = ballots["party"][won].value_counts().to_dict()
    assert seats == {"Democrat": democrats, "Republican": republicans}
    assert (ballots["incumbent"] & ~won).sum() == incumbents_beaten
    assert ballots["author"].dropna().is_unique


def test_accounts_go_to_their_owners_and_not_to_namesakes():
    ballots = load("congress2015", "races.csv").dropna(subset="author")
    assert set(ballots["author"]) <= set(load("congress2015", "posts.parquet")["author"])
    races = (ballots["year"].astype(str) + " " + ballots["district"]).groupby(ballots["author"])
    expected = {
        "repalgreen": ["2010 TX-9", "2012 TX-9", "2014 TX-9"],
        "replindasanchez": ["2010 CA-39", "2012 CA-38", "2014 CA-38"],
        "repdold": ["2010 IL-10", "2012 IL-10", "2014 IL-10"],
        "repdebdingell": ["2014 MI-12"],
        "repdankildee": ["2012 MI-5", "2014 MI-5"],
        "repdonaldpayne": ["2012 NJ-10", "2014 NJ-10"],
    }
    assert {author: races.get_group(author).tolist() for author in expected} == expected


def test_incumbents_of_2012_are_those_of_hubertys_list():
    listed = fetch_csv("markhuberty/*/candidates.final.2012.csv").to_pandas()
    listed["district"] = listed["state_id"] + "-" + listed["district"].astype(int).astype(str)
    listed["party"] = listed["party"].map({"D": "Democrat", "R": "Republican"})
    ballots = load("congress2015", "races.csv").query("year == 2012")
    pairs = ballots.merge(listed, on=["district", "party"])
    pairs = pairs[[row.last_name in row.name_x for row in pairs.itertuples()]]
    assert len(pairs) > 700
    assert (pairs["incumbent_x"] == (pairs["incumbent_y"] == "TRUE")).all()


def test_hubertys_predictions_join_the_results():
    predictions = load("congress2015", "huberty2012.csv")
    assert predictions["district"].nunique() == 376
    assert set(predictions["district"]) <= set(load("congress2015", "races.csv")["district"])
    assert predictions["day"].agg(["min", "max"]).tolist() == ["2012-09-17", "2012-11-06"]
    assert predictions["share"].between(0, 1).all()
    assert predictions["share"].mean() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    ("words", "area"),
    [
        ("capital gain", "economy"),
        ("discriminat", "civil rights"),
        ("medicare", "health"),
        ("agricultural", "agriculture"),
        ("unemployment", "labour"),
        ("teacher", "education"),
        ("pollution", "environment"),
        ("electric", "energy"),
        ("highway", "transport"),
        ("criminal", "law and crime"),
        ("food stamp", "welfare"),
        ("housing", "housing"),
        ("small business", "commerce"),
        ("armed forces", "defence"),
        ("Communications Act", "technology"),
        ("the duty on", "trade"),
        ("foreign assistance", "international affairs"),
        ("postal", "government"),
        ("national park", "public lands"),
    ],
)
def test_policy_areas_are_named_after_their_bills(words, area):
    bills = load("congress2015", "bills.csv")
    assert len(bills) == 4_449
    assert bills["area"][bills["text"].str.contains(words, case=False)].mode().tolist() == [area]


def test_senate_candidates():
    candidates = load("senate2022", "candidates.csv").set_index("author")
    assert candidates.index.is_unique
    assert set(candidates.index) == set(load("senate2022", "posts.parquet")["author"])
    assert len(candidates) == 87
    assert "markhollandlib" not in candidates.index
    # Louisiana's seat is missing. No incumbent lost, and only Pennsylvania changed hands.
    assert candidates.groupby("race")["won"].sum().tolist() == [1] * 34
    assert candidates.query("incumbent")["won"].all()
    assert candidates.query("won and not same_party").index.tolist() == ["johnfetterman"]
    namesakes = candidates.loc[
        ["senronjohnson", "johnsonussenate", "votekendraok", "madisonhornok"]
    ]
    assert namesakes["race"].tolist() == ["WI", "PA", "OK-special", "OK"]
    assert namesakes["ideology"].notna().tolist() == [True, False, True, False]

    mentions = load("senate2022", "follows.csv")
    assert len(mentions) == 101
    assert set(mentions["source"]) | set(mentions["target"]) <= set(candidates.index)


def test_reddit_comments():
    comments = load("reddit2020", "posts.parquet")
    sizes = comments["subreddit"].value_counts().to_dict()
    assert sizes == {"JoeBiden": 14_107, "The_Donald": 14_107}
    assert comments["author"].is_unique
    assert comments["subreddit"][comments["text"].str.contains("Joementum")].mode()[0] == "JoeBiden"
