import datetime

import pandas as pd
import pytest

from tweetvote import communities, corpus, paper
from tweetvote.errors import InputError
from tweetvote.labels import split_posts
from tweetvote.truth import read_results, read_truth

CAMPS = {"yes": ["ja", "@ann"], "no": ["nein"]}


@pytest.fixture
def posts():
    rows = [
        ("ann", "2025-01-01 22:30", "#ja", "DE"),
        ("ann", "2025-01-01 23:30", "#Ja #ja", " de"),
        ("bob", "2025-01-02 22:59", "#nein", "DE"),
        ("bob", "2025-01-02 23:00", "RT @ann: #ja", "AT"),
        ("cy", "2025-01-02 12:00", "hallo", "AT"),
        ("dee", "2025-01-02 12:00", "hallo", "DE"),
        (None, "2025-01-02 12:00", "hallo", "DE"),
    ]
    frame = pd.DataFrame(rows, columns=["author", "time", "text", "country"])
    return frame.assign(time=pd.to_datetime(frame["time"], utc=True))


def test_narrowing_counts_local_days_and_each_reason_once(posts):
    day = datetime.date(2025, 1, 2)
    rules = {"timezone": "Europe/Berlin", "filters": {"country": ["de"]}, "exclude": ["dee", "cy"]}
    kept, left_out = corpus.narrow(posts, start=day, end=day, **rules)
    assert kept.index.tolist() == [1, 2]
    assert left_out == {"outside the dates": 2, "filtered out": 1, "by an excluded account": 1}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"start": datetime.date(2026, 1, 1)}, "run from 2025-01-01 to 2025-01-02"),
        ({"exclude": ["bob", "cy", "dee"]}, "a single author"),
        ({"filters": {"country": ["Germany"]}}, "No post has Germany in the column country"),
    ],
)
def test_nothing_left_is_explained(posts, rules, message):
    with pytest.raises(InputError, match=message):
        corpus.narrow(posts, **rules)


def test_table_1_names_no_account(posts):
    assert corpus.seed_counts(posts.dropna(), CAMPS).to_numpy().tolist() == [
        ["yes", "#ja", 1, 2],
        ["yes", "1 account", 1, 2],
        ["no", "#nein", 1, 1],
    ]


def test_table_2_counts_and_refuses_a_tiny_camp(invent, posts):
    invented = invent(["ja", "nein"], 40)
    sizes = corpus.dataset_sizes(split_posts(invented, CAMPS), ["yes", "no"])
    assert sizes["users"].tolist() == [10, 10, 20, 20]
    assert sizes["posts"][2:].sum() == len(invented)
    with pytest.raises(InputError, match=r"too few users as 'yes' \(1,"):
        corpus.dataset_sizes(split_posts(posts.dropna(), CAMPS), ["yes", "no"])


def test_a_user_is_in_their_commonest_group():
    posts = pd.DataFrame({"author": list("aaab"), "state": ["X", "Y", "Y", None]})
    assert corpus.user_groups(posts, ["state"], {})["state"].to_dict() == {"a": "Y"}


def test_members_and_sizes_by_hand():
    posts = pd.DataFrame({"id": range(7), "author": list("abbbccd")})
    posts = posts.assign(dataset=["training"] + ["unseen"] * 6, seed_camp=["no"] + [None] * 6)
    unseen = pd.DataFrame([[0.9, 0.1], [0.6, 0.4], [None, None]], list("bcd"), ["yes", "no"], float)
    held_out = pd.DataFrame([[0.7, 0.3]], ["a"], ["yes", "no"])
    users = communities.members(posts, unseen, held_out).fillna({"camp": "", "probability": -1})
    assert users["camp"].tolist() == ["no", "yes", "yes", ""]
    assert users["probability"].tolist() == [0.3, 0.9, 0.6, -1]
    sizes = communities.sizes(posts, unseen)
    assert sizes[["users", "posts", "undecided"]].T.to_dict("list") == {
        "yes": [2, 5, 1],
        "no": [0, 0, 0],
        "unclassified": [1, 1, 0],
    }


def test_truth_and_results_as_people_type_them(tmp_path):
    path = tmp_path / "truth.csv"
    path.write_text("Author;Camp\n@Ann;YES\nbob; Neither\n\nann;yes\n")
    assert read_truth(path, ["yes", "no"]).to_dict() == {"ann": "yes", "bob": "neither"}
    path.write_text("author,camp\nann,yes\nAnn,no\n")
    with pytest.raises(InputError, match="ann in two camps"):
        read_truth(path, ["yes", "no"])
    path.write_text('group,camp,votes\nFife,Yes,"114,148"\nFife,no,139788\nFife,spoilt,226\n')
    assert read_results(path, ["yes", "no"])["votes"].tolist() == [114_148, 139_788]


def test_the_papers_values_keep_their_own_camps():
    ours = pd.DataFrame({"dataset": "training", "camp": ["trump", "biden", "all"]})
    table = paper.beside(ours, "table2", ["dataset", "camp"], ["biden", "trump"])
    assert table["paper_camp"].tolist() == ["proTrump", "proClinton", "all"]
    assert table["paper_users"].tolist() == [11_686, 28_168, 39_854]
