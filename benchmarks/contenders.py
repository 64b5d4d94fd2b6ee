"""What is timed. Run as a script, this times one contender and pickles the outcome.

A contender imports its libraries and puts the input into the form that they take. It returns a
function, and only that function is timed.
"""

import json
import pickle
import re
import resource
import subprocess
import sys
import time
import warnings
from itertools import pairwise
from pathlib import Path

CORES, ALPHA, ETA = 2, 0.1, 0.01
VB_PASSES, VB_ALPHA = 10, 0.4  # as in the paper on TVB


def word_lists(counts):
    """Each post's words, named by their columns."""
    names = [str(column) for column in range(counts.shape[1])]
    repeats = counts.data.astype(int)
    flat = [names[column] for column in counts.indices.repeat(repeats)]
    ends = [0, *counts.sum(axis=1).astype(int).cumsum()]
    return [flat[start:stop] for start, stop in pairwise(ends)]


def in_columns(topic_word, names):
    """Undo a peer's own order of the vocabulary."""
    import numpy as np

    return np.asarray(topic_word)[:, np.argsort([int(name) for name in names])]


def our_topics(counts, n_topics, times=None, **settings):
    from tweetvote.topics import TopicModel

    model = TopicModel(n_topics, n_jobs=CORES, **settings)
    return lambda: model.fit(counts, times).components_


def our_tvb(counts, n_topics, times):
    from tweetvote.topics import inference

    inference.VB_TOLERANCE = 0  # make every pass that the peer makes
    return our_topics(counts, n_topics, times, inference="vb", max_iter=VB_PASSES)


def fit_tomotopy(posts, n_topics, sweeps=200, seed=0):
    import tomotopy

    model = tomotopy.LDAModel(k=n_topics, alpha=ALPHA, eta=ETA, seed=seed)
    model.optim_interval = 0
    for post in posts:
        model.add_doc(post)
    model.train(sweeps, workers=CORES)
    return model


def tomotopy_topics(counts, n_topics, sweeps=200):
    import tomotopy  # noqa: F401

    def fit():
        model = fit_tomotopy(posts, n_topics, sweeps)
        return in_columns(
            [model.get_topic_word_dist(k) for k in range(n_topics)], model.used_vocabs
        )

    posts = word_lists(counts)
    return fit


def topica_topics(counts, n_topics, sweeps=200):
    import topica

    def fit():
        priors = {"alpha_sum": ALPHA * n_topics, "beta": ETA, "optimize_interval": 0}
        model = topica.LDA(n_topics, **priors, num_threads=CORES)
        no_extras = {"num_samples": 1, "sample_interval": 1, "keep_theta_draws": False}
        model.fit(posts, iters=sweeps - 1, progress=False, **no_extras)  # the sample is one more
        return in_columns(model.topic_word, model.vocabulary)

    posts = word_lists(counts)
    return fit


def topica_over_time(counts, n_topics, times):
    import topica

    def fit():
        model = topica.TopicsOverTime(n_topics, alpha=ALPHA, beta=ETA)
        model.fit(posts, times.tolist(), iters=200, progress=False)
        return in_columns(model.topic_word, model.vocabulary)

    posts = word_lists(counts)
    return fit


def mallet_topics(counts, n_topics, sweeps=200):
    import numpy as np

    def fit():
        for command in (
            r"import-file --input posts.txt --output posts --keep-sequence --token-regex \d+",
            f"train-topics --input posts --num-topics {n_topics} --alpha {ALPHA * n_topics} "
            f"--beta {ETA} --num-iterations {sweeps} --num-threads {CORES} --random-seed 1 "
            "--show-topics-interval 0 --word-topic-counts-file counts.txt",
        ):
            subprocess.run(["mallet", *command.split()], check=True)
        components = np.full((n_topics, counts.shape[1]), ETA)
        for line in Path("counts.txt").read_text().splitlines():
            _, word, *pairs = line.split()
            for topic, count in (pair.split(":") for pair in pairs):
                components[int(topic), int(word)] += int(count)
        return components

    lines = (f"{i} post {' '.join(post)}\n" for i, post in enumerate(word_lists(counts)))
    Path("posts.txt").write_text("".join(lines))
    return fit


