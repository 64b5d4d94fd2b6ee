"""The quick way through regular CSV rows must read what the csv module reads."""

import random
from collections import Counter

import polars as pl
import pytest

from tweetvote.posts import files, rows
from tweetvote.posts.tables import open_file

REGULAR = [
    "a",
    "é😂",
    "",
    '""',
    '"x,;\t|y"',
    '"two\nlines"',
    '"\r\n"',
    '"a ""b"""',
    "a\rb",
    "#",
    "NA",
    "a ",
]
ODD = [
    " a",
    'a"b',
    '"open',
    '"a"b',
    "\n",
    "\r",
    "a,b;c\td",
    "\ufeff",
    "\ufdd0",
    "\0",
    '" "',
    "\x1c",
]


@pytest.mark.parametrize("seed", range(24))
def test_runs_change_no_cell_and_no_count(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    delimiter, end = rng.choice(",;\t|"), rng.choice(["\n", "\r\n"])
    header = ["author", "time", "text"]

    def row():
        if rng.random() < 0.02:
            return rng.choice([header, ["a", "b"], [*"abc", ""], [*"abcd"]])
        return [rng.choice(ODD if rng.random() < 0.01 else REGULAR) for _ in header]

    lines = [header, *[[*"abc"]] * 70, *(row() for _ in range(300))]
    text = "".join(delimiter.join(line) + end for line in lines)
    (path := tmp_path / "a.csv").write_bytes(text.encode()[: rng.choice([None, -3])])
    monkeypatch.setattr(files, "BLOCK", rng.choice([97, 400]))
    monkeypatch.setattr(rows, "SAMPLE", 60)
    quick, frame = [], rows._Run.frame
    monkeypatch.setattr(rows._Run, "frame", lambda *a: quick.append(f := frame(*a)) or f)

    def read():
        source = open_file(path, header, "utf-8", skipped := Counter())
        return pl.concat(source.read(["text", "author"])).rows(), skipped

    with_runs = read()
    assert any(found is not None for found in quick)
    monkeypatch.setattr(rows, "MAX_RUN_WIDTH", 0)
    assert with_runs == read()
