import datetime
import io
import itertools
import os
import subprocess
import sys
import warnings
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.dates import num2date
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

from tweetvote import plots
from tweetvote.errors import InputError
from tweetvote.plots import fonts
from tweetvote.plots.events import event_marks
from tweetvote.plots.style import styled
from tweetvote.rating import questions

pytestmark = pytest.mark.filterwarnings("error")

CAMPS = ["yes", "no"]
AWKWARD = ["_hidden", "$x^$", *(f"Social Democratic and Labour Party {n}" for n in range(6))]
DAYS = pd.date_range("2016-08-01", "2016-11-08")
EVENTS = {
    "First debate": datetime.date(2016, 9, 26),
    "Second debate": datetime.date(2016, 10, 9),
    "Third debate": datetime.date(2016, 10, 19),
    "Election day": datetime.date(2016, 11, 8),
}
CROWDED = EVENTS | {name: datetime.date(2016, 11, 8) for name in AWKWARD}
WORDS = {f"word{'s' * (rank % 7)}{rank}": 1 / rank for rank in range(1, 21)}
STIX = Path(mpl.get_data_path(), "fonts", "ttf", "STIXGeneral.ttf")
ONLY_IN_STIX = "\U0001d49c"


def counts(columns, days=DAYS):
    draws = np.random.default_rng(0).poisson(20_000, (len(days), len(columns)))
    return pd.DataFrame(draws, days, list(columns))


def clouds(topics, days=DAYS, events=EVENTS, camps=CAMPS, **options):
    return plots.topic_clouds(topics, counts(topics, days), camps[1], camps, events, **options)


def curves(camps, ks=(10, 20, 30)):
    rows = [
        {"camp": camp, "k": k, "average": 1 / k, "mixing": k / 100}
        | {f"c@{n}": n / k if k >= n else np.nan for n in (10, 20, 30)}
        for camp in camps
        for k in ks
    ]
    return pd.DataFrame(rows)


def score_table(names):
    table = pd.DataFrame({"f": np.linspace(0.5, 0.9, len(names))}, names)
    return table.assign(f_low=table["f"] - 0.1, f_high=table["f"] + 0.05, paper_f=0.7, g=np.nan)


def shown_texts(figure):
    """The text that a reader sees, and its boxes, after layout."""
    with styled():
        figure.draw_without_rendering()
    hidden = set()
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            for tick in axis.majorTicks + axis.minorTicks:
                loc = tick.get_loc()
                if not axes.axison or loc is None or not low <= loc <= high:
                    hidden |= {tick.label1, tick.label2}
    texts = [t for t in figure.findobj(Text) if t.get_visible() and t.get_text()]
    return [(t.get_text(), Text.get_window_extent(t)) for t in texts if t not in hidden]


def words_of(figure):
    return " ".join(" ".join(text for text, _ in shown_texts(figure)).split())


THREE_YEARS = pd.date_range("2014-01-01", "2016-12-31")
FIGURES = {
    "design": lambda: plots.design(AWKWARD),
    "form": lambda: plots.rating_form(AWKWARD),
    "volume": lambda: plots.volume(counts(AWKWARD, THREE_YEARS), CROWDED),
    "one day": lambda: plots.volume(counts(AWKWARD, DAYS[-1:]), CROWDED),
    "scores": lambda: plots.scores(score_table(AWKWARD), {"f": AWKWARD[2] * 2, "g": "$y^$"}),
    "coherence": lambda: plots.coherence(curves(AWKWARD), dict.fromkeys(AWKWARD, 20)),
    "one k": lambda: plots.coherence(curves(AWKWARD[:3], [5]), dict.fromkeys(AWKWARD[:3], 5)),
    "clouds": lambda: clouds({name: {name: 1} for name in AWKWARD[:5]}, THREE_YEARS, CROWDED),
    "one cloud": lambda: clouds({"$x^$": {}}, DAYS[-1:], CROWDED, ["$x^$", "_hidden"]),
}


