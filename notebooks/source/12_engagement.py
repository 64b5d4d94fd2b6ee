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
# We keep original posts that have both counts, since a repost carries the counts of the post that
# it repeats. The models learn from the earlier posts and are tested on the later ones. A random
# split would let them learn from the very days that they are asked about.

# %%
authors = inputs.read_authors(settings.authors.path(), study.encoding) if settings.authors else None
history = inputs.counted_posts(study.read(settings.posts).posts, authors, study.exclude.names())
days = local_days(history["time"], study.timezone)
is_test = inputs.split_by_time(days, settings.start, settings.split)
posts = history.loc[is_test.index]

# %%
sides = posts.assign(day=days.dt.date).groupby(is_test.map({False: "Earlier", True: "Later"}))
overview = sides.agg(first=("day", "min"), last=("day", "max"), posts=("id", "size"))
overview["authors"] = sides["author"].nunique()
overview = overview.join(sides[features.TARGETS].median().add_prefix("median_"))
work.table(
    "engagement_posts", overview.rename_axis("period"), "The posts on each side of the split."
)

# %% [markdown]
# A few posts get thousands of times the usual count, and would decide any score. So both targets
# are taken as log(1 + count), on which a doubling is about the same step for a small account as
# for a large one.
#
# ## Features
#
# Some features can be read off a post: its author's followers and party, its hashtags, mentions
# and links, its length, weekday and hour, and whether it is a reply. Pictures and videos appear in
# the text as links, so they count as links.
#
# *Sentiment* runs from -1 to +1. The source took it from the neural model Flair. Our default is
# VADER, a list of English words with rules for negation and emphasis; a study may name a
# transformer instead.

# %%
targets = features.log_counts(posts)
described = features.describe(posts, study.timezone)
described["sentiment"] = score_sentiment(posts["text"], settings.sentiment)
scorer = "VADER" if settings.sentiment == VADER else Path(settings.sentiment).name
work.say(f"Sentiment is scored by {scorer}.")
if settings.sentiment == VADER and study.language != "english":
    work.say("VADER knows only English, so disregard the results for sentiment.")

# %% [markdown]
# ### Policy area
#
# The source's tweets came with a policy area. Ours get one from a classifier that learns from
# coded texts, such as the titles of bills. Many posts are about no policy at all, so it abstains
# when it is unsure. Keyword rules add the areas that the coded texts lack.
#
# The accuracy below is on held-out *coded texts*. Posts are written differently, and on them it
# is likely to be much lower.

# %%
coded = inputs.read_coded(settings.coded.path(), study.encoding) if settings.coded else None
if coded is None:
    work.say("Skipped: the study file names no coded texts under “engagement.coded”.")
else:
    accuracy = areas.score_areas(coded, study.tokenizer, settings.min_confidence, study.seed)
    work.table("engagement_area_accuracy", accuracy, "Policy areas of held-out coded texts.")

# %%
described["area"] = areas.assign_areas(
    posts["text"], coded, settings.area_keywords, study.tokenizer, settings.min_confidence
)
sizes = described["area"].value_counts().sort_index().to_frame("posts")
work.table("engagement_areas", sizes, "Posts in each policy area.", show=False)
work.say(f"{described['area'].notna().mean():.0%} of the posts get a policy area.")

# %% [markdown]
# ### The author's past
#
# The best guide to a post's counts is what its author's earlier posts got. We add their mean over
# a short, a medium and an unlimited span, and their spread. Only posts that are at least a day old
# enter, since younger ones are still gathering counts. The source has no such features.
#
# Where there are very many earlier posts, the regressors learn from the latest of them.

# %%
past = features.authors_past(history)
table = features.as_numbers(described.join(past))
earlier, test = posts.index[~is_test], posts.index[is_test]
train = earlier[-settings.max_posts :]
table = table.loc[:, table.loc[train].notna().any()]
work.say(f"The regressors learn from {len(train):,} posts and {table.shape[1]} columns.")

# %% [markdown]
# ## Deep Regressor Stacking
#
# Reposts and likes rise together, so a good guess at one might help with the other. Stacking works
# in *layers*. The first predicts each target from the features. Each further layer also sees the
# predictions of all layers before it. The target and layer with the least error win the *round*:
# that prediction becomes a feature, and the next round does the same for the remaining target.
#
# Every prediction that serves as a feature in training is *out of fold*: it comes from a model
# that did not see that post. Otherwise it would be too good, and the next layer would trust it too
# much.

# %% [markdown] tags=["lesson"]
# With features $X$ and a regressor $f$ for each of the targets $a$ and $b$, layer $l$ is
#
# $$\hat a_l = f_{a,l}\bigl(X, \hat a_1, \hat b_1, \ldots, \hat a_{l-1}, \hat b_{l-1}\bigr)$$
#
# and its error is $\sqrt{\sum (a - \hat a_l)^2 \big/ \sum (a - \bar a)^2}$. Take four posts in two
# folds, and a regressor that copies the nearest post it has seen. For the first two posts that is
# the third, and for the last two it is the second.

