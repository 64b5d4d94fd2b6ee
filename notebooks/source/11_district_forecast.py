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
# Most seats stay with the party that holds them, the *incumbent party*, so being right often is no
# feat. Each forecast here stands beside *baselines*: simple rules that need no posts at all.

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
settings = study.forecast

# %% [markdown]
# ## Races and their posts
#
# A *race* is the contest for one district's seat in one year. We look at races between two parties,
# so one number gives the result. The *share* is the first party's part of the votes for those two,
# and above one half it wins. Differences between shares are in *points*: from 52% to 55% is three.

# %%
parties, earlier, later = settings.parties, settings.train.year, settings.test.year
candidates = files.read_candidates(settings.races.path(), parties, [earlier, later])
nominees = races.nominees(candidates, parties)  # the two main candidates of each race
work.say(f"We learn from {earlier} and forecast {later}. Shares are the {parties[0]} candidate's.")

# %% [markdown]
# We take the posts of the weeks before each election day. Each is linked to the candidates whom it
# names or, if the study holds candidates' own posts, to the one who wrote it.

# %%
posts = study.read(settings.posts).posts
posts = mentions.in_campaigns(posts, settings.elections, settings.days, study.timezone)
link = mentions.link_by_name if settings.link == "name" else mentions.link_by_author
linked = link(posts, candidates).merge(nominees[["year", "district", "party"]])

# %% [markdown]
# A search for a name also finds its other bearers: one of Huberty's candidates shared his with a
# football player. So a post found by name is dropped if it has a word from the study's off-topic
# list, such as "touchdown".

# %%
if settings.link == "name":
    is_off_topic = mentions.is_off_topic(linked["text"], settings.off_topic)
    dropped, found = linked["post"][is_off_topic].nunique(), linked["post"].nunique()
    work.say(f"Of {found:,} posts that name a candidate, {dropped:,} are dropped as off topic.")
    linked = linked[~is_off_topic]
else:
    work.say("Skipped: these are the candidates' own posts, where Huberty had posts about them.")

# %% [markdown]
# Some collections hold only those who were elected. Having posts at all then gives the winner away,
# and one question is left: once the winner is known, do the posts say more about the share?

# %%
if settings.winners_only:
    linked = linked.merge(races.winners(candidates)[["year", "district", "party"]])
    work.say("These data cover winners only, so forecasts of the winner cannot be tested here.")
else:
    work.say("This study covers losers too, so we forecast both the winner and the share.")

# %% [markdown]
# Huberty leaves a race out for three reasons: it is uncontested, its two main candidates are not
# one of each party, or there are no posts for one of them. Where the data cover winners only, the
# third rule asks for the winner's posts alone.

# %%
all_races = races.race_table(candidates, parties)
all_races = races.leave_out_unheard(all_races, linked, needed=1 if settings.winners_only else 2)
both_years = all_races.loc[[earlier, later]]
work.table("forecast_races", races.tally(both_years), "Races kept, and why others are not.")

# %% [markdown]
# The file `forecast_left_out.csv` names each of those races. Of the rest, the earlier election's
# are the *training* races, whose results the models may see. The later election's are the *test*
# races, whose results only mark the forecasts.

# %%
left_out = both_years["left_out"].dropna().to_frame("reason")
work.table("forecast_left_out", left_out, "Each race that is left out.", show=False)
train, test = races.split(all_races, earlier, later)

# %% [markdown]
# ## From posts to numbers
#
# A name means nothing in another district or another year. So each becomes a *role*: the candidate
# of one party or the other, or the holder of an office. "Rep. Lee defends the budget" might turn
# into "rep [democrat] defends the budget".
#
# Then we drop very common words such as "the", and count *bigrams*, which are pairs of neighbouring
# words. A pair can say more than its two words: "rep [democrat]" tells which party holds the seat.

# %%
role_posts = mentions.with_roles(linked, nominees, settings.offices)
every_bigram = Bigrams.count(role_posts, study.tokenizer)

# %% [markdown]
# A bigram that almost no race has, or that almost every race has, cannot tell races apart. We drop
# those, judging by the training races alone, and limit the rest to the most widespread.

# %%
bigrams = every_bigram.filtered(train.index)
kept, counted = len(bigrams.names), len(every_bigram.names)
work.say(f"We keep {kept:,} of the {counted:,} bigrams in {len(role_posts):,} posts.")

