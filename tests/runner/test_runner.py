"""The runner, on two toy notebooks."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tweetvote.errors import InputError, NotebookError
from tweetvote.runner.run import run_study

FIRST = 'work.table("first", pd.DataFrame({"n": [len(study.read(study.posts).posts)]}), "")'
SECOND = 'work.table("second", work.load("first") * study.min_posts, "")'


@pytest.fixture
def toy(tmp_path):
    """Writes the two notebooks, the second with the given code."""
    (tmp_path / "nb").mkdir()

    def write(second=SECOND, needs=()):
        for number, code, after in (("01", FIRST, []), ("02", second, ["01"])):
            cells = [
                new_markdown_cell(f"# Toy {number}"),
                new_code_cell('STUDY = ""\nOUT = ""\nSET = []', metadata={"tags": ["parameters"]}),
                new_code_cell(
                    "import pandas as pd\nfrom tweetvote.notebook import start\n"
                    f'study, work = start("{number}", STUDY, OUT, SET)\n'
                    f'open(OUT + "/ran.log", "a").write("{number} ")'
                ),
                new_code_cell("1 / 0", metadata={"tags": ["lesson"]}),
                new_code_cell(code),
            ]
            metadata = {
                "kernelspec": {"name": "somebody-elses", "display_name": "Other"},
                "tweetvote": {"after": after, "needs": list(needs) if after else []},
            }
            notebook = new_notebook(cells=cells, metadata=metadata)
            nbformat.write(notebook, tmp_path / "nb" / f"{number}_toy.ipynb")

    write()
    return write


@pytest.fixture
def run(tmp_path, small_study, toy):
    """Runs the study and returns the numbers of the notebooks that were executed."""
    study, log = small_study(), tmp_path / "ran.log"

    def run(*changes, only=()):
        log.write_text("")
        run_study(study, tmp_path, changes=changes, only=only, notebooks=tmp_path / "nb")
        return log.read_text().split()

    return run


def test_only_what_depends_on_a_change_is_rerun(run, tmp_path):
    posts, second = tmp_path / "posts.csv", tmp_path / "figures/vote/second.csv"
    lines = posts.read_text("utf-8").splitlines(keepends=True)
    assert run(only=["2"]) == ["01", "02"]
    assert run("topics.k=5") == []
    assert run("min_posts=2") == ["02"]
    assert second.read_text() == f"n\n{2 * (len(lines) - 1)}\n"

    second.write_text("n\n")  # half written
    posts.write_text("".join([lines[0], *reversed(lines[1:])]), "utf-8")
    assert run("min_posts=2") == ["01", "02"]
    assert second.read_text() == f"n\n{2 * (len(lines) - 1)}\n"

    assert run(only=["01"]) == []
    assert not second.exists(), "it was made with another min_posts"
    assert "02_toy: it was not among" in (tmp_path / "figures/vote/report.html").read_text()


def test_workers_end_quietly(run, toy, capfd):
    toy("from tweetvote.parallel import run_all\nassert run_all(abs, [(-1,), (-2,)], '') == [1, 2]")
    assert run() == ["01", "02"]
    assert all("_toy: " in line for line in capfd.readouterr().err.splitlines())


def test_a_failure_names_notebook_cell_and_cause(run, toy, tmp_path):
    toy("{}['absent']")
    with pytest.raises(
        NotebookError, match=r"(?s)02_toy failed in code cell 4.*KeyError: 'absent'"
    ):
        run()
    assert not (tmp_path / "figures/vote/report.html").exists()
    toy(needs=["raters"])
    assert run() == []
    assert "does not set “raters”" in (tmp_path / "figures/vote/report.html").read_text()


def test_inputs_are_not_overwritten_and_results_are_not_inputs(run, tmp_path):
    own = tmp_path / "figures/vote/first.csv"
    own.parent.mkdir(parents=True)
    (tmp_path / "posts.csv").rename(own)
    before = own.read_bytes()
    with pytest.raises(InputError, match="is an input of the study"):
        run("posts=figures/vote/first.csv")
    assert own.read_bytes() == before

    own.rename(own.with_name("mine.csv"))
    assert run("posts=**/*.csv", only=["01"]) == ["01"]
    assert run("posts=**/*.csv", only=["01"]) == []
    assert own.with_name("mine.csv").read_bytes() == before


@pytest.mark.slow
def test_a_killed_run_resumes(run, toy, tmp_path):
    wait = 'import os, time\nopen(OUT + "/began", "w")\ntime.sleep(int(os.getenv("WAIT", 0)))\n'
    toy(wait + SECOND)
    call = [sys.executable, "-m", "tweetvote", "run", "vote.toml", "--notebooks", "nb"]
    process = subprocess.Popen(call, cwd=tmp_path, env=os.environ | {"WAIT": "600"})
    while not (tmp_path / "began").exists():
        assert process.poll() is None
        time.sleep(0.1)
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert run() == ["02"]


@pytest.mark.slow
def test_two_runs_into_one_folder_take_turns(run, command, tmp_path):
    def start(_):
        return command("run", "vote.toml", "--notebooks", "nb", cwd=tmp_path)

    with ThreadPoolExecutor() as pool:
        list(pool.map(start, range(2)))
    assert (tmp_path / "ran.log").read_text().split() == ["01", "02"]
    assert run() == []


@pytest.mark.slow
def test_a_notebook_opened_by_itself_runs_those_before_it(toy, small_study, tmp_path):
    code = (
        f"from tweetvote.notebook import start; _, work = start('02', '{small_study()}', '..', [])"
    )
    call = [sys.executable, "-c", code + "; print(work.load('first').shape)"]
    assert subprocess.check_output(call, cwd=tmp_path / "nb", text=True) == "(1, 1)\n"
