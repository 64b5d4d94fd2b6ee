# ---
# jupyter:
#   tweetvote:
#     after: []
#     needs: ["forecast"]
# ---

# %% [markdown]
# # District forecasts
#
# **Can posts tell who will win a seat, and by how much?** (Mark Huberty's "Voting with your
# tweet".) Huberty learnt from the US House election of 2010 which pairs of words go with a win, and
# used them to forecast 2012. We do as he did: learn from one election, and forecast the next.
#
# Most seats stay with the party that holds them, so being right often is no feat. Each forecast
# here stands beside those that need no posts at all.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote.companions.forecast import files, mentions, models, races, scores
from tweetvote.companions.forecast.bigrams import Bigrams
from tweetvote.companions.forecast.topics import district_topics
from tweetvote.notebook import start
from tweetvote.plots import forecast as plots

study, work = start("11", STUDY, OUT, SET)
settings, parties = study.forecast, study.forecast.parties
earlier, later = settings.train.year, settings.test.year

# %% [markdown]
# ## Races and their posts
#
# A race's *share* is the first party's part of the votes for the two parties. We take the posts of
# the weeks before each election day, and link each to the candidates whom it names, or to the
# candidate who wrote it.

# %%
candidates = files.read_candidates(settings.races.path(), parties, [earlier, later])
nominees = races.nominees(candidates, parties)
posts = study.read(settings.posts).posts
posts = mentions.in_campaigns(posts, settings.elections, settings.days, study.timezone)

# %%
link = mentions.link_by_name if settings.link == "name" else mentions.link_by_author
linked = link(posts, candidates)
linked = linked.merge(nominees[["year", "district", "party"]])
if settings.winners_only:
    linked = linked.merge(races.winners(candidates)[["year", "district", "party"]])
    work.say(
        "Unlike Huberty's, these data cover the winners only. Having posts at all gives the winner "
        "away, so forecasts of the winner cannot be tested here. We ask one thing: given the "
        "winner's party, the incumbent party and the previous share, do posts say more about the "
        "share?"
    )

# %% [markdown]
# A search for a name also finds its other bearers: one of Huberty's candidates shared his with a
# football player. Posts found by name are dropped if they have a word from the study's off-topic
# list.

# %%
if settings.link == "name":
    is_off_topic = mentions.is_off_topic(linked["text"], settings.off_topic)
    dropped, found = linked["post"][is_off_topic].nunique(), linked["post"].nunique()
    work.say(f"Of {found:,} posts that name a candidate, {dropped:,} are dropped as off topic.")
    linked = linked[~is_off_topic]
else:
    work.say("Skipped: these are the candidates' own posts, where Huberty had posts about them.")

# %% [markdown]
# Huberty leaves a race out for three reasons: it is uncontested, its two main candidates are not
# one of each party, or there are no posts for one of them. Where the data cover winners only, the
# third rule asks for the winner's posts alone.

# %%
all_races = races.race_table(candidates, parties)
all_races = races.leave_out_unheard(all_races, linked, needed=1 if settings.winners_only else 2)
reasons = all_races.loc[[earlier, later], "left_out"]
counts = reasons.fillna("kept").rename("race").groupby("year").value_counts().unstack(0, 0)
work.table("forecast_races", counts.rename(columns=str), "Races kept, and why others are not.")
left_out = reasons.dropna().to_frame("reason")
work.table("forecast_left_out", left_out, "Each race that is left out.", show=False)

# %%
train, test = races.split(all_races, earlier, later)

# %% [markdown]
# ## From posts to numbers
#
# A name means nothing in another district or another year. So each becomes a *role*: the candidate
# of one party or the other, or the holder of an office. Then we count *bigrams*, which are pairs of
# neighbouring words, once the stop words are gone. "Rep." before a role, for instance, tells which
# party holds the seat.

# %%
role_posts = mentions.with_roles(linked, nominees, settings.offices)
every_bigram = Bigrams.count(role_posts, study.tokenizer)

