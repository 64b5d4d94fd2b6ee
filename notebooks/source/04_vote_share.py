# ---
# jupyter:
#   tweetvote:
#     after: ["03"]
#     needs: ["camps"]
# ---

# %% [markdown]
# # Vote share
#
# **How large is each community?** (The paper's section "Vote preferences of unseen Twitter users".)
# The paper classifies every unseen user and counts. We do that too, and then correct the count for
# the classifier's known errors.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote import communities, days, paper, plots, shares
from tweetvote.classifiers import paper_classifiers
from tweetvote.notebook import start
from tweetvote.predictions import fit_all, predict_all, probabilities
from tweetvote.stance import RECOMMENDED, our_classifiers, save_model
from tweetvote.truth import read_results
from tweetvote.users import seed_camps, unlabelled_users, user_table

study, work = start("04", STUDY, OUT, SET)
posts, cross_validated, camps = work.load("posts"), work.load("predictions"), list(study.camps)

# %% [markdown]
# ## Classifying the unseen users
#
# The paper's TBNB and our recommended classifier now learn from all labelled users, and give each
# unseen user a probability for each camp.

# %%
classifiers = paper_classifiers(study.tbnb) | our_classifiers(study.tbnb, unlabelled_users(posts))
classifiers = {name: classifiers[name] for name in ("TBNB", RECOMMENDED)}
truth, unseen_users = seed_camps(posts), user_table(posts, "unseen")
models = fit_all(classifiers, user_table(posts, "training"), truth)
predictions = predict_all(models, {"unseen": unseen_users})

# %%
unseen = {name: probabilities(predictions, name, "unseen", camps) for name in models}
seed_free = {name: probabilities(cross_validated, name, "transfer", camps) for name in models}

# %% [markdown] tags=["lesson"]
# ## Why counting misleads
#
# Take a classifier that finds 80% of each camp, and a crowd that is 90% Yes. It calls 80% of the
# Yes users Yes, and 20% of the No users too. With a true share $p$, the count is
#
# $$q = p \cdot \mathrm{TPR} + (1 - p) \cdot \mathrm{FPR}$$
#
# where TPR and FPR, the true and false positive rates, are those 80% and 20%.

# %% tags=["lesson"]
counted = 0.9 * 0.8 + 0.1 * 0.2
round(counted, 2)

# %% [markdown] tags=["lesson"]
# Errors do not cancel: the large camp loses more users to the small one than it gets back. But we
# know both rates from cross-validation, so we can solve for $p$:
#
# $$p = \frac{q - \mathrm{FPR}}{\mathrm{TPR} - \mathrm{FPR}}$$

# %% tags=["lesson"]
corrected = (counted - 0.2) / (0.8 - 0.2)
round(corrected, 2)

# %% [markdown] tags=["lesson"]
# The library does the same with mean probabilities in place of counts, for any number of camps.
# Given all-or-nothing probabilities, it agrees with us.


# %% tags=["lesson"]
def calls(n_yes, n_no):
    """The scores of a classifier that calls so many users Yes and so many No."""
    return pd.DataFrame([(1.0, 0.0)] * n_yes + [(0.0, 1.0)] * n_no, columns=["yes", "no"])


known = pd.concat([calls(400, 100), calls(100, 400)], ignore_index=True)
known_camps = pd.Series(["yes"] * 500 + ["no"] * 500)
example = shares.estimate(calls(740, 260), known, known_camps)
assert abs(example.loc["yes", "corrected"] - corrected) < 1e-3
example.round(2)

# %% [markdown]
# ## The communities
#
# *Counted* is the paper's share. *Corrected* allows for the errors that the classifier made on
# held-out users' seed-free posts, with a 95% interval. A user is *undecided* when no camp is twice
# as likely as not. That doubt is the classifier's, and both shares include these users.

# %%
estimates = {
    name: shares.estimate(unseen[name], seed_free[name], truth, study.seed) for name in models
}
parts = {name: communities.sizes(posts, unseen[name]).join(estimates[name]) for name in models}
table6 = pd.concat(parts, names=["classifier"]).reset_index()
if study.paper:
    table6 = paper.beside(table6, "table6", ["classifier", "camp"], camps)

# %%
shown = ["classifier", "camp", "users", "undecided", "posts", "posts_per_user", "counted"]
shown += ["corrected", "paper_camp", "paper_counted"]
work.table("table6_communities", table6, "Table 6. The communities in the unseen data.", shown)

# %%
estimate, scores = estimates[RECOMMENDED], unseen[RECOMMENDED]
refusal = shares.why_not(seed_free[RECOMMENDED], truth)
work.finding(communities.summary(estimate, scores, refusal))
if len(scores):
    caption = "Counted and corrected shares of the unseen accounts, by the recommended classifier."
    work.figure("shares", plots.shares(estimate, work.font), caption)

# %% [markdown]
# ## Does the correction work?
#
# We can test it where the truth is known. Held-out users are mixed into crowds in which the first
# camp has 10% to 90%, and the errors are learnt from other held-out users. A good interval covers
# the true share in about 95% of the trials.

