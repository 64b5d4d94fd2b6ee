"""The report, the site and the slides."""

import re

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from test_rating_browser import browser, sample_of, sign_in  # noqa: F401

from tweetvote import editions, plots, rating, shipped
from tweetvote.runner import display
from tweetvote.runner.report import report_page
from tweetvote.study import load_study

CAPTION = 'A "long" caption <b>, ' + "which goes on " * 12


@pytest.fixture
def report(tmp_path, monkeypatch):
    """Makes the report of notebooks that each hold one finding; the first has more."""
    outputs = []

    def keep(data, metadata, raw):
        outputs.append(new_output("display_data", data, metadata=metadata or {}))

    def report(*numbers):
        display.table(pd.DataFrame([range(10**6, 10**6 + 12)]), CAPTION)
        display.image(plots.render(plots.design(["yes", "no"]), "png"), CAPTION)
        for number in numbers:
            display.text(f"Found{number} #{'long' * 30}", is_finding=True)
            cells = [new_markdown_cell("# Title"), new_code_cell("secret()", outputs=outputs[:])]
            nbformat.write(new_notebook(cells=cells), tmp_path / f"{number}_x.ipynb")
            outputs.clear()
        return report_page(load_study("demo"), sorted(tmp_path.glob("*.ipynb")), {})

    monkeypatch.setattr(display, "display", keep)
    return report


@pytest.fixture(scope="module")
def site():
    return editions.site_files(shipped.NOTEBOOKS)


def test_the_report_opens_with_sizes_then_trust_then_topics(report):
    page = report("01", "03", "04", "05", "07", "08", "12")
    top = page.partition("<nav>")[0]
    assert re.findall(r"Found(\d\d)", top) == ["04", "03", "05", "01", "07", "08", "12"]
    assert "secret" not in page and "<script" not in page and "<b>" not in page


def test_findings_without_headlines_get_no_heading(report):
    top = report("10", "12").partition("<nav>")[0]
    assert re.findall(r"<h[23]>(.*?)<|Found(\d\d)", top) == [
        ("Findings", ""),
        ("", "10"),
        ("", "12"),
    ]


@pytest.mark.slow
def test_the_site_links_all_its_pages_and_describes_its_images(site):
    whole = "".join(site.values())
    assert set(re.findall(r'href="(\d\d_[\w.]+)"', whole)) == set(site) - {"index.html"}
    assert len(site) == len(list(shipped.NOTEBOOKS.glob("*.ipynb"))) + 2
    assert whole.count("<img") == whole.count('<img alt="') > 20
    assert "No description has been provided" not in whole


@pytest.mark.slow
def test_the_slides_hold_the_lesson_without_set_up_or_blanks(site):
    slides = re.sub("<[^>]+>", "", site["02_tbnb.slides.html"])
    assert "predict_proba" in slides and r"\frac" in slides
    assert not re.search(r"STUDY|\bimport |answer =|check\(|work\.\w|Next:", slides)


@pytest.fixture
def tab(browser):  # noqa: F811
    with browser.new_context(offline=True, viewport={"width": 390, "height": 800}) as context:
        yield context.new_page()


@pytest.mark.browser
def test_no_page_scrolls_sideways_on_a_phone(tab, site, report, tmp_path):
    rater = rating.rating_page(sample_of("long" * 60), ["yes" * 30, "no"], "long" * 30)
    for name, page in (site | {"report": report("04"), "rating": rater}).items():
        (path := tmp_path / f"{name}.html").write_text(page, encoding="utf-8")
        tab.goto(path.as_uri())
        if name == "rating":
            sign_in(tab, "long" * 15)
        assert tab.evaluate("document.documentElement.scrollWidth") == 390, name


@pytest.mark.browser
def test_a_wide_tables_caption_shows_whole_and_an_image_has_its_text(tab, report):
    tab.set_content(report("04"))
    box = tab.locator("caption").bounding_box()
    assert box["x"] + box["width"] <= 390 < tab.locator("thead").bounding_box()["width"]
    assert tab.locator("img").get_attribute("alt") == CAPTION


@pytest.mark.browser
@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_every_slide_fits_in_type_that_can_be_read(tab, site, size):
    tab.set_viewport_size({"width": size[0], "height": size[1]})
    tab.set_content(site["02_tbnb.slides.html"])
    slides = tab.locator("section").evaluate_all(
        "all => all.map(s => [s.scrollHeight, parseFloat(getComputedStyle(s).fontSize)])"
    )
    assert len(slides) > 8
    assert all(height == size[1] and type_size >= 15 for height, type_size in slides), slides
    tab.keyboard.press("ArrowRight")
    assert tab.evaluate("scrollY") == size[1]
