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
# The paper classifies every unseen user and counts. But a classifier's errors seldom cancel. At
# equal error rates, a large camp loses more users to a small one than it gets back. And some camps
# are easier to recognise than others. So we count, and then correct the count for the errors that
# we measured in notebook 03.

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

# %% [markdown]
# For each classifier we keep two tables of probabilities. One is for the unseen users. The other is
# for held-out labelled users, judged by their seed-free posts, and shows the errors.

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
# where TPR and FPR, the true and false positive rates, are those 80% and 20%. The TPR is the Yes
# camp's recall, and the FPR is 1 minus the No camp's.

# %% tags=["lesson"]
counted = 0.9 * 0.8 + 0.1 * 0.2
round(counted, 2)

# %% [markdown] tags=["lesson"]
# The count is far below the true 90%. But we know both rates from cross-validation, so we can solve
# for $p$:
#
# $$p = \frac{q - \mathrm{FPR}}{\mathrm{TPR} - \mathrm{FPR}}$$

# %% tags=["lesson"]
corrected = (counted - 0.2) / (0.8 - 0.2)
round(corrected, 2)

# %% [markdown] tags=["lesson"]
# The library does the same with mean probabilities in place of counts, for any number of camps. To
# compare, we give it all-or-nothing probabilities: 500 held-out users of each camp, of whom 400 are
# called right, and 1,000 unseen users, of whom 740 are called Yes.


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
# *Counted* is the paper's share: the users for whom a camp is the likeliest. *Corrected* allows for
# the classifier's errors, and has a 95% interval. A user is *undecided* when no camp's probability
# reaches two thirds. That doubt is the classifier's and not the user's, and both shares include
# these users.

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

# %% [markdown]
# Two classifiers that err differently will count differently. If the correction does its job, their
# corrected shares agree within the intervals. A classifier that is too weak, or too little tested,
# gets no corrected share.

# %%
estimate, scores = estimates[RECOMMENDED], unseen[RECOMMENDED]
refusal = shares.why_not(seed_free[RECOMMENDED], truth)
work.finding(communities.summary(estimate, scores, refusal))
if len(scores):
    caption = "Counted and corrected shares of the unseen accounts, by the recommended classifier."
    work.figure("shares", plots.shares(estimate, work.font), caption)

# %% [markdown] tags=["lesson"]
# In a simulation we can look up the answer, leaving out the users who take no side. The truth
# should lie within the interval. The count may still happen to be nearer: correcting removes a
# bias, at the price of some noise.

# %% tags=["lesson"]
from tweetvote.truth import read_truth

if study.simulation.raters:
    planted = read_truth(study.simulation.raters.path(), camps).reindex(scores.index)
    true_shares = planted[planted.isin(camps)].value_counts(normalize=True)
    work.show(estimate.assign(true=true_shares), "The estimates beside the truth.")

# %% [markdown]
# ## Does the correction work?
#
# We can test it where the truth is known. Held-out users are mixed into crowds in which the first
# camp has 10% to 90%, and the errors are learnt from other held-out users. Counting should do worst
# in the most lopsided crowds. *Coverage* is the share of the trials in which the interval held the
# true share, and should be about 95%.

# %%
stress = shares.stress_test(seed_free[RECOMMENDED], truth, study.seed)
columns = ["true_share", "counted_error", "corrected_error", "coverage"]
work.table("share_errors", stress, f"Mean errors and coverage at known {camps[0]} shares.", columns)

# %%
if len(stress):
    caption = "The error of counting and of correcting."
    work.figure("share_errors", plots.share_errors(stress, work.font), caption)
    mean = stress[["counted_error", "corrected_error", "coverage"]].mean() * 100
    work.say(
        f"On average, counting is off by {mean['counted_error']:.1f} points and correcting by "
        f"{mean['corrected_error']:.1f}. The coverage is {mean['coverage']:.0f}%."
    )
else:
    work.say("Skipped: too few labelled users have enough seed-free posts.")

# %% [markdown]
# ## Volume over time
#
# From here on, each user belongs to their likeliest camp. The paper's Figure 3 counts each
# community's posts a day. Peaks that the communities share follow the news; a peak in only one is
# worth reading up on.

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

# %% [markdown]
# The same can be done for any column of the posts, such as a region. Small groups have wide
# intervals, and every group is corrected with the same errors.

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

# %% [markdown]
# If the study names the vote's result in each group, we can ask whether the accounts lean where the
# voters did. Even a close relation would not make the one a forecast of the other.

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
        work.say(f"Over {len(versus)} groups, counts and votes correlate {correlation:.2f}.")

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
# neither problem, nor the choice of seeds, nor the luck of a classifier's random start, which can
# move TBNB's share by several points. Held-out users cannot reveal the first two: only the check
# against outside truth can.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# These are the two classifiers' shares in 2020. The camps are near even, so the correction is
# small. Even so, see whether Stance's interval rules out a tie.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

sizes = ["classifier", "camp", "users", "counted", "corrected"]
on_real_data("us2020", "table6_communities", "The communities.", sizes)

# %% [markdown] tags=["lesson"]
# In lopsided crowds of the same year's labelled users, it matters much more.

# %% tags=["lesson"]
on_real_data("us2020", "share_errors", "Errors at known shares.", columns)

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
# **3.** A classifier has a TPR of 0.9 and an FPR of 0.3. There is one true share at which its count
# happens to be right. Which?

# %% tags=["lesson", "solution"]
answer = 0.3 / (1 - 0.9 + 0.3)  # set q = p in the first formula

# %% tags=["lesson"]
check(answer, 0.75)

# %% [markdown] tags=["lesson"]
# Next: [05 Human validation](05_human_validation.ipynb).
