# ---
# jupyter:
#   tweetvote:
#     after: []
#     needs: ["engagement"]
# ---

# %% [markdown]
# # Engagement
#
# **What earns reposts and likes?** (The article "Politics on Twitter" of 2020, which asks this of
# the tweets of the US Congress from 2017 to 2019.) There are two questions in that one. How well
# can a post's counts be *predicted* when it is sent? And which of its traits *go with* higher
# counts, in each party? We take them in turn.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
from pathlib import Path

import pandas as pd

from tweetvote.companions.engagement import areas, effects, features, inputs, prediction
from tweetvote.companions.engagement.sentiment import VADER, score_sentiment
from tweetvote.companions.engagement.stacking import DeepRegressorStacking
from tweetvote.days import local_days
from tweetvote.notebook import start
from tweetvote.plots import engagement as plots

study, work = start("12", STUDY, OUT, SET)
settings = study.engagement

# %% [markdown]
# ## The posts
#
# We keep the original posts that have both counts. A repost would only carry the counts of the post
# that it repeats.

# %%
authors = inputs.read_authors(settings.authors.path()) if settings.authors else None
history = inputs.counted_posts(study.read(settings.posts).posts, authors, study.exclude.names())

# %% [markdown]
# We split the posts at one day. The models learn from the earlier posts, and are tested on the
# later ones. A random split would let them learn from the very days that they are asked about.

# %%
days = local_days(history["time"], study.timezone)
is_test = inputs.split_by_time(days, settings.start, settings.split)
posts = history.loc[is_test.index]
work.table("engagement_posts", inputs.overview(posts, days, is_test), "The two sides of the split.")

# %% [markdown]
# The two counts are our *targets*, the numbers to be predicted. But one post may get thousands of
# times the usual count, and would then decide any score. So we take log(1 + count). On that scale,
# going from 9 to 99 is the same step as going from 99 to 999. The added 1 lets a count be zero.

# %%
targets = features.log_counts(posts)

# %% [markdown]
# ## Features
#
# A *feature* is something that we know of a post when it is sent. Some can be read off at once: the
# author's followers and party, the post's hashtags, mentions and links, its length, weekday and
# hour, and whether it is a reply. Pictures and videos appear in the text as links, and count as
# such.

# %%
described = features.describe(posts, study.timezone)

# %% [markdown]
# ### Sentiment
#
# *Sentiment* is how a text sounds, from -1 for very negative to +1 for very positive. The article
# took it from a neural network called Flair. Our default is VADER, a list of scored English words
# with rules for "not", "very" and the like. A study may name a neural network instead.

# %%
described["sentiment"] = score_sentiment(posts["text"], settings.sentiment)
scorer = "VADER" if settings.sentiment == VADER else Path(settings.sentiment).name
work.say(f"Sentiment is scored by {scorer}.")
if settings.sentiment == VADER and study.language != "english":
    work.say("VADER knows only English, so disregard the results for sentiment.")

# %% [markdown]
# ### Policy area
#
# The article's tweets came with a *policy area*, such as health or energy. Ours get one from a
# classifier, which learns each area's words from *coded texts*: texts whose area is known, such as
# the titles of bills. Many posts are about no policy at all, so it gives no answer when it is
# unsure. The study's keywords can add areas that the coded texts lack.

# %%
coded = inputs.read_coded(settings.coded.path()) if settings.coded else None
rules, sure = settings.area_keywords, settings.min_confidence
described["area"] = areas.assign_areas(posts["text"], coded, rules, study.tokenizer, sure)

# %%
sizes = described["area"].value_counts().sort_index().to_frame("posts")
work.table("engagement_areas", sizes, "Posts in each policy area.", show=False)
work.say(f"{described['area'].notna().mean():.0%} of the posts get a policy area.")