# %% [markdown] tags=["lesson"]
# Late posts may know more than early ones. Let $x_p$ say how far the campaign had gone when post
# $p$ was written, and $n_{pb}$ how often it has bigram $b$. With *linear* weights, a race is
# described by
#
# $$s_b = \frac{\sum_p x_p \, n_{pb}}{\sum_{b'} \sum_p x_p \, n_{pb'}}$$
#
# Take one race with two posts: "taxes rise" halfway through, and "taxes fall" on the last day.

# %% tags=["lesson"]
import numpy as np

from tweetvote.tokens import Tokenizer

tiny = pd.DataFrame({"text": ["taxes rise", "taxes fall"], "progress": [0.5, 1.0]})
tiny = Bigrams.count(tiny.assign(year=2010, district="A", day=pd.NaT), Tokenizer())
one_race = tiny.posts.index.unique()
by_hand = {"taxes fall": 1 / (0.5 + 1), "taxes rise": 0.5 / (0.5 + 1)}
assert np.allclose(tiny.shares(one_race, "linear")[list(by_hand)], list(by_hand.values()))
tiny.shares(one_race, "linear").round(2)

# %% [markdown]
# A bigram that almost no race has, or that almost every race has, is dropped. Only the earlier
# election decides which those are. The rest are summed for each race, with weights for time, and
# turned into shares.

# %%
bigrams = every_bigram.filtered(train.index)
work.say(
    f"We keep {len(bigrams.names):,} of the {len(every_bigram.names):,} bigrams in "
    f"{len(role_posts):,} posts, to learn from {len(train):,} races of {earlier} and forecast "
    f"{len(test):,} of {later}. All shares are the {parties[0]} candidate's."
)

# %% [markdown]
# ## The SuperLearner
#
# Nobody knows in advance which kind of model suits such data. A *SuperLearner* tries several. Each
# predicts races that it was not trained on, fold by fold, and the ensemble is the weighted mean of
# the learners that would have erred least on those predictions. No weight may be negative.

# %% [markdown] tags=["lesson"]
# With $z_{ik}$ as learner $k$'s out-of-fold prediction for race $i$, and $y_i$ as the result:
#
# $$\min_w \sum_i \Big(y_i - \sum_k w_k z_{ik}\Big)^2 \qquad w_k \ge 0, \quad \sum_k w_k = 1$$
#
# Suppose that one learner is always 1 point too high, and another 3 points too low. Their errors
# cancel when $w \cdot 1 = (1 - w) \cdot 3$, so the first gets three quarters of the weight.

# %% tags=["lesson"]
from tweetvote.companions.forecast.ensemble import best_weights

results = np.array([40.0, 55.0, 62.0])
weights = best_weights(np.c_[results + 1, results - 3], results)
assert np.allclose(weights, [3 / 4, 1 / 4])
weights

# %% [markdown]
# Huberty has one ensemble for the winner and one for the share. We add a harder test. A straight
# line predicts the share from the party and the previous share, and a third ensemble tries to
# predict from the posts what that line gets wrong.

# %%
known = ["previous_share", "held", *["won"] * settings.winners_only]
history = models.fit_history(train, known, required=settings.winners_only)
share_settings, fitted = (settings.share_weighting, study.seed), {}
if not settings.winners_only:
    fitted[models.WINNER] = models.fit_winner(bigrams, train, settings.winner_weighting, study.seed)
    fitted[models.SHARE] = models.fit_share(bigrams, train, *share_settings)
fitted[models.BOTH] = (
    models.fit_share(bigrams, train, *share_settings, history) if history else None
)

# %%
if not history:
    work.say(f"Skipped: the straight line needs the results of the election before {earlier}.")
if not settings.winners_only and not fitted[models.WINNER]:
    work.say(f"Skipped: one party won too few races in {earlier} to train the winner model.")
weights = pd.DataFrame({name: model.ensemble.weights_ for name, model in fitted.items() if model})
work.table("forecast_weights", weights.rename_axis("learner"), "Each learner's weight.")

