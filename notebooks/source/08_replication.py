# ---
# jupyter:
#   tweetvote:
#     after: ["03", "04", "05", "06"]
#     needs: ["camps", "paper"]
# ---

# %% [markdown]
# # Replication
#
# **Which of the paper's claims hold?** (The paper's results and its Appendix B.) Each claim below
# gets a verdict from a fixed rule: it *holds*, it *fails*, or it *cannot be tested here*. The last
# means that an input is missing or that our data are too few to tell, and the evidence says which.
#
# Be fair to the paper when reading them. It had a nationwide sample by location over a hundred
# days. Those tweets were never released, so this is its method on other data. A claim that fails on
# other real tweets may have been true there, but is not a general one.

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
# camp is much the larger. From the two recalls that it prints, we can work out balanced accuracy,
# and see whether the winner stays the same.

# %% tags=["lesson"]
printed = paper.printed("table4").set_index("classifier")
balanced = (printed["recall_clinton"] + printed["recall_trump"]) / 2
{"best accuracy": printed["accuracy"].idxmax(), "best balanced accuracy": balanced.idxmax()}

# %% [markdown] tags=["lesson"]
# So even on the paper's data, which classifier is best depends on the score.
#
# ## A verdict by hand
#
# The paper reports a kappa of 0.66. We would not expect the same number from other data, so we ask
# whether ours is at most 0.1 lower. Suppose that we measure 0.52, with an interval from 0.40 to
# 0.64. It is tempting to call that a failure. But the interval reaches to both sides of the mark.

# %% tags=["lesson"]
low, high, mark = 0.40, 0.64, 0.66 - 0.1
by_hand = "holds" if low > mark else "fails" if high < mark else "cannot be tested here"
row = {"classifier": "TBNB", "truth": "raters", "kappa": 0.52, "kappa_low": low, "kappa_high": high}
assert replication.agreement(pd.DataFrame([row]))[0].verdict == by_hand
by_hand

# %% [markdown]
# ## Classifiers and communities
#
# The rules are these:
#
# - TBNB's lead holds if it is significantly more accurate (a mid-p below 0.05) than each of the
#   others, and fails if one of them is significantly more accurate than it.
# - A score holds if our whole interval is above the paper's value less a margin, and fails if it is
#   all below. The margin is 0.05 for balanced accuracy and 0.1 for kappa.
# - The first community has most users if TBNB's corrected interval lies above one half. Which one
#   posts more is judged by the interval of the gap. Our first camp stands for the paper's first.
# - Bots hardly matter if the listed accounts wrote under 1% of the posts.

# %%
verdicts = [
    replication.lead(table4),
    replication.accuracy_level(table4),
    *replication.agreement(work.load("table7_validation")),
    *replication.community_sizes(work.load("table6_communities")),
    replication.bots(work.load("bot_check"), work.load("table2_data")),
]

# %%
claims = pd.DataFrame(verdicts)
work.table("replication", claims, "The paper's claims against this study's evidence.")
tally = ", ".join(f"{verdict}: {n}" for verdict, n in claims["verdict"].value_counts().items())
work.finding(f"Verdicts on {len(claims)} claims of the paper ({tally}).")

# %% [markdown]
# ## Topics
#
# The paper makes two claims about how coherence changes with K. It takes TVB from an earlier paper
# (Fang and others, ECIR 2017), which found it more coherent than plain LDA. These claims need a
# corpus near the paper's size, so their evidence always comes from the real tweets of 2020.
#
# A curve's *rank correlation* with K is 1 if it always rises and -1 if it always falls. We ask that
# it pass one half in both communities. Our curves come from Gibbs sampling and our own word
# vectors, and the paper's did not. TVB leads if its average coherence is higher by more than the
# 95% margin.


# %%
def of_2020(name):
    """A table of the 2020 study: this run's own, or the published one."""
    return work.load(name) if study.name == "us2020" else paper.published("us2020", name)


on_topics = replication.coherence_curves(of_2020("coherence"))
on_topics += replication.time_sensitivity(of_2020("topic_methods"))

# %%
caption = "Claims about topics against the real tweets of 2020."
if study.name == "us2020":
    work.table("replication_topics", pd.DataFrame(on_topics), caption)
else:
    work.quote(pd.DataFrame(on_topics), caption)

# %% [markdown]
# ## Did the seeds leak?
#
# The paper says that it removed the seeds, yet its Table 5 lists six of them among TBNB's top
# words. The table may come from another run. If not, the classifier could read some of its labels.
# We measure what that would be worth here.

# %%
in_table5 = set(paper.printed("table5")["words"].str.split(", ").explode().str.removeprefix("#"))
seeds = set(study.tokenizer.seeds)
left_in = {"those in the paper's Table 5": seeds & in_table5, "all": seeds}
left_in = {name: kept for name, kept in left_in.items() if kept}


# %%
def leaky(kept):
    """The paper's TBNB, with these seeds left in the text."""
    tokenizer = replace(study.tokenizer, seeds=tuple(sorted(seeds - kept)))
    return paper_classifiers(clone(study.tbnb).set_params(tokenizer=tokenizer))["TBNB"]


posts = work.load("posts")
users, truth = user_table(posts, "training"), seed_camps(posts)
folds = assign_folds(truth, study.classifier.folds, study.seed)
leaked = cross_predict({name: leaky(kept) for name, kept in left_in.items()}, users, truth, folds)

# %% [markdown]
# The folds are those of notebook 03, so its TBNB is the row with no seeds left in. The *gain* is in
# balanced accuracy.

# %%
sound = work.load("predictions").query("classifier == 'TBNB' and users == 'all'")
predictions = pd.concat([sound.assign(classifier="none"), leaked], ignore_index=True)
leak = score_classifiers(predictions, truth).filter(like="accuracy").rename_axis("seeds_left_in")
leak["seeds"] = [0, *map(len, left_in.values())]
leak["gain"] = leak["balanced_accuracy"] - leak.loc["none", "balanced_accuracy"]
work.table("seed_leak", leak, "TBNB's scores when seeds are left in the text.")

# %% [markdown]
# ## What this does not show
#
# A gain from leaked seeds is no proof that the paper had one. TBNB's topics depend on a random
# start, and the intervals do not cover that, so a close verdict can change with the number `seed`
# in the study file. And a verdict is only as general as its data: one drawn from simulated posts
# says nothing about the real world.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# Our 2016 collection is from the paper's election, but from one state and four weeks, and it was
# gathered by hashtag. That of 2020 is nearer the paper's scale, but from another election and from
# all over the world. Trust most the verdicts on which the two agree.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

for real in ("us2016", "us2020"):
    on_real_data(real, "replication", "The paper's claims.")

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