# %% [markdown]
# A race is then described by each bigram's part in all its bigrams, so that busy and quiet races
# can be compared. Late posts may know more than early ones, and can be given more weight.

# %% [markdown] tags=["lesson"]
# Let $x_p$ say how far the campaign had gone when post $p$ was written, from 0 to 1. Let $n_{pb}$
# count the bigram $b$ in that post. With *linear* weights, the bigram's part in a race is
#
# $$s_b = \frac{\sum_p x_p \, n_{pb}}{\text{the same sum for all bigrams together}}$$
#
# Take one race with two posts: "taxes rise" halfway through, and "taxes fall" on the last day.

# %% tags=["lesson"]
by_hand = pd.Series({"taxes fall": 1 / (0.5 + 1), "taxes rise": 0.5 / (0.5 + 1)})
by_hand.round(2).to_dict()

# %% [markdown] tags=["lesson"]
# The later post counts twice as much. The library calls $x_p$ `progress`, and agrees.

# %% tags=["lesson"]
import numpy as np

from tweetvote.tokens import Tokenizer

two_posts = pd.DataFrame({"text": ["taxes rise", "taxes fall"], "progress": [0.5, 1.0]})
tiny = Bigrams.count(two_posts.assign(year=2010, district="A", day=pd.NaT), Tokenizer())
one_race = tiny.posts.index.unique()
assert np.allclose(tiny.shares(one_race, "linear")[by_hand.index], by_hand)

# %% [markdown]
# ## The SuperLearner
#
# A *learner* is a recipe for finding, in the training races, a rule that leads from bigrams to the
# result. Nobody knows in advance which recipe suits such data, so we try six.
#
# | Learner | Its rule |
# |---|---|
# | Mean | Ignore the posts, and always guess the mean result. |
# | Ridge | Add up the bigrams, each times a weight, and keep all those weights small. |
# | Lasso | The same, but give most bigrams no weight at all. |
# | SVM (not the kind in notebook 03) | Lean toward the results of training races with similar bigrams. |
# | Forest | Average many *trees*, each a chain of questions like "is this bigram common here?" |
# | Boosting | Add small trees one by one, each correcting those before it. |
#
# To judge them, we deal the training races into five *folds*, and each learner predicts every fold
# from the other four. The *SuperLearner* is the mix of learners whose predictions come closest to
# the results. Such a mix is called an *ensemble*.

# %% [markdown] tags=["lesson"]
# Let $z_{ik}$ be learner $k$'s prediction for race $i$, made without that race, and $y_i$ the
# result. We look for the weights $w_k$ that make the squared misses smallest. None may be negative,
# and they add up to 1:
#
# $$\min_w \sum_i \Big(y_i - \sum_k w_k z_{ik}\Big)^2 \qquad w_k \ge 0, \quad \sum_k w_k = 1$$
#
# Suppose that one learner is always 1 point too high, and another 3 points too low.

# %% tags=["lesson"]
results = pd.Series([40, 55, 62])
guesses = pd.DataFrame({"high": results + 1, "low": results - 3})
guesses.assign(mix=guesses @ [3 / 4, 1 / 4], result=results)

# %% [markdown] tags=["lesson"]
# With three quarters of the first and one quarter of the second, their errors cancel. The mix is
# better than either learner, and the library finds the same weights.

# %% tags=["lesson"]
from tweetvote.companions.forecast.ensemble import best_weights

assert np.allclose(best_weights(guesses, results), [3 / 4, 1 / 4])

# %% [markdown]
# Huberty has two ensembles, both from posts alone. The *winner model* gives the first party's
# chance of winning, and the *share model* gives its share.

# %%
fitted, seed = {}, study.seed
if not settings.winners_only:
    fitted[models.WINNER] = models.fit_winner(bigrams, train, settings.winner_weighting, seed)
    fitted[models.SHARE] = models.fit_share(bigrams, train, settings.share_weighting, seed)
    if not fitted[models.WINNER]:
        work.say(f"Skipped: one party won too few races in {earlier} to train the winner model.")

# %% [markdown]
# Posts might only repeat what everyone knew, so we add a harder test. First, a straight line
# predicts the share from the incumbent party and the *previous share*, that of the election before.
# Where the data cover winners only, the line is also told who won. The tables call this line "Party
# and previous share".

