import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from tweetvote import shares
from tweetvote.errors import InputError
from tweetvote.shares.correction import Correction

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CAMPS = ["yes", "no", "maybe"]
CORRECTED = ["corrected", "corrected_low", "corrected_high"]


def score(camp, n_camps, rng, signal=1.5):
    """A classifier that leans to the first camp."""
    logits = rng.normal(size=(len(camp), n_camps)) + signal * np.eye(n_camps)[camp]
    return softmax(logits + 0.5 * np.eye(n_camps)[0], axis=1)


def crowd(sizes, seed=0, signal=1.5):
    """Scores and true camps for so many users of each camp."""
    camps, camp = CAMPS[: len(sizes)], np.repeat(range(len(sizes)), sizes)
    authors = pd.Index([f"u{i:05}" for i in range(len(camp))], dtype="str")
    scores = score(camp, len(sizes), np.random.default_rng(seed), signal)
    return pd.DataFrame(scores, authors, camps), pd.Series(np.array(camps)[camp], authors)


def calls(yes, no):
    return pd.DataFrame([[1.0, 0.0]] * yes + [[0.0, 1.0]] * no, columns=CAMPS[:2])


def test_the_correction_by_hand():
    held_out = pd.concat([calls(900, 100), calls(200, 800)], ignore_index=True)
    truth = pd.Series(["yes"] * 1000 + ["no"] * 1000)
    row = shares.estimate(calls(620, 380), held_out, truth).loc["yes"]
    assert row["counted"] == 0.62
    assert row["corrected"] == pytest.approx((0.62 - 0.2) / (0.9 - 0.2))
    error = np.sqrt((0.62 * 0.38 + 0.6**2 * 0.9 * 0.1 + 0.4**2 * 0.2 * 0.8) / 1000) / 0.7
    assert row["corrected_high"] - row["corrected_low"] == pytest.approx(3.92 * error, rel=0.05)


@pytest.mark.parametrize("sizes", [(200, 800), (100, 600, 300)])
def test_the_correction_is_quapys(sizes):
    from quapy.method.aggregative import CC, PACC
    from sklearn.linear_model import LogisticRegression

    (unseen, _), (held_out, truth) = crowd(sizes, 1), crowd([400] * len(sizes))
    camp = truth.map(CAMPS.index).to_numpy()
    # Only QuaPy's aggregation is run; the classifier just tells it the classes.
    classes = LogisticRegression().fit(held_out.to_numpy(), camp)
    pacc = PACC(classes, fit_classifier=False, val_split=None)
    pacc.aggregation_fit(held_out.to_numpy(), camp)
    ours = shares.estimate(unseen, held_out, truth)
    assert ours["corrected"].to_numpy() == pytest.approx(pacc.aggregate(unseen.values), abs=1e-3)
    counted = CC(classes, fit_classifier=False).aggregate(unseen.values.argmax(axis=1))
    assert ours["counted"].to_numpy() == pytest.approx(counted)


@pytest.mark.parametrize(
    ("true", "n_known", "n_unseen"),
    [((0.2, 0.8), 80, 2000), ((0.5, 0.5), 2000, 60), ((0.1, 0.3, 0.6), 200, 300)],
)
def test_intervals_cover_a_planted_share_and_are_no_wider_than_needed(true, n_known, n_unseen):
    rng, n_camps, rows = np.random.default_rng(0), len(true), []
    for trial in range(400):
        known = [score(np.full(n_known, camp), n_camps, rng) for camp in range(n_camps)]
        unseen = score(rng.choice(n_camps, n_unseen, p=true), n_camps, rng)
        rows.append(Correction(known, trial, n_draws=1000).correct(unseen)[:, 0])
    share, low, high = np.transpose(rows)
    assert np.mean((low <= true[0]) & (true[0] <= high)) >= 0.9
    assert np.mean(high - low) < 4.5 * share.std()
    assert share.mean() == pytest.approx(true[0], abs=0.015)


def test_a_share_beyond_what_any_mix_gives_is_clipped_but_not_certain():
    row = shares.estimate(calls(500, 0), *crowd([300, 300])).loc["yes"]
    assert row["corrected_low"] < 0.97 and row["corrected"] == row["corrected_high"] == 1


