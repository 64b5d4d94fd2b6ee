"""From a user's files to a report: three camps, in German, with text that tries to be code."""

import json
import re

import pandas as pd
import pytest

from tweetvote import rating

pytestmark = pytest.mark.xdist_group("own study")

TAGS = ["rotwählen", "gelbwählen", "grünwählen"]
CAMPS = ["rot", "=gelb() $x^$", r"<script>grün</script> \input{x}"]
STUDY = f"""
title = "<script>Wahl</script>"
posts = "exports/*.csv"
language = "german"
timezone = "Europe/Berlin"

[camps]
{chr(10).join(f"'{camp}' = ['{tag}']" for camp, tag in zip(CAMPS, TAGS, strict=True))}

[events]
'Duell $x^$' = 2025-02-01

[topics]
k = [4, 6]

[topic_names.rot]
1 = 'Mein $Thema^$'

[shares]
by = "region"
min_users = 20
"""


def write_study(folder, posts):
    (folder / "exports").mkdir(parents=True)
    posts = posts.assign(
        text=posts["text"].mask(posts.index % 3 == 0, r"=cmd() <script> $x^$ " + posts["text"])
    )
    posts[:2000].to_csv(folder / "exports/a.csv", index=False)
    posts[1500:].to_csv(folder / "exports/b.csv", index=False, sep=";", encoding="utf-8-sig")
    (folder / "wahl.toml").write_text(STUDY, "utf-8")


@pytest.fixture(scope="module")
def posts(invent):
    return invent(TAGS, 300)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, posts, command):
    folder = tmp_path_factory.mktemp("own") / "my study {1}"
    write_study(folder, posts)
    done = command("run", folder / "wahl.toml", "--out", folder, cwd=folder.parent)
    assert not re.search("Warning|ERROR", done.stderr)
    assert not any(b'"stderr"' in path.read_bytes() for path in folder.rglob("*.ipynb"))
    return folder


def test_planted_camps_are_found(folder, posts):
    users = pd.read_parquet(folder / "data/wahl/users.parquet").set_index("author")
    truth = posts.groupby("author")["truth"].first().map(CAMPS.__getitem__)
    assert users["n_posts"].to_dict() == posts["author"].value_counts().to_dict()
    assert users["seed_camp"].count() == 150
    assert (users["camp"] == truth)[users["seed_camp"].isna()].mean() > 0.9
    table6 = pd.read_csv(folder / "figures/wahl/table6_communities.csv")
    assert table6["corrected"].tolist() == pytest.approx([1 / 3] * 6, abs=0.06)


def test_tables_and_figures_for_three_camps(folder):
    names = {path.name.split("_")[0] + path.suffix for path in (folder / "figures/wahl").iterdir()}
    tables = [f"table{n}.{kind}" for n in [*"123456", "A1", "A2", "A3"] for kind in ("csv", "tex")]
    figures = [f"figure{n}.{kind}" for n in "123468B" for kind in ("png", "pdf")]
    assert {*tables, *figures} <= names
    table4 = pd.read_csv(folder / "figures/wahl/table4_classification.csv", index_col="classifier")
    assert list(table4.index) == ["RDN", "Tree", "NB", "SVM", "MLP", "TBNB", "TBNB+", "Stance"]
    assert table4.index[table4["recommended"]].tolist() == ["Stance"]
    assert (
        table4.loc["RDN", "balanced_accuracy"] < 0.5 < 0.9 < table4.loc["NB", "balanced_accuracy"]
    )
    words = " ".join(pd.read_csv(folder / "figures/wahl/topics.csv")["words"]).split(", ")
    assert "miete" in words
    assert "und" not in words
    manifest = json.loads((folder / "figures/wahl/manifest.json").read_text("utf-8"))
    assert list(manifest["inputs"]) == ["exports/a.csv", "exports/b.csv"]


def test_what_gets_passed_around_is_safe(folder):
    report = (folder / "figures/wahl/report.html").read_text("utf-8")
    assert report.count("<img") == len(re.findall(r'<img alt="\w[^"]+" src="data:', report)) > 8
    prose = re.sub(r'src="data:[^"]+"', "", report)
    assert not re.search(r"(?i)<script|clinton|trump|exercise|https?://|simulated", prose)
    assert "&lt;script&gt;Wahl" in prose
    assert str(folder.parent) not in prose
    assert "nutzer0" not in prose
    for path in (folder / "figures/wahl").glob("*.tex"):
        assert not re.search(r"\\input|(?<!\\)\$|nutzer0", path.read_text("utf-8"))
    for path in folder.glob("*/wahl/*.csv"):
        cells = pd.read_csv(path, header=None, dtype=str).stack()
        assert not cells.str.startswith("=").any()
        assert path.parts[-3] == "data" or not cells.str.contains("nutzer0").any()


def test_the_saved_classifier_applies_to_a_later_wave(folder, command, invent):
    wave = invent(TAGS, 30, seed=1)
    wave.to_parquet(folder / "wave.parquet")
    command(
        "classify", "data/wahl/classifier.json.gz", "wave.parquet", "--to", "wave.csv", cwd=folder
    )
    found = pd.read_csv(folder / "wave.csv", index_col="author")["camp"].str.removeprefix("'")
    assert (found == wave.groupby("author")["truth"].first().map(CAMPS.__getitem__)).mean() > 0.85


@pytest.mark.slow
def test_the_same_tables_with_one_job_and_shuffled_rows(folder, posts, command, tmp_path):
    write_study(tmp_path, posts.sample(frac=1, random_state=0))
    command("run", "wahl.toml", "--jobs", 1, cwd=tmp_path)
    for path in tmp_path.glob("*/wahl/*.csv"):
        assert path.read_bytes() == (folder / path.relative_to(tmp_path)).read_bytes(), path.name


@pytest.mark.slow
def test_raters_files_make_table_7_and_rerun_nothing_else(folder, posts, command):
    truth = posts.groupby("author")["truth"].first().map(CAMPS.__getitem__)
    page = (folder / "data/wahl/rating.html").read_text("utf-8")
    rated = pd.DataFrame(
        {"rater": "a", "item": rating.item_codes(truth.index), "camp": truth.array}
    )
    rated = rated[[item in page for item in rated["item"]]].assign(reason="clear")
    rated.to_csv(folder / "data/wahl/rater_a.csv", index=False)
    done = command("run", "wahl.toml", "--set", "raters=data/wahl/rater_*.csv", cwd=folder)
    assert re.findall(r"(\d\d)_\w+: running", done.stderr) == ["05"]
    table7 = pd.read_csv(folder / "figures/wahl/table7_validation.csv", index_col="classifier")
    assert set(table7["n"]) == {100}
    assert table7.loc["RDN", "kappa"] < 0.3 < 0.85 < table7.loc["Stance", "kappa"]


@pytest.mark.slow
def test_a_tiny_study_in_which_everyone_is_labelled(invent, command, tmp_path):
    posts = invent(["ja", "nein"], 24).groupby("author").head(3)
    posts.assign(subreddit=posts["truth"].map({0: "Pro", 1: "Contra"})).to_csv(tmp_path / "a.csv")
    camps = '[camps]\nyes = ["r/pro"]\nno = ["r/contra"]'
    (tmp_path / "tiny.toml").write_text(f'posts = "a.csv"\n{camps}')
    done = command("run", "tiny.toml", cwd=tmp_path)
    assert "Warning" not in done.stderr
    report = (tmp_path / "figures/tiny/report.html").read_text("utf-8")
    assert "There are no shares" in report
    assert "discussed topics of the no community" in report
