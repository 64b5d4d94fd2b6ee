# ---
# jupyter:
#   tweetvote:
#     after: ["01"]
#     needs: ["camps"]
# ---

# %% [markdown]
# # Classifiers
#
# **How often is a classifier right?** (The paper's section "Results of classification for the
# training data".) We compare the paper's six classifiers and two of ours on the labelled users.
#
# | Classifier | From | How it decides |
# |---|---|---|
# | RDN | the paper | At random |
# | Tree | the paper | By a chain of questions about single words |
# | NB | the paper | Naive Bayes |
# | SVM | the paper | By a weighted sum of words |
# | MLP | the paper | By a neural network with one hidden layer |
# | TBNB | the paper | Naive Bayes within topics |
# | TBNB+ | ours | TBNB with steadier tables, and less say for prolific users |
# | Stance | ours | By a weighted sum of words, word pairs, bios and reposts; recommended |

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
from dataclasses import replace

from sklearn.base import clone

from tweetvote import paper, plots, shares
from tweetvote.classifiers import paper_classifiers
from tweetvote.comparison import score_view
from tweetvote.evaluation import mcnemar_against, score_classifiers
from tweetvote.notebook import start
from tweetvote.predictions import assign_folds, cross_predict, probabilities
from tweetvote.stance import RECOMMENDED, our_classifiers
from tweetvote.users import seed_camps, seed_free_users, unlabelled_users, user_table

study, work = start("03", STUDY, OUT, SET)

# %%
posts, camps = work.load("posts"), list(study.camps)
users, truth = user_table(posts, "training"), seed_camps(posts)
background = unlabelled_users(posts)
classifiers = paper_classifiers(study.tbnb) | our_classifiers(study.tbnb, background)

# %% [markdown] tags=["lesson"]
# The paper's baselines see each user as one row of *TF-IDF* weights: how often the user wrote each
# term (TF), scaled down for terms that most users write (IDF). In training, users of the smaller
# camps are repeated until all camps are equally large. That is *oversampling*.
#
# ## Scoring by hand
#
# Suppose that 80 users are Yes and 20 are No, and that a classifier finds 76 of the first but only
# 5 of the second. Its *recall* for a camp is the share of that camp which it finds.
#
# $$\text{accuracy} = \frac{\text{users placed right}}{\text{all users}} \qquad \text{balanced accuracy} = \text{the mean of the camps' recalls}$$

# %% tags=["lesson"]
import numpy as np

from tweetvote import evaluation

confusion = np.array([[76, 4, 0], [15, 5, 0]])  # true camp by: called Yes, called No, unclassified
plain, balanced = (76 + 5) / 100, (76 / 80 + 5 / 20) / 2
assert np.allclose(
    [plain, balanced], [evaluation.accuracy(confusion), evaluation.balanced_accuracy(confusion)]
)
plain, balanced

# %% [markdown] tags=["lesson"]
# Calling everyone Yes would be almost as accurate. Balanced accuracy exposes that, since any rule
# that ignores the text scores one half.

# %% [markdown]
# ## Cross-validation
#
# The users are dealt into *folds*. Each fold is classified by models that learnt everything from
# the other folds: vocabulary, weights, topics and oversampling. A user left unclassified counts as
# an error.
#
# That test is still too kind. A labelled user's posts are largely campaign posts with a seed cut
# out, and unseen users have no such posts. So we also score *transfer*: the same held-out users,
# judged only by their posts that held no seed.

# %%
folds = assign_folds(truth, study.classifier.folds, study.seed)
predictions = cross_predict(classifiers, users, truth, folds, transfer=seed_free_users(posts))
work.save("predictions", predictions)

# %% [markdown]
# A longer hashtag that contains a seed gives nearly as much away as the seed. The *strict* score
# removes every such word as well.

# %%
strict_tbnb = clone(study.tbnb).set_params(tokenizer=replace(study.tokenizer, strict=True))
strict = paper_classifiers(strict_tbnb) | our_classifiers(strict_tbnb, background)
strict = {name: strict[name] for name in ("NB", "TBNB", RECOMMENDED)}
strict_predictions = cross_predict(strict, users, truth, folds)

# %% [markdown]
# Brackets give 95% intervals. *Mid-p* is McNemar's test against TBNB: below 0.05, the gap in
# accuracy is more than luck would explain.

# %%
held_out = predictions[predictions["users"] == "all"]
table4 = score_classifiers(held_out, truth).assign(
    **score_view(predictions[predictions["users"] == "transfer"], truth, "transfer"),
    **score_view(strict_predictions, truth, "strict"),
    mid_p=mcnemar_against(held_out, truth, "TBNB"),
    recommended=lambda table: table.index == RECOMMENDED,
)
if study.paper:
    table4 = paper.beside(table4, "table4", ["classifier"], camps).set_index("classifier")

