"""What each part of our classifiers adds, on the development half of the labelled users.

python benchmarks/ablation.py [STUDY ...]
"""

import sys
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
from sklearn.base import clone

from tweetvote import corpus, labels, languages
from tweetvote.classifiers import paper_classifiers
from tweetvote.evaluation import score_classifiers
from tweetvote.predictions import assign_folds, classify, cross_predict, fit_all, predict_all
from tweetvote.stance import StanceClassifier, our_classifiers
from tweetvote.stance.terms import EMOJI, holds_seed, user_texts
from tweetvote.study import load_study
from tweetvote.text import as_series
from tweetvote.truth import read_truth
from tweetvote.users import seed_camps, seed_free_users, unlabelled_users, user_table

SMALL_STUDY, REPEATS = 2000, 3  # with fewer users than this, cross-validation is repeated
SELF_TRAINING_USERS = 4000


class Edited(StanceClassifier):
    """Stance, reading each user table through `edit`."""

    def _read(self, users):
        return super()._read(self.edit(users))


class NoBios(Edited):
    def edit(self, users):
        return users.drop(columns="bio")


class NoReposts(Edited):
    def edit(self, users):
        return users.drop(columns=["reposts", "reposted"])


class NoEmoji(Edited):
    def edit(self, users):
        return rewrite(users, lambda texts: texts.str.replace_all(EMOJI, " "))


class OwnHandle(Edited):
    """Every user mentions themselves, and so shares a term with all who mention or repost them."""

    def edit(self, users):
        return users.assign(reposted=[[*row, name] for name, row in users["reposted"].items()])


class SplitHashtags(Edited):
    """#BuildTheWall also counts as "build the wall", unless it is a seed."""

    def edit(self, users):
        seeds = f"(?i)#({'|'.join(self.tokenizer.seeds)})\\b"

        def add_words(texts):
            tags = texts.str.replace_all(seeds, " ").str.extract_all(r"#\w+").list.join(" ")
            words = tags.str.replace_all(r"(\p{Ll})(\p{Lu}|\d)", "$1 $2").str.replace_all("#", "")
            return texts + " " + words

        return rewrite(users, add_words)


class CharacterGrams(StanceClassifier):
    """Each run of five characters in a word is a term too, unless it holds a seed."""

    def _read(self, users):
        read = super()._read(users)
        words = pl.DataFrame({"word": read.names}).with_row_index("id").head(len(read.spellings))
        starts = pl.int_ranges(pl.col("word").str.len_chars().cast(pl.Int32) - 4)
        grams = words.with_columns(start=starts).explode("start", empty_as_null=False)
        grams = grams.select("id", gram="~" + pl.col("word").str.slice(pl.col("start"), 5))
        grams = grams.filter(~pl.col("gram").str.contains_any(list(self.tokenizer.seeds)))
        codes, names = pd.factorize(grams["gram"].to_pandas())
        uses = pl.DataFrame({"row": read.rows, "id": read.ids.astype(np.uint32)})
        uses = uses.join(grams.with_columns(code=codes + len(read.names)), on="id")
        return replace(
            read,
            names=pl.concat([read.names, as_series(names.to_series())]),
            rows=np.r_[read.rows, uses["row"]],
            ids=np.r_[read.ids, uses["code"]],
        )


class HashtagsDropped(StanceClassifier):
    """Also trains on a copy of each user without hashtags."""

    def _seed_free_view(self, read, camp):
        plain = read.matrix(self.terms_).multiply(~self.terms_.str.contains("#").to_numpy()).tocsr()
        plain.eliminate_zeros()
        return [*super()._seed_free_view(read, camp), (plain, np.flatnonzero(plain.sum(axis=1)))]


class SeedFreeOnly(StanceClassifier):
    """Never sees a post that holds a seed."""

    def fit(self, X, y):
        texts = user_texts(X[["texts"]])
        free = texts.filter(~holds_seed(texts, self.tokenizer)).group_by("user").agg("text")
        users = free["user"].to_numpy()
        return super().fit(X.iloc[users].assign(texts=free["text"].to_list()), y[users])


class SelfTrained(StanceClassifier):
    """Trains again, with the surer half of a sample of unlabelled users under its own labels."""

    def __init__(self, tokenizer, random_state, vectors, unlabelled):
        super().__init__(tokenizer, random_state, vectors=vectors)
        self.unlabelled = unlabelled

    def fit(self, X, y):
        guesses = classify(super().fit(X, y), self.unlabelled).dropna()
        sureness = guesses.filter(like="score_").max(axis=1)
        sure = guesses["camp"][sureness >= sureness.groupby(guesses["camp"]).transform("median")]
        return super().fit(pd.concat([X, self.unlabelled.loc[sure.index]]), np.r_[y, sure])


class Half(StanceClassifier):
    step = 2

    def fit(self, X, y):
        return super().fit(X.iloc[:: self.step], y[:: self.step])


class Quarter(Half):
    step = 4


def rewrite(users, change):
    """A user table whose posts have gone through `change`."""
    texts = change(user_texts(users[["texts"]])["text"]).to_numpy()
    return users.assign(texts=np.split(texts, users["texts"].map(len).cumsum().to_numpy()[:-1]))