def test_order_and_unclassified_users_change_nothing():
    (unseen, _), (held_out, truth) = crowd([50, 90, 70], 1), crowd([300] * 3)
    expected = shares.estimate(unseen, held_out, truth)
    unseen.loc["silent"], held_out.loc["silent"], truth["silent"] = np.nan, np.nan, "no"
    found = shares.estimate(unseen[::-1], held_out.iloc[::-1, ::-1], truth.sample(frac=1))
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
    assert list(found.index) == CAMPS


@pytest.mark.parametrize(
    ("sizes", "signal", "cause"),
    [
        ((0, 0), 2, "'yes' has 0"),
        ((500, 19), 2, "'no' has 19"),
        ((3000, 3000), 0.3, "too weak"),
        ((25, 25), 0.9, "more labelled users"),
    ],
)
def test_a_share_is_refused_with_a_reason(sizes, signal, cause):
    held_out, truth = crowd(sizes, signal=signal)
    assert cause in shares.why_not(held_out, truth)
    table = shares.estimate(calls(3, 1), held_out, truth)
    assert table[CORRECTED].isna().all(axis=None) and list(table["counted"]) == [0.75, 0.25]


def test_two_camps_that_score_alike_are_refused_however_clear_the_third():
    held_out, truth = crowd([400, 400, 400], signal=3)
    assert shares.why_not(held_out, truth) is None
    truth.iloc[400:] = ["no", "maybe"] * 400
    assert "'no' from 'maybe'" in shares.why_not(held_out, truth)


def test_nobody_to_count_gives_no_share():
    assert shares.estimate(calls(0, 0), *crowd([300, 300])).isna().all(axis=None)


def test_bad_scores_are_refused():
    held_out, truth = crowd([50, 50])
    with pytest.raises(InputError, match="probabilities"):
        shares.estimate(np.log(held_out), held_out, truth)
    with pytest.raises(InputError, match="same camps"):
        shares.estimate(held_out.rename(columns={"no": "nay"}), held_out, truth)
    with pytest.raises(InputError, match="'nay'"):
        shares.why_not(held_out, truth.replace("no", "nay"))
    with pytest.raises(InputError, match="one row"):
        shares.decide(pd.concat([held_out, held_out]))


def test_decide():
    scores = pd.DataFrame({"yes": [0.9, np.nan, 0.6, 0.2], "no": [0.1, np.nan, 0.4, 0.8]})
    assert list(shares.decide(scores)) == ["yes", "unclassified", "undecided", "no"]
    assert list(shares.decide(scores, 0)) == ["yes", "unclassified", "yes", "no"]
    assert list(shares.decide(scores[1:2])) == ["unclassified"]
    with pytest.raises(InputError, match="between 0 and 1"):
        shares.decide(scores, 70)
    with pytest.raises(InputError, match="another name"):
        shares.decide(scores.rename(columns={"no": "undecided"}))


def test_groups_count_a_user_once_and_match_the_estimate():
    (unseen, _), known = crowd([100, 100, 100], 1), crowd([300] * 3)
    members = {"a": unseen.index[:150], "b": unseen.index[100:], "few": unseen.index[:99]}
    parts = [pd.Series(name, users) for name, users in members.items()]
    groups = pd.concat([*parts, *parts, pd.Series({"stranger": "few", "u00000": None})])
    table = shares.by_group(unseen, groups, *known)
    assert table.groupby("group")["users"].first().to_dict() == {"a": 150, "b": 200}
    assert np.allclose(table.groupby("group")[["counted", "corrected"]].sum(), 1)
    expected = shares.estimate(unseen[100:], *known)
    assert np.allclose(table.loc[table["group"] == "b", expected.columns], expected)
    assert list(shares.by_group(unseen, groups, *known, min_users=999)) == list(table)


def rated_crowd(n_rated, seed=0):
    unseen, truth = crowd([900, 600], seed)
    truth[(unseen["yes"] - 0.5).abs() < 0.1] = "neither"
    return unseen, truth, truth.sample(n_rated, random_state=seed)


