"""A small invented campaign, and the command line as users call it."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

SUBJECTS = [
    "miete wohnung viertel bauland makler neubau",
    "rente pflege alter beitrag heim kasse",
    "schule lehrer klasse unterricht kinder ganztag",
    "straße brücke verkehr stau radweg fähre",
    "klima kohle windrad strom wärme netz",
    "grenze polizei sicherheit streife gericht täter",
]
SLOGANS = [
    "gerecht gemeinsam sozial solidarisch löhne",
    "freiheit markt leistung steuern wachstum",
    "natur zukunft nachhaltig artenschutz wälder",
]
FILLER = "die und ist der nicht heute wichtig endlich wahl debatte stadt".split()  # noqa: SIM905


def invent_posts(tags, n_users=240, seed=0):
    """Posts in German by users of `len(tags)` camps. The column `truth` is each author's camp."""
    rng, rows = np.random.default_rng(seed), []
    for user in range(n_users):
        camp, uses_tag = user % len(tags), user // len(tags) % 2 == 0
        for post in range(rng.integers(7, 14)):
            subject = rng.integers(len(SUBJECTS))
            voice = camp if rng.random() < 0.8 else rng.integers(len(tags))
            words = [*rng.choice(SUBJECTS[subject].split(), 4), *rng.choice(FILLER, 3)]
            words += [*rng.choice(SLOGANS[voice].split(), 2), f"@nutzer{rng.integers(5):03}"]
            words += [f"#{tags[camp]}"] * (uses_tag and post < 2)
            hours = rng.beta(1 + subject, 6 - subject) * 24 * 40
            time = pd.Timestamp("2025-01-10", tz="UTC") + pd.Timedelta(seconds=int(hours * 3600))
            region = ["Nord", "Süd"][user // 6 % 2]
            rows.append((f"p{len(rows)}", f"nutzer{user:03}", time, " ".join(words), region, camp))
    return pd.DataFrame(rows, columns=["id", "author", "time", "text", "region", "truth"])


@pytest.fixture(scope="session")
def invent():
    return invent_posts


@pytest.fixture(scope="session")
def command():
    def run(*arguments, cwd, ok=True):
        call = [sys.executable, "-m", "tweetvote", *map(str, arguments)]
        done = subprocess.run(call, cwd=cwd, capture_output=True, text=True)
        assert (done.returncode == 0) == ok, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def small_study(tmp_path):
    """A folder with posts.csv and vote.toml; `write(extra)` puts settings above the camps."""
    invent_posts(["ja", "nein"], 60).to_csv(tmp_path / "posts.csv", index=False)

    def write(extra="", camps='yes = ["ja"]\nno = ["nein"]'):
        text = f'posts = "posts.csv"\n{extra}\n[camps]\n{camps}\n'
        (tmp_path / "vote.toml").write_text(text, "utf-8")
        return tmp_path / "vote.toml"

    return write