# %% [markdown]
# How often is the classifier right? We deal the coded texts into five *folds*, and classify each
# fold after learning from the other four. *Accuracy* is the share of its answers that are right.
# Posts are written differently, and on them it is likely to be much lower.
#
# Here and below, brackets hold a *95% interval*. Another sample would have given a slightly
# different result, and the interval shows how far ours may be off by such luck.

# %%
if coded is None:
    work.say("Skipped: the study file names no coded texts under “engagement.coded”.")
else:
    accuracy = areas.score_areas(coded, study.tokenizer, sure, study.seed)
    work.table("engagement_area_accuracy", accuracy, "Policy areas of held-out coded texts.")

# %% [markdown]
# ### The author's past
#
# An obvious guide to a post's counts is what its author's earlier posts got. We add their mean over
# a short, a medium and an unlimited span, and how much they vary. Only posts that are at least a
# day old enter, since younger ones are still gathering counts. The article has no such features.

# %%
past = features.authors_past(history)
table = features.as_numbers(described.join(past))

# %% [markdown]
# Every feature is now a column of numbers. A party or an area gets a column of its own, with 1 for
# yes and 0 for no. Where there are very many earlier posts, the models learn from the latest.

# %%
earlier, later = posts.index[~is_test], posts.index[is_test]
train = earlier[-settings.max_posts :]
table = table.loc[:, table.loc[train].notna().any()]  # an empty column teaches nothing
work.say(f"The models learn from {len(train):,} posts and {table.shape[1]} columns.")

# %% [markdown]
# ## Regressors
#
# A *regressor* learns from examples how to predict a number. Ours are built from *trees*. A tree
# asks a few questions, such as "is it a reply?" and "is it a weekend?", and predicts the mean of
# the earlier posts that gave the same answers.
#
# One tree is crude. A *random forest* averages many, each grown on a random part of the posts.
# *Boosting* adds trees one by one, each correcting what the others still get wrong.

# %%
forest, boosting = prediction.forest(study.seed), prediction.boosting(len(train), study.seed)
X, y = table.loc[train], targets.loc[train]
X_later, y_later = table.loc[later], targets.loc[later]

# %% [markdown]
# ## Deep Regressor Stacking
#
# Reposts and likes rise together, so a good guess at one might help with the other. That is the
# idea of the article's method, which works in *layers*.
#
# 1. The first layer predicts each target from the features.
# 2. Each further layer also sees the predictions of all layers before it.
# 3. The target and layer with the least error win the *round*, and that prediction becomes a
#    feature.
# 4. A second round does the same for the remaining target.
#
# So a target that wins the first round in the first layer is predicted by plain boosting, and
# stacking's lead there is exactly zero.
#
# Every prediction that serves as a feature is made *out of fold*, by a regressor that learnt from
# the other folds and did not see that post. Otherwise it would be too good, and the next layer
# would trust it too much.

# %% [markdown] tags=["lesson"]
# Let us work one layer by hand. Here are four posts with one feature. The first two are one fold,
# and the last two the other.

# %% tags=["lesson"]
four = pd.DataFrame({"length": [1, 2, 3, 4], "reposts": [0, 2, 3, 3], "likes": [0, 10, 30, 20]})
counts = four[["reposts", "likes"]]
four

# %% [markdown] tags=["lesson"]
# Our regressor simply copies the post of the other fold that is nearest in length. For rows 0 and 1
# that is row 2, and for rows 2 and 3 it is row 1. A second layer would get these guesses as two new
# features.

# %% tags=["lesson"]
guesses = counts.loc[[2, 2, 1, 1]].reset_index(drop=True)
guesses

# %% [markdown] tags=["lesson"]
# Which target is guessed better? Likes are larger numbers, so their misses are larger too. To be
# fair, we compare the squared misses of the guesses $\hat y$ with those of always guessing the
# target's mean $\bar y$:
#
# $$\text{error} = \sqrt{\frac{\sum (y - \hat y)^2}{\sum (y - \bar y)^2}}$$

# %% tags=["lesson"]
import numpy as np

