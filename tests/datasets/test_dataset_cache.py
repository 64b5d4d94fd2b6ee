import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from tweetvote.datasets import cache, demo, prepare
from tweetvote.errors import InputError

PREPARE = "from tweetvote.datasets import prepare; print(prepare('demo', scale=0.02))"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TWEETVOTE_CACHE", str(tmp_path / "my cache"))


@pytest.fixture
def builds(monkeypatch):
    """Replace the simulation by a record of its calls."""
    calls = []
    monkeypatch.setattr(demo, "build", lambda folder, **settings: calls.append(settings))
    return calls


def python(code, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", code],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    )


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'us2061'.*us2016, us2020"):
        prepare("us2061")


def test_each_scale_and_seed_is_built_once(builds, tmp_path):
    first = prepare("demo")
    assert prepare("demo", scale=1, seed=0) == first
    assert len({first, prepare("demo", scale=2), prepare("demo", seed=1)}) == len(builds) == 3
    assert first.is_relative_to(tmp_path / "my cache")


@pytest.mark.parametrize(
    ("changed", "is_rebuilt"),
    [
        ("datasets/demo/topics.toml", True),
        ("datasets/demo/people.py", True),
        ("posts/__init__.py", True),
        ("datasets/us2020.py", False),
    ],
)
def test_a_set_is_rebuilt_when_its_code_changes(builds, tmp_path, monkeypatch, changed, is_rebuilt):
    source = shutil.copytree(cache.PACKAGE.parent, tmp_path / "source")
    monkeypatch.setattr(cache, "PACKAGE", source / "datasets")
    prepare("demo")
    with (source / changed).open("a") as file:
        file.write("# changed\n")
    prepare("demo")
    assert len(builds) == 1 + is_rebuilt


def test_an_interrupted_build_leaves_nothing_to_mistake_for_a_result(monkeypatch):
    def interrupted(folder, **settings):
        (folder / "half").touch()
        raise KeyboardInterrupt

    monkeypatch.setattr(demo, "build", interrupted)
    with pytest.raises(KeyboardInterrupt):
        prepare("demo")
    monkeypatch.setattr(demo, "build", lambda folder, **settings: (folder / "whole").touch())
    assert [path.name for path in prepare("demo").iterdir()] == ["whole"]


def test_a_cache_that_cannot_be_written_names_the_setting(tmp_path):
    (tmp_path / "my cache").write_text("a file, not a folder")
    with pytest.raises(InputError, match="set TWEETVOTE_CACHE"):
        prepare("demo")


def test_two_processes_share_one_build_and_a_third_loads_no_numerical_library():
    racers = [python(PREPARE, PYTHONHASHSEED="1", POLARS_MAX_THREADS="1") for _ in range(2)]
    folders = {racer.communicate()[0].strip() for racer in racers}
    assert folders == {str(prepare("demo", scale=0.02))}
    pd.testing.assert_frame_equal(
        pd.read_parquet(prepare("demo", scale=0.02) / "posts.parquet"),
        demo.draw_election(0.02, 0).posts,
    )
    loaded = python(f"{PREPARE}; import sys; print(*sys.modules)").communicate()[0].split()
    assert "tweetvote.datasets.cache" in loaded
    assert not {"numpy", "pandas", "polars", "pooch"} & set(loaded)
