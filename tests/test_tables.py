import io
import re
import shutil
import subprocess

import pandas as pd
import pytest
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


def long_and_wide():
    table = pd.DataFrame({"row": [f"row{n}" for n in range(90)], "words": "a few words, " * 9})
    for name in ("balanced_accuracy", "a_gain_on_its_baseline", "kappa"):
        table[[name, f"{name}_low", f"{name}_high"]] = (-0.5, -0.75, 0.25)
    return tables.to_latex(tables.readable(table), "Table 4. " + " ".join(HOSTILE))


def test_a_long_latex_table_is_continued_and_keeps_every_row():
    latex = long_and_wide()
    assert re.findall(r"row(\d+) &", latex) == [str(n) for n in range(90)]
    assert latex.count(r"\begin{table}") == latex.count("(Continued.)") + 1 > 2
    assert r"\textminus{}0.500 (\textminus{}0.750~to~0.250)" in latex


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_fits_its_pages(tmp_path):
    latex = long_and_wide()
    packages = re.search(r"\\usepackage\{.*?\}", latex)[0]
    document = rf"\documentclass{{article}}{packages}\begin{{document}}{latex}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document)
    subprocess.run(["pdflatex", "-interaction=batchmode", "paper.tex"], cwd=tmp_path, check=True)
    assert not re.search("Overfull|too large", (tmp_path / "paper.log").read_text())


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
