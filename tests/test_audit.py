import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.proportion import proportion_confint

from tweetvote import audit
from tweetvote.datasets import prepare
from tweetvote.labels import split_posts
from tweetvote.posts import read_posts
from tweetvote.tokens import Tokenizer

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CAMPS = {"yes": ["aye", "yea"], "no": ["nay", "nope"]}


def corpus(*kinds):
    """Posts from (number of users, each one's text, ...) tuples."""
    rows = [
        (f"u{kind}_{user}", text)
        for kind, (n_users, *texts) in enumerate(kinds)
        for user in range(n_users)
        for text in texts
    ]
    return pd.DataFrame(rows, columns=["author", "text"])


def audited(posts, camps):
    return audit.audit_seeds(split_posts(posts, camps), camps, Tokenizer()).set_index("seed")


def test_the_other_sides_use_by_hand():
    posts = corpus(
        (60, "#aye #yea"), (40, "#yea"), (20, "#nay", "#aye", "#aye"), (80, "#nay"), (9, "#aye")
    )
    posts.loc[len(posts)] = "reposter", "RT @someone #aye"
    row = audited(posts, CAMPS).loc["#aye"]
    assert (row["users"], row["mixed"], row["other_side"]) == pytest.approx((89, 20 / 89, 0.25))
    interval = row["other_side_low"], row["other_side_high"]
    assert interval == pytest.approx(proportion_confint(20, 80, method="beta"))
    assert row["flagged"]


def test_camps_are_weighted_equally_and_thin_evidence_flags_nothing():
    posts = corpus((10, "#aye #yea"), (10, "#yea"), (10, "#nay #aye"), (390, "#nay"))
    assert audited(posts, CAMPS).loc["#aye", "other_side"] == pytest.approx(0.025 / 0.525)
    table = audited(corpus((3, "#aye #yea"), (1, "#nay #aye"), (2, "#nay")), CAMPS)
    assert table.loc["#aye", "other_side"] == pytest.approx(0.25) and not table["flagged"].any()
    assert table.loc["#nope", "users"] == 0


def test_the_shift_is_the_share_that_hangs_on_a_seed():
    unseen = [(n, *[word] * 4) for n, word in ((3, "apple"), (2, "cherry"), (5, "turnip"))]
    seeded = (30, "#aye apple"), (30, "#yea cherry"), (50, "#nay turnip"), (5, "#nope cherry")
    posts = corpus(*seeded, *unseen)
    table = audited(posts, CAMPS)
    assert table.loc["#yea", "shift"] == pytest.approx(-0.2) and table.loc["#nope", "shift"] == 0
    pd.testing.assert_frame_equal(audited(posts.sample(frac=1, random_state=0), CAMPS), table)


def test_accounts_share_one_nameless_row_and_subreddits_have_their_own():
    posts = corpus((300, "apple"), (20, "turnip"), (20, "#meh leek"), (5, *["apple"] * 4))
    posts["subreddit"] = np.where(posts["text"] == "turnip", "Roots", None)
    camps = {"yes": [f"@u0_{i}" for i in range(300)], "no": ["r/roots"], "meh": ["meh", "@u2_0"]}
    table = audited(posts, camps)
    assert table["users"].to_dict() == {
        "300 accounts": 300,
        "r/roots": 20,
        "#meh": 20,
        "1 account": 1,
    }
    assert list(table["shift"].isna()) == [True, True, False, False]


def test_a_corpus_without_seeds_or_words_gives_empty_answers():
    posts = split_posts(corpus((3, *["the"] * 4)), CAMPS)
    assert list(audit.audit_seeds(posts, CAMPS, Tokenizer())["users"]) == [0] * 4
    assert audit.propose_seeds(posts, CAMPS).empty
    assert audit.concentration(posts, pd.Series(dtype="str")).empty


def test_proposals_skip_generic_tags_and_one_accounts_hobby():
    posts = corpus(
        (60, "#aye #Hooray #vote"),
        (40, "#aye"),
        (1, *["#aye #hobby"] * 500),
        (50, "#nay #boo #vote"),
        (50, "#nay"),
        (10, "#hooray"),
        (400, "#weather"),
    )
    table = audit.propose_seeds(split_posts(posts, CAMPS), CAMPS)
    assert table.iloc[:, :5].to_numpy().tolist() == [
        ["yes", "#hooray", 70, 60, 10],
        ["no", "#boo", 50, 50, 0],
    ]
    expected = fisher_exact([[60, 10], [41, 500]], alternative="greater").pvalue
    assert np.log(table.loc[0, "p_value"]) == pytest.approx(np.log(expected))


def test_tags_used_at_random_are_not_proposed():
    rng = np.random.default_rng(0)
    sides = rng.choice(["#aye", "#nay", "#weather"], 3000, p=[0.5, 0.05, 0.45])
    posts = corpus(*[(1, f"{side} #tag{rng.integers(100)}") for side in sides])
    assert audit.propose_seeds(split_posts(posts, CAMPS), CAMPS).empty


def test_concentration_by_hand():
    slogan = "Vote yes for a better town"
    posts = corpus(
        (1, slogan, f"@ann {slogan.upper()}! https://t.co/a", *["yes yes"] * 7, "RT @bo " + slogan),
        (1, slogan),
        (10, "hello"),
        (1, slogan),
        (1, slogan),
    )
    camp_of = pd.Series("yes", posts["author"].unique()).drop("u4_0")
    camp_of["u3_0"] = "no"
    table = audit.concentration(split_posts(posts, CAMPS), camp_of)
    assert list(table.loc["yes"]) == pytest.approx([12, 20, 18 / 20, 9 / 20, 2 / 20])
    assert list(table.loc["no"]) == [1, 1, 1, 1, 0]


@pytest.mark.real_data
def test_maga_is_flagged_among_the_2020_trump_seeds():
    biden = "bidenharris2020 votebluetosaveamerica voteblue dumptrump votehimout ridinwithbiden"
    trump = "trump2020 kag kag2020 trumptrain trumppence2020 4moreyears votered maga"
    posts = read_posts(prepare("us2020") / "posts.parquet")
    posts = posts[posts["time"] < pd.Timestamp("2020-11-04", tz="UTC")]
    table = audited(posts, {"biden": biden.split(), "trump": trump.split()})
    assert list(table.index[table["flagged"] & (table["camp"] == "trump")]) == ["#maga"]
    assert table["shift"].abs().idxmax() == "#maga"
