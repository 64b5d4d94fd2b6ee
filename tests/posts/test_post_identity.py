"""Each post once, each person under one name."""

import pandas as pd
import pytest

from tweetvote.errors import InputError
from tweetvote.posts import read_export, read_posts

ID = "1344800117571260417"


def table(*rows):
    """Rows of id, author, author id, day and text."""
    frame = pd.DataFrame(rows, columns=["id", "author", "user_id", "time", "text"])
    return frame.assign(time="2020-10-1" + frame.time.astype(str))


def read(*rows):
    posts = read_posts(table(*rows))
    pd.testing.assert_frame_equal(read_posts(table(*reversed(rows))), posts)
    assert posts.id.is_unique
    return posts


@pytest.mark.parametrize("rounded", ["9.06E+17", "9,06E+17", "906000000000000000", 9.06e17])
def test_rounded_ids_merge_no_users_and_drop_no_post(rounded):
    posts = read(*((rounded, name, rounded, 1, text) for name in ("ann", "bob") for text in "xy"))
    assert posts.author.tolist() == ["ann", "ann", "bob", "bob"]


def test_ids_cut_to_fifteen_digits_prove_nothing():
    cut = "1344800117571260000"
    posts = read((cut, "ann", cut, 1, "x"), (cut, "bob", cut, 1, "x"), (cut, "bob", cut, 1, "y"))
    assert posts.author.tolist() == ["ann", "bob", "bob"]


def test_ids_saved_as_numbers_in_a_workbook_prove_nothing(tmp_path):
    rows = [("ann", "x"), ("bob", "x"), ("bob", "y")]
    frame = table(*((int(ID) + n, a, int(ID) + ord(a[0]), 1, t) for n, (a, t) in enumerate(rows)))
    frame.to_excel(tmp_path / "posts.xlsx", index=False, engine="xlsxwriter")
    assert read_posts(tmp_path).author.tolist() == ["ann", "bob", "bob"]


def test_an_exact_id_that_a_float_could_hold_stays_sound_among_others():
    even = str(2**60)
    posts = read(
        (even, "ann", None, 1, "a…"), (even, "ann", None, 1, "ab"), (ID, "b", None, 2, "c")
    )
    assert posts.id.tolist() == [even, ID]


def test_rounded_author_ids_without_handles_are_refused():
    with pytest.raises(InputError, match=r"rounded, such as 9\.06E\+17"):
        read(("1", None, "9.06E+17", 1, "x"))


def test_handles_stand_in_where_the_named_author_column_was_rounded():
    frame = table(("1", "ann", "9.06E+17", 1, "x"), ("2", "bob", "9.06E+17", 1, "y"))
    assert read_posts(frame, columns={"author": "user_id"}).author.tolist() == ["ann", "bob"]


def test_row_numbers_that_restart_drop_no_post():
    posts = read(("1", "ann", "1", 1, "x"), ("1", "ann", "1", 2, "y"), ("1", "bob", "1", 3, "z"))
    assert posts.author.tolist() == ["ann", "ann", "bob"]


def test_the_fullest_copy_wins():
    cut, full = "RT @somebody: Vote on Thursday #ye…", "Vote on Thursday #yes"
    posts = read((ID, "ann", None, 1, cut), (ID, "ann", None, 1, full))
    assert posts[["id", "text", "reposted_author"]].values.tolist() == [[ID, full, "somebody"]]
    assert posts.is_repost[0]


def test_a_copy_with_a_rounded_id_or_none_yields_to_the_exact_one():
    posts = read(*((each, "ann", None, 1, "x") for each in ("1.34E+18", ID, None)))
    assert posts.id.tolist() == [ID]


def test_the_same_words_under_two_sound_ids_are_two_posts():
    assert len(read(("1", "ann", None, 1, "x"), ("2", "ann", None, 1, "x"))) == 2


def test_made_up_id_does_not_depend_on_other_posts():
    post = (None, "ann", None, 2, "x")
    assert read(post).id[0] == read((None, "bob", None, 1, "y"), post).id[1]


def test_one_person_across_renames_and_files_without_handles():
    posts = read(
        ("1", "old", "7000001", 1, "a"),
        ("2", "New", "7000001", 2, "b"),
        ("3", None, "7000001", 3, "c"),
        ("4", "old", None, 4, "d"),
        ("5", None, "7000002", 5, "RT @Old: a"),
    )
    assert posts.author.tolist() == ["new"] * 4 + ["7000002"]
    assert posts.reposted_author[4] == "new"


def test_a_shared_post_links_a_handle_to_an_id():
    posts = read(
        (ID, "ann", None, 1, "a"), (ID, None, "7000001", 1, "a"), ("2", None, "7000001", 2, "b")
    )
    assert posts.author.tolist() == ["ann", "ann"]


def test_a_handle_that_changed_hands_is_two_people():
    posts = read(("1", "ann", "7000001", 1, "a"), ("2", "ann", "7000002", 2, "b"))
    assert posts.author.tolist() == ["7000001", "ann"]


def test_words_for_nothing_are_handles_but_deleted_accounts_are_nobody():
    handles = ["NA", "null", "None", "nan"]
    rows = [(None, name, None, 1, "x") for name in handles]
    rows += [("1", "[deleted]", None, 2, "x"), ("2", "REDACTED", "REDACTED", 2, "y")]
    export = read_export(table(*rows, ("3", "NA", "NA", 2, "z")))
    assert export.posts.author.dropna().tolist() == ["na", "nan", "none", "null"]
    assert export.skipped == {"no author": 3}