by_hand = np.sqrt(((counts - guesses) ** 2).sum() / ((counts - counts.mean()) ** 2).sum())
by_hand.round(2).to_dict()

# %% [markdown] tags=["lesson"]
# Both are above 1, so with four posts the mean would have done better. Still, the reposts have the
# smaller error and win the round. The library finds the same errors and the same order.

# %% tags=["lesson"]
from sklearn.neighbors import KNeighborsRegressor

tiny = DeepRegressorStacking(KNeighborsRegressor(1), n_layers=1, cv=2).fit(four[["length"]], counts)
assert np.allclose(tiny.errors_[0, 0], by_hand) and tiny.order_ == [0, 1]

# %% [markdown]
# Any regressor can be stacked. The article stacks forests, and we stack boosting, which is faster.
# In the table, an error of 0 is perfect, and 1 is as bad as always guessing the mean. If the first
# layer wins, the deeper ones had nothing to add.

# %%
stack = DeepRegressorStacking(boosting, n_layers=settings.layers).fit(X, y)
layers = stack.layer_table(features.TARGETS)
work.table("engagement_layers", layers, "Each layer's out-of-fold error on the earlier posts.")

# %% [markdown]
# ## How good are the predictions?
#
# Now we predict the later posts. A method should at least beat *baselines*, rules that need no
# model. One guesses the author's mean before the split. The other guesses the author's recent mean,
# which moves on from day to day.

# %%
author, y_earlier = posts["author"], targets.loc[earlier]
predicted = {"Author's mean": prediction.author_means(y_earlier, author[earlier], author[later])}
predicted["Author's recent mean"] = prediction.recent_means(past.loc[later], y_earlier)

# %% [markdown]
# Then come the forest and boosting, each fitted to one target at a time. The gap between boosting
# and stacking is what stacking itself adds.

# %%
predicted["Random forest"] = prediction.predict_singly(forest, X, y, X_later)
predicted["Boosting"] = prediction.predict_singly(boosting, X, y, X_later)
predicted["Stacking"] = stack.predict(X_later)

# %% [markdown]
# How much is owed to the author's past? It normally moves on, so that yesterday's post informs
# today's. We also try it *frozen* at the split, which uses no later post's counts at all.

# %%
frozen = features.authors_past(history, known=days < days[later[0]]).loc[later]
predicted["Stacking, past frozen"] = stack.predict(X_later.assign(**frozen)[X.columns])

# %% [markdown]
# And we try doing without the past, as the article does.

# %%
rest = X.columns.difference(past.columns, sort=False)
predicted["Boosting, no past"] = prediction.predict_singly(boosting, X[rest], y, X_later[rest])

# %% [markdown]
# The score is *R²*. Start from the squared misses of guessing the later posts' own mean for each of
# them: R² is the share of those that a model removes. So 1 is perfect, 0 is no better than that
# mean, and below 0 is worse.
#
# The *lead* is stacking's R² less that of the row. If its interval includes zero, we cannot say
# which of the two is better.

# %% [markdown] tags=["lesson"]
# With the guesses $\hat y$ and the mean $\bar y$ as before, R² is 1 less the square of the error
# that we worked out by hand:
#
# $$R^2 = 1 - \frac{\sum (y - \hat y)^2}{\sum (y - \bar y)^2}$$

# %% tags=["lesson"]
from sklearn.metrics import r2_score

assert np.allclose(r2_score(counts, guesses, multioutput="raw_values"), 1 - by_hand**2)

# %%
scores = prediction.compare(predicted, y_later, author[later], "Stacking")
work.table("engagement_scores", scores, "R² on the later posts, and the lead of stacking.")
caption = "R² on the later posts, with 95% intervals."
work.figure("engagement_scores", plots.scores(scores, work.font), caption)
work.finding(prediction.summary(scores, len(later)))