def sklearn_topics(counts, n_topics, times):
    from sklearn.decomposition import LatentDirichletAllocation

    priors = {"doc_topic_prior": VB_ALPHA, "topic_word_prior": ETA}
    model = LatentDirichletAllocation(
        n_topics, **priors, max_iter=VB_PASSES, n_jobs=CORES, random_state=0
    )
    return lambda: model.fit(counts).components_


def our_counts(texts):
    from tweetvote.languages import stop_words
    from tweetvote.tokens import Tokenizer

    stop_words("english")  # imports scikit-learn
    return lambda: int(Tokenizer().tokenize(texts).counts().sum())


def sklearn_counts(texts):
    from sklearn.feature_extraction.text import CountVectorizer

    return lambda: int(CountVectorizer().fit_transform(texts).sum())


def our_npmi(counts, models):
    import numpy as np

    from tweetvote.topics.coherence import coherence

    return lambda: np.concatenate([coherence(components, counts) for components in models])


def gensim_npmi(counts, models):
    import numpy as np
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    def score():
        # All of the sweep's topics at once, so that the posts are read once. A window is a post.
        top = np.vstack([np.argsort(-components, kind="stable")[:, :10] for components in models])
        settings = {"coherence": "c_npmi", "window_size": max(map(len, posts)), "processes": CORES}
        topics = top.astype(str).tolist()
        model = CoherenceModel(topics=topics, texts=posts, dictionary=dictionary, **settings)
        return np.array(model.get_coherence_per_topic())

    posts = word_lists(counts)
    dictionary = Dictionary(posts)
    return score


def our_reader(path):
    from tweetvote.posts import read_posts

    return lambda: len(read_posts(path))


def json_reader(path):
    import pandas as pd

    def read():
        with path.open(encoding="utf-8") as lines:
            return len(pd.DataFrame([json.loads(line) for line in lines]))

    return read


def our_tbnb(users, camps, unseen, seeds, random_state):
    from tweetvote.tbnb import TBNB
    from tweetvote.tokens import Tokenizer

    model = TBNB(tokenizer=Tokenizer(seeds=seeds), random_state=random_state)
    return lambda: model.fit(users, camps).predict(unseen)


def plain_tbnb(users, camps, unseen, seeds, random_state):
    import numpy as np
    import tomotopy  # noqa: F401
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
    from sklearn.preprocessing import normalize

    def flat(users):
        owners = np.repeat(np.arange(len(users)), [len(texts) for texts in users])
        return [text for texts in users for text in texts], owners

    def classify():
        names, camp = np.unique(camps, return_inverse=True)
        vectorizer = CountVectorizer(stop_words=[*ENGLISH_STOP_WORDS, *seeds], max_features=5000)
        texts, owner = flat(users)
        counts = csr_array(vectorizer.fit_transform(texts))
        worded = np.diff(counts.indptr) > 0
        counts, of_post = counts[worded], camp[owner][worded]
        model = fit_tomotopy(word_lists(counts), 5, seed=random_state)
        topic = np.array([post.get_topic_dist().argmax() for post in model.docs])
        cells = [[(topic == k) & (of_post == c) for c in range(len(names))] for k in range(5)]
        tables = np.array([[counts[rows].sum(axis=0) for rows in row] for row in cells])
        centroids = normalize(tables.sum(axis=1))
        tables = np.log((tables + 1) / (tables + 1).sum(axis=2, keepdims=True))

        texts, owner = flat(unseen)
        counts = vectorizer.transform(texts)
        topic = (counts @ centroids.T).argmax(axis=1)
        scores = np.tile(np.log(np.bincount(camp)), (len(unseen), 1))
        for k, table in enumerate(tables):
            np.add.at(scores, owner[topic == k], counts[topic == k] @ table.T)
        return names[scores.argmax(axis=1)]

    return classify


def peak_megabytes():
    """Of this process or its largest finished child. Its own `ru_maxrss` counts its parent's."""
    own = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    return max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    work = globals()[sys.argv[1]](**pickle.loads(Path("input.pickle").read_bytes()))
    start = time.perf_counter()
    result = work()
    outcome = result, time.perf_counter() - start, peak_megabytes()
    Path("outcome.pickle").write_bytes(pickle.dumps(outcome))