# %%
measures = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "transfer_balanced_accuracy": "Balanced accuracy on seed-free posts",
}
shown = ["classifier", "paper_accuracy", *measures, "strict_balanced_accuracy", "mid_p"]
work.table("table4_classification", table4, "Table 4. The classifiers on held-out users.", shown)
work.figure("classifier_scores", plots.scores(table4, measures), "The scores of Table 4.")

# %% [markdown]
# For each camp, *precision* is the share of the users placed in it who belong there, *recall* is
# the share of its users who were found, and *F1* is the harmonic mean of the two.

# %%
by_camp = [f"{measure}_{camp}" for camp in camps for measure in ("precision", "recall", "f1")]
work.table("classification_by_camp", table4[by_camp], "Table 4, continued: each camp.")
if study.paper:
    work.quote(paper.printed("table4"), "The paper's Table 4; we derived its balanced accuracy.")

# %%
best = table4.loc[RECOMMENDED]
transfer = f"{best['transfer_balanced_accuracy']:.0%}" if best["transfer_n"] > 0 else "unmeasured"
work.finding(
    f"On {len(users):,} labelled users, our recommended classifier has a balanced accuracy of "
    f"{best['balanced_accuracy']:.0%} (TBNB: "
    f"{table4.loc['TBNB', 'balanced_accuracy']:.0%}; guessing: {1 / len(camps):.0%}). On posts "
    f"without a seed, which is all that unseen users have, it is {transfer}."
)

# %% [markdown]
# ## Do the probabilities mean what they say?
#
# Of the users to whom a *calibrated* classifier gives 80%, about 80% do belong to that camp. The
# points should lie on the diagonal.

# %%
curve = shares.calibration_curve(probabilities(predictions, RECOMMENDED, "all", camps), truth)
caption = "Calibration of the recommended classifier on held-out users, for camps of equal size."
work.figure("calibration", plots.calibration(curve, work.font), caption)

# %% [markdown] tags=["lesson"]
# ## Three tempting mistakes
#
# Each of these is one line of code away, and each raises the score without making the classifier
# any better. We measure them with one simple model, which remembers its training data well.

# %% tags=["lesson"]
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from tweetvote.classifiers import UserCounts, oversample


def score(texts, camps, tokenizer=study.tokenizer):
    """Cross-validated balanced accuracy, with a fold for each row of `texts`."""
    svm = LinearSVC(class_weight="balanced", random_state=0)
    model = make_pipeline(UserCounts(tokenizer), TfidfTransformer(), svm)
    rows = StratifiedKFold(3, shuffle=True, random_state=0)
    return cross_val_score(model, list(texts), camps, cv=rows, scoring="balanced_accuracy").mean()


# %% [markdown] tags=["lesson"]
# The first leaves the seeds in, so the model reads the label off the text. The second oversamples
# before it splits, so copies of one user land on both sides. The third splits by post: here every
# user is dealt into two rows, and the model can recognise the author instead of the camp. For a
# fair comparison, the last line keeps one of the two rows.

# %% tags=["lesson"]
import pandas as pd

copies = oversample(truth)
busy = users["texts"][users["texts"].map(len) > 1]
even, odd = busy.str[::2], busy.str[1::2]
mistakes = {
    "done right": score(users["texts"], truth),
    "seeds left in": score(users["texts"], truth, replace(study.tokenizer, seeds=())),
    "oversampled before the split": score(users["texts"].iloc[copies], truth.iloc[copies]),
    "half of the posts, split by post": score([*even, *odd], [*truth[busy.index]] * 2),
    "half of the posts, split by user": score(even, truth[busy.index]),
}
work.show(pd.Series(mistakes, name="score").rename_axis("design").to_frame(), "Balanced accuracy.")

# %% [markdown]
# ## What this does not show
#
# The truth here is the seeds, with whatever errors they have. Even transfer is measured on people
# who campaign, and they are easier to read than people who do not. Only a check against outside
# judgment speaks for the unseen users.

# %% [markdown] tags=["lesson"]
# On real tweets, see where TBNB stands against plain Naive Bayes, and how much every score loses in
# transfer.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

for real in ("us2016", "us2020"):
    on_real_data(real, "table4_classification", ["classifier", *measures])

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** In the hand example, what is the precision for the No camp?

# %% tags=["lesson", "solution"]
answer = confusion[1, 1] / confusion[:, 1].sum()

# %% tags=["lesson"]
check(answer, 0.56)

# %% [markdown] tags=["lesson"]
# **2.** Two classifiers disagree about eight users: the first is right about one of them, the
# second about seven. Use `evaluation.mcnemar`, which takes two arrays of True and False, to get the
# mid-p.

# %% tags=["lesson", "solution"]
first_right = np.arange(8) < 1
answer = evaluation.mcnemar(first_right, ~first_right)

# %% tags=["lesson"]
check(answer, 0.04)

# %% [markdown] tags=["lesson"]
# Next: [04 Vote share](04_vote_share.ipynb).
