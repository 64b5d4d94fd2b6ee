"""The real posts that every contender gets, and the one judge of their topics."""

import json
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from contenders import ALPHA
from scipy import sparse

from tweetvote.datasets import prepare
from tweetvote.labels import label_users, seed_words
from tweetvote.posts import read_posts
from tweetvote.tokens import Tokenizer
from tweetvote.topics.coherence import coherence

STUDY = Path(__file__).parents[1] / "data" / "studies" / "us2020.toml"
MIN_POSTS_A_WORD = 5


@cache
def _all_posts(dataset):
    posts = read_posts(prepare(dataset) / "posts.parquet")
    posts = posts[~posts["is_repost"]]
    # The sampler's settings were chosen on the last 200,000 posts of us2020, so those stay out.
    return (posts[:-200_000] if dataset == "us2020" else posts).sample(frac=1, random_state=0)


def sample(n_posts, dataset="us2020"):
    """Original posts, drawn at random."""
    return _all_posts(dataset)[:n_posts]


@dataclass
class Corpus:
    counts: sparse.csr_array
    times: np.ndarray
    shown: sparse.csr_array  # half of the words of each held-out post
    hidden: sparse.csr_array  # the other half

    def quality(self, components):
        """NPMI on the training posts, and perplexity by completing the held-out ones."""
        word_topic = (components / components.sum(axis=1, keepdims=True)).T

        def probabilities(half):
            posts, words = half.tocoo().coords
            return np.einsum("ij,ij->i", shares[posts], word_topic[words])

        shares, ratios = np.ones((self.shown.shape[0], len(components))), self.shown.copy()
        for _ in range(30):
            ratios.data = self.shown.data / probabilities(self.shown)
            shares = shares * (ratios @ word_topic) + ALPHA
            shares /= shares.sum(axis=1, keepdims=True)
        surprise = -np.average(np.log(probabilities(self.hidden)), weights=self.hidden.data)
        return {"perplexity": np.exp(surprise), "npmi": coherence(components, self.counts).mean()}


@cache
def corpus(n_posts, dataset="us2020"):
    """Counts for `n_posts` posts, less those left with no words; and up to 10,000 more held out."""
    posts = sample(n_posts + min(n_posts, 10_000), dataset)
    counts = Tokenizer().tokenize(posts["text"]).counts()
    counts = counts[:, (counts[:n_posts] > 0).sum(axis=0) >= MIN_POSTS_A_WORD]
    worded = np.flatnonzero(counts[:n_posts].sum(axis=1))
    shown = counts[n_posts:]
    shown.data = np.random.default_rng(0).binomial(shown.data.astype(int), 0.5).astype(float)
    times = (posts["time"] - posts["time"].min()).dt.total_seconds().to_numpy()
    return Corpus(counts[worded], times[worded], shown, counts[n_posts:] - shown)


def labelled_users(n_posts):
    """TBNB's arguments, with a fifth of the labelled users held out; and those users' camps."""
    posts, camps = sample(n_posts), tomllib.loads(STUDY.read_text())["camps"]
    camp = label_users(posts, camps)
    texts = posts[posts["author"].isin(camp.index)].groupby("author")["text"].agg(list)[camp.index]
    held = np.arange(len(camp)) % 5 == 0
    training = {"users": texts[~held].tolist(), "camps": camp[~held].tolist()}
    return {**training, "unseen": texts[held].tolist(), "seeds": seed_words(camps)}, camp[held]


def write_tweets(n_posts, path):
    """Real texts, authors, bios and times in the layout of Twitter's v1.1 API.

    No raw export can be shipped, so the fields that the data set lacks hold filler.
    """
    nulls = "geo coordinates place contributors in_reply_to_status_id in_reply_to_user_id"
    tweet = dict.fromkeys(nulls.split()) | {"truncated": False, "lang": "en", "retweet_count": 0}
    tweet["source"] = '<a href="https://mobile.twitter.com" rel="nofollow">Twitter Web App</a>'
    numbers = "followers friends listed favourites statuses"
    user = {f"{name}_count": 100 for name in numbers.split()} | {"verified": False, "url": None}
    for part in "background", "link", "sidebar_border", "sidebar_fill", "text":
        user[f"profile_{part}_color"] = "1DA1F2"
    for part in "image_url", "image_url_https", "banner_url", "background_image_url":
        user[f"profile_{part}"] = "https://pbs.twimg.com/profile_images/1234567890/a_normal.jpg"
    posts = sample(n_posts).fillna({"bio": ""})
    posts = posts.assign(time=posts["time"].dt.strftime("%a %b %d %H:%M:%S +0000 %Y"))
    posts = posts.assign(author_id=posts["author"].factorize()[0] + 1000)
    with path.open("w", encoding="utf-8") as lines:
        for number, post in enumerate(posts.itertuples(), 1316529221557252097):
            tags = [{"text": word[1:]} for word in post.text.split() if word.startswith("#")]
            author = {"id": post.author_id, "id_str": str(post.author_id), "name": post.author}
            fields = {
                "created_at": post.time,
                "id": number,
                "id_str": str(number),
                "full_text": post.text,
                "entities": {"hashtags": tags, "symbols": [], "user_mentions": [], "urls": []},
                "user": author | {"screen_name": post.author, "description": post.bio} | user,
            }
            print(json.dumps(fields | tweet), file=lines)
