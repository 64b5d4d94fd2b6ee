import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from tweetvote import rating

pytestmark = pytest.mark.browser

MARKUP = '</script><script>window.ran = true</script><img src=x onerror="window.ran = true">'
CAMPS = ["yes", "no"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need Chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tabs(browser):
    """One browser profile, in which no page may raise an error or use the network."""
    faults = []
    with browser.new_context(offline=True) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r))
        yield context
    assert not faults


def sample_of(text="A post"):
    rows = [(f"{a}.{p}", f"author{a}", f"{text} {a}.{p}") for a in range(3) for p in range(2)]
    return rating.sample_users(pd.DataFrame(rows, columns=["id", "author", "text"]))


@pytest.fixture
def visit(tabs, tmp_path):
    def visit(rater, title="A vote", camps=CAMPS, text="A post"):
        path = tmp_path / f"page{len(tabs.pages)}.html"
        path.write_text(rating.rating_page(sample_of(text), camps, title), encoding="utf-8")
        page = tabs.new_page()
        page.goto(path.as_uri())
        sign_in(page, rater)
        return page

    return visit


def sign_in(page, rater):
    page.get_by_label("Your name").fill(rater)
    page.keyboard.press("Enter")


def press(page, keys):
    for key in keys:
        page.keyboard.press({">": "ArrowRight", "<": "ArrowLeft"}.get(key, key))


def save(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save CSV").click()
    path = download.value.path()
    return path.rename(path.with_suffix(".csv"))


def saved_answers(page, camps=CAMPS):
    judgments = rating.read_judgments([save(page)], camps).set_index("item")
    return judgments.reindex(sample_of()["item"].unique()).dropna().values.tolist()


def test_a_rater_works_by_mouse_and_keys_across_a_reload(visit):
    page = visit("Zoë")
    expect(page.get_by_role("listitem")).to_have_text(sample_of()["text"][:2].tolist())
    page.get_by_label("Neither").check()
    page.get_by_label("best guess").check()
    press(page, ">1")
    page.reload()
    expect(page.get_by_role("heading", name="User 2 of 3")).to_be_visible()
    expect(page.get_by_role("radio", name="yes")).to_be_checked()
    press(page, "b>2a<2")
    expect(page.get_by_text("All users are rated")).to_be_visible()
    assert saved_answers(page) == [
        ["Zoë", "neither", "guess"],
        ["Zoë", "no", "inferred"],
        ["Zoë", "no", "clear"],
    ]


def test_half_an_answer_is_pointed_out_and_a_skipped_user_is_found_again(visit):
    page = visit("Ann")
    press(page, ">1>")
    expect(page.get_by_text("answer both questions")).to_be_visible()
    press(page, "a>")
    assert saved_answers(page) == [["Ann", "yes", "clear"]]
    page.get_by_role("button", name="first unrated").click()
    expect(page.get_by_role("heading", name="User 1 of 3")).to_be_visible()


def test_raters_and_studies_in_one_browser_keep_their_own_answers(visit):
    ann, bo, other_study = visit("Ann"), visit("Bo"), visit("Ann", title="Another vote")
    for page, keys in ((ann, "1a"), (bo, "2b"), (other_study, "3c")):
        press(page, keys)
    for page in (ann, bo, other_study):
        page.reload()
    assert saved_answers(ann) == [["Ann", "yes", "clear"]]
    assert saved_answers(bo) == [["Bo", "no", "inferred"]]
    assert saved_answers(other_study) == [["Ann", "neither", "guess"]]
    bo.get_by_role("button", name="Change rater").click()
    sign_in(bo, " ann ")
    assert saved_answers(bo) == [["ann", "yes", "clear"]]


def test_two_tabs_of_one_rater_lose_nothing(visit):
    first, second = visit("Ann"), visit("Ann")
    press(first, "1a")
    press(second, ">2b")
    first.reload()
    expect(first.get_by_text("2 of 3 rated")).to_be_visible()


def test_markup_and_formulas_stay_text(visit):
    camps = [MARKUP, "=1+1", "'t Volk"]
    page = visit('@SUM(1;2), "x"', title=f"</title>{MARKUP}", camps=camps, text=MARKUP)
    expect(page.get_by_role("heading", level=1)).to_have_text(f"</title>{MARKUP}")
    expect(page.get_by_role("listitem").first).to_contain_text(MARKUP)
    expect(page.get_by_role("radio", name=MARKUP)).to_be_visible()
    press(page, "1a>2a>3a")
    assert page.evaluate("window.ran") is None
    cells = pd.read_csv(save(page)).to_numpy().ravel()
    assert all(cell[0].isalpha() or cell[0] == "'" for cell in cells)
    assert saved_answers(page, camps) == [['@SUM(1;2), "x"', camp, "clear"] for camp in camps]


def test_a_browser_without_storage_warns_and_still_saves(tabs, visit):
    tabs.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page = visit("Ann")
    expect(page.get_by_role("alert")).to_be_visible()
    press(page, "1a>2b")
    assert saved_answers(page) == [["Ann", "yes", "clear"], ["Ann", "no", "inferred"]]


def test_a_phone_does_not_scroll_sideways(visit):
    page = visit("n" * 60, title="t" * 200, camps=["c" * 200, "no"], text="w" * 500)
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