# %% [markdown] tags=["lesson"]
# ### The tempting mistake
#
# If a guess at the likes helps to predict the reposts, why not use the true likes? They are in the
# same table, after all.

# %% tags=["lesson"]
peeking = prediction.boosting(len(train), study.seed).fit(X.assign(likes=y["likes"]), y["reposts"])
r2 = peeking.score(X_later.assign(likes=y_later["likes"]), y_later["reposts"])
print(f"With the true likes as a feature, R² for reposts is {r2:.2f}")

# %% [markdown] tags=["lesson"]
# Compare that with the table. However high it is, it is no prediction: whoever can see a post's
# likes can see its reposts. Nor can stacking hope to match it. What the two counts share beyond the
# features is the post's luck, and a *predicted* count holds none of that.

# %% [markdown]
# ## Which features matter?
#
# To find out what the stack relies on, we shuffle one feature among the later posts, so that each
# gets another's value. The R² that is lost is the feature's *permutation importance*.
#
# A feature looks unimportant if another can stand in for it, as the author's past can for
# followers. And the loss can exceed R² itself, since a shuffled feature misleads the model, which
# is worse than lacking it. Mind the axis, which is squeezed so that small losses show beside large
# ones.

# %%
importance = prediction.importance(stack, X_later, y_later, author[later], study.seed)
caption = "Permutation importance, with 95% intervals."
work.table("engagement_importance", importance, caption, show=False)
work.figure("engagement_importance", plots.importance(importance, work.font), caption)

# %% [markdown]
# ## What goes with higher counts?
#
# Importance does not say whether a trait raises the counts or lowers them. Nor can we just compare
# all posts that have a hashtag with all that have none. If famous authors use fewer hashtags, that
# would compare the famous with the obscure.
#
# So we compare each post only with those of *the same author in the same month*. Who is famous, and
# when, then drops out.

# %% [markdown] tags=["lesson"]
# Here a star seldom uses a hashtag, and a newcomer usually does. For both, it adds 1 to the log
# count $y$.

# %% tags=["lesson"]
toy = pd.DataFrame({"author": ["star"] * 3 + ["newcomer"] * 3, "hashtag": [0, 0, 1, 0, 1, 1]})
toy["y"] = [7, 7, 8, 1, 2, 2]
toy

# %% [markdown] tags=["lesson"]
# The second tempting mistake is to pool their posts. That gets even the sign wrong:

# %% tags=["lesson"]
means = toy.groupby("hashtag")["y"].mean()
print(f"Pooled, a hashtag seems to add {means[1] - means[0]:.1f}")

# %% [markdown] tags=["lesson"]
# Instead, subtract from each post its own author's means, $\bar x_i$ for the hashtag and $\bar y_i$
# for the count. What is left says how the post differs from that author's usual one. The *effect*
# $\beta$ is the slope of the straight line that best fits those differences:
#
# $$\beta = \frac{\sum (x - \bar x_i)(y - \bar y_i)}{\sum (x - \bar x_i)^2}$$

# %% tags=["lesson"]
left = toy[["hashtag", "y"]] - toy.groupby("author").transform("mean")
within = (left["hashtag"] * left["y"]).sum() / (left["hashtag"] ** 2).sum()
print(f"Within authors, a hashtag adds {within:.1f}")

# %% [markdown] tags=["lesson"]
# The library agrees. It wants at least ten authors, so we give it five such pairs.

# %% tags=["lesson"]
ten = pd.concat([toy.assign(author=toy["author"] + str(n)) for n in range(5)], ignore_index=True)
ten = ten.assign(party="Toy", time=pd.Timestamp("2016-01-01"))
found = effects.estimate(ten, pd.concat({"content": ten[["hashtag"]]}, axis=1), ten[["y"]])
assert np.isclose(found["effect"].item(), within)

# %% [markdown]
# For each party, a *linear regression* does this for all traits at once. It explains a post's log
# count as a sum, with one *effect* for each trait that the post has. An effect of 0.1 means that
# 1 + count is about 10% higher, with the other traits held equal. One of -0.7 about halves it.

