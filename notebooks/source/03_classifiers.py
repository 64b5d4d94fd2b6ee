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
# training data".) We compare the paper's six classifiers and two of ours on the labelled users. You
# need not know how each one works to follow the comparison.
#
# | Classifier | From | How it decides |
# |---|---|---|
# | RDN, random | the paper | By drawing lots; any other should beat it |
# | Tree | the paper | By a chain of questions about single words |
# | NB, Naive Bayes | the paper | By one table of word probabilities |
# | SVM, support vector machine | the paper | By a weighted sum of words |
# | MLP, multilayer perceptron | the paper | By a small neural network |
# | TBNB | the paper | By Naive Bayes within topics |
# | TBNB+ | ours | As TBNB, with steadier tables and less say for prolific users |
# | Stance | ours | By a weighted sum of words and word pairs in posts, reposts and the bio |
#
# We recommend Stance. It reads more of a user than the others do, and that is part of any lead that
# it has.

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

# %% [markdown]
# The paper's first five see each user as one row of *TF-IDF* weights: how often the user wrote each
# term (term frequency), scaled down for terms that most users write (inverse document frequency).
# TBNB uses plain counts, so it differs from NB in more than its topics. In training, users of the
# smaller camps are repeated until all camps are equally large. That is *oversampling*, and it keeps
# a classifier from favouring the largest camp.
#
# ## Two scores
#
# *Accuracy* is the share of all users who are placed right. A camp's *recall* is the share of its
# own users who are placed right, and *balanced accuracy* is the mean of the camps' recalls. We
# prefer it, because a rule that ignores the text cannot score well on it, however unequal the
# camps.

# %% [markdown] tags=["lesson"]
# Suppose that 80 users are Yes and 20 are No, and that a classifier finds 76 of the first but only
# 5 of the second.
#
# $$\text{accuracy} = \frac{76 + 5}{100} \qquad \text{balanced accuracy} = \frac{1}{2} \left( \frac{76}{80} + \frac{5}{20} \right)$$
#
# The library takes these counts as a *confusion table*. It has a row for each true camp, a column
# for each camp that the classifier named, and a last column for users whom it could not place.

# %% tags=["lesson"]
import numpy as np

from tweetvote import evaluation

confusion = np.array([[76, 4, 0], [15, 5, 0]])
plain, balanced = (76 + 5) / 100, (76 / 80 + 5 / 20) / 2
assert np.isclose(plain, evaluation.accuracy(confusion))
assert np.isclose(balanced, evaluation.balanced_accuracy(confusion))
plain, balanced

# %% [markdown] tags=["lesson"]
# Calling everyone Yes would be almost as accurate. Balanced accuracy exposes that: such a rule
# scores one half, and this classifier not much more.

# %% [markdown]
# ## Cross-validation
#
# To hold out every user once, we deal the users into groups called *folds*. Each fold is classified
# by models that learnt everything from the other folds: vocabulary, weights, topics and
# oversampling. A user left unclassified counts as an error.
#
# That test is still too kind. A labelled user's posts are largely campaign posts with a seed cut
# out, and unseen users have few such posts. So we also score *transfer*: held-out users judged only
# by their posts that held no seed. It covers those who wrote at least four such posts.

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
# Could a gap between two classifiers be luck? Only the users on whom they disagree can tell. If the
# two were equally good, each would win about half of those. McNemar's *mid-p* is the chance, if
# that were so, of a split more uneven than ours, plus half the chance of one just as uneven. We
# test each classifier against TBNB, and take a mid-p below 0.05 as a real gap in accuracy.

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
# Read the figure from left to right. A classifier that loses much from the first panel to the
# second has been leaning on the larger camp. The third is our best hint of how it will do on unseen
# users. It can also be the highest, since it covers only users who wrote enough to be easy to read.

# %% [markdown]
# An average can hide that one camp is served badly. For each camp, *precision* is the share of the
# users placed in it who belong there. *F1* joins precision and recall in one number, which is high
# only if both are.

# %%
by_camp = [f"{measure}_{camp}" for camp in camps for measure in ("precision", "recall", "f1")]
work.table("classification_by_camp", table4[by_camp], "Table 4, continued: each camp.")
if study.paper:
    work.quote(paper.printed("table4"), "The paper's Table 4; we derived its balanced accuracy.")

# %%
best, theirs = table4.loc[RECOMMENDED], table4.loc["TBNB", "balanced_accuracy"]
transfer = (
    f"On the seed-free posts of {best['transfer_n']:,.0f} of them, who look more like unseen "
    f"users, it is {best['transfer_balanced_accuracy']:.0%}."
)
work.finding(
    f"On {len(users):,} labelled users, our recommended classifier has a balanced accuracy of "
    f"{best['balanced_accuracy']:.0%} (TBNB: {theirs:.0%}; guessing: {1 / len(camps):.0%}). "
    + (transfer if best["transfer_n"] > 0 else "Its transfer to seed-free posts is unmeasured.")
)