# %%
known = ["previous_share", "held", "won"] if settings.winners_only else ["previous_share", "held"]
line = models.fit_history(train, known, required=settings.winners_only)
if not line:
    work.say(f"Skipped: the straight line needs the results of the election before {earlier}.")

# %% [markdown]
# Then a third ensemble tries to predict, from the posts, what that line gets wrong. The table shows
# each ensemble's mix. Weight that goes to the Mean is a sign that the posts had little to offer.

# %%
if line:
    fitted[models.BOTH] = models.fit_share(bigrams, train, settings.share_weighting, seed, line)
weights = pd.DataFrame({name: model.ensemble.weights_ for name, model in fitted.items() if model})
work.table("forecast_weights", weights.rename_axis("learner"), "Each learner's weight.")

# %% [markdown]
# ## The next election
#
# Now every model forecasts the test races. So do two baselines: that the incumbent party wins, and
# that the previous share repeats itself. Each race's forecasts are in `forecast_districts.csv`.

# %%
forecasts = models.forecast_table(test, {models.HISTORY: line, **fitted})
work.table("forecast_districts", forecasts.assign(result=test["share"]), "Each race.", show=False)
table = scores.score(forecasts, test, winners=not settings.winners_only)

# %% [markdown]
# Here is how to read their scores.
#
# - *Accuracy* is the part of the winners named rightly.
# - *Mid p* is the chance that luck alone would set a forecast this far from picking the incumbent
#   party, for better or worse. Below 0.05, luck is a poor explanation.
# - *Error* is the mean distance from the real share, in points.
# - *Bias* is the mean of forecast minus result: below zero, the first party was underrated. A model
#   learns the national mood of its training year. When that mood *swings*, it misses all races in
#   one direction.
# - *Gain* is the error saved against the previous share or, where posts are added to the straight
#   line, against that line.
# - *Local gain* is the gain once each forecast's bias is taken out. It asks only whether the
#   forecast tells districts apart.
#
# Brackets hold a *95% interval*, which shows how far a score may be off by the luck of these
# particular races. If a gain's interval includes zero, we cannot say that the forecast helps.

# %%
caption = f"Forecasts for {later}, trained on {earlier}."
shown = ["forecast", "races", "accuracy", "mid_p", "error", "bias", "gain", "local_gain"]
work.table("forecast_scores", table, caption, shown)

# %%
if len(table):
    work.figure("forecast_scores", plots.scores(table, work.font), caption)
work.finding(scores.summary(table, later))

# %% [markdown] tags=["lesson"]
# ### The tempting mistake
#
# It is easier to collect one election than two, and to test on folds of that one. But its races all
# share the year's issues and the year's swing, and the next election will not. Let us see the cost
# with one learner, the ridge. Like the ensembles, it gets the square roots of the bigrams' parts,
# which keeps the commonest bigrams from drowning out the rest.

# %% tags=["lesson"]
from sklearn.model_selection import KFold, cross_val_predict

from tweetvote.companions.forecast.ensemble import share_learners

ridge, folds = share_learners()["Ridge"], KFold(5, shuffle=True, random_state=0)
then, now = np.sqrt(bigrams.shares(train.index)), np.sqrt(bigrams.shares(test.index))

# %% [markdown] tags=["lesson"]
# First come the misses that folds of the earlier election promise, and then those that the later
# election delivers.

# %% tags=["lesson"]
promised = cross_val_predict(ridge, then, train["share"], cv=folds) - train["share"]
delivered = ridge.fit(then, train["share"]).predict(now) - test["share"]
for name, miss in {"Promised": 100 * promised, "Delivered": 100 * delivered}.items():
    print(f"{name}: an error of {miss.abs().mean():.1f} points, a bias of {miss.mean():.1f}")

# %% [markdown] tags=["lesson"]
# Look at the bias. Within one election it is near zero, whatever the swing to come. Folds can never
# warn of that error.

# %% [markdown]
# ## What the forecast listens to
#
# From here on we follow one forecast: the share model or, where the data cover winners only, the
# line with posts added.
#
# To measure a bigram's *influence*, we make it equally common in all races, and see how far the
# forecast shares move. Huberty found that his most influential bigrams mostly told him who the
# incumbent was, which he knew without any post. Words in square brackets are roles.

# %%
main = models.BOTH if settings.winners_only else models.SHARE
influence = fitted[main].influence(test).head(20).rename(mentions.show_roles)
caption = f"The most influential bigrams of “{main}”."
work.table("forecast_bigrams", influence, caption, show=False)

