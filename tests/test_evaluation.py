import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar as exact_mcnemar
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

from tweetvote import evaluation
from tweetvote.evaluation import accuracy, balanced_accuracy, kappa, with_interval


def guesses(camps, n=200):
    """A classifier that is often right, and the truth."""
    rng = np.random.default_rng(len(camps))
    truth = rng.choice(len(camps), n, p=rng.dirichlet([5] * len(camps)))
    scores = rng.dirichlet([1] * len(camps), n) + 0.3 * np.eye(len(camps))[truth]
    table = pd.DataFrame(scores / 1.3, columns=camps).add_prefix("score_")
    table = table.assign(classifier="A", author=range(n), camp=np.take(camps, scores.argmax(1)))
    return table, pd.Series(np.take(camps, truth))


@pytest.mark.parametrize("camps", [["yes", "no"], ["c", "a", "b"]])
@pytest.mark.parametrize("n_unclassified", [0, 15])
@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_measures_agree_with_scikit_learn(camps, n_unclassified):
    table, truth = guesses(camps)
    table.loc[: n_unclassified - 1, table.columns.difference(["classifier", "author"])] = np.nan
    row = evaluation.score_classifiers(table[::-1], truth).loc["A"]
    called, scores = table["camp"].fillna("none"), table.filter(like="score_")
    expected = {
        "n": 200,
        "accuracy": metrics.accuracy_score(truth, called),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, called),
        "kappa": metrics.cohen_kappa_score(truth, called),
        "auc": metrics.roc_auc_score(pd.get_dummies(truth)[camps], scores.fillna(1 / len(camps))),
    }
    per_camp = metrics.precision_recall_fscore_support(truth, called, labels=camps)
    for measure, values in zip(["precision", "recall", "f1"], per_camp[:3], strict=True):
        expected |= {f"{measure}_{camp}": value for camp, value in zip(camps, values, strict=True)}
    assert row[list(expected)].to_dict() == pytest.approx(expected)


def test_users_whose_truth_is_no_camp_are_left_out():
    table, truth = guesses(["yes", "no"])
    truth = truth.mask(truth.index < 10, "neither")[:50]
    assert evaluation.score_classifiers(table, truth).loc["A", "n"] == 40
    assert evaluation.confusion(truth, table["camp"][:50], ["yes", "no"]).sum() == 40


def test_always_naming_the_larger_camp_is_chance():
    table = np.array([[70, 0, 0], [30, 0, 0]])
    assert (accuracy(table), balanced_accuracy(table), kappa(table)) == (0.7, 0.5, 0)


def test_intervals_agree_with_statsmodels_on_many_users():
    table = np.array([[600, 100, 0], [80, 220, 0]])
    _, *ours = with_interval(accuracy, table).values()
    assert ours == pytest.approx(proportion_confint(820, 1000, method="wilson"), abs=0.003)
    theirs = cohens_kappa(table[:, :2])
    assert list(with_interval(kappa, table).values()) == pytest.approx(
        [theirs.kappa, theirs.kappa_low, theirs.kappa_upp], abs=0.005
    )


@pytest.mark.parametrize("n", [40, 400])
@pytest.mark.parametrize(
    ("measure", "true"), [(accuracy, 0.84), (balanced_accuracy, 0.8), (kappa, 0.252 / 0.412)]
)
def test_intervals_cover_the_truth_95_times_in_100(measure, true, n):
    tables = np.random.default_rng(n).multinomial(n, [0.63, 0.07, 0, 0.09, 0.21, 0], 300)
    intervals = [with_interval(measure, table.reshape(2, 3)).values() for table in tables]
    assert 0.91 < np.mean([low <= true <= high for _, low, high in intervals]) < 0.99


def test_a_perfect_score_on_few_users_claims_no_certainty():
    value, low, high = with_interval(accuracy, np.array([[10, 0, 0], [0, 10, 0]])).values()
    assert value == high == 1
    assert low <= 0.9


def outcomes(only_first, only_second):
    counts = [only_first, only_second, 5, 3]
    return np.repeat([True, False, True, False], counts), np.repeat(
        [False, True, True, False], counts
    )


def test_mcnemar_by_hand():
    # Of the 256 ways for 8 disagreements to fall, 2 are more lopsided than 1 to 7, and 16 as much.
    assert evaluation.mcnemar(*outcomes(1, 7)) == pytest.approx((2 + 16 / 2) / 256)
    assert evaluation.mcnemar(*outcomes(0, 0)) == evaluation.mcnemar(*outcomes(4, 4)) == 1


@pytest.mark.parametrize(("fewer", "more"), [(2, 9), (30, 45), (400, 480)])
def test_mid_p_lies_halfway_between_two_exact_tests(fewer, more):
    exact = [exact_mcnemar([[5, fewer - n], [more + n, 3]]).pvalue for n in (0, 1)]
    for pair in (outcomes(fewer, more), outcomes(more, fewer)):
        assert evaluation.mcnemar(*pair) == pytest.approx(np.mean(exact))


def test_classifiers_are_paired_by_user():
    right = dict(zip("AB", outcomes(1, 7), strict=True))
    rows = [(name, n, "yes" if ok else "no") for name in right for n, ok in enumerate(right[name])]
    table = pd.DataFrame(rows, columns=["classifier", "author", "camp"])
    table = table.drop(index=1).sample(frac=1, random_state=0)  # A missing row is an error too.
    found = evaluation.mcnemar_against(table, pd.Series("yes", range(16)), "B")
    assert found.to_dict() == pytest.approx({"A": 10 / 256})