# %% [markdown]
# ## Do the probabilities mean what they say?
#
# Of the users to whom a *calibrated* classifier gives 80%, about 80% do belong to that camp. We
# group the held-out users by the probability that they got, and count. The points should lie on the
# diagonal. If they rise less steeply, the classifier is too sure of itself. The right panel counts
# the users behind each point.

# %%
curve = shares.calibration_curve(probabilities(predictions, RECOMMENDED, "all", camps), truth)
caption = "Calibration of the recommended classifier on held-out users, for camps of equal size."
work.figure("calibration", plots.calibration(curve, work.font), caption)

# %% [markdown] tags=["lesson"]
# ## Three tempting mistakes
#
# Each of these is one line of code away, and each can raise the score without making the classifier
# any better. We measure them with one simple model, which remembers its training data well. A
# scikit-learn *pipeline* chains its steps: count the words, weigh them, classify.

# %% tags=["lesson"]
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from tweetvote.classifiers import UserCounts, oversample


def score(texts, camps, tokenizer=study.tokenizer):
    """Cross-validated balanced accuracy, with the rows of `texts` dealt into three folds."""
    svm = LinearSVC(class_weight="balanced", random_state=0)
    model = make_pipeline(UserCounts(tokenizer, n_words=None), TfidfTransformer(), svm)
    rows = StratifiedKFold(3, shuffle=True, random_state=0)
    return cross_val_score(model, list(texts), camps, cv=rows, scoring="balanced_accuracy").mean()


# %% [markdown] tags=["lesson"]
# **Leaving the seeds in.** The model then reads the label off the text. It scores almost perfectly,
# and has learnt nothing that works on a user without a seed.

# %% tags=["lesson"]
right = score(users["texts"], truth)
leaky = score(users["texts"], truth, replace(study.tokenizer, seeds=()))
print(f"done right: {right:.3f}, seeds left in: {leaky:.3f}")

# %% [markdown] tags=["lesson"]
# **Oversampling before the split.** Copies of one user then land on both sides, and the model is
# tested on people it has met. The more unequal the camps, the more copies there are.

# %% tags=["lesson"]
copies = oversample(truth)
early = score(users["texts"].iloc[copies], truth.iloc[copies])
print(f"done right: {right:.3f}, oversampled first: {early:.3f}")

# %% [markdown] tags=["lesson"]
# **Splitting by post.** If one user's posts land on both sides, the model can recognise the author
# and need not know the camp. We deal every user's posts into two rows. For a fair comparison, the
# split by user keeps one of the two.

# %% tags=["lesson"]
busy = users["texts"][users["texts"].map(len) > 1]
even, odd, their_camps = busy.str[::2], busy.str[1::2], list(truth[busy.index])
by_user, by_post = score(even, their_camps), score([*even, *odd], their_camps * 2)
print(f"by user: {by_user:.3f}, by post: {by_post:.3f}")

# %% [markdown] tags=["lesson"]
# The mistake gains nothing if users have few habits of their own, as in our simulation. Real people
# sign off alike, tag their town and talk to the same friends. Let us give each user one such habit,
# a hashtag that says nothing about their side.


# %% tags=["lesson"]
def signed(halves):
    return [[f"{text} #habit{user}" for text in texts] for user, texts in enumerate(halves)]


by_user = score(signed(even), their_camps)
by_post = score(signed(even) + signed(odd), their_camps * 2)
print(f"by user: {by_user:.3f}, by post: {by_post:.3f}")

# %% [markdown]
# ## What this does not show
#
# The truth here is the seeds, with whatever errors they have. Even transfer is measured on people
# who campaign, and they are easier to read than people who do not. Only a check against outside
# judgment speaks for the unseen users.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# The paper found TBNB the most accurate of its six. In both of our collections, plain Naive Bayes
# is ahead of it in balanced accuracy. On the seed-free posts of 2020 TBNB leads. So the ranking
# depends on whom the classifier is for.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

for real in ("us2016", "us2020"):
    on_real_data(real, "table4_classification", "The classifiers.", ["classifier", *measures])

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
# second about seven. What is the mid-p? `evaluation.mcnemar` takes two lists of True and False,
# which say for each user whether that classifier was right.

# %% tags=["lesson", "solution"]
answer = evaluation.mcnemar([True] + [False] * 7, [False] + [True] * 7)

# %% tags=["lesson"]
check(answer, 0.04)

# %% [markdown] tags=["lesson"]
# **3.** Take `paper.published("us2016", "table4_classification")`. Leaving RDN aside, which
# classifier's accuracy is the least above its balanced accuracy? It is the one that leans least on
# the larger camp.

# %% tags=["lesson", "solution"]
real = paper.published("us2016", "table4_classification").set_index("classifier").drop("RDN")
answer = (real["accuracy"] - real["balanced_accuracy"]).idxmin()

# %% tags=["lesson"]
check(answer, "NB")

# %% [markdown] tags=["lesson"]
# Next: [04 Vote share](04_vote_share.ipynb).
