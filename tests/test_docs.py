"""The manual's links lead somewhere, and its examples run."""

import ast
import json
import re
import shlex
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from tweetvote import labels, read_posts, shipped
from tweetvote.cli import app
from tweetvote.datasets import prepare
from tweetvote.posts.formats import NAMES
from tweetvote.posts.source import key
from tweetvote.rating import read_judgments
from tweetvote.study import load_study

ROOT = shipped.ROOT
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]
}
FENCE = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```")
BLOCKS = [
    (page, language, textwrap.dedent(code))
    for page, text in PAGES.items()
    for language, code in FENCE.findall(text)
]
# The blocks that no test runs, each by a piece of its text.
NOT_RUN = {
    "make figures": "installs from the network, and then runs these tests",
    "pip install": "downloads packages",
    "tweetvote run us2016": "downloads tweets",
    'prepare("us2020")': "downloads tweets",
    "test_post_real_exports.py": "downloads tweets",
    "make benchmarks": "takes minutes",
    "benchmarks/ablation.py": "takes minutes",
    "benchmarks/scale.py": "takes minutes",
    "benchmarks/growth.py": "takes minutes",
    "benchmarks/starts.py": "downloads tweets",
}
COMMANDS = get_command(app).commands
claimed = set()


def examples(page, language):
    """Hand a test the page's blocks in this language as `blocks`, and note that they are run."""
    found = [block for block in BLOCKS if block[:2] == (page, language)]
    found = [block for block in found if not any(piece in block[2] for piece in NOT_RUN)]
    claimed.update(found)
    return pytest.mark.parametrize("blocks", [[code for *_, code in found]], ids=[page])


def executed(blocks):
    names = {}
    exec("\n".join(blocks), names)
    return names


def call(line):
    """Run a `tweetvote` command in this process, and return what it printed."""
    result = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def quoted(text):
    return re.findall(r"`([^`]+)`", FENCE.sub("", text))


def mentioned(pattern):
    """The commands that match, whether in a block, a table or a sentence."""
    lines = [line for *_, code in BLOCKS for line in code.splitlines()]
    lines += [span for text in PAGES.values() for span in quoted(text)]
    return sorted({line.split(" #")[0].strip() for line in lines if re.match(pattern, line)})


def options_of(name):
    options = {option for parameter in COMMANDS[name].params for option in parameter.opts}
    return {option for option in options if option.startswith("--")}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TWEETVOTE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def exports(invent):
    Path("exports").mkdir()
    posts = invent(["ja", "nein"])
    posts.to_csv("exports/a.csv")
    return posts


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([\w./-]+)", PAGES[page])
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_the_readme_lists_every_page():
    pages = [page for page in PAGES if page.startswith("docs/")]
    assert [page for page in pages if f"({page})" not in PAGES["README.md"]] == []


def test_every_block_is_run_or_excused():
    left = [code for *where, code in BLOCKS if (*where, code) not in claimed and where[1] != "toml"]
    assert [code for code in left if not any(piece in code for piece in NOT_RUN)] == []
    assert [piece for piece in NOT_RUN if not any(piece in code for code in left)] == []


def test_even_the_python_that_is_not_run_imports_and_defines_its_names():
    for page in PAGES:
        code = "\n".join(code for *where, code in BLOCKS if where == [page, "python"])
        imports = [node for node in ast.parse(code).body if isinstance(node, ast.ImportFrom)]
        executed(map(ast.unparse, imports))
        lint = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", "-"]
        assert not code or subprocess.run(lint, input=code.encode()).returncode == 0, page


@pytest.mark.parametrize("line", mentioned(r"tweetvote \w"))
def test_a_command_has_the_options_that_the_manual_gives_it(line):
    assert set(re.findall(r"--[\w-]+", line)) <= options_of(line.split()[1])


@pytest.mark.parametrize("line", mentioned(r"make \w"))
def test_make_has_the_target(line):
    plan = subprocess.check_output([*shlex.split(line), "--dry-run"], cwd=ROOT, text=True)
    assert "Nothing to be done" not in plan  # as it would say of a folder such as figures/


@pytest.mark.parametrize("line", mentioned(r"\S*python \S+\.py"))
def test_a_script_has_the_options_that_the_manual_gives_it(line):
    script = (ROOT / line.split()[1]).read_text("utf-8")
    options = set(re.findall(r"--[\w-]+", line)) - {"--help"}
    assert options <= set(re.findall(r'"(--[\w-]+)"', script))


def test_the_table_of_options_is_whole():
    assert set(re.findall(r"(?m)^\| `(--\w+)", PAGES["docs/own-posts.md"])) == options_of("run")


def test_the_table_of_column_names_is_whole():
    rows = re.findall(r"(?m)^\| `(\w+)` \| ([\w., ]+) \|$", PAGES["docs/formats.md"])
    listed = {column: list(map(key, names.split(", "))) for column, names in rows}
    assert listed == {column: list(map(key, names)) for column, names in NAMES.items() if names}


@pytest.mark.parametrize(
    "block", [pytest.param(code, id=page) for page, language, code in BLOCKS if language == "toml"]
)
def test_a_toml_block_is_part_of_a_valid_study(block):
    keys = set(tomllib.loads(block))
    posts = 'posts = "tweets/*.csv"\n' * ("posts" not in keys)
    camps = '[camps]\nyes = ["ja"]\nno = ["nein"]\n' * ("camps" not in keys)
    Path("my.toml").write_text(posts + block + camps, "utf-8")
    study = load_study("my.toml")
    assert list(study.camps) == ["yes", "no"]
    assert all(getattr(study, name) for name in keys)


@examples("data/README.md", "python")
def test_the_simulated_election_is_as_described(blocks):
    names = executed(blocks)
    section = PAGES["data/README.md"].partition("## `demo`")[2].partition("\n## ")[0]
    listed = re.findall(r"(?m)^\| `(\S+)` \|", section)
    assert {path.name for path in names["folder"].iterdir()} == set(listed)
    election = names["election"]
    size = f"{len(election.users):,} users write about {round(len(election.posts), -3):,} posts"
    assert size in section


@examples("docs/python.md", "python")
def test_the_python_api(blocks):
    names = executed(blocks)
    assert names["scores"].mean() > 0.6
    assert names["mixes"].shape == (len(names["posts"]), 20)


@examples("docs/classifier.md", "python")
def test_our_classifiers(blocks):
    names = executed(blocks)
    saved, fitted, unseen = names["stance"], names["models"]["Stance"], names["unseen"]
    assert saved is not fitted
    np.testing.assert_allclose(saved.predict_proba(unseen), fitted.predict_proba(unseen), 1e-5)
    assert list(names["plus"].top_words(10)) == ["topic", "camp", "word", "weight"]


@examples("docs/engagement.md", "python")
def test_stacking(blocks, capsys):
    assert sorted(executed(blocks)["stack"].order_) == [0, 1]
    assert float(capsys.readouterr().out.split()[0]) > 0.9


@examples("docs/formats.md", "sh")
def test_inspecting_a_folder(blocks, exports):
    assert re.search(rf"posts: +{len(exports):,}\n", "".join(map(call, blocks)))


@examples("docs/formats.md", "python")
def test_the_sieve_gives_the_posts_that_reading_everything_does(blocks, exports):
    names, everything = executed(blocks), read_posts("exports")
    assert len(names["export"].posts) < len(everything) == len(exports)
    expected = labels.split_posts(everything, names["camps"], names["keywords"])
    pd.testing.assert_frame_equal(names["posts"], expected)


@examples("docs/formats.md", "toml")
def test_naming_columns(blocks):
    post = {"poster": {"name": "Ann"}, "t_date": "2020-10-15", "t_text": "Hello"}
    Path("posts.jsonl").write_text(json.dumps(post) + "\n")
    Path("my.toml").write_text("".join(blocks))
    posts = read_posts("posts.jsonl", columns=load_study("my.toml").columns)
    assert posts[["author", "text"]].to_numpy().tolist() == [["ann", "Hello"]]


@examples("docs/rating.md", "csv")
def test_a_raters_file(blocks):
    Path("ratings.csv").write_text("".join(blocks), "utf-8-sig")
    judgments = read_judgments(["ratings.csv"], ["yes", "no"])
    assert judgments.to_csv(index=False, lineterminator="\n") == "".join(blocks)


@pytest.mark.slow
def test_the_editions_for_teaching():
    for line in quoted(PAGES["docs/teaching.md"]):
        if line.startswith("tweetvote "):
            call(line)
    for folder, has_blanks in (("notebooks", True), ("solved", False)):
        cells = nbformat.read(f"{folder}/02_tbnb.ipynb", as_version=4).cells
        assert ("answer = ..." in [cell.source for cell in cells]) == has_blanks
    slides = Path("site/02_tbnb.slides.html").read_text("utf-8")
    assert re.findall(r'<script[^>]* src="http[^"]*/(\w+)@', slides) == ["mathjax"]


def run_companion(page, blocks, dataset, changes=""):
    """Run the page's command on the page's own study file, filled with a small simulation."""
    [settings] = [code for *where, code in BLOCKS if where == [page, "toml"]]
    [table] = tomllib.loads(settings).values()
    folder, posts = prepare(dataset, scale=0.1), Path(table["posts"].replace("*", "a"))
    posts.parent.mkdir()
    pd.read_parquet(folder / "posts.parquet").to_csv(posts)
    for path in folder.glob("*.csv"):
        Path(table.get(path.stem, path.name)).write_bytes(path.read_bytes())
    Path("my.toml").write_text(settings)
    call("tweetvote notebooks")  # from their sources, which the committed ones may lag behind
    for line in blocks:
        assert load_study(line.split()[2]).model_fields_set >= set(tomllib.loads(settings))
        call(f"{line.replace(' demo ', ' my.toml ')} --notebooks notebooks --jobs 1 {changes}")


@pytest.mark.slow
@examples("docs/language.md", "sh")
def test_candidates_language(blocks):
    run_companion("docs/language.md", blocks, "demo_candidates")
    sides = pd.read_csv("figures/my/language_sides.csv", index_col="predictor")["accuracy"]
    assert sides["language scale"] > sides["the larger party"]
    assert len(pd.read_csv("data/my/language_candidates.csv")) >= 40


@pytest.mark.slow
@examples("docs/forecast.md", "sh")
def test_district_forecasts(blocks):
    run_companion("docs/forecast.md", blocks, "demo_races")
    assert pd.read_csv("figures/my/forecast_scores.csv")["error"].dropna().between(1, 15).all()
    assert len(pd.read_csv("data/my/forecast_daily_districts.csv")) > 20


@pytest.mark.slow
@examples("docs/engagement.md", "sh")
def test_engagement(blocks):
    changes = "--set engagement.split=2016-08-01 --set engagement.layers=1"
    run_companion("docs/engagement.md", blocks, "demo_engagement", changes)
    assert pd.read_csv("figures/my/engagement_scores.csv")["r2"].max() > 0.2
    assert "immigration" in Path("figures/my/engagement_areas.csv").read_text("utf-8")


@pytest.mark.slow
@examples("docs/own-posts.md", "sh")
def test_from_files_to_a_report(blocks, exports, invent, command, tmp_path):
    invent(["ja", "nein"], 10, seed=1).to_csv("later.csv")
    settings = [code for *where, code in BLOCKS if where == ["docs/own-posts.md", "toml"]]
    for line in blocks:
        command(*shlex.split(line)[1:], cwd=tmp_path)
        if line.startswith("tweetvote new"):
            start = Path("my.toml").read_text("utf-8").partition("[camps]")[0]
            Path("my.toml").write_text(start + "".join(settings), "utf-8")
    assert "Topics 1, 2 of the yes community" in Path("figures/my/report.html").read_text()
    assert "Housing" in set(pd.read_csv("data/my/post_topics.csv")["topic_name"])
    assert len(pd.read_csv("later_users.csv")) == 10
    again = command("run", "my.toml", "--notebooks", "notebooks", cwd=tmp_path)
    assert "running" not in again.stderr