# %%
stress = shares.stress_test(seed_free[RECOMMENDED], truth, study.seed)
work.table("share_errors", stress, "Mean errors and coverage at known shares.")
if len(stress):
    work.figure(
        "share_errors",
        plots.share_errors(stress, work.font),
        "The error of counting and of correcting.",
    )
else:
    work.say("Skipped: too few labelled users have enough seed-free posts.")

# %% [markdown]
# ## Volume over time
#
# From here on, each user belongs to their likeliest camp.

# %%
held_out = probabilities(cross_validated, study.classify_with, "all", camps)
users = communities.members(posts, unseen[study.classify_with], held_out)
community = communities.community_posts(posts, users, camps)
day = days.local_days(community["time"], study.timezone)
daily = days.per_day(pd.get_dummies(community["camp"])[camps], day, days.calendar_of(day))

# %%
work.figure(
    "figure3_volume",
    plots.volume(daily, study.events, work.font),
    f"Figure 3. Posts a day ({study.timezone}) by {communities.whose(community)}, "
    f"as {study.classify_with} divides them.",
)

# %% [markdown]
# ## Shares over time and by group
#
# A user keeps one set of probabilities for the whole study. A share that moves therefore shows who
# was posting, and not who changed their mind.


# %%
def shares_of(groups):
    """Counted and corrected shares in each group that has enough users."""
    errors = seed_free[RECOMMENDED], truth
    return shares.by_group(scores, groups, *errors, study.shares.min_users, study.seed)


over_time = shares_of(days.periods(day).dt.date.set_axis(community["author"]))
work.table("shares_over_time", over_time, "Shares in each period.", show=False)

# %%
if len(over_time):
    caption = "Shares among the unseen accounts that posted in each period."
    work.figure(
        "shares_over_time", plots.shares_over_time(over_time, study.events, work.font), caption
    )
else:
    work.say(f"Skipped: no period has {study.shares.min_users} unseen users.")

# %%
groups = {column: shares_of(values.dropna()) for column, values in work.load("groups").items()}
for column, table in groups.items():
    work.table(f"shares_by_{column}", table, f"Shares by {column}.", show=False)
    if len(table):
        work.figure(
            f"shares_by_{column}", plots.shares_by_group(table, work.font), f"Shares by {column}."
        )
    else:
        work.say(f"Skipped: no value of {column} has {study.shares.min_users} unseen users.")
if not groups:
    work.say("Shares by group are skipped: the study file names no column under “shares.by”.")

# %%
if study.shares.results:
    results = read_results(study.shares.results.path(), camps)
    versus = shares.against_result(groups[study.shares.by[0]], results, camps[0])
    work.table("shares_against_result", versus, "Shares beside the result.", show=False)
    caption = f"The {camps[0]} share of accounts against the share of votes."
    if len(versus):
        figure = plots.shares_against_result(versus, camps[0], camps, work.font)
        work.figure("shares_against_result", figure, caption)
    if len(versus) > 2:
        correlation = versus["counted"].corr(versus["result"])
        work.say(
            f"Over {len(versus)} groups, the counted share correlates {correlation:.2f} with it."
        )

# %% [markdown]
# ## Results for each user
#
# The working folder gets `users.csv` with every user's camp, `user_words.csv` with the words that
# weighed most for each unseen user, and the classifier itself, for later posts. An inferred
# political opinion is sensitive personal data: keep these files to yourself.

# %%
work.save("users", users, csv=True)
work.save("unseen_scores", scores)
work.save("user_words", models[RECOMMENDED].explain(unseen_users, n_words=5), csv=True)
work.write("classifier.json.gz", save_model(models[RECOMMENDED]))

# %% [markdown]
# ## What this does not show
#
# **Accounts are not voters**, and these shares predict no result. The correction also assumes that
# unseen supporters write as labelled supporters do without their seeds. And it puts everyone in
# some camp, although many unseen accounts, such as news feeds, have none. The intervals cover
# neither problem, nor the choice of seeds. Held-out users cannot reveal such faults: only the check
# against outside truth can.

# %% [markdown] tags=["lesson"]
# On the real tweets of 2020, the two classifiers give these shares.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data(
    "us2020", "table6_communities", ["classifier", "camp", "users", "counted", "corrected"]
)

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** The paper counts 196,702 of 264,518 unseen users for its first camp. Its TBNB has a recall
# of 0.883 for that camp and 0.772 for the other. What is the corrected share?

# %% tags=["lesson", "solution"]
answer = (196_702 / 264_518 - (1 - 0.772)) / (0.883 - (1 - 0.772))

# %% tags=["lesson"]
check(answer, 0.79)

# %% [markdown] tags=["lesson"]
# **2.** A weak classifier has a TPR of 0.55 and an FPR of 0.45. If the count is off by 0.01, by how
# much is the corrected share off? This is why a weak classifier gets no corrected share at all.

# %% tags=["lesson", "solution"]
answer = 0.01 / (0.55 - 0.45)

# %% tags=["lesson"]
check(answer, 0.1)

# %% [markdown] tags=["lesson"]
# Next: [05 Human validation](05_human_validation.ipynb).
