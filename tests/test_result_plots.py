import datetime
import itertools

import numpy as np
import pandas as pd
import pytest
from test_plots import AWKWARD, shown_texts, words_of

from tweetvote import plots

pytestmark = pytest.mark.filterwarnings("error")

CAMPS = ["yes", "no"]
WEEKS = pd.date_range("2016-08-01", periods=8, freq="7D")
EVENTS = {"Election day": datetime.date(2016, 9, 23)}


def grouped(groups, camps=CAMPS, corrected=True):
    table = pd.MultiIndex.from_product([groups, camps], names=["group", "camp"]).to_frame(False)
    counted = np.linspace(0.1, 0.8, len(table))
    share = counted + (0.05 if corrected else np.nan)
    return table.assign(
        users=100 + table.index // len(camps),
        counted=counted,
        corrected=share,
        corrected_low=share - 0.1,
        corrected_high=share + 0.1,
    )


def versus(corrected=True):
    table = grouped(range(5), ["yes"], corrected)
    table = table.rename(columns={"corrected_low": "low", "corrected_high": "high"})
    return table.assign(result=table["counted"] + 0.08)


def errors(camp):
    true = np.arange(1, 10) / 10
    values = {"counted_error": true / 4, "corrected_error": 0.02, "coverage": 1 - true / 3}
    return pd.DataFrame({"true_share": true, **values, "camp": camp})


def curve(camps):
    rows = [(camp, p, p**2, 40) for camp in camps for p in (0.05, 0.5, 0.95)]
    return pd.DataFrame(rows, columns=["camp", "predicted", "observed", "users"])


def words(camps):
    rows = [(camp, word, 9.0 - i) for camp in camps for i, word in enumerate(AWKWARD[:3])]
    return pd.DataFrame(rows, columns=["camp", "word", "z"])


FIGURES = {
    "shares": lambda: plots.shares(grouped([0], AWKWARD).set_index("camp")),
    "time": lambda: plots.shares_over_time(grouped(WEEKS, AWKWARD), EVENTS),
    "one day": lambda: plots.shares_over_time(grouped([WEEKS[0].date()], AWKWARD[:2], False), {}),
    "groups": lambda: plots.shares_by_group(grouped(AWKWARD, AWKWARD[:5])),
    "result": lambda: plots.shares_against_result(
        versus(), "$x^$ " + AWKWARD[2], ["$x^$ " + AWKWARD[2]]
    ),
    "errors": lambda: plots.share_errors(errors("$x^$ " + AWKWARD[2])),
    "calibration": lambda: plots.calibration(curve(AWKWARD)),
    "words": lambda: plots.separating_words(words(AWKWARD[:4]), AWKWARD[:5]),
}


@pytest.mark.parametrize("name", FIGURES)
def test_awkward_names_stay_text_and_fit(name):
    figure = FIGURES[name]()
    texts = shown_texts(figure)
    assert any("$x^$" in text for text, _ in texts)
    for text, box in texts:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
    for (one, box), (other, other_box) in itertools.combinations(texts, 2):
        assert not box.padded(-1).overlaps(other_box.padded(-1)), (one, other)


def test_shares_are_printed_with_their_intervals():
    assert "10.0% 15.0% (5.0–25.0)" in words_of(plots.shares(grouped([0]).set_index("camp")))


def test_a_refused_share_is_said_and_never_printed():
    for figure in (
        plots.shares(grouped([0], corrected=False).set_index("camp")),
        plots.shares_by_group(grouped(["north"], corrected=False)),
        plots.shares_against_result(versus(False), "yes", CAMPS),
    ):
        shown = words_of(figure)
        assert "is given" in shown and "nan" not in shown and "interval" not in shown


def test_a_missing_week_is_a_gap_and_the_denominators_are_drawn():
    table = grouped(WEEKS.delete(3).tz_localize("Asia/Tokyo"))
    above, below = plots.shares_over_time(table, EVENTS).axes
    expected = np.insert(table.loc[table["camp"] == "yes", "corrected"].to_numpy(), 3, np.nan)
    np.testing.assert_array_equal(above.lines[1].get_ydata(), expected)
    assert [bar.get_height() for bar in below.patches] == list(range(100, 107))


def test_the_fit_to_the_result_is_stated():
    shown = words_of(plots.shares_against_result(versus(), "yes", CAMPS))
    assert "r = 1.00, mean gap 8.0 points" in shown and "mean gap 3.0 points" in shown


def test_the_group_furthest_from_its_result_is_named():
    table = versus().assign(group=list("abcde"))
    table.loc[2, "result"] = 0.95
    for axes in plots.shares_against_result(table, "yes", CAMPS).axes:
        assert [(text.get_text(), text.xy[0]) for text in axes.texts] == [("c", 0.95)]


def test_too_many_groups_are_cut_openly():
    figure = plots.shares_by_group(grouped(range(70)))
    assert figure.get_supxlabel().endswith("60 largest of 70 groups")
    assert figure.axes[0].get_yticklabels()[-1].get_text() == "10 (110)"


def test_empty_tables_give_a_sentence():
    for figure in (
        plots.shares_over_time(grouped(WEEKS)[:0], EVENTS),
        plots.shares_by_group(grouped(WEEKS)[:0]),
        plots.shares_against_result(versus()[:0], "yes", CAMPS),
        plots.share_errors(errors("yes")[:0]),
        plots.calibration(curve([])),
        plots.separating_words(words([])),
    ):
        assert words_of(figure).endswith(".")
