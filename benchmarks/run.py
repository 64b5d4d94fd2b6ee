"""Time tweetvote and its peers on the same real posts, each in a fresh process on two cores.

Needs Linux and `pip install -e '.[bench]'`. MALLET takes part if `mallet` is on PATH.
Seconds leave out imports and Numba's first compilation, but not the loading of its cache. Peers
make 200 sweeps and give their last sample; we stop on convergence and average the last 20. Peak
memory is that of the contender's largest process, with its libraries and input. A ratio is the
contender's figure over ours.
"""

import argparse
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from importlib.metadata import version
from pathlib import Path

import contenders
import inputs
import pandas as pd
from contenders import CORES
from matplotlib.ticker import NullFormatter, StrMethodFormatter
from sklearn.metrics import balanced_accuracy_score

from tweetvote.plots.style import add_key, camp_colour, canvas
from tweetvote.progress import progress
from tweetvote.topics import TopicModel

US = "tweetvote"
PEERS = {"tomotopy": "tomotopy_topics", "topica": "topica_topics"}
PEERS |= {"MALLET": "mallet_topics"} if shutil.which("mallet") else {}


def measure(name, function, judge, *, stop="", **arguments):
    """One line of the table. `stop` marks a fit that is only a point on the curve."""
    environment = dict(os.environ)
    for library in "OMP_NUM", "OPENBLAS_NUM", "POLARS_MAX", "RAYON_NUM":
        environment[f"{library}_THREADS"] = str(CORES)
    environment["LOKY_MAX_CPU_COUNT"] = str(CORES)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input.pickle").write_bytes(pickle.dumps(arguments))
        command = [sys.executable, contenders.__file__, function]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{name} failed:\n{done.stderr}")
        result, seconds, peak = pickle.loads(Path(folder, "outcome.pickle").read_bytes())
    return {"contender": name, "stop": stop, "seconds": seconds, "peak_mb": peak, **judge(result)}


def topics(n_posts, peers, n_topics=70, dataset="us2020", curve=False):
    corpus = inputs.corpus(n_posts, dataset)
    fit = partial(measure, judge=corpus.quality, counts=corpus.counts, n_topics=n_topics)
    yield fit(US, "our_topics")
    for passes in (20, 40) if curve else ():
        yield fit(US, "our_topics", stop=passes, max_iter=passes)
    for name in peers:
        yield fit(name, PEERS[name])
        for sweeps in (50, 100, 400) if curve else ():
            yield fit(name, PEERS[name], stop=sweeps, sweeps=sweeps)


def with_times(n_posts, _, ours, peer):
    corpus = inputs.corpus(n_posts)
    for name, function in (US, ours), peer:
        arguments = {"counts": corpus.counts, "n_topics": 70, "times": corpus.times}
        yield measure(name, function, corpus.quality, **arguments)


def tokens(n_posts, _):
    texts = inputs.sample(n_posts)["text"].tolist()
    for name, function in (US, "our_counts"), ("CountVectorizer", "sklearn_counts"):
        yield measure(name, function, lambda n_tokens: {"n_out": n_tokens}, texts=texts)


