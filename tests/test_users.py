import pandas as pd

from tweetvote.labels import split_posts
from tweetvote.users import seed_camps, seed_free_users, user_table

CAMPS = {"yes": ["voteyes"], "no": ["voteno"]}
POSTS = split_posts(
    pd.DataFrame(
        [
            ("bo", "#voteno", False, "Old bio", None),
            ("bo", "RT @cy: tea", True, "New bio", "cy"),
            *[("bo", f"b{n}", False, None, None) for n in range(3)],
            ("ann", "#voteyes", False, None, None),
            *[("ann", f"a{n}", False, None, None) for n in range(4)],
            *[("cy", "tea", False, None, None)] * 4,
            ("echo", "RT @cy: tea", True, None, "cy"),
            (None, "by a deleted account", False, None, None),
        ],
        columns=["author", "text", "is_repost", "bio", "reposted_author"],
    ),
    CAMPS,
)


def test_one_row_for_each_author_of_an_original_post():
    users = user_table(POSTS)
    assert users.index.tolist() == ["ann", "bo", "cy"]
    assert users["bio"].tolist() == ["", "New bio", ""]
    assert users.loc["bo", ["texts", "reposts", "reposted"]].map(list).tolist() == [
        ["#voteno", "b0", "b1", "b2"],
        ["RT @cy: tea"],
        ["cy"],
    ]


def test_camps_line_up_with_the_training_users_who_keep_their_reposts():
    users = user_table(POSTS, "training")
    assert list(seed_camps(POSTS).items()) == [("ann", "yes"), ("bo", "no")]
    assert users["reposts"].map(len).to_dict() == {"ann": 0, "bo": 1}
    assert users.index.equals(seed_camps(POSTS).index)
    assert user_table(POSTS, "unseen").index.tolist() == ["cy"]


def test_bios_and_reposted_accounts_are_optional_and_so_are_users():
    bare = POSTS.drop(columns=["bio", "reposted_author"])
    assert user_table(bare)["bio"].tolist() == [""] * 3
    assert user_table(bare[bare["author"] == "ann"], "unseen").empty


def test_seed_free_users_need_four_posts_without_a_seed():
    assert seed_free_users(POSTS)["texts"].map(list).to_dict() == {"ann": ["a0", "a1", "a2", "a3"]}