# %%
if len(influence):
    work.figure("forecast_bigrams", plots.influence(influence, parties, work.font), caption)
else:
    work.say("No bigram moves the forecast.")

# %% [markdown]
# ## Day by day
#
# Huberty collected posts and forecast anew each night. We replay that: the ensemble stays as it
# is, and sees the posts up to each evening.

# %%
daily, baseline = fitted[main].day_by_day(test), scores.baseline_of(main)
by_day = scores.score_days(daily, test, forecasts[baseline])
work.save("forecast_daily_districts", daily.stack().to_frame("share"), csv=True)
work.table("forecast_daily", by_day, "The forecast on each day.", show=False)

# %% [markdown]
# Each thin line is one race, and may jump about while it rests on few posts. Where the results are
# known, a second panel shows the error. The posts help on the days when the solid line lies below
# the dashed one.

# %%
figure = plots.day_by_day(daily, by_day, baseline, parties[0], work.font)
work.figure("forecast_daily", figure, f"“{main}” on each day of the campaign of {later}.")

# %% [markdown]
# ## Seat by seat
#
# On an ordinary map, large rural districts would hide the cities. Here every seat gets a tile of
# the same size, in the colour of its last forecast. Where winners are forecast, a cross marks a
# wrong one.

# %%
forecast, result = forecasts[main].loc[later], all_races.loc[later, "share"]
is_wrong = ((forecast - 0.5) * (result - 0.5) < 0) & (not settings.winners_only)
figure = plots.tile_map(forecast.reindex(result.index), is_wrong, parties[0], work.font)
work.figure("forecast_map", figure, f"“{main}” for {later}, with a tile for each district.")

# %% [markdown]
# ## What each district talks about
#
# A *topic model* finds sets of words that tend to occur together, and calls each set a topic. Ours
# reads five days of posts. A district gets the topic that it talks about most, compared with other
# districts, and `forecast_topics.csv` lists them all.

# %%
day = pd.Timestamp(settings.topics_day or daily.columns[-1])
topics = district_topics(role_posts, day, study.tokenizer, settings.topics, seed)
caption = f"The districts' topics in the five days up to {day.date()}."
work.table("forecast_topics", topics, caption, show=False)

# %% [markdown]
# The table shows each topic's top five terms, how many districts get it, and which of those has the
# most posts.

# %%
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
rows = [
    ("2010, looking back", "Democrats", 200, ".82", ".86", ".69"),
    ("2010, looking back", "Republicans", 113, ".98", ".99", ".98"),
    ("2012, forecast", "Democrats", 159, ".86", ".85", ".90"),
    ("2012, forecast", "Republicans", 189, ".90", ".90", ".91"),
]
work.quote(pd.DataFrame(rows, columns=columns), "Accuracy as printed by Huberty (2013, Table 2).")

# %% [markdown]
# ## What this does not show
#
# **One pair of elections is one trial.** The intervals treat each race as a separate piece of
# evidence, but a national swing moves them all at once, and the next swing may go the other way.
#
# A bigram that predicts a result does not cause it. The off-topic list catches only the namesakes
# that someone thought of. And where districts were redrawn, the previous share is a weaker baseline
# than a forecaster could have had.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# Huberty's tweets are not public. Those of the members of Congress are, but they cover winners
# only. Here is what they add in 2014. Compare the last row's gain with its local gain: how much is
# left once the swing is taken out?

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("congress2015", "forecast_scores", "The forecasts.", shown)

# %% [markdown] tags=["lesson"]
# Huberty did publish his predictions for 2012, so we can score them against the real results.

# %% tags=["lesson"]
on_real_data("congress2015", "forecast_published", "Huberty's predictions.", shown)

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** With *quadratic* weights, a post counts $x_p^2$. What part does "taxes fall" then have in
# the race with two posts?

# %% tags=["lesson", "solution"]
answer = 1**2 / (0.5**2 + 1**2)

# %% tags=["lesson"]
check(answer, 0.8)

# %% [markdown] tags=["lesson"]
# **2.** One learner is always 1 point too high, and another always 3 points too *high*. What weight
# does the first get? Think first, then ask `best_weights`.

# %% tags=["lesson", "solution"]
both_high = pd.DataFrame({"high": results + 1, "higher": results + 3})
answer = best_weights(both_high, results)[0]  # only a negative weight could cancel these errors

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
