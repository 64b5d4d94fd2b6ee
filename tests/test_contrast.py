import math

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tweetvote import contrast
from tweetvote.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def topics(subjects, seed):
    """A sampled topic for each subject, half of it words that fill every topic."""
    rng, weights = np.random.default_rng(seed), 1 / np.arange(1, 31)
    rows = {
        10 + position: {
            f"{stem}{rank}": n
            for stem in (subject, "common")
            for rank, n in enumerate(rng.multinomial(300, weights / weights.sum()))
        }
        for position, subject in enumerate(subjects)
    }
    return pd.DataFrame.from_dict(rows, "index").sort_index().fillna(0) + 0.01


def test_planted_topics_match_across_vocabularies_and_common_words_match_nothing():
    subjects = {"a": ["tax", "war", "farm"], "b": ["guns", "tax"], "c": ["war", "art", "tax"]}
    table = contrast.match_topics({c: topics(s, ord(c)) for c, s in subjects.items()})
    assert len(table) == 2 * 8
    for row in table.itertuples():
        subject = subjects[row.camp][row.topic - 10]
        assert row.shared == (subject in subjects[row.other_camp])
        assert not row.shared or subjects[row.other_camp][row.other_topic - 10] == subject


def test_a_camp_matches_itself_whatever_the_scale_and_order():
    ours = topics(["tax", "war", "farm"], 0)
    table = contrast.match_topics({"a": ours, "b": 7 * ours.iloc[::-1, ::-1]})
    assert np.allclose(table["similarity"], 1) and table["topic"].equals(table["other_topic"])
    with pytest.raises(InputError, match="two or more topics"):
        contrast.match_topics({"a": ours, "b": ours[:1]})


def test_separating_words_by_hand_count_users_not_uses():
    words = ["apple", "turnip", "vote", "hobby"]
    rows = [[1, 0, 1, 0]] * 30 + [[0, 2, 1, 0]] * 9 + [[0, 1, 1, 999]]
    rows += [[5, 0, 1, 0]] * 5 + [[0, 1, 1, 0]] * 35 + [[1, 0, 0, 0]] * 50
    camps = pd.Series(["yes"] * 40 + ["no"] * 40 + [None] * 50)
    table = contrast.separating_words(sparse.csr_array(rows), camps, words).set_index("camp")
    assert table["word"].to_dict() == {"no": "turnip", "yes": "apple"}
    prior, all_priors = 0.1 * 35 / 2 + 0.01, 0.1 * 161 / 2 + 0.04
    ours, theirs = 30 + prior, 5 + prior
    log_odds = math.log(ours / (81 + all_priors - ours) / (theirs / (80 + all_priors - theirs)))
    z = log_odds / math.sqrt(1 / ours + 1 / theirs)
    assert list(table.loc["yes"].iloc[1:]) == pytest.approx([z, log_odds, 30, 0.75, 0.125])


def test_planted_words_lead_in_three_camps_in_any_order():
    rng, camp = np.random.default_rng(0), np.repeat([0, 1, 2], [600, 200, 100])
    counts = rng.poisson(0.1 + 0.6 * np.eye(40)[camp])
    camps = pd.Series(pd.Categorical.from_codes(camp, ["z", "y", "x"]))
    words = [f"w{i}" for i in range(40)]
    table = contrast.separating_words(sparse.csr_array(counts), camps, words, 1)
    assert table[["camp", "word"]].to_numpy().tolist() == [["z", "w0"], ["y", "w1"], ["x", "w2"]]
    turned = sparse.csr_array(counts[::-1, ::-1])
    pd.testing.assert_frame_equal(
        contrast.separating_words(turned, camps[::-1], words[::-1], 1), table
    )


def test_one_camp_separates_from_nothing_and_shapes_must_agree():
    counts, camps = sparse.csr_array(np.ones((4, 2))), pd.Series(["yes"] * 4)
    assert contrast.separating_words(counts, camps, ["a", "b"]).empty
    with pytest.raises(InputError, match="one row"):
        contrast.separating_words(counts, camps[:3], ["a", "b"])
