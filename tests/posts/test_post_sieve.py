"""Streaming through a sieve must give what reading everything gives."""

import gzip
import html.entities
import random
import re
import sys
import tempfile
import unicodedata

import pandas as pd
import polars as pl
import pytest
from joblib import parallel_config

from tweetvote import labels
from tweetvote.errors import InputError
from tweetvote.posts import gather, read_export, sieve
from tweetvote.text import fold

CAMPS = {"yes": ["ja", "@u3", "r/pro"], "no": ["nein", "größe"]}
KEYWORDS = ["*vote*", "straße", "new york", "選挙"]
TEXTS = [
    "#Ja!",
    "#NEIN",
    "#GRÖSSE",
    "#jain",
    "RT @u1: #ja",
    "devoted",
    "ｖｏｔｅ",
    "v&#111;te",
    "STRASSE",
]
TEXTS += ["New York", "総選挙", "https://t.co/vote", "&num;nein", "vo\0te"]
HEADER = "id,author,author_id,time,text\n"


def split(source, streamed):
    export = read_export(source, sieve=labels.sieve(CAMPS, KEYWORDS) if streamed else None)
    posts = export.posts.dropna(subset=["author", "time"])
    return labels.split_posts(posts, CAMPS, KEYWORDS, 2), export


def messy_files(folder, seed):
    """Renamed and passed-on handles, files without handles or ids, cut-off copies, shared ids."""
    rng, files = random.Random(seed), [[], [], [], []]
    for number in range(400):
        user, day = rng.randrange(120), rng.randrange(1, 29)
        handle = f"u{(user + 7 * (day > 14) * (user % 5 == 0)) % 120}"
        text = f"post {number} " + (rng.choice(TEXTS) if rng.random() < 0.25 else "lunch")
        text = text[text.index("RT") :] if "RT" in text else text
        post = {
            "id": str(9000 + (rng.randrange(400) if rng.random() < 0.05 else number)),
            "author": handle,
            "author_id": str(7_000_000 + user),
            "time": f"2020-10-{day:02} 12:00",
            "text": text,
            "bio": rng.choice(["", f"bio {number}"]),
            "subreddit": "Pro" if rng.random() < 0.01 else "misc",
        }
        for file in rng.sample(files, rng.choice([1, 1, 1, 2])):
            changes = [{"text": text[:8] + "…"}, {"author": f"old{user}"}, {"id": ""}, *[{}] * 9]
            file.append(post | rng.choice(changes))
    for number, (rows, lacks) in enumerate(
        zip(files, ["author", "author_id", [], []], strict=True)
    ):
        table = pd.DataFrame(rng.sample(rows, len(rows))).drop(columns=lacks)
        table.to_csv(folder / f"{rng.random()}-{number}.csv.gz", index=False)


@pytest.mark.parametrize("seed", range(6))
def test_streaming_changes_no_post_of_the_study(tmp_path, seed):
    messy_files(tmp_path, seed)
    (streamed, export), (expected, everything) = split(tmp_path, True), split(tmp_path, False)
    pd.testing.assert_frame_equal(streamed, expected)
    assert export.skipped["not about the vote"] > 0
    n_rows = [len(e.posts) + e.skipped["duplicate"] for e in (export, everything)]
    assert n_rows[0] + export.skipped["not about the vote"] == n_rows[1]


def test_only_what_is_needed_is_held(tmp_path):
    (tmp_path / "a.csv").write_text(
        HEADER + "1,ann,7000001,2020-10-01,lunch\n2,bob,7000002,2020-10-01,I voted\n"
        "3,cy,7000003,2020-10-01,RT @ann: #ja\n4,cy,7000003,2020-10-02,tea\n"
    )
    (tmp_path / "b.csv").write_text(
        HEADER + "5,anna,7000001,2020-10-03,#ja\n6,rob,7000002,2020-10-04,rain\n"
        "7,rob,7000002,2020-10-05,sun\n8,dee,7000004,2020-10-05,devils\n"
    )
    _, export = split(tmp_path, True)
    # Post 7 is off the topic, but tells that Bob is now called Rob.
    held = export.posts.set_index("id")["author"].to_dict()
    assert held == {"1": "anna", "2": "rob", "3": "cy", "5": "anna", "7": "rob"}
    assert export.skipped == {"not about the vote": 3}


@pytest.fixture
def unclear_dates(tmp_path):
    (tmp_path / "a.csv").write_text(HEADER + "1,ann,,01/02/2020,#ja\n")
    (tmp_path / "b.csv.gz").write_bytes(gzip.compress(f"{HEADER}2,bob,,13/02/2020,tea\n".encode()))
    return tmp_path


def test_a_post_that_is_passed_over_still_settles_the_date_order(unclear_dates):
    assert split(unclear_dates, True)[0]["time"].tolist() == [pd.Timestamp("2020-02-01", tz="UTC")]


@pytest.mark.slow
def test_worker_processes_read_the_same(tmp_path):
    messy_files(tmp_path, 0)
    expected, _ = split(tmp_path, False)
    with parallel_config(backend="loky"):
        pd.testing.assert_frame_equal(split(tmp_path, True)[0], expected)


@pytest.mark.slow
def test_a_cluster_reads_the_same(tmp_path):
    distributed = pytest.importorskip("distributed")
    messy_files(tmp_path, 0)
    expected, _ = split(tmp_path, False)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        distributed.Client(cluster),
        parallel_config(backend="dask"),
    ):
        pd.testing.assert_frame_equal(split(tmp_path, True)[0], expected)


def test_a_file_that_workers_cannot_see_is_read_here(unclear_dates, monkeypatch):
    def elsewhere(function, jobs, *_, **__):
        return [function(n, reader, file.with_name("x"), *rest) for n, reader, file, *rest in jobs]

    monkeypatch.setattr(gather, "run_all", elsewhere)
    assert split(unclear_dates, True)[0]["author"].tolist() == ["ann"]


def test_nothing_about_the_vote_is_explained_and_leaves_nothing_on_disk(tmp_path, monkeypatch):
    (spare := tmp_path / "spare").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(spare))
    (tmp_path / "a.csv").write_text(HEADER + "1,ann,,2020-10-01,lunch\n")
    with pytest.raises(InputError, match="No post holds a keyword or a seed"):
        split(tmp_path / "a.csv", True)
    assert not list(spare.iterdir())


def test_only_harmless_entities_skip_the_close_look():
    entities = [f"&{name}" for name in [*html.entities.html5, "#9;", "#x61;"] if name.endswith(";")]
    passed = pl.Series(entities).filter(~pl.Series(entities).str.contains(sieve._MAY_HIDE_A_WORD))
    assert set(passed) == {"&amp;", "&gt;", "&lt;"}


def test_plain_characters_hide_no_letter():
    for character in re.findall(f"[{sieve.PLAIN}]", "".join(map(chr, range(sys.maxunicode)))):
        assert not unicodedata.combining(character)
        assert fold(character) == character.lower() or not re.search(r"\w", fold(character))
