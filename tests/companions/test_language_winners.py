import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss

from tweetvote.companions import winners
from tweetvote.errors import InputError
from tweetvote.plots import language as plots


def races(n=200, seed=0):
    """Two to a race, won by incumbency and by a hidden quality that the ties reveal."""
    rng = np.random.default_rng(seed)
    race, quality = np.arange(2 * n) // 2, rng.normal(size=2 * n)
    incumbent = np.tile([1.0, 0.0], n)
    strength = pd.Series(quality + 0.7 * incumbent)
    won = strength == strength.groupby(race).transform("max")
    noise = pd.Series(rng.normal(size=2 * n)).mask(rng.random(2 * n) < 0.1)
    families = {
        "background": pd.DataFrame({"incumbent": incumbent, "same party": np.nan}),
        "content": pd.DataFrame({"noise": noise}),
        "structure": pd.DataFrame({"ties": quality}),
    }
    return families, pd.DataFrame({"race": race, "won": won * 1.0, "party": "Red"})


def test_a_planted_effect_is_found_and_noise_is_not():
    families, contenders = races()
    table = winners.compare(families, contenders)
    by_rule = (families["background"]["incumbent"] == contenders["won"]).mean()
    assert table.loc["background", "accuracy"] == pytest.approx(by_rule)
    assert table.loc["background + structure", "gain_low"] > 0
    assert table.loc["background + content", "gain_low"] <= 0
    assert table.loc["ties", "weight"] > 5 * abs(table.loc["noise", "weight"])
    assert "same party" not in table.index
    gains = plots.winners(table.loc[["background", winners.FULL]]).axes[1].lines[0].get_xdata()
    np.testing.assert_allclose(gains, [np.nan, 100 * table.loc[winners.FULL, "gain"]])
    assert f"structure {table.loc[winners.FULL, 'accuracy']:.0%}" in winners.summary(
        table, contenders
    )


def test_no_chance_depends_on_the_outcome_of_its_own_race():
    families, contenders = races(30)
    ties, race = families["structure"].to_numpy(), contenders["race"].to_numpy()
    won = contenders["won"].to_numpy(int)
    models = {"ties": np.array([True])}
    before = winners.held_out(ties, models, won, race)["ties"]
    for changed in (0, 7, 29):
        after = winners.held_out(ties, models, np.where(race == changed, 1 - won, won), race)[
            "ties"
        ]
        assert np.array_equal(before[race == changed], after[race == changed])
        assert not np.allclose(before, after)


def test_intervals_count_races_not_candidates():
    won, race = np.tile([1, 0], 400), np.arange(800) // 2
    chance = abs(np.where(race < 300, won, 1 - won) - 0.1)
    table = winners.score({"some": chance, "perfect": won * 1.0}, won * 1.0, won, race)
    row = table.loc["some"]
    assert row[["accuracy", "gain"]].tolist() == [0.75, -0.25]
    assert row["brier"] == pytest.approx(brier_score_loss(won, chance))
    margin = 1.96 * np.sqrt(0.75 * 0.25 / 400)
    assert row["accuracy_high"] - row["accuracy_low"] == pytest.approx(2 * margin, rel=0.1)
    assert table.loc["perfect", "accuracy_low"] < 1


def test_it_takes_enough_winners_and_losers_from_major_parties():
    candidates = races(10)[1]
    assert winners.why_not(winners.contenders(candidates, ["Red"])) == ""
    assert "losers from 0" in winners.why_not(candidates.assign(won=1.0))
    candidates.loc[:1, "party"] = "Pirate"
    assert "winners from 9" in winners.why_not(winners.contenders(candidates, ["Red"]))


def test_without_any_background_the_rest_is_still_tested():
    families, contenders = races(40)
    families["background"]["incumbent"] = np.nan
    table = winners.compare(families, contenders)
    assert table.loc["background", "accuracy"] == 0.5
    assert table.loc["background + structure", "accuracy"] > 0.6
    with pytest.raises(InputError, match="No variable differs"):
        winners.compare({"background": families["background"]}, contenders)


def test_activity_is_counted_by_hand():
    texts = ["@bo hi #a #b https://example.org/#c", "RT @bo: #d", "plain"]
    posts = pd.DataFrame({"author": "al", "text": texts, "is_repost": [False, True, False]})
    found = np.expm1(winners.activity(posts, pd.DataFrame({"followers": [9, 0]}, ["al", "bo"])))
    counts = {"posts": 3, "reposts": 1, "replies": 1, "hashtags": 2, "mentions": 1, "links": 1}
    assert found.loc["al"].to_dict() == pytest.approx(counts | {"followers": 9})
    assert not found.loc["bo"].any()


def test_content_takes_each_candidates_own_party():
    from_parties = pd.DataFrame({"Red": [1.0, 2, 3], "Blue": [4.0, 5, 6]})
    found = winners.content(from_parties["Red"], from_parties, pd.Series(["Red", "Blue", "Pirate"]))
    np.testing.assert_equal(found["KL from party"].to_numpy(), [1, 5, np.nan])
