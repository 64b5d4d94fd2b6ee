"""The committed notebooks and `demo` results are what today's sources and code give."""

import re

import nbformat
import pandas as pd
import pytest

from tweetvote import editions, shipped
from tweetvote.lessons import check, disguise
from tweetvote.runner.run import run_study

SOLVED = dict(editions.solution_editions())
# One rounding that differs on another processor sends a sampler down another path.
BY_CHANCE = re.compile("topic|coherence|tableA|replication|bios_|_words|_terms|_bigrams")


def committed(name):
    return nbformat.read(shipped.NOTEBOOKS / f"{name}.ipynb", as_version=4)


def test_a_check_tells_right_from_wrong(capsys):
    for answer in (..., 0.7162, 0.73, "0.72x"):
        check(answer, disguise(0.72))
    verdicts = capsys.readouterr().out.splitlines()
    assert [line[:7] for line in verdicts] == ["Not ans", "Right.", "Not yet", "Not yet"]


def test_every_notebook_has_a_source():
    assert sorted(path.stem for path in shipped.NOTEBOOKS.glob("*.ipynb")) == list(SOLVED)


@pytest.mark.parametrize("name", SOLVED)
def test_a_committed_notebook_is_its_source_with_clean_outputs(name):
    notebook, expected = committed(name), editions.student_edition(SOLVED[name])
    assert [(cell.source, cell.metadata) for cell in notebook.cells] == [
        (cell.source, cell.metadata) for cell in expected.cells
    ]
    assert notebook.metadata.tweetvote == expected.metadata.tweetvote
    assert sum(cell.source == "answer = ..." for cell in notebook.cells) in (2, 3)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert "Simulated data" in str(outputs)
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    texts = [output.get("text") or output.data["text/plain"] for output in outputs]
    assert not re.search(r"(?<!\w)/(home|root|tmp|work|Users)/| at 0x|it/s", "\n".join(texts))
    for cell in notebook.cells:
        for target in re.findall(r"\]\((?!http)([\w./-]+)", cell.source):
            assert (shipped.NOTEBOOKS / target).exists()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    out = tmp_path_factory.mktemp("demo")
    run_study("demo", out)
    return out


@pytest.mark.slow
@pytest.mark.xdist_group("demo")
def test_the_committed_demo_results_have_not_drifted(demo):
    fresh, kept = demo / "figures/demo", shipped.FIGURES / "demo"
    for pattern in ("*.csv", "*.png"):
        assert {path.name for path in fresh.glob(pattern)} == {p.name for p in kept.glob(pattern)}
    for path in fresh.glob("*.csv"):
        ours, theirs = pd.read_csv(path), pd.read_csv(kept / path.name)
        assert list(ours) == list(theirs), path.name
        if path.stem == "coherence":
            ours, theirs = (table[["k", "average", "npmi", "mixing"]] for table in (ours, theirs))
        elif BY_CHANCE.search(path.stem):
            continue
        if "classifier" in theirs:  # rounding builds up over the network's thousands of steps
            ours, theirs = (table[table["classifier"] != "MLP"] for table in (ours, theirs))
        numbers = theirs.select_dtypes("number").columns
        pd.testing.assert_frame_equal(
            ours[numbers], theirs[numbers], rtol=0.03, atol=0.03, obj=path.name
        )


@pytest.mark.slow
@pytest.mark.xdist_group("demo")
@pytest.mark.parametrize("name", SOLVED)
def test_lessons_and_solutions_run_and_show_what_is_committed(demo, name):
    def kinds(notebook):
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        return [sorted(output.data) for output in outputs if "data" in output]

    ran = editions.run_lesson(name, SOLVED[name], demo)
    assert kinds(editions.student_edition(ran)) == kinds(committed(name))
