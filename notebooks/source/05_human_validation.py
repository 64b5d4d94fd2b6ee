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
# "neither".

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
# Raters put 75 users in the Yes camp and 25 in the No camp. A classifier calls 72 of the first Yes,
# and 22 of the second. They agree on 75 users of 100, which sounds respectable. But two parties who
# mostly say Yes will often agree by chance. Cohen's kappa measures how much of the way from chance
# agreement $p_e$ to perfection the observed agreement $p_o$ has come:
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
# Reporting accuracy alone is the tempting mistake here: this classifier knows almost nothing.

# %% [markdown]
# ## The classifiers against outside truth
#
# Besides raters, a study can name other knowledge of users' sides, such as a party register.
# Labelled users are left out of every comparison, and so are users in no camp. *Kappa* is 0 for
# agreement by chance and 1 for perfect agreement. *AUC* is the chance that a user of a camp scores
# higher for it than a user of another; guessing gives 0.5.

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

# %%
classifiers = paper_classifiers(study.tbnb) | our_classifiers(study.tbnb, unlabelled_users(posts))
models = fit_all(classifiers if truths else {}, user_table(posts, "training"), labels)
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
# unseen users write, and it can count those who take no side. The price is a wide interval.

# %%
if len(verdicts):
    powered = shares.prediction_powered(work.load("unseen_scores"), truths[raters])
    work.table("shares_by_raters", powered, f"Prediction-powered shares, from the {raters}.")
else:
    work.say("Skipped: this needs raters.")

# %% [markdown]
# ## What this does not show
#
# Raters read the same posts as the classifier, so both can be fooled by the same irony. The users
# whom raters cannot place are left out of Table 7, and they are the hard ones. And with about a
# hundred users, a gap of a few points between classifiers is noise.

# %% [markdown] tags=["lesson"]
# For 2016 there are two real sources: tweets rated by people for the ConStance study, and users'
# registered party. Compare the two.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("us2016", "table7_validation", shown[:6], "classifier in ['NB', 'TBNB', 'Stance']")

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
# users make that difference?

# %% tags=["lesson", "solution"]
answer = round(0.83 * 76) - round(0.80 * 76)

# %% tags=["lesson"]
check(answer, 2)

# %% [markdown] tags=["lesson"]
# Next: [06 Topic coherence](06_topic_coherence.ipynb).