# %% tags=["lesson"]
import numpy as np
from sklearn.neighbors import KNeighborsRegressor

x, a, b = np.array([[1], [2], [3], [4]]), np.array([0, 2, 3, 3]), np.array([0, 10, 30, 20])
copied = [2, 2, 1, 1]
by_hand = [np.sqrt(((y - y[copied]) ** 2).sum() / ((y - y.mean()) ** 2).sum()) for y in (a, b)]
np.round(by_hand, 2)

# %% [markdown] tags=["lesson"]
# The first target has the smaller error, and wins the round. The library agrees.

# %% tags=["lesson"]
tiny = DeepRegressorStacking(KNeighborsRegressor(1), n_layers=1, cv=2).fit(x, np.c_[a, b])
assert np.allclose(tiny.errors_[0, 0], by_hand) and tiny.order_ == [0, 1]

# %% [markdown]
# Any regressor can be stacked. The source stacks random forests; we stack gradient-boosted trees,
# which are faster. An error of 1 below is that of always guessing the mean.

# %%
boosting = prediction.boosting(len(train), study.seed)
stack = DeepRegressorStacking(boosting, n_layers=settings.layers)
stack.fit(table.loc[train], targets.loc[train])
layers = stack.layer_table(features.TARGETS)
work.table("engagement_layers", layers, "Each layer's out-of-fold error on the earlier posts.")

# %% [markdown]
# ## How good are the predictions?
#
# R² is the share of the variation in the later posts' log counts that a model explains. Two
# baselines need no model: the author's mean before the split, and the author's recent mean, which
# moves on from day to day. Then come a random forest and boosted trees, each fitted to one target
# at a time. The gap between *boosting* and *stacking* is what stacking itself adds.

# %%
earlier_counts, author = targets.loc[earlier], posts["author"]
X, y, later = table.loc[train], targets.loc[train], table.loc[test]
predicted = {
    "Author's mean": prediction.author_means(earlier_counts, author[earlier], author[test]),
    "Author's recent mean": prediction.recent_means(past.loc[test], earlier_counts),
    "Random forest": prediction.predict_singly(prediction.forest(study.seed), X, y, later),
    "Boosting": prediction.predict_singly(boosting, X, y, later),
    "Stacking": stack.predict(later),
}

# %% [markdown]
# Two more rows show how much is owed to the author's past. In one it is *frozen* at the split, so
# that no later post's counts are used at all, as for the author's mean. The other does without it,
# as the source does.

# %%
frozen = features.authors_past(history, known=days < days[test[0]]).loc[test]
predicted["Stacking, past frozen"] = stack.predict(later.assign(**frozen)[later.columns])
no_past = table.columns.difference(past.columns, sort=False)
predicted["Boosting, no past"] = prediction.predict_singly(boosting, X[no_past], y, later[no_past])

# %% [markdown]
# Brackets give 95% intervals from resampling the authors. The *lead* is stacking's R² less that of
# the row, on the same posts.

# %%
scores = prediction.compare(predicted, targets.loc[test], author[test], "Stacking")
work.table("engagement_scores", scores, "R² on the later posts, and the lead of stacking.")
work.figure("engagement_scores", plots.scores(scores, work.font), "R² on the later posts.")

# %%
r2 = scores["r2"].groupby("model").agg(lambda both: "{:z.2f} and {:z.2f}".format(*both))
stacked, single, mean = r2[["Stacking", "Boosting", "Author's mean"]]
work.finding(
    f"Stacking predicts the log reposts and likes of {len(test):,} later posts with an R² of "
    f"{stacked}. The same regressor unstacked has {single}, and the author's mean "
    f"has {mean}."
)

# %% [markdown] tags=["lesson"]
# ### The tempting mistake
#
# If a guess at the likes helps to predict the reposts, why not use the true likes?

# %% tags=["lesson"]
from sklearn.base import clone

peeking = table.assign(likes=targets["likes"])
model = clone(boosting).fit(peeking.loc[train], y["reposts"])
round(model.score(peeking.loc[test], targets.loc[test, "reposts"]), 2)

# %% [markdown] tags=["lesson"]
# That beats every model above, and is no prediction: whoever can see a post's likes can see its
# reposts. It also explains why stacking can add so little. What the two counts share beyond the
# features is the post's luck, and a *predicted* count holds none of that.

# %% [markdown]
# ## Which features matter?
#
# We shuffle one feature among the later posts, and see how much R² the stack loses. A feature
# looks unimportant if another can stand in for it, as the author's past does for followers.

# %%
importance = prediction.importance(stack, later, targets.loc[test], author[test], study.seed)
caption = "Permutation importance, with 95% intervals."
work.table("engagement_importance", importance, caption, show=False)
work.figure("engagement_importance", plots.importance(importance, work.font), caption)

