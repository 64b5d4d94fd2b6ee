import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tweetvote.errors import InputError
from tweetvote.tokens import Tokenizer
from tweetvote.topics.display import (
    by_coherence,
    chosen_topics,
    cloud_words,
    describe,
    examples,
    leans,
    main_themes,
    pages,
    sharing,
    strongest,
    summarise,
    titles,
)
from tweetvote.topics.selection import choose_k, score_topics, shared_words, topic_numbers


def test_shared_words_count_people_not_uses():
    tokens = Tokenizer().tokenize(["tax wall", "wall wall", "wall", "tax job", "tax job"])
    authors = ["ann", "ann", "ann", "bo", "cy"]
    assert shared_words(tokens, authors).tolist() == ["tax"]


def test_shared_words_name_only_public_accounts():
    tokens = Tokenizer().tokenize(["@ann @bbc tax"] * 3)
    assert shared_words(tokens, list("xyz"), ["@BBC"]).tolist() == ["@bbc", "tax"]


@pytest.mark.parametrize(
    ("n_posts", "expected"),
    [(0, [2]), (700, [2, 4, 6]), (2000, [5, 10, 15, 20]), (10**6, list(range(10, 101, 10)))],
)
def test_topic_numbers_grow_with_the_corpus(n_posts, expected):
    assert topic_numbers(n_posts) == expected


@pytest.mark.parametrize(
    ("curve", "expected"),
    [
        ({10: 0.0, 20: 0.5, 30: 0.91, 40: 1.0, 50: 0.97}, 30),
        ({40: 1.0, 30: 0.89, 20: 0.5, 10: 0.0}, 40),
        ({10: 0.9, 20: 0.5, 30: 0.4}, 20),  # ten topics are too few to show
        ({10: -0.2, 20: -0.2, 30: -0.2}, 20),
        ({2: 0.5, 4: 0.3, 6: 0.1}, 6),
        ({2: 0.1}, 2),
    ],
)
def test_k_is_where_the_curve_levels_off(curve, expected):
    assert choose_k(pd.Series(curve)) == expected


def test_scores_of_two_perfect_and_separate_topics():
    components = np.repeat(np.eye(2), 10, axis=1)
    scores = score_topics(components, components.T, sparse.csr_array(components))
    ones = dict.fromkeys(
        ["average", "average_low", "average_high", "c@10", "c@20", "c@30", "npmi"], 1
    )
    assert scores == pytest.approx({**ones, "pmi": np.log(2), "mixing": 0})


def test_describe_lists_the_likeliest_words_first():
    components = np.array([[1, 3, 2], [5, 0, 0]])
    assert describe(components, ["tax", "wall", "job"], 2) == ["wall, job", "tax, wall"]


def test_a_repeated_word_stays_in_the_most_coherent_cloud():
    weights = [[9, 5, 1, 0.01], [8, 0.01, 4, 2], [0.01] * 4]
    components = pd.DataFrame(weights, [7, 2, 4], ["tax", "wall", "job", "war"])
    clouds, removed = cloud_words(components, n_words=2)
    assert clouds == {7: {"tax": 9, "wall": 5}, 2: {"job": 4}, 4: {}}
    assert removed == {7: [], 2: ["tax"], 4: []}


def test_a_post_without_words_has_no_strongest_topic():
    shares = np.array([[0.2, 0.8], [0, 0], [0.6, 0.4]])
    table = strongest(shares, np.array([5, 0, 10]))
    assert table["topic"].tolist() == [2, pd.NA, 1]
    assert table["words_in_topic"].tolist() == pytest.approx([4, 0, 6])


def test_a_loud_camp_does_not_own_every_topic():
    table = leans(pd.DataFrame({"loud": [600, 300, 100], "quiet": [2, 3, 5]}))
    assert table["share_loud"].tolist() == pytest.approx([0.75, 0.5, 1 / 6])
    assert table["lean"].tolist() == ["loud", "neither", "quiet"]
    assert table["posts"].tolist() == [602, 303, 105]


def test_topics_are_numbered_from_the_most_coherent():
    table, order = by_coherence(np.array([[1, 2], [3, 4], [5, 6]]), np.array([1, 9, 1]), ["a", "b"])
    assert table["a"].to_dict() == {1: 3, 2: 1, 3: 5}
    assert order.tolist() == [1, 0, 2]


def test_the_topics_to_draw_and_their_pages():
    components = pd.DataFrame({"users": 10}, range(1, 21))
    lonely = components.assign(users=[9, 0, *[10] * 18])
    assert chosen_topics(lonely) == list(range(3, 15))
    assert chosen_topics(lonely[:13]) == [1, *range(3, 14)]
    assert pages(chosen_topics(components)) == [[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12]]
    assert pages(chosen_topics(components, [9, 2, 9])) == [[2, 9]]
    with pytest.raises(InputError, match="topic 21 of a community that has 20"):
        chosen_topics(components, [1, 21])


def test_examples_repeat_no_author_and_no_text():
    posts = pd.DataFrame(
        {
            "camp": "red",
            "topic": pd.array([1, 1, 1, 1, 1, None], "Int64"),
            "words_in_topic": [1, 9, 8, 7, 2, 0],
            "author": ["di", "ann", "ann", "bo", "cy", "ed"],
            "text": ["last", "best", "same author", "best", "next", ""],
        }
    )
    assert examples(posts, 2)["text"].tolist() == ["best", "next"]


def test_sharing_counts_topics_and_weighs_them_by_posts():
    matches = {"topic": [1, 2, 3], "posts": [60, 30, 10], "shared": [True, False, True]}
    table = sharing(pd.DataFrame({"camp": "red", "other_camp": "blue", **matches}))
    assert table.loc["red", "blue"].to_dict() == {"topics": 3, "shared": 2, "share_of_posts": 0.7}


def test_topics_are_summarised_by_their_users():
    components = {"yes": pd.DataFrame([[3, 1], [1, 3], [1, 1]], [1, 2, 3], ["oil", "tax"])}
    components["yes"].index.name = "topic"
    posts = pd.DataFrame({"camp": "yes", "topic": [1, 1, 1, 2, 2], "author": list("aaabc")})
    summary = summarise(components, posts, {"yes": {2: "Taxes"}}).loc["yes"]
    assert summary["posts"].tolist() == [3, 2, 0]
    assert titles(summary[:2]) == {1: "Topic 1 (1 user)", 2: "Topic 2: Taxes (2 users)"}
    assert main_themes(summary[:2]) == "“Taxes”; “oil, tax”"
