# ---
# jupyter:
#   tweetvote:
#     after: ["04"]
#     needs: ["camps"]
# ---

# %% [markdown]
# # Human validation
#
# **Does the classifier work on users who never used a seed?** (The paper's sections on its
# Crowdflower study.) Cross-validation cannot say, because it only ever sees labelled users. The
# paper showed a random sample of unseen users to three people each, and compared the classifiers
# with their majority.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote import paper, plots, rating, shares
from tweetvote.classifiers import paper_classifiers
from tweetvote.comparison import score_against_each
from tweetvote.notebook import start
from tweetvote.predictions import fit_all, predict_all
from tweetvote.stance import RECOMMENDED, our_classifiers
from tweetvote.truth import read_truth
from tweetvote.users import seed_camps, unlabelled_users, user_table

study, work = start("05", STUDY, OUT, SET)
posts, camps = work.load("posts"), list(study.camps)

# %% [markdown]
# ## The rating page
#
# Raters see up to eight posts by each of up to 100 random unseen users, with no names. They say
# which side the user supports, and how they decided. The page is `rating.html` in the working
# folder: send it to your raters, and name the files that they save under `raters` in the study
# file.

# %%
unseen = user_table(posts, "unseen")
sample = rating.sample_users(posts[posts["dataset"] == "unseen"], seed=study.seed)
if len(sample):
    public = study.public_accounts.names()
    work.write(
        "rating.html", rating.rating_page(sample, camps, study.title, public, study.simulated)
    )
work.figure(
    "figure2_rating_page", plots.rating_form(camps, work.font), "Figure 2. The rating page."
)

# %% [markdown]
# ## The raters' verdicts
#
# A user's verdict is the answer of more than half of their raters. Without such a majority it is
# "neither". The table also shows how hard the task is: how often the raters were unanimous, and
# whether they found the side stated clearly, inferred it or guessed.

# %% [markdown] tags=["lesson"]
# Nobody has rated the invented users of `demo`. Its raters are simulated: they read nothing, but
# are given each user's true camp and made to err at set rates. They show how the steps work, and
# nothing about how well people judge.

# %%
author_of = pd.Series(unseen.index, rating.item_codes(unseen.index))
raters, judgments = "raters", rating.read_judgments(study.raters.paths(), camps)
if study.simulation.raters and not study.raters:
    true_camps = read_truth(study.simulation.raters.path(), camps)[sample["author"]]
    judgments = rating.simulate_judgments(sample["item"], true_camps, camps, seed=study.seed)
    raters = "simulated raters"

# %%
verdicts = rating.majority(judgments[judgments["item"].isin(author_of.index)])
if strangers := judgments["item"].nunique() - len(verdicts):
    work.say(f"{strangers} rated users are left out, because they are not among the unseen users.")

# %%
summary = rating.agreement_summary(verdicts)
if study.paper:
    summary = paper.beside(summary, "raters", ["measure"], camps)
if verdicts.empty:
    summary = summary[:0]
    work.say("Skipped: the study has no judgments under “raters” yet.")
work.table("rater_agreement", summary, f"What the {raters} decided.")

# %% [markdown] tags=["lesson"]
# ## Agreement by hand
#
# Raters have placed 100 users, and so has a classifier:
#
# | | Classifier says Yes | Classifier says No | All |
# |---|---|---|---|
# | Raters say Yes | 72 | 3 | 75 |
# | Raters say No | 22 | 3 | 25 |
# | All | 94 | 6 | 100 |
#
# They agree on 72 + 3 users, which sounds respectable. But two parties who mostly say Yes will
# often agree by chance: on Yes for 75% of 94% of the users, and on No for 25% of 6%. Cohen's
# *kappa* measures how much of the way from that chance agreement $p_e$ to perfection the observed
# agreement $p_o$ has come:
#
# $$\kappa = \frac{p_o - p_e}{1 - p_e}$$

# %% tags=["lesson"]
import numpy as np

from tweetvote.evaluation import kappa

observed, chance = (72 + 3) / 100, 0.75 * 0.94 + 0.25 * 0.06
by_hand = (observed - chance) / (1 - chance)
assert np.isclose(by_hand, kappa(np.array([[72, 3, 0], [22, 3, 0]])))
round(by_hand, 2)

# %% [markdown] tags=["lesson"]
# The library agrees; the zeros in its table are for unclassified users. Reporting accuracy alone is
# the tempting mistake here: this classifier knows almost nothing.

# %% [markdown]
# ## The classifiers against outside truth
#
# *Outside truth* is knowledge of users' sides that does not come from the seeds: the raters'
# verdicts, or anything else that the study names, such as a party register. Labelled users are left
# out of every comparison, and so are users in no camp.

