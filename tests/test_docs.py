"""The manual's links lead somewhere, and its examples run."""

import re
import shlex

import pandas as pd
import pytest

from tweetvote import shipped
from tweetvote.study import load_study

DOCS = shipped.ROOT / "docs"
PAGES = [shipped.ROOT / "README.md", shipped.ROOT / "data/README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([\w./-]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_python_examples():
    names = {}
    exec("\n".join(blocks("python.md", "python")), names)
    assert names["scores"].mean() > 0.6
    assert names["mixes"].shape == (len(names["posts"]), 20)


def test_the_minimal_study_file(tmp_path):
    (tmp_path / "scotland.toml").write_text(blocks("study-file.md", "toml")[0])
    assert list(load_study(tmp_path / "scotland.toml").camps) == ["yes", "no"]


@pytest.mark.slow
def test_from_files_to_a_report_by_the_manual(invent, command, tmp_path):
    (tmp_path / "exports").mkdir()
    invent(["ja", "nein"]).to_csv(tmp_path / "exports/a.csv")
    invent(["ja", "nein"], 10, seed=1).to_csv(tmp_path / "later.csv")
    for line in blocks("own-posts.md", "sh"):
        command(*shlex.split(line)[1:], cwd=tmp_path)
        if line.startswith("tweetvote new"):
            start = (tmp_path / "my.toml").read_text("utf-8").partition("[camps]")[0]
            (tmp_path / "my.toml").write_text(
                start + "".join(blocks("own-posts.md", "toml")), "utf-8"
            )
    assert "Topics 1, 2 of the yes community" in (tmp_path / "figures/my/report.html").read_text()
    assert "Housing" in set(pd.read_csv(tmp_path / "data/my/post_topics.csv")["topic_name"])
    assert len(pd.read_csv(tmp_path / "later_users.csv")) == 10
    again = command("run", "my.toml", "--notebooks", "notebooks", cwd=tmp_path)
    assert "running" not in again.stderr
