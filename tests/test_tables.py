import io

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetvote import tables

HOSTILE = ["<script>alert(1)</script>", "=cmd()", "$x^$", r"\input{secret}", "[1] 50% & #a_b"]


def test_intervals_join_their_value():
    table = pd.DataFrame(
        {"n": [1200, 7], "f": [0.5, None], "f_low": [0.25, None], "f_high": [0.75, None]},
        pd.Index(["a", "b"], name="camp"),
    )
    assert tables.readable(table).to_dict("list") == {
        "camp": ["a", "b"],
        "n": ["1,200", "7"],
        "f": ["0.500 (0.250 to 0.750)", "–"],
    }


def test_text_stays_text_in_html_and_latex():
    cells = tables.readable(pd.DataFrame({HOSTILE[0]: HOSTILE}))
    page, latex = tables.to_html(cells, HOSTILE[0]), tables.to_latex(cells, HOSTILE[3])
    assert "<script>" not in page
    assert page.count("&lt;script&gt;") == 3
    assert r"\input" not in latex
    assert r"\$x\textasciicircum{}\$ \\" in latex
    assert r"{[}1{]} 50\% \& \#a\_b \\" in latex


def test_csv_defuses_formulas_and_keeps_numbers():
    table = pd.DataFrame({"=h": ["=cmd()", " @a", "a=b"], "x": [-1.5, 12345678.0, 1 / 3]})
    assert tables.to_csv(table) == "'=h,x\n'=cmd(),-1.5\n' @a,12345678.0\na=b,0.333333\n"


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.text(" \t\r\n,;\"'=+-@aé1", min_size=1), min_size=1, max_size=5))
def test_any_text_survives_the_csv(texts):
    written = tables.to_csv(pd.DataFrame({"id": range(len(texts)), "text": texts}))
    read = pd.read_csv(io.StringIO(written, newline=""), dtype=str, keep_default_na=False)["text"]
    assert all(cell in (text, "'" + text) for cell, text in zip(read, texts, strict=True))
    assert not read.str.lstrip().str.startswith(("=", "+", "-", "@")).any()
