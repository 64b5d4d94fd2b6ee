"""How far the paper's TBNB and our Stance move with the random start, on the two real studies.

Run `tweetvote run us2016` and `us2020` first: this reads their posts from data/.
"""

from itertools import product

import pandas as pd

from tweetvote import shares
from tweetvote.classifiers import paper_classifiers
from tweetvote.evaluation import score_classifiers
from tweetvote.predictions import assign_folds, cross_predict, fit_all, predict_all, probabilities
from tweetvote.stance import our_classifiers
from tweetvote.study import load_study
from tweetvote.truth import read_truth
from tweetvote.users import seed_camps, seed_free_users, unlabelled_users, user_table

N_STARTS = 5


def measure(name, classifier, seed):
    study, posts = load_study(name, [f"seed={seed}"]), pd.read_parquet(f"data/{name}/posts.parquet")
    users, truth, camps = user_table(posts, "training"), seed_camps(posts), list(study.camps)
    background = unlabelled_users(posts) if classifier == "Stance" else None
    models = paper_classifiers(study.tbnb) | our_classifiers(study.tbnb, background)
    chosen, folds = {classifier: models[classifier]}, assign_folds(truth, seed=seed)
    held_out = cross_predict(chosen, users, truth, folds, transfer=seed_free_users(posts))
    row = {
        view: score_classifiers(part, truth)["balanced_accuracy"].item()
        for view, part in held_out.groupby("users")
    }
    model = fit_all(chosen, users, truth)
    unseen = predict_all(model, {"unseen": user_table(posts, "unseen")})
    scores = probabilities(unseen, classifier, "unseen", camps)
    errors = probabilities(held_out, classifier, "transfer", camps)
    estimate = shares.estimate(scores, errors, truth)
    row |= estimate.loc[camps[0], ["counted", "corrected"]].to_dict()
    if raters := study.truth.get("ConStance raters"):
        rated = user_table(study.read(raters.posts).posts).drop(truth.index, errors="ignore")
        verdicts = read_truth(raters.labels.path(), camps)
        row["kappa"] = score_classifiers(predict_all(model, {"": rated}), verdicts)["kappa"].item()
    return row


if __name__ == "__main__":
    for name, classifier in product(["us2016", "us2020"], ["TBNB", "Stance"]):
        table = pd.DataFrame([measure(name, classifier, seed) for seed in range(N_STARTS)])
        print(f"{name}, {classifier}", table.agg(["min", "max"]).round(3), sep="\n", flush=True)
