import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetvote.errors import InputError
from tweetvote.labels import (
    label_users,
    listed_activity,
    seed_table,
    seed_uses,
    seed_words,
    split_posts,
)

CAMPS = {"yes": ["voteyes", "#YesScotland"], "no": ["voteno"]}


def posts_of(**authors):
    rows = [(author, text) for author, texts in authors.items() for text in texts]
    return pd.DataFrame(rows, columns=["author", "text"])


def test_one_camp_labels_and_mixing_does_not():
    posts = posts_of(
        ann=["#voteyes", "#yesscotland", "tea"],
        bo=["#voteno"],
        in_one_post=["#voteyes or #voteno"],
        only_once=["#voteyes"] * 9 + ["#voteno"],
        silent=["tea"],
    )
    assert label_users(posts, CAMPS).to_dict() == {"ann": "yes", "bo": "no"}


def test_reposts_neither_label_nor_mix():
    posts = posts_of(ann=["#voteyes", "RT @bo: #voteno"], bo=["RT @ann: #voteyes"], cy=["#voteno"])
    assert label_users(posts, CAMPS).to_dict() == {"ann": "yes", "cy": "no"}
    marked = posts.assign(is_repost=[False, True, True, True])
    assert label_users(marked, CAMPS).to_dict() == {"ann": "yes"}


@pytest.mark.parametrize(
    ("text", "is_seed"),
    [
        ("#VOTEYES", True),
        ("(#VoteYes), really", True),
        ("#indyref#voteyes", True),
        ("＃ｖｏｔｅｙｅｓ", True),
        ("#voteyes❤️", True),
        ("voteyes", False),
        ("@voteyes", False),
        ("#voteyes2014", False),
        ("#voteyes_not", False),
        ("#dontvoteyes", False),
        ("#voteyesé", False),
        ("https://a.example/#voteyes", False),
    ],
)
def test_only_whole_hashtags_count_in_any_case(text, is_seed):
    assert label_users(posts_of(ann=[text]), CAMPS).tolist() == ["yes"] * is_seed


def test_three_camps_in_three_scripts():
    camps = {"tr": ["hayır"], "hi": ["भारत"], "el": ["όχι"]}
    posts = posts_of(a=["#HAYIR"], b=["#भारत"], c=["#ΌΧΙ"], d=["#भारत #όχι"], e=["#भारतीय"])
    assert label_users(posts, camps).to_dict() == {"a": "tr", "b": "hi", "c": "el"}


def test_accounts_and_subreddits_are_seeds_too():
    camps = {"yes": ["@Ann", "@cy"], "no": ["/r/Union", "voteno"]}
    posts = posts_of(ann=["tea"], bo=["tea"], cy=["#voteno"], di=["ask @ann in r/union"])
    posts["subreddit"] = [None, "UNION", None, "cats"]
    assert label_users(posts, camps).to_dict() == {"ann": "yes", "bo": "no"}
    assert seed_words(camps) == ("union", "voteno")
    assert split_posts(posts, camps)["has_seed"].tolist() == [False, True, True, False]


def test_a_post_uses_each_seed_once():
    posts = posts_of(ann=["tea", "#voteno #VoteNo #voteyes"]).set_axis([7, 7])
    uses = seed_uses(posts, CAMPS)[["post", "author", "seed", "camp"]]
    assert uses.values.tolist() == [[1, "ann", "#voteno", "no"], [1, "ann", "#voteyes", "yes"]]


@pytest.mark.parametrize(
    ("camps", "message"),
    [
        ({"yes": ["a"]}, "two or more camps"),
        ({"yes": ["a"], "no": []}, "'no' needs a list"),
        ({"yes": ["a"], "no": "voteno"}, "'no' needs a list"),
        ({"yes": ["#Vote"], "no": ["vote"]}, "#vote is a seed of both 'yes' and 'no'"),
        ({"yes": ["a"], "no": ["vote no"]}, "'vote no' is not one hashtag"),
    ],
)
def test_bad_seeds_are_named(camps, message):
    with pytest.raises(InputError, match=message):
        seed_table(camps)


CORPUS = posts_of(
    labelled=["#voteyes", "tea", "RT @x: tea"],
    four=["Vote!", "#VOTE", "the debates", "debate", "tea"],
    three=["vote"] * 3 + ["devoted", "RT @x: vote"],
    mixer=["#voteyes", "#voteno", "vote", "vote"],
)


def test_unseen_users_have_four_original_posts_about_the_vote():
    split = split_posts(CORPUS, CAMPS, ["vote", "debate*"])
    assert split.groupby(["dataset", "author"]).size().to_dict() == {
        ("training", "labelled"): 2,
        ("unseen", "four"): 4,
        ("unseen", "mixer"): 4,
        ("other", "labelled"): 1,
        ("other", "three"): 4,
    }


def test_without_keywords_every_post_counts():
    split = split_posts(CORPUS, CAMPS)
    assert split["text"].tolist() == CORPUS["text"].tolist()
    assert set(split.query("dataset == 'unseen'")["author"]) == {"four", "three", "mixer"}
    stricter = split_posts(CORPUS, CAMPS, min_posts=5)
    assert set(stricter.query("dataset == 'unseen'")["author"]) == {"four"}


def test_posts_without_an_author_are_nobody():
    posts = pd.DataFrame({"author": pd.array([None] * 5, "str"), "text": "#voteyes"})
    assert set(split_posts(posts, CAMPS)["dataset"]) == {"other"}


def test_bot_check_counts_listed_accounts_and_their_posts():
    split = split_posts(CORPUS, CAMPS, ["vote", "debate*"])
    assert listed_activity(split, {"four", "mixer", "three", "absent"}).to_dict("index") == {
        "training": {"accounts": 0, "posts": 0},
        "unseen": {"accounts": 2, "posts": 8},
    }


ROW = st.tuples(
    st.sampled_from("uvw"), st.lists(st.sampled_from(["#a", "#B", "#c", "#ab", "a"])), st.booleans()
)


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(st.lists(ROW, min_size=1, max_size=8))
def test_labels_agree_with_sets_in_any_order_of_rows(rows):
    used = {author: set() for author, _, _ in rows}
    for author, words, is_repost in rows:
        used[author] |= set() if is_repost else {w[1:].lower() for w in words} & set("abc")
    expected = sorted((author, *camps) for author, camps in used.items() if len(camps) == 1)
    posts = pd.DataFrame(rows, columns=["author", "text", "is_repost"])
    posts["text"] = posts["text"].map(" ".join)
    for ordered in (posts, posts[::-1]):
        assert list(label_users(ordered, {c: [c] for c in "abc"}).items()) == expected