# %%
estimates = effects.estimate(posts, effects.terms_of(described), targets)
work.table("engagement_effects", estimates, "Effects on log counts, by party.", show=False)

# %% [markdown]
# In the figures, a dot to the right of zero means higher counts. Weekdays are compared with Monday,
# and policy areas with posts that have none.
#
# The lines are 95% intervals. One author's posts resemble each other, so these count authors, not
# posts, as separate pieces of evidence. A trait is left out if it varies for fewer than ten of a
# party's authors.

# %%
subjects = {"content": "a post's content", "weekday": "the weekday", "area": "the policy area"}
for kind, subject in subjects.items():
    if len(part := estimates[estimates["kind"] == kind]):
        figure = plots.effects(part, effects.parties_of(posts), work.font)
        work.figure(f"engagement_{kind}", figure, f"Effects of {subject}, with 95% intervals.")
    else:
        work.say(f"Skipped: no party has enough authors to show the effects of {subject}.")

# %% [markdown]
# The article reports directions, without intervals. It measured sentiment and policy area in other
# ways, on tweets of its own, so a different result here need not contradict it.

# %%
reported = {
    "Saturday, Sunday": ("higher", "higher"),
    "Hashtags, mentions": ("lower", "lower"),
    "Civil rights, immigration, international affairs": ("higher", "higher"),
    "Health, environment": ("higher", "lower"),
    "Positive sentiment": ("lower", "higher"),
}
reported = pd.DataFrame(reported, ["Democrats", "Republicans"]).T.rename_axis("trait")
work.quote(reported, "Engagement as the article reports it. The first three rows pool the parties.")

# %% [markdown]
# ## What this does not show
#
# **These effects are not causes.** Authors choose when to post and what to say. If they post on a
# Sunday only when there is news, the news gets the credit as "Sunday". With so many traits, about
# one interval in twenty also misses its true value by chance.
#
# Counts and followers are those of the day of collection. The last posts had less time to gather
# counts, and both followers and the author's past are known here better than they were at the time.
# Sentiment and policy area are a model's guesses, whose errors blur their effects. And a count does
# not say who reposted, or whether they agreed.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# These are the same models on the tweets of Congress in 2014 and 2015. Read the lead in two places:
# how far is stacking ahead of the author's recent mean, and how far ahead of plain boosting?

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("congress2015", "engagement_scores", "Predicting reposts and likes.")

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** Four posts have the log counts 1, 3, 5 and 7. The first two are by one author and the last
# two by another. What is the R² of predicting each by its author's mean?

# %% tags=["lesson", "solution"]
answer = 1 - (1 + 1 + 1 + 1) / (9 + 1 + 1 + 9)

# %% tags=["lesson"]
check(answer, 0.8)

# %% [markdown] tags=["lesson"]
# **2.** A post would get 9 reposts. A mention has an effect of -0.3 on log(1 + count). How many
# reposts would the post get with a mention, to two decimals? `np.exp` undoes `np.log`.

# %% tags=["lesson", "solution"]
answer = np.exp(np.log(1 + 9) - 0.3) - 1

# %% tags=["lesson"]
check(answer, 6.41)

# %% [markdown] tags=["lesson"]
# **3.** An effect is 0.10 ± 0.06 in one party and 0.02 ± 0.08 in another, so only the first
# interval excludes zero. To see whether the parties differ, put the margin (the ±) of their
# difference in `answer`: its square is the sum of the squares of the two margins.

# %% tags=["lesson", "solution"]
answer = (0.06**2 + 0.08**2) ** 0.5  # the difference of 0.08 lies within it, so we cannot tell

# %% tags=["lesson"]
check(answer, 0.1)

# %% [markdown] tags=["lesson"]
# This was the last notebook. Back to [00 Overview](00_overview.ipynb).