def variants(study, posts):
    plus, stance = our_classifiers(study.tbnb, unlabelled_users(posts)).values()
    tokenizer, settings = study.tokenizer, stance.get_params()
    stop_words = tuple(languages.stop_words(study.language))
    unseen = user_table(posts, "unseen")
    sample = unseen.sample(min(len(unseen), SELF_TRAINING_USERS), random_state=study.seed)

    def changed(model, **changes):
        return clone(model).set_params(**changes)

    return {
        "TBNB as published": paper_classifiers(study.tbnb)["TBNB"],
        "TBNB+": plus,
        "TBNB+ without damping": changed(plus, damping=0),
        "TBNB+ with least shrinkage": changed(plus, shrinkage=0),
        "TBNB+ without topics": changed(plus, shrinkage=1),
        "Stance": stance,
        "without vectors": changed(stance, vectors=None),
        "without contrast": changed(stance, contrast=False),
        "without seed-free training": changed(stance, seed_free=False),
        "without even activity": changed(stance, even_activity=False),
        "without word pairs": changed(stance, pairs=False),
        "without stop words": changed(stance, tokenizer=replace(tokenizer, stop_words=stop_words)),
        "without bios": NoBios(**settings),
        "without emoji": NoEmoji(**settings),
        "without reposts": NoReposts(**settings),
        "with character 5-grams": CharacterGrams(**settings),
        "with split hashtags": SplitHashtags(**settings),
        "with hashtag-free copies": HashtagsDropped(**settings),
        "with who mentions the user": OwnHandle(**settings),
        "with self-training": SelfTrained(tokenizer, study.seed, stance.vectors, sample),
        "trained on seed-free posts only": SeedFreeOnly(**settings),
        "trained on half the users": Half(**settings),
        "trained on a quarter": Quarter(**settings),
    }


def study_posts(study):
    posts, _ = corpus.narrow(
        study.read(study.posts).posts, start=study.start, end=study.end, timezone=study.timezone
    )
    return labels.split_posts(posts, study.seeds, study.keywords, study.min_posts)


def recall_by(predictions, camps, counts):
    """Stance's recall of each camp, and the number of users, by some count of each user's."""
    truth = predictions["author"].map(camps)
    bins = [0, 1, 3, 15, np.inf]
    group = pd.cut(predictions["author"].map(counts), bins, labels=["1", "2-3", "4-15", "16+"])
    rows = predictions.assign(right=predictions["camp"] == truth)
    groups = rows.groupby([group.rename(counts.name), truth.rename("camp")])
    return groups.agg(recall=("right", "mean"), users=("author", "nunique")).unstack()


def outside_limits(study, truth, models, users, camps):
    """Why outside truth is harder: Stance's AUC there, by what it learns from and is shown."""
    known = read_truth(truth.labels.path(), list(study.camps)).loc[lambda c: c.isin(study.camps)]
    outside = user_table(study.read(truth.posts).posts).filter(known.index, axis=0)
    known, stance = known[outside.index], models["Stance"]
    n_posts = outside["texts"].map(len) + outside["reposts"].map(len)
    busy = n_posts > n_posts.quantile(2 / 3)
    tables = {
        "all": outside,
        "without their reposts": outside[["texts", "bio"]],
        "the busiest third": outside[busy],
        "the others": outside[~busy],
    }
    rows = predict_all(fit_all({"Stance": stance}, users, camps), tables)
    half = {"trained on half the users": models["trained on half the users"]}
    own = {"cross-validated on these users' own labels": stance}
    parts = [
        rows.assign(classifier=rows["users"]),
        predict_all(fit_all(half, users, camps), {"all": outside}),
        cross_predict(own, outside, known, assign_folds(known)),
    ]
    return score_classifiers(pd.concat(parts, ignore_index=True), known)[["n", "auc"]]


def ablate(name):
    study = load_study(name)
    posts = study_posts(study)
    users, camps = user_table(posts, "training"), seed_camps(posts)
    users = users[[zlib.crc32(author.encode()) % 2 == 0 for author in users.index]]
    camps, models, transfer = camps[users.index], variants(study, posts), seed_free_users(posts)
    predictions = pd.concat(
        (
            cross_predict(models, users, camps, assign_folds(camps, seed=seed), transfer=transfer)
            for seed in range(REPEATS if len(users) < SMALL_STUDY else 1)
        ),
        ignore_index=True,
    )
    views = dict(list(predictions.groupby("users")))
    scores = {
        view: score_classifiers(rows, camps)[["balanced_accuracy", "auc"]]
        for view, rows in views.items()
    }
    originals = posts[posts["dataset"] == "training"].groupby("author")["has_seed"]
    stance = {view: rows[rows["classifier"] == "Stance"] for view, rows in views.items()}
    sizes = {view: rows["author"].nunique() for view, rows in views.items()}
    print(f"\n{study.title}{' (simulated)' * study.simulated}; users: {sizes}")
    for table in (
        pd.concat(scores, axis=1),
        recall_by(stance["all"], camps, originals.size().rename("all: posts")),
        recall_by(stance["transfer"], camps, originals.sum().rename("transfer: posts with a seed")),
    ):
        print(table.round(3).to_string(), end="\n\n", flush=True)
    if truth := study.truth.get("registered party"):
        limits = outside_limits(study, truth, models, users, camps)
        print(limits.rename_axis("registered party").round(3).to_string(), flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["us2016", "us2020"]:
        ablate(name)
