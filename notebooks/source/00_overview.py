# ---
# jupyter:
#   tweetvote:
#     after: []
#     needs: ["camps"]
# ---

# %% [markdown]
# # Overview
#
# **Who supports which side of a vote, and what does each side talk about?** Fang, Habel, Ounis and
# Macdonald answer this from posts alone in "Votes on Twitter" (*SAGE Open*, 2019), which we call
# *the paper*. This study follows their design, in three steps.
#
# 1. Some users announce their side with a hashtag. We call those hashtags *seeds*, and the sides
#    *camps*. A seed gives its user a *label*: a camp that we take as known.
# 2. A *classifier* is a rule that is learnt from examples. Ours learns how each camp writes once
#    the seeds are hidden, and then places the many users who announced nothing. Those whom it
#    places in a camp are that camp's *community*.
# 3. A *topic model* finds groups of words that occur together. It shows what each community
#    discusses.

# %% [markdown] tags=["lesson"]
# Every notebook begins with the same two cells. The first chooses the study, whose *study file* is
# a short text that names the posts, the camps and their seeds. `demo` is a **simulated** election
# that needs no download; `us2016` and `us2020` are real tweets. The second gives us `study`, the
# settings, and `work`, the files through which the notebooks pass results on. You can open any
# notebook first: it runs those that it builds on.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote import plots
from tweetvote.notebook import start

study, work = start("00", STUDY, OUT, SET)

# %%
work.say(f"This study is “{study.title}”. Its camps are: {', '.join(study.camps)}.")
work.figure(
    "figure1_design",
    plots.design(list(study.camps), work.font),
    "Figure 1. The steps of the analysis, from posts to communities and their topics.",
)

# %% [markdown]
# ## Two data sets
#
# The posts of the labelled users are the *training data*: the classifier learns from them. The
# posts of the other active users are the *unseen data*, and those users are the ones we want to
# know about.
#
# Only for labelled users can we tell whether the classifier is right. But on users that it learnt
# from, it could succeed by memory alone. So whenever we score it, some labelled users are *held
# out*: they are kept from it while it learns, and then put to it as a test.

# %%
uses = [
    ("training", "Training the classifiers, and scoring them on held-out users", "02, 03"),
    ("training", "Measuring the errors for which shares are corrected", "04"),
    ("unseen", "Sizing the communities", "04"),
    ("unseen", "Checking the classifiers against raters", "05"),
    ("unseen", "Finding each community's topics", "06, 07"),
]
usage = pd.DataFrame(uses, columns=["dataset", "use", "notebooks"])
work.table("table3_usage", usage, "Table 3. What each data set is used for.")

# %% [markdown] tags=["lesson"]
# ## The map
#
# Tables and figures are numbered as in the paper, and so do not come in order. They are written to
# `figures/<study>/`, tables as CSV and LaTeX, figures as PNG and PDF. Anything about single users
# goes to `data/<study>/`.
#
# | Notebook | Question | Makes |
# |---|---|---|
# | 00 Overview | How do the steps fit together? | Figure 1, Table 3 |
# | [01 Data and labels](01_data_and_labels.ipynb) | Whose side do we know? | Tables 1 and 2, the bot check, the seed audit |
# | [02 TBNB](02_tbnb.ipynb) | How do words reveal a side? | Table 5 |
# | [03 Classifiers](03_classifiers.ipynb) | How often is a classifier right? | Table 4 |
# | [04 Vote share](04_vote_share.ipynb) | How large is each community? | Table 6, Figure 3 |
# | [05 Human validation](05_human_validation.ipynb) | Does it work on users without seeds? | Figure 2, Table 7 |
# | [06 Topic coherence](06_topic_coherence.ipynb) | How many topics are there? | Figure B |
# | [07 Topics](07_topics.ipynb) | What does each side talk about? | Figures 4-7, Tables A1 and A2 |
# | [08 Replication](08_replication.ipynb) | Which of the paper's claims hold? | The verdicts |
#
# Four more notebooks follow related studies. Each runs if the study file has a section for it.
#
# | Notebook | Question | After |
# |---|---|---|
# | [09 Bios](09_bios.ipynb) | What does a self-description give away? | Wu and others |
# | [10 Candidates' language](10_candidate_language.ipynb) | Do words and ties tell who wins? | Livne and others |
# | [11 District forecasts](11_district_forecast.ipynb) | Can posts forecast a seat? | Huberty |
# | [12 Engagement](12_engagement.ipynb) | What earns reposts and likes? | "Politics on Twitter" |

# %% [markdown]
# ## What this cannot show
#
# Accounts are not voters. People who post about a vote are few, keen and unlike the electorate, and
# some accounts are not people. Every result here describes the accounts in the data, and none is a
# forecast.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# The paper's own tweets were never released. Two public collections stand in for them, and
# `data/README.md` credits their collectors. Notebooks 01 to 09 end with their results on these, and
# 10 to 12 with results on the tweets of members of Congress and of Senate candidates.
#
# Look at the camps of 2016. The first has several times as many labelled users as the second, and
# no election ends like that. The ratio tells who used the chosen hashtags in this collection.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

for real in ("us2016", "us2020"):
    on_real_data(real, "table2_data", "The data sets.", ["dataset", "camp", "users", "posts"])

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# Put your result in `answer`, and run the cell below it. Give a share as a fraction, such as
# `0.25`. Numbers are compared to two decimals, and words in any letter case.
#
# **1.** A user wrote twenty posts about the vote and never used a seed. Do they belong to the
# `"training"` or the `"unseen"` data?

# %% tags=["lesson", "solution"]
answer = "unseen"  # no seed, so no label to learn from

# %% tags=["lesson"]
check(answer, "unseen")

# %% [markdown] tags=["lesson"]
# **2.** Suppose that two camps each have half of the voters, but that 30% of the first camp's
# voters post about the vote and 10% of the second's. What share of the posting accounts would a
# perfect classifier give the first camp?

# %% tags=["lesson", "solution"]
answer = 0.5 * 0.3 / (0.5 * 0.3 + 0.5 * 0.1)

# %% tags=["lesson"]
check(answer, 0.75)

# %% [markdown] tags=["lesson"]
# Next: [01 Data and labels](01_data_and_labels.ipynb).
