"""The package works away from its checkout."""

import os
import subprocess
import sys

import pytest

from tweetvote import shipped


@pytest.mark.slow
def test_a_wheel_runs_demo_and_an_own_study_in_a_path_with_spaces(small_study, tmp_path):
    target = tmp_path / "site packages"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", target]
    subprocess.run([*install, shipped.ROOT], check=True, capture_output=True)

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(target)}
        call = [sys.executable, *arguments]
        return subprocess.check_output(call, cwd=tmp_path, env=environment, text=True)

    assert python("-c", "from tweetvote.shipped import ROOT; print(ROOT)").startswith(str(target))
    run = "-m", "tweetvote", "run", "--out", "my results", "--only", "02"
    python(*run, "--set", "simulation.scale=0.2")
    python(*run, small_study())
    python("-m", "tweetvote", "notebooks")
    assert len(list(tmp_path.glob("my results/figures/*/table5_*.csv"))) == 2
    assert len(list(tmp_path.glob("notebooks/*.ipynb"))) == len(
        list(shipped.NOTEBOOKS.glob("*.ipynb"))
    )
    assert (target / "tweetvote/bundled/figures/us2020/coherence.csv").exists()
    assert not list(target.rglob("*.parquet"))