@pytest.mark.parametrize("name", FIGURES)
def test_awkward_text_stays_text_and_nothing_is_clipped_or_overlaps(name):
    figure = FIGURES[name]()
    texts = shown_texts(figure)
    for awkward in ("_hidden", "$x^$"):
        assert any(awkward in text for text, _ in texts)
    for text, box in texts:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
    for (one, box), (other, other_box) in itertools.combinations(texts, 2):
        assert not box.padded(-0.5).overlaps(other_box), (one, other)


@pytest.mark.parametrize("days", [1, 2, 6, 11, 20, 45, 70, 150, 200, 400, 800, 4000])
def test_any_range_has_distinct_day_labels_that_do_not_touch(days):
    axes = plots.volume(counts(CAMPS, pd.date_range("2016-08-02", periods=days)), {}).axes[0]
    axes.figure.draw_without_rendering()
    labels = axes.get_xticklabels()
    assert len({label.get_text() for label in labels}) == len(labels) >= min(days, 2)
    for left, right in itertools.pairwise(label.get_window_extent() for label in labels):
        assert left.x1 < right.x0


def test_volume_draws_each_camp_on_its_local_days_and_only_events_in_range():
    daily = counts(CAMPS, pd.date_range("2016-09-20", "2016-09-30", tz="Asia/Tokyo"))
    figure = plots.volume(daily, EVENTS)
    yes, no, debate = figure.axes[0].lines
    assert [yes.get_color(), no.get_color()] == ["#0072b2", "#d55e00"]
    assert list(no.get_ydata()) == list(daily["no"])
    assert num2date(no.get_xdata()[0]).date() == datetime.date(2016, 9, 20)
    assert num2date(debate.get_xdata()[0]).date() == EVENTS["First debate"]
    assert "1: First debate" in words_of(figure)
    assert "Second" not in words_of(figure)


def test_marks_are_the_papers_for_the_papers_events():
    assert [mark.symbol for mark in event_marks(EVENTS, DAYS, start=True)] == list("S123E")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.dictionaries(st.text("Ss 12é$_", max_size=6), st.sampled_from(list(DAYS.date))))
def test_marks_are_distinct_short_and_in_order(events):
    marks = event_marks(events, DAYS, start=True)
    assert len({mark.symbol for mark in marks}) == len(events) + 1
    assert all(1 <= len(mark.symbol) <= 3 for mark in marks)
    assert [mark.day for mark in marks] == sorted([DAYS[0].date(), *events.values()])


def test_scores_draws_values_intervals_and_the_papers_values():
    table = score_table(["NB", "SVM"])
    figure = plots.scores(table, {"f": "F1"})
    ours, papers = figure.axes[0].lines
    assert list(ours.get_xdata()) == [0.5, 0.9]
    assert list(papers.get_xdata()) == [0.7, 0.7]
    assert figure.axes[0].collections[0].get_segments()[1][:, 0] == pytest.approx([0.8, 0.95])
    assert "paper's value" in words_of(figure)
    assert "This study" in words_of(figure)
    alone = words_of(plots.scores(table.drop(columns="paper_f"), {"f": "F1"}))
    assert "paper" not in alone
    assert "This study" not in alone


def test_a_lone_panel_of_bare_scores_has_few_ticks_and_no_key():
    figure = plots.scores(pd.DataFrame({"f": [0.1005, 0.1145]}, ["a", "b"]), {"f": "F1"})
    assert len(figure.axes[0].get_xticks()) <= 11
    assert not figure.legends


def test_coherence_leaves_out_curves_without_values():
    figure = plots.coherence(curves(CAMPS, [20, 10]), {"yes": 10, "no": 20})
    assert "c@20" in words_of(figure)
    assert "c@30" not in words_of(figure)
    mixing, chosen = figure.axes[3].lines
    assert mixing.get_xydata().tolist() == [[10, 0.1], [20, 0.2]]
    assert (mixing.get_color(), chosen.get_xdata()[0]) == ("#d55e00", 20)


def test_the_form_asks_the_pages_questions():
    text = words_of(plots.rating_form(CAMPS))
    for question in (questions.CAMP_QUESTION, *questions.REASONS.values()):
        assert question in text