# %% [markdown]
# ## What goes with higher counts?
#
# Importance has no sign. For that we fit a linear regression for each party, on all its posts,
# comparing each post only with those of *the same author in the same month*. Who is famous, and
# when, then drops out.
#
# An effect of 0.1 means that 1 + count is about 10% higher, with the other terms held equal.
# Weekdays are compared with Monday, and policy areas with posts that have none. The 95% intervals
# are *clustered*: they treat authors, not posts, as independent. A term is left out if it varies
# for fewer than ten of a party's authors.

# %% [markdown] tags=["lesson"]
# To compare within authors, subtract each author's means $\bar x_i$ and $\bar y_i$ first:
#
# $$\beta = \frac{\sum (x - \bar x_i)(y - \bar y_i)}{\sum (x - \bar x_i)^2}$$
#
# Here a star seldom uses a hashtag and a newcomer usually does. For both, it adds 1. The second
# tempting mistake is to pool their posts, which gets even the sign wrong.

# %% tags=["lesson"]
toy = pd.DataFrame({"author": ["star"] * 3 + ["newcomer"] * 3, "hashtag": [0, 0, 1, 0, 1, 1]})
toy["y"] = [7, 7, 8, 1, 2, 2]
dx, dy = (toy[name] - toy.groupby("author")[name].transform("mean") for name in ("hashtag", "y"))
within, pooled = (dx * dy).sum() / (dx**2).sum(), np.polyfit(toy["hashtag"], toy["y"], 1)[0]
print(f"Within authors {within:.2f}, pooled {pooled:.2f}")

# %% [markdown] tags=["lesson"]
# The library wants ten authors, so we give it five such pairs.

# %% tags=["lesson"]
ten = pd.concat([toy.assign(author=toy["author"] + str(n)) for n in range(5)], ignore_index=True)
ten = ten.assign(party="Toy", time=pd.Timestamp("2016-01-01"))
found = effects.estimate(ten, pd.concat({"content": ten[["hashtag"]]}, axis=1), ten[["y"]])
assert np.isclose(found["effect"].item(), within)

# %%
estimates = effects.estimate(posts, effects.terms_of(described), targets)
work.table("engagement_effects", estimates, "Effects on log counts, by party.", show=False)
kinds = {"content": "a post's content", "weekday": "the weekday", "area": "the policy area"}
for kind, subject in kinds.items():
    if len(part := estimates[estimates["kind"] == kind]):
        figure = plots.effects(part, effects.parties_of(posts), work.font)
        work.figure(f"engagement_{kind}", figure, f"Effects of {subject}, with 95% intervals.")
    else:
        work.say(f"Skipped: no party has enough authors to show the effects of {subject}.")

# %% [markdown]
# The source reports directions, without intervals. It studied other years and measured sentiment
# and policy area in other ways, so a different result here need not contradict it.

# %%
reported = {
    "Saturday, Sunday": ("higher", "higher"),
    "Hashtags, mentions": ("lower", "lower"),
    "Civil rights, immigration, international affairs": ("higher", "higher"),
    "Health, environment": ("higher", "lower"),
    "Positive sentiment": ("lower", "higher"),
}
reported = pd.DataFrame(reported, ["Democrats", "Republicans"]).T.rename_axis("trait")
work.quote(reported, "Engagement as the source reports it. The first three rows pool the parties.")

# %% [markdown]
# ## What this does not show
#
# **These effects are not causes.** Authors choose when to post and what to say. If they post on a
# Sunday only when there is news, the news gets the credit as "Sunday". With so many terms, about
# one interval in twenty also misses its true value by chance.
#
# Counts and followers are those of the day of collection. The last posts had less time to gather
# counts, and both followers and the author's past are known here better than they were at the time.
# Sentiment and policy area are a model's guesses, whose errors blur their effects. And a count does
# not say who reposted, or whether they agreed.

# %% [markdown] tags=["lesson"]
# On the real tweets of Congress in 2014 and 2015, the models score as follows.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("congress2015", "engagement_scores")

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
# reposts would the post get with a mention?

# %% tags=["lesson", "solution"]
answer = (1 + 9) * np.exp(-0.3) - 1

# %% tags=["lesson"]
check(answer, 6.41)

# %% [markdown] tags=["lesson"]
# **3.** An effect is 0.10 ± 0.06 in one party and 0.02 ± 0.08 in another, so only the first
# interval excludes zero. The parties are independent, so the *squares* of these margins add. What
# is the margin of the difference? Is the difference larger than that?

# %% tags=["lesson", "solution"]
answer = (0.06**2 + 0.08**2) ** 0.5  # the difference of 0.08 lies within it

# %% tags=["lesson"]
check(answer, 0.1)

# %% [markdown] tags=["lesson"]
# This was the last notebook. Back to [00 Overview](00_overview.ipynb).
