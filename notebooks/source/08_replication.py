# ---
# jupyter:
#   tweetvote:
#     after: ["03", "04", "05", "06"]
#     needs: ["camps", "paper"]
# ---

# %% [markdown]
# # Replication
#
# **Which of the paper's claims hold?** Each claim below gets a verdict from a fixed rule: it
# *holds*, it *fails*, or it *cannot be tested here*, because an input is missing or the interval is
# too wide to tell.
#
# Be fair to the paper when reading them. Its tweets were never released, so this is its method on
# other data. It had a nationwide sample by location over a hundred days. Our 2016 corpus is from
# one state, covers four weeks and was collected by hashtag. Our 2020 corpus is nearer its scale,
# but from another election and from all over the world. A claim that fails here may have been true
# there; it is then not a general one.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
from dataclasses import replace

import pandas as pd
from sklearn.base import clone

from tweetvote import paper, replication
from tweetvote.classifiers import paper_classifiers
from tweetvote.evaluation import score_classifiers
from tweetvote.notebook import start
from tweetvote.predictions import assign_folds, cross_predict
from tweetvote.users import seed_camps, user_table

study, work = start("08", STUDY, OUT, SET)
table4 = work.load("table4_classification")

# %% [markdown] tags=["lesson"]
# ## The paper's own numbers
#
# Replication starts with arithmetic. The paper ranks its classifiers by accuracy, and its first
# camp is much the larger. Balanced accuracy is the mean of the two recalls that it prints:

# %% tags=["lesson"]
printed = paper.printed("table4").set_index("classifier")
balanced = (printed["recall_clinton"] + printed["recall_trump"]) / 2
assert (balanced - printed["balanced_accuracy"]).abs().max() < 1e-9
{"best accuracy": printed["accuracy"].idxmax(), "best balanced accuracy": balanced.idxmax()}

# %% [markdown]
# ## Classifiers and communities
#
# - TBNB's lead holds if it is significantly more accurate than each of the others, and fails if one
#   of them is significantly more accurate than it.
# - A level holds if our whole interval is above the paper's value less a margin, and fails if it is
#   all below. The margin is 0.05 for balanced accuracy and 0.1 for kappa.
# - The larger community is judged by TBNB's corrected share, and activity by the interval of the
#   gap. Our first camp stands for the paper's first.
# - Bots hardly matter if the listed accounts wrote under 1% of the posts.

# %%
verdicts = [
    replication.lead(table4),
    replication.accuracy_level(table4),
    *replication.agreement(work.load("table7_validation")),
    *replication.community_sizes(work.load("table6_communities")),
    replication.bots(work.load("bot_check"), work.load("table2_data")),
]

# %% [markdown]
# ## Topics
#
# The claims about topics need a corpus of the paper's size, so their evidence always comes from the
# real tweets of 2020. A curve rises or falls if its rank correlation with K passes one half in both
# communities; ours come from Gibbs sampling and our own word vectors, and the paper's did not. TVB
# leads if its average coherence is significantly higher.


# %%
def of_2020(name):
    """A table of the 2020 study: this run's own, or the published one."""
    return work.load(name) if study.name == "us2020" else paper.published("us2020", name)


topic_verdicts = replication.coherence_curves(of_2020("coherence"))
topic_verdicts += replication.time_sensitivity(of_2020("topic_methods"))

# %%
claims = pd.concat(
    [
        pd.DataFrame(verdicts).assign(data=study.name),
        pd.DataFrame(topic_verdicts).assign(data="us2020 (real)"),
    ]
)
work.table("replication", claims, "The paper's claims against the evidence.")
tally = ", ".join(f"{verdict}: {n}" for verdict, n in claims["verdict"].value_counts().items())
work.finding(f"Verdicts on {len(claims)} claims of the paper ({tally}).")

# %% [markdown]
# ## Did the seeds leak?
#
# The paper says that it removed the seeds, yet its Table 5 lists six of them among TBNB's top
# words. The table may come from another run. If not, the classifier could read some of its labels.
# We measure what that would be worth here.

# %%
in_table5 = set(paper.printed("table5")["words"].str.split(", ").explode().str.removeprefix("#"))
seeds = study.tokenizer.seeds
removed = {
    "none": seeds,
    "those in the paper's Table 5": tuple(seed for seed in seeds if seed not in in_table5),
    "all": (),
}


# %%
def leaky(removed_seeds):
    """The paper's TBNB, with only these seeds removed."""
    tbnb = clone(study.tbnb).set_params(tokenizer=replace(study.tokenizer, seeds=removed_seeds))
    return paper_classifiers(tbnb)["TBNB"]


posts = work.load("posts")
users, truth = user_table(posts, "training"), seed_camps(posts)
folds = assign_folds(truth, study.classifier.folds, study.seed)
predictions = cross_predict(
    {name: leaky(tags) for name, tags in removed.items()}, users, truth, folds
)

# %%
leak = score_classifiers(predictions, truth).filter(like="accuracy").rename_axis("seeds_left_in")
leak["seeds"] = [len(seeds) - len(tags) for tags in removed.values()]
leak["gain"] = leak["balanced_accuracy"] - leak.loc["none", "balanced_accuracy"]
work.table("seed_leak", leak, "TBNB's scores when seeds are left in the text.")

# %% [markdown]
# ## What this does not show
#
# A gain from leaked seeds is no proof that the paper had one. And a verdict is only as general as
# its data: one drawn from simulated posts says nothing about the real world.

# %% [markdown] tags=["lesson"]
# These are the verdicts on real tweets.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("us2016", "replication", ["claim", "verdict", "evidence"], "data == 'us2016'")
on_real_data("us2020", "replication", ["claim", "verdict", "evidence"])

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** The paper's Table 6 gives its second community 67,816 users and 1,439,060 tweets, and
# prints 21.98 tweets a user. What should it be?

# %% tags=["lesson", "solution"]
answer = 1_439_060 / 67_816

# %% tags=["lesson"]
check(answer, 21.22)

# %% [markdown] tags=["lesson"]
# **2.** The paper's training data hold 28,168 users of the first camp and 11,686 of the second.
# What accuracy does a classifier get that always names the first? Compare it with the decision
# tree's in `printed`.

# %% tags=["lesson", "solution"]
answer = 28_168 / (28_168 + 11_686)

# %% tags=["lesson"]
check(answer, 0.71)

# %% [markdown] tags=["lesson"]
# That completes the paper. Next, the first of four related studies: [09 Bios](09_bios.ipynb).