# %% [markdown]
# ## The next election
#
# *Accuracy* is the part of the winners named, and a *mid-p* below 0.05 says that it differs from
# picking the incumbent party by more than luck. *Error* is the mean distance from the real share,
# in percentage points. *Gain* is how much error a forecast saves against the previous share or,
# where posts are added to the straight line, against that line. If its 95% interval includes zero,
# we cannot say that the forecast helps.
#
# A model learns the national mood of its training year, and so tends to miss all races in one
# direction. That is its *bias*. *Local gain* is the gain once each forecast's bias is taken out: it
# asks only whether the forecast tells districts apart.

# %%
forecasts = models.forecast_table(test, {models.HISTORY: history, **fitted})
table = scores.score(forecasts, test, winners=not settings.winners_only)
work.finding(scores.summary(table, later))

# %%
caption = f"Forecasts for {later}, trained on {earlier}."
shown = ["forecast", "races", "accuracy", "mid_p", "error", "bias", "gain", "local_gain"]
work.table("forecast_scores", table, caption, shown)
if len(table):
    work.figure("forecast_scores", plots.scores(table, work.font), caption)
work.table("forecast_districts", forecasts.assign(result=test["share"]), "Each race.", show=False)

# %% [markdown] tags=["lesson"]
# ## A tempting mistake
#
# It is easier to collect one election than two, and to test on some of its races held out. But
# those races share the year's issues and the year's swing with the training races, and the next
# election will not. Compare the error that one learner promises on the earlier election with the
# one that it delivers on the later.

# %% tags=["lesson"]
from sklearn.model_selection import KFold, cross_val_predict

from tweetvote.companions.forecast.ensemble import share_learners

ridge, (then, now) = share_learners()["Ridge"], (bigrams.shares(r.index) for r in (train, test))
folds = KFold(5, shuffle=True, random_state=0)
misses = {
    "held-out races": cross_val_predict(ridge, then**0.5, train["share"], cv=folds)
    - train["share"],
    "the next election": ridge.fit(then**0.5, train["share"]).predict(now**0.5) - test["share"],
}
rows = {name: {"error": miss.abs().mean(), "bias": miss.mean()} for name, miss in misses.items()}
work.show(100 * pd.DataFrame(rows).T.rename_axis("tested on"), "A ridge regression, in points.")

# %% [markdown]
# ## What the forecast listens to
#
# To measure a bigram's *influence*, we make it equally common in all races, and see how far the
# forecast shares move. Huberty found that his most influential bigrams mostly told him who the
# incumbent was.

# %%
main = models.BOTH if settings.winners_only else models.SHARE
influence = fitted[main].influence(test).head(20)
caption = f"The most influential bigrams of “{main}”."
work.table("forecast_bigrams", influence, caption, show=False)
if len(influence):
    work.figure("forecast_bigrams", plots.influence(influence, parties, work.font), caption)
else:
    work.say("No bigram moves the forecast.")

# %% [markdown]
# ## Day by day, and seat by seat
#
# Huberty collected posts and forecast anew each night. We replay that: the ensemble stays as it
# is, and sees the posts up to each evening.

# %%
daily, baseline = fitted[main].day_by_day(test), scores.baseline_of(main)
by_day = scores.score_days(daily, test, forecasts[baseline])
work.save("forecast_daily_districts", daily.stack().to_frame("share"), csv=True)
work.table("forecast_daily", by_day, "The forecast on each day.", show=False)
figure = plots.day_by_day(daily, by_day, baseline, parties[0], work.font)
work.figure("forecast_daily", figure, f"“{main}” on each day of the campaign of {later}.")

# %%
seats = all_races.loc[later].assign(forecast=forecasts[main].loc[later])
is_wrong = (seats["forecast"] - 0.5) * (seats["share"] - 0.5) < 0
figure = plots.tile_map(
    seats["forecast"], is_wrong & (not settings.winners_only), parties[0], work.font
)
work.figure("forecast_map", figure, f"“{main}” for {later}, with a tile for each district.")