def npmi(n_posts, _):
    counts = inputs.corpus(n_posts).counts
    some = counts[: n_posts // 10]  # any real topics will do, and the scoring is on all posts
    models = [TopicModel(n_topics).fit(some).components_ for n_topics in range(10, 101, 10)]
    for name, function in (US, "our_npmi"), ("gensim", "gensim_npmi"):
        yield measure(name, function, lambda s: {"npmi": s.mean()}, counts=counts, models=models)


def jsonl(n_posts, _):
    with tempfile.TemporaryDirectory() as folder:
        inputs.write_tweets(n_posts, path := Path(folder, "tweets.jsonl"))
        for name, function in (US, "our_reader"), ("json.loads", "json_reader"):
            yield measure(name, function, lambda n_rows: {"n_out": n_rows}, path=path)


def tbnb(n_posts, _):
    def judge(guesses):
        return {"balanced_accuracy": balanced_accuracy_score(truth, guesses)}

    arguments, truth = inputs.labelled_users(n_posts)
    for name, function in (US, "our_tbnb"), ("tomotopy + NumPy", "plain_tbnb"):
        # Five topics fall very differently from one random start to the next.
        runs = [measure(name, function, judge, **arguments, random_state=s) for s in range(7)]
        table = pd.DataFrame(runs)
        spread = {"balanced_accuracy_sd": table["balanced_accuracy"].std()}
        yield runs[0] | table.mean(numeric_only=True).to_dict() | spread


TOPICS_OVER_TIME = "topica TopicsOverTime", "topica_over_time"
ROWS = {  # the work, its number of posts, and the target for the ratio of seconds
    "k70": (topics, 200_000, 5),
    "k10": (partial(topics, n_topics=10), 200_000, 3),
    "k100": (partial(topics, n_topics=100), 200_000, 3),
    "small": (partial(topics, curve=True), 20_000, 3),
    "congress": (partial(topics, dataset="congress2015"), 200_000, 3),
    "time": (partial(with_times, ours="our_topics", peer=TOPICS_OVER_TIME), 20_000, 5),
    "tvb": (partial(with_times, ours="our_tvb", peer=("sklearn", "sklearn_topics")), 20_000, 10),
    "tokens": (tokens, 200_000, 3),
    "npmi": (npmi, 200_000, 10),
    "jsonl": (jsonl, 200_000, 3),
    "tbnb": (tbnb, 200_000, 3),
}
LONG_ROWS = "k100", "congress"


def run_row(row, most_posts, peers):
    work, n_posts, target = ROWS[row]
    n_posts = min(n_posts, most_posts)
    table = pd.DataFrame(list(progress(work(n_posts, peers), row)))
    table.insert(3, "time_ratio", table["seconds"] / table["seconds"][0])
    table.insert(5, "memory_ratio", table["peak_mb"] / table["peak_mb"][0])
    print(f"\n{row}: {n_posts:,} posts, target {target} times")
    print(table.round(3).to_string(index=False), flush=True)
    return table.assign(row=row, posts=n_posts, target=target)


def plot(table, path):
    """Quality against time, so that the ratio can be read at any equal quality."""
    with canvas(2.8) as figure:
        labels = {"perplexity": "Held-out perplexity (lower is better)", "npmi": "NPMI"}
        for axes, (column, label) in zip(figure.subplots(1, 2), labels.items(), strict=True):
            for position, (name, fits) in enumerate(table.groupby("contender", sort=False)):
                fits = fits.sort_values("seconds")
                axes.plot("seconds", column, "o-", data=fits, c=camp_colour(position), label=name)
            axes.set(xscale="log", xlabel="Seconds", ylabel=label)
            axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"))
            axes.xaxis.set(minor_formatter=NullFormatter())
        figure.suptitle(f"70 topics in {table['posts'].iloc[0]:,} tweets")
        add_key(figure, *axes.get_legend_handles_labels(), "lower")
        figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; all by default")
    parser.add_argument("--posts", type=int, default=200_000, help="the most posts in any row")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "results")
    parser.add_argument(
        "--all-peers",
        action="store_true",
        help=f"after k70, the rows {' and '.join(LONG_ROWS)} otherwise run only its fastest peer",
    )
    options = parser.parse_args()
    if not set(options.rows) <= set(ROWS) or options.posts < 1000:
        parser.error(f"rows must be among {', '.join(ROWS)}, and --posts at least 1000")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])  # children inherit this
    options.out.mkdir(parents=True, exist_ok=True)
    packages = US, "numba", "polars", "tomotopy", "topica", "scikit-learn", "gensim"
    print(", ".join(f"{name} {version(name)}" for name in packages))
    print(f"MALLET: {shutil.which('mallet') or 'not on PATH, so left out'}")
    TopicModel(2).fit([[1, 2]], [0]).transform([[1, 2]])  # fill Numba's cache

    tables, quickest = [], list(PEERS)
    for row in options.rows or ROWS:
        table = run_row(row, options.posts, quickest if row in LONG_ROWS else list(PEERS))
        if row == "k70" and not options.all_peers:
            quickest = [table["contender"][table["seconds"][1:].idxmin()]]
        if row == "small":
            plot(table, options.out / "quality_against_time.png")
        tables.append(table)
        results = pd.concat(tables).set_index(["row", "posts", "target"])
        results.round(4).to_csv(options.out / "results.csv")


if __name__ == "__main__":
    main()