def test_prediction_powered_is_ppi_pythons_with_the_rule_of_three():
    from ppi_py import ppi_mean_ci

    unseen, _, verdicts = rated_crowd(200)
    table = shares.prediction_powered(unseen, verdicts)
    for camp in unseen:
        rated, others = unseen.loc[verdicts.index, camp], unseen[camp].drop(verdicts.index)
        said = (verdicts == camp).to_numpy(float)
        low, high = np.ravel(ppi_mean_ci(said, rated.to_numpy(), others.to_numpy(), alpha=0.05))
        middle, margin = (low + high) / 2, np.hypot((high - low) / 2, 3 / 200)
        assert list(table.loc[camp]) == pytest.approx([middle, middle - margin, middle + margin])
    assert table["share"].sum() == pytest.approx(1)


def test_prediction_powered_covers_every_answer():
    hits = []
    for seed in range(100):
        unseen, truth, verdicts = rated_crowd(60, seed)
        table = shares.prediction_powered(unseen, verdicts)
        true = truth.value_counts(normalize=True)[table.index]
        hits.append(true.between(table["share_low"], table["share_high"]))
    assert (pd.DataFrame(hits).mean() >= 0.9).all()


def test_prediction_powered_at_the_edges():
    unseen, truth = crowd([30, 10])
    unseen.iloc[0] = np.nan
    everyone = shares.prediction_powered(unseen, truth)
    assert list(everyone["share"]) == [0.75, 0.25, 0]
    assert everyone.loc["neither", "share_high"] == pytest.approx(3 / 40)
    assert shares.prediction_powered(unseen, truth[:0]).isna().all(axis=None)
    with pytest.raises(InputError, match="'nay'"):
        shares.prediction_powered(unseen, truth.replace("no", "nay"))


def test_the_stress_test_finds_the_bias_of_counting():
    held_out, truth = crowd([800, 800])
    table = shares.stress_test(held_out, truth).set_index("true_share")
    says_yes = (held_out["yes"] > 0.5).groupby(truth).mean()
    bias = 0.1 * says_yes["yes"] + 0.9 * says_yes["no"] - 0.1
    assert table.loc[0.1, "counted_error"] == pytest.approx(bias, abs=0.005)
    assert table["corrected_error"].mean() < table["counted_error"].mean() / 2
    assert len(table) == 9 and table["coverage"].between(0.9, 0.99).all()
    assert list(shares.stress_test(*crowd([800, 39]))) == ["true_share", *table]
    assert shares.stress_test(*crowd([800, 39])).empty


def test_the_stress_test_does_not_flatter_a_classifier_that_says_nothing(monkeypatch):
    monkeypatch.setattr(shares.checks, "N_TRIALS", 10)
    held_out, truth = crowd([100, 100])
    table = shares.stress_test(held_out * 0 + 0.5, truth)
    assert table["corrected_error"].iloc[0] == pytest.approx(0.4, abs=0.05)


def test_the_calibration_curve_weights_camps_equally():
    yes = np.array([0.95] * 9 + [0.05] * 3 + [0.95, 0.05, 0.05, 0.05])
    scores, truth = pd.DataFrame({"yes": yes, "no": 1 - yes}), pd.Series(["yes"] * 12 + ["no"] * 4)
    curve = shares.calibration_curve(scores, truth).set_index("camp").loc["yes"]
    assert np.allclose(curve, [[0.05, 0.25, 6], [0.95, 0.75, 10]])
    assert shares.calibration_curve(scores[:12], truth).empty


def test_against_result_uses_the_votes_for_the_camps():
    unseen, _ = crowd([150, 150])
    groups = pd.Series(["north", "south", "abroad"] * 100, unseen.index)
    table = shares.by_group(unseen, groups, *crowd([300, 300]))
    votes = [("north", "yes", 30), ("north", "no", 10), ("north", "void", 60), ("south", "no", 5)]
    results = pd.DataFrame(votes, columns=["group", "camp", "votes"])
    found = shares.against_result(table, results, "yes")
    assert list(found) == ["group", "users", "counted", "corrected", "low", "high", "result"]
    assert found.set_index("group")["result"].to_dict() == {"north": 0.75, "south": 0}
    assert shares.against_result(table[:0], results, "yes").empty
    with pytest.raises(InputError, match="no camp 'yes'"):
        shares.against_result(table, results.replace("yes", "Yes"), "yes")