@pytest.mark.parametrize(
    "weights",
    [
        WORDS,
        dict.fromkeys(WORDS, 0.0),
        {word: weight**9 for word, weight in WORDS.items()},
        WORDS | {"#" + "long" * 20: 2, "$x^$": 1, "_": 1, "استقلال": 1},
    ],
    ids=["usual", "weightless", "skewed", "odd words"],
)
def test_every_word_is_placed_once_inside_its_cloud_and_touches_no_other(weights):
    axes = clouds({"Topic": weights}).axes[0]
    assert sorted(patch.get_label() for patch in axes.patches) == sorted(weights)
    boxes = []
    for patch in axes.patches:
        corners = patch.get_path().vertices[patch.get_path().codes != 79]
        assert axes.viewLim.count_contains(corners) == len(corners)
        boxes.append(Bbox([corners.min(axis=0), corners.max(axis=0)]).padded(1.5))
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_heavier_words_are_larger():
    patches = clouds({"Topic": {"b10": 0.01, "b30": 1, "b20": 0.3}}).axes[0].patches
    widths = {patch.get_label(): patch.get_path().get_extents().width for patch in patches}
    assert widths["b30"] > 1.3 * widths["b20"] > 1.3**2 * widths["b10"]


def test_a_topic_without_words_gets_a_placeholder():
    assert "No words to show" in words_of(clouds({"Topic": {}}))


@pytest.mark.parametrize("n_topics", [0, 7])
def test_a_figure_holds_one_to_six_topics(n_topics):
    with pytest.raises(InputError, match="1 to 6 topics"):
        clouds({f"Topic {n}": WORDS for n in range(n_topics)})


def test_missing_glyphs_come_from_an_installed_font_or_the_given_one(monkeypatch):
    def picture(**options):
        return plots.render(clouds({ONLY_IN_STIX: {ONLY_IN_STIX: 1}}, **options), "png")

    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", list)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        boxes = picture()
    assert ["set `font`" in str(warning.message) for warning in caught] == [True]
    assert picture(font=STIX) != boxes
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", lambda: [__file__, str(STIX)])
    assert picture() != boxes


@pytest.mark.parametrize("font", [__file__, "nowhere.ttf"])
def test_a_bad_font_is_refused(font):
    with pytest.raises(InputError, match="`font`"):
        clouds({"Topic": WORDS}, font=font)


def test_the_note_gets_a_strip_of_its_own_and_leaves_the_figure_alone():
    figure = plots.volume(counts(CAMPS), EVENTS)
    files = [plots.render(figure, "png", note=note) for note in ("", "$x^$", "$x^$", "")]
    assert (files[0], files[1]) == (files[3], files[2])
    plain, noted = (np.asarray(Image.open(io.BytesIO(f)).convert("L"), int) for f in files[:2])
    assert np.mean(np.abs(noted[: len(plain)] - plain) > 100) < 0.001
    assert noted[len(plain) :].min() < 150


def test_other_formats_are_refused():
    with pytest.raises(InputError, match="png"):
        plots.render(plots.design(CAMPS), "jpg")


def test_another_process_with_other_settings_writes_the_same_bytes(tmp_path):
    script = f"""
import sys, pathlib, matplotlib
matplotlib.rcParams.update({{"font.size": 30, "savefig.bbox": "tight", "axes.grid": True}})
before = matplotlib.rcParams.copy()
import pandas as pd
from tweetvote import plots
trends = pd.DataFrame({{"Topic": [1, 2]}}, pd.date_range("2016-08-01", periods=2))
topics = {{"Topic": {dict(reversed(WORDS.items()))}}}
figure = plots.topic_clouds(topics, trends, "no", {CAMPS}, {{}})
for format in ("png", "pdf"):
    pathlib.Path(format).write_bytes(plots.render(figure, format, note="Simulated data"))
assert dict.__eq__(matplotlib.rcParams, before) and "matplotlib.pyplot" not in sys.modules
"""
    environment = os.environ | {"SOURCE_DATE_EPOCH": "0"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    figure = plots.topic_clouds(
        {"Topic": WORDS}, pd.DataFrame({"Topic": [1, 2]}, DAYS[:2]), "no", CAMPS, {}
    )
    for format in ("png", "pdf"):
        assert (
            plots.render(figure, format, note="Simulated data") == (tmp_path / format).read_bytes()
        )
