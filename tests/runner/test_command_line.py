import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from tweetvote.cli import _one_value_an_option, app
from tweetvote.errors import InputError
from tweetvote.study import load_study


def call(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_inspect(small_study, tmp_path):
    summary = json.loads(call("inspect", tmp_path / "posts.csv", "--json"))
    assert (summary["authors"], summary["reposts"]) == (60, 0)
    assert summary["hashtags"] == {"ja": 30, "nein": 30}
    assert "30  #nein" in call("inspect", tmp_path / "posts.csv")


def test_new_writes_a_file_that_needs_only_the_camps(invent, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    posts = invent(["ja", "nein"], 8).rename(columns={"text": "Wortlaut"})
    posts.to_csv('my "posts".csv', index=False, encoding="cp1252")
    options = "--posts", "my*.csv", "--column", "text=Wortlaut", "--encoding", "cp1252"
    call("new", "studies/vote.toml", *options)
    study = load_study("studies/vote.toml", ["camps.yes=ja", "camps.no=nein"])
    assert study.read(study.posts).posts["text"].isin(posts["Wortlaut"]).sum() == len(posts)
    with pytest.raises(InputError, match="already exists"):
        call("new", "studies/vote.toml", *options)


def test_lists_after_one_option():
    spread = _one_value_an_option(["run", "--only", "01", "03", "07", "2024.toml", "--jobs", "2"])
    assert " ".join(spread) == "run --only 01 --only 03 --only 07 2024.toml --jobs 2"
    spread = _one_value_an_option(["new", "--posts", "a.csv", "b.csv", "my.toml"])
    assert " ".join(spread) == "new --posts a.csv --posts b.csv my.toml"


def test_copied_notebooks_never_replace_edited_ones(tmp_path):
    call("notebooks", tmp_path)
    assert "answer = ..." in (tmp_path / "02_tbnb.ipynb").read_text("utf-8")
    with pytest.raises(InputError, match="already exists"):
        call("notebooks", tmp_path, "--solutions")


def test_help_loads_no_numerical_library():
    code = "import sys, tweetvote.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("content", "extra", "message"),
    [
        pytest.param("", "", "empty", marks=pytest.mark.slow),
        pytest.param(
            "1344800117571260417\n1344800117571260418\n", "", "ids", marks=pytest.mark.slow
        ),
        pytest.param(None, "start = 2030-01-01", "No post falls", marks=pytest.mark.slow),
        (None, "strat = 2030-01-01", "did you mean 'start'"),
        ("author,time,text\na,2025-01-01,#ja\nb,2025-01-01,#nein\n", "", "too few users"),
    ],
)
def test_bad_input_ends_in_one_sentence(command, small_study, tmp_path, content, extra, message):
    if content is not None:
        (tmp_path / "posts.csv").write_text(content)
    lines = command("run", small_study(extra), cwd=tmp_path, ok=False).stderr.splitlines()
    assert message in lines[-1]
    assert all(line.startswith(("00_", "01_")) for line in lines[:-1])