# %%
truths = {raters: verdicts["camp"].rename(author_of)} if len(verdicts) else {}
tables = dict.fromkeys(truths, unseen)
for name, source in study.truth.items():
    truths[name] = read_truth(source.labels.path(), camps)
    tables[name] = user_table(study.read(source.posts).posts) if source.posts else unseen

# %%
labels = seed_camps(posts)
for name, table in tables.items():
    tables[name] = table[table.index.isin(truths[name].index) & ~table.index.isin(labels.index)]
    if tables[name].empty:
        work.say(f"Skipped: none of the users in “{name}” is unlabelled and has posts.")

# %% [markdown]
# Every classifier learns from all labelled users, and is then scored in three ways.
#
# - *Accuracy* is the share of users on whom it agrees with the truth.
# - *Kappa* discounts agreement by chance: 0 is no better than that, and 1 is perfect.
# - *AUC* asks only about order. It is the chance that a user of a camp scores higher for that camp
#   than a user of another does. Guessing gives 0.5.
#
# The random classifier, RDN, shows how far luck alone can carry a score with this many users. Any
# values from the paper are against its own raters.

# %%
models = {}
if truths:
    ours = our_classifiers(study.tbnb, unlabelled_users(posts))
    models = fit_all(paper_classifiers(study.tbnb) | ours, user_table(posts, "training"), labels)
table7 = score_against_each(predict_all(models, tables), truths)
if study.paper:
    table7 = paper.beside(table7, "table7", ["classifier"], camps)

# %%
shown = ["truth", "classifier", "n", "accuracy", "kappa", "auc", "paper_accuracy", "paper_kappa"]
work.table("table7_validation", table7, "Table 7. The classifiers against outside truth.", shown)

# %%
for row in table7[table7["classifier"] == RECOMMENDED].itertuples():
    is_weak = row.kappa_high < 0.4  # the usual lower end of moderate agreement
    work.finding(
        f"Against {row.truth} ({row.n:,} users), the recommended classifier has a kappa of "
        f"{row.kappa:.2f} ({row.kappa_low:.2f} to {row.kappa_high:.2f}); 0 is chance and 1 perfect."
        + (" That is too weak: the shares do not hold for users like these." if is_weak else "")
    )
if table7.empty:
    work.finding("The classifier has not been checked against raters or other outside truth.")

# %% [markdown]
# ## A share that rests on the raters
#
# Because the rated users are a random sample, they show how far the classifier's average is off,
# whatever the cause. A *prediction-powered* share subtracts that bias. It assumes nothing about how
# unseen users write. The price is a wide interval.
#
# It also counts the users who take no side, whom notebook 04 divided among the camps. So the camps'
# shares are smaller here. To compare the two, divide each by the camps' sum.

# %%
if len(verdicts):
    powered = shares.prediction_powered(work.load("unseen_scores"), truths[raters])
    work.table("shares_by_raters", powered, f"Prediction-powered shares, from the {raters}.")
else:
    work.say("Skipped: this needs raters.")

# %% [markdown]
# ## What this does not show
#
# Raters read some of the same posts as the classifier, so both can be fooled by the same irony. The
# users whom raters cannot place are left out of Table 7, and they are the hard ones. And with about
# a hundred users, a gap of a few points between classifiers is noise.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# For 2016 there are two sources: tweets that people rated for the ConStance study, and users'
# registered party. Accuracy looks much the same against both. Kappa shows the difference: the
# classifiers agree in part with people who read the posts, and barely with the register. What a
# post sounds like and who its author is are different questions.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

three = "classifier in ['NB', 'TBNB', 'Stance']"
on_real_data("us2016", "table7_validation", "Against outside truth.", shown[:6], three)

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** Another classifier finds 54 of the 75 Yes users above and 19 of the 25 No users, so it is
# *less* accurate. What is its kappa?

# %% tags=["lesson", "solution"]
answer = kappa(np.array([[54, 21, 0], [6, 19, 0]]))

# %% tags=["lesson"]
check(answer, 0.4)

# %% [markdown] tags=["lesson"]
# **2.** The paper's accuracies against 76 rated users are 0.83 for TBNB and 0.80 for NB. How many
# more users did TBNB get right? Give a whole number.

# %% tags=["lesson", "solution"]
answer = round(0.83 * 76) - round(0.80 * 76)

# %% tags=["lesson"]
check(answer, 2)

# %% [markdown] tags=["lesson"]
# Next: [06 Topic coherence](06_topic_coherence.ipynb).
