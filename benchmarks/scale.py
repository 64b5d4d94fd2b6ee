"""Read, label, train and classify at the paper's size: 29.5 million simulated posts.

The posts are gzipped CSV files with the Hydrator's column names. Those about the election come from
the demo's simulation, and the rest are random words. They are simulated once and kept in --folder.
Needs Linux. Memory is the peak of the whole process tree's resident memory, shared pages included.
"""

import argparse
import gzip
import os
import resource
import subprocess
import sys
import threading
import time
import tomllib
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import polars as pl
import psutil

from tweetvote import corpus, datasets, labels
from tweetvote.classifiers import paper_classifiers
from tweetvote.datasets.cache import cache_folder
from tweetvote.parallel import run_all
from tweetvote.posts import read_export
from tweetvote.predictions import classify, fit_all
from tweetvote.stance import StanceClassifier, word_vectors
from tweetvote.tbnb import TBNB
from tweetvote.tokens import Tokenizer
from tweetvote.users import seed_camps, user_table

STUDY = tomllib.loads((Path(__file__).parents[1] / "data/studies/demo.toml").read_text())
CORES = 2
N_POSTS, N_LABELLED, N_BYSTANDERS = 29_500_000, 40_000, 1_000_000
N_FILES, DEMO_SCALE = 100, 68
LABELLED_FILLER = 0.004  # the share of the filler that labelled users write
FIRST_ID = 760_000_000_000_000_001