# %% [markdown]
# ## What each district talks about
#
# A topic model reads five days of posts. A district gets the topic that it talks about most,
# compared with other districts, and a topic is shown by its top five terms. The table sums up the
# list of all districts in `forecast_topics.csv`.

# %%
day = pd.Timestamp(settings.topics_day or daily.columns[-1])
topics = district_topics(role_posts, day, study.tokenizer, settings.topics, study.seed)
caption = f"The districts' topics in the five days up to {day.date()}."
work.table("forecast_topics", topics, caption, show=False)
by_topic = topics.sort_values("posts", ascending=False, kind="stable").groupby(["topic", "terms"])
work.show(by_topic["district"].agg(districts="size", busiest="first"), caption)
if topics.empty:
    work.say("Skipped: those five days have too few posts.")

# %% [markdown]
# ## Forecasts that others published
#
# A study can name someone else's forecasts, such as Huberty's own for 2012. We score the last one
# for each race, beside the same baselines on the same races. We take their dates on trust.

# %%
if settings.published:
    theirs = scores.score_published(files.read_published(settings.published.path()), all_races)
    work.table("forecast_published", theirs, "Our scores for the published forecasts.", shown)
    if theirs.empty:
        work.say("They cannot be tested here: none is for a race with a result and a predecessor.")
else:
    work.say("Skipped: the study file names no “forecast.published”.")

# %% [markdown]
# Huberty's own verdict was sober. His ensembles beat the incumbent party when they looked back at
# 2010, and failed to when they looked ahead to 2012.

# %%
columns = ["election", "seat held by", "races", "share model", "winner model", "incumbent party"]
printed = [
    ("2010, looking back", "Democrats", 200, ".82", ".86", ".69"),
    ("2010, looking back", "Republicans", 113, ".98", ".99", ".98"),
    ("2012, forecast", "Democrats", 159, ".86", ".85", ".90"),
    ("2012, forecast", "Republicans", 189, ".90", ".90", ".91"),
]
work.quote(
    pd.DataFrame(printed, columns=columns), "Accuracy as printed by Huberty (2013, Table 2)."
)

# %% [markdown]
# ## What this does not show
#
# One pair of elections is one trial. The intervals treat races as independent, but a national swing
# moves them all at once, and the next swing may go the other way. A bigram that predicts a result
# does not cause it. The off-topic list catches only the namesakes that someone thought of. And where
# districts were redrawn, the previous share is a weaker baseline than a forecaster could have had.

# %% [markdown] tags=["lesson"]
# Huberty's tweets are not public. Here is what the tweets of members of Congress add in 2014, and
# how his published predictions for 2012 fared.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("congress2015", "forecast_scores", shown)
on_real_data("congress2015", "forecast_published", shown)

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** With *quadratic* weights, a post counts $x_p^2$. What share does "taxes fall" then have in
# the race with two posts?

# %% tags=["lesson", "solution"]
answer = tiny.shares(one_race, "quadratic")["taxes fall"].item()

# %% tags=["lesson"]
check(answer, 0.8)

# %% [markdown] tags=["lesson"]
# **2.** One learner is always 1 point too high, and another always 3 points too *high*. What weight
# does the first get? Think first, then ask `best_weights`.

# %% tags=["lesson", "solution"]
answer = best_weights(np.c_[results + 1, results + 3], results)[0]

# %% tags=["lesson"]
check(answer, 1.0)

# %% [markdown] tags=["lesson"]
# **3.** Pool the two rows for 2012 in Huberty's table. By how many races does picking the incumbent
# party beat his winner model? Round to a whole number.

# %% tags=["lesson", "solution"]
answer = round(159 * (0.90 - 0.85) + 189 * (0.91 - 0.90))

# %% tags=["lesson"]
check(answer, 10)

# %% [markdown] tags=["lesson"]
# Next: [12 Engagement](12_engagement.ipynb).