def simulate(folder, fraction):
    election = pl.from_pandas(datasets.simulate(DEMO_SCALE * fraction, seed=0).posts)
    # Far more of the demo's users take sides by hashtag than of the paper's, so most lose theirs.
    seeded = labels.label_users(election.to_pandas(), STUDY["camps"]).index.to_series()
    is_seeded = pl.col("author").is_in(
        seeded.sample(round(N_LABELLED * fraction), random_state=0).tolist()
    )
    tags = rf"(?i) ?#({'|'.join(labels.seed_words(STUDY['camps']))})\b"
    text = pl.when(is_seeded).then("text").otherwise(pl.col("text").str.replace_all(tags, ""))
    election = election.with_columns(text=text)
    people = election.select("author", "bio").unique("author", maintain_order=True)
    others = people.sample(round(N_BYSTANDERS * fraction), with_replacement=True, seed=0)
    others = others.with_columns(author=pl.format("bystander{}", pl.row_index()))
    people = pl.concat([people, others]).with_row_index("user_id", 10_000_000)
    election = election.join(people.drop("bio"), on="author", maintain_order="left")
    writers = people.filter(is_seeded), people.filter(~is_seeded)
    n_files = max(CORES, round(N_FILES * fraction))
    n_filler = (round(N_POSTS * fraction) - len(election)) // n_files
    parts = election.iter_slices(-(-len(election) // n_files))
    jobs = [(folder, number, part, writers, n_filler) for number, part in enumerate(parts)]
    folder.mkdir(parents=True, exist_ok=True)
    run_all(write_file, jobs, "Simulating", threads=True)
    (folder / "_complete").touch()


def write_file(folder, number, election, writers, n_filler):
    rng = np.random.default_rng(number)
    n_seeded = round(LABELLED_FILLER * n_filler)
    sizes = n_seeded, n_filler - n_seeded
    filler = pl.concat(w[rng.integers(len(w), size=n)] for w, n in zip(writers, sizes, strict=True))
    first, last = election["time"].dt.epoch("s")[[0, -1]]
    times = pl.from_epoch(pl.Series(rng.integers(first, last + 1, n_filler)))
    filler = filler.with_columns(
        time=times.dt.replace_time_zone("UTC"), text=chatter(n_filler, rng)
    )
    posts = pl.concat([election, filler], how="diagonal_relaxed").sort("time", maintain_order=True)
    table = posts.select(
        id=FIRST_ID + 1009 * (number * N_POSTS + pl.row_index().cast(pl.Int64)),
        created_at=pl.col("time").dt.strftime("%a %b %d %H:%M:%S +0000 %Y"),
        user_id="user_id",
        user_screen_name="author",
        user_description="bio",
        retweet_screen_name="reposted_author",
        text="text",
    )
    text = table.write_csv().encode()
    (folder / f"simulated{number:03}.csv.gz").write_bytes(gzip.compress(text, compresslevel=1))


def chatter(n_posts, rng):
    """Twelve made-up words a post, Zipf-distributed, and often a link, an entity or an emoji."""
    syllables = [a + b for a in "bdfgklmnprsz" for b in "aeiou"]
    words = pl.Series(
        [a + b + c for c in ["", *syllables[:8]] for a in syllables for b in syllables]
    )
    ranks = (len(words) ** rng.random((12, n_posts), np.float32)).astype(np.int32) - 1
    endings = pl.Series(
        [".", "!", ", really", " &amp; more", " 😂", "…", " https://t.co/a1B2c3D4e5"]
    )
    sentence = pl.concat_str([words[row] for row in ranks], separator=" ")
    return sentence + endings[rng.integers(len(endings), size=n_posts)]


class Meter:
    """Times steps, while a thread watches the memory of this process and its workers."""

    def __init__(self):
        self.seconds, self.now, self.peak, self.highest = {}, 0, 0, 0
        threading.Thread(target=self._watch, daemon=True).start()

    def _tree(self):
        return [psutil.Process(), *psutil.Process().children(recursive=True)]

    def _watch(self):
        while True:
            with suppress(psutil.Error):
                self.now = sum(process.memory_info().rss for process in self._tree())
                self.peak = max(self.peak, self.now)
            time.sleep(0.1)

    def _cpu(self):
        return sum(sum(process.cpu_times()[:4]) for process in self._tree())

    @contextmanager
    def step(self, name):
        self.peak, start, cpu = 0, time.perf_counter(), self._cpu()
        yield
        self.seconds[name], cpu = time.perf_counter() - start, self._cpu() - cpu
        peak = max(self.peak, psutil.Process().memory_info().rss)
        own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        self.highest = max(self.highest, peak, own)
        print(
            f"{name:18}{self.seconds[name]:7.1f} s{cpu:7.1f} s of CPU{peak / 1e9:6.2f} GB",
            flush=True,
        )


def measure(folder):
    camps, keywords, meter = STUDY["camps"], STUDY["keywords"], Meter()
    with meter.step("read"):
        export = read_export(folder, sieve=labels.sieve(camps, keywords))
        n_read = len(export.posts) + sum(export.skipped.values())
    with meter.step("label"):
        posts = labels.split_posts(corpus.narrow(export.posts)[0], camps, keywords)
        del export
    with meter.step("group by user"):
        training, unseen = user_table(posts, "training"), user_table(posts, "unseen")
        truth, n_kept = seed_camps(posts), len(posts)
        del posts
    shared, tokenizer = sum(meter.seconds.values()), Tokenizer(seeds=labels.seed_words(camps))
    totals = {}
    tbnb = paper_classifiers(TBNB(tokenizer=tokenizer))["TBNB"]
    for name in "TBNB", "Stance":
        with meter.step(f"train {name}"):
            model = tbnb
            if name == "Stance":
                model = StanceClassifier(tokenizer, vectors=word_vectors(unseen, tokenizer))
            fitted = fit_all({name: model}, training, truth)[name]
        with meter.step(f"classify {name}"):
            classify(fitted, unseen)
        totals[name] = shared + meter.seconds[f"train {name}"] + meter.seconds[f"classify {name}"]
    print(f"{n_read:,} simulated posts, {n_kept:,} kept;", end=" ")
    print(f"{len(training):,} labelled and {len(unseen):,} unseen users")
    print(", ".join(f"{seconds:.0f} s with {name}" for name, seconds in totals.items()), end="; ")
    print(f"peak {meter.highest / 1e9:.2f} GB. The target at full size is 300 s and 6 GB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fraction", type=float, default=1.0, help="of the paper's size")
    parser.add_argument("--folder", type=Path, default=cache_folder() / "scale")
    parser.add_argument("--only", choices=["simulate", "measure"], help="one half, in this process")
    options = parser.parse_args()
    if not 0.001 <= options.fraction <= 3:
        parser.error("--fraction must be from 0.001 to 3")
    folder = options.folder / f"{options.fraction:g}"
    if options.only == "measure":
        measure(folder)
    elif options.only == "simulate":
        start = time.perf_counter()
        simulate(folder, options.fraction)
        print(f"Simulated in {time.perf_counter() - start:.0f} s, into {folder}")
    else:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])  # children inherit this
        for half in ["measure"] if (folder / "_complete").exists() else ["simulate", "measure"]:
            subprocess.run([sys.executable, *sys.argv, "--only", half], check=True)


if __name__ == "__main__":
    main()
