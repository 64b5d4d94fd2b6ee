# ---
# jupyter:
#   tweetvote:
#     after: ["01"]
#     needs: ["camps", "bios"]
# ---

# %% [markdown]
# # Partisan association from bios
#
# **What does a self-description give away?** (After Wu, Mebane and others, "Estimating Partisan
# Associations Using Word Embeddings".) A few users name their side in their bio. Many more describe
# themselves in the same words as those few, without naming it. If we learn which words keep company
# with each camp's keywords, we can place nearly everyone who has a bio.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote.companions import bios
from tweetvote.companions.bios import behaviour, rivals, validation
from tweetvote.notebook import start
from tweetvote.plots import bios as plots
from tweetvote.truth import read_truth
from tweetvote.users import seed_camps

study, work = start("09", STUDY, OUT, SET)
posts, camps, settings = work.load("posts"), list(study.camps), study.bios
keywords, descriptions = settings.keywords_of(study.camps), bios.latest_bios(posts)

# %% [markdown]
# ## Something to check against
#
# The scores will need no labels, but to trust them we need behaviour that shows a side. Like Wu and
# others, we prefer reposts: which camp's labelled accounts does a user repost most? Likes are read
# in the same way. There are also a user's own seeds, and any truth that the study file names.

# %%
labels, reposts = seed_camps(posts), behaviour.repost_links(posts)
shown = {
    "reposts": behaviour.leaning(reposts, labels),
    "seeds": labels,
    "likes": behaviour.leaning(behaviour.read_likes(settings.likes.paths()), labels),
}
outside = {name: truth.labels for name, truth in study.truth.items() if not truth.posts}
shown |= {f"truth: {name}": read_truth(file.path(), camps) for name, file in outside.items()}
checks = behaviour.usable(shown, descriptions.index, camps)

# %% [markdown]
# We measure agreement by the *AUC*: the chance that a camp's user scores higher for that camp than
# another user does. Guessing gives one half. Users are split into two fixed halves. Whatever is
# chosen or trained uses the first half, and every AUC below is measured on the second.

# %%
criterion = next(iter(checks))
choosing, held_out = behaviour.halves(checks[criterion])
work.say(f"We choose by {criterion} ({len(choosing):,} users), and score {len(held_out):,} others.")
if lacking := [name for name in shown if name not in checks]:
    work.say(f"We cannot check against {' or '.join(lacking)}, which too few users have.")

# %% [markdown]
# ## From words to a score
#
# *doc2vec* gives every bio and every word a vector, a list of numbers, and adjusts them until each
# predicts the words around it. Words that keep the same company end up pointing the same way, and
# so do the bios that hold them.
#
# The study names a few *keywords* for each camp's bios (not those that sieve the posts), and their
# mean direction is the camp's *pole*. The line from the other camps' poles to this one is its
# *axis*. A user's score says how nearly their bio points along that axis: it is the cosine of the
# angle between the two.

# %% [markdown] tags=["lesson"]
# The cosine of two vectors is 1 if they point the same way, 0 at a right angle and -1 if opposed.
# With a bio $b$ and two poles of length 1, the score is
#
# $$\cos(b, a) = \frac{b \cdot a}{|b|\,|a|}, \qquad a = p_\mathrm{yes} - p_\mathrm{no}$$
#
# Take two dimensions, with one pole along each, and a bio that leans a little to Yes.

# %% tags=["lesson"]
import numpy as np

bio, axis = np.array([0.8, 0.6]), np.array([1, 0]) - np.array([0, 1])
by_hand = bio @ axis / (np.linalg.norm(bio) * np.linalg.norm(axis))
round(float(by_hand), 3)

# %% [markdown] tags=["lesson"]
# The library agrees; it takes bios whose vectors have been scaled to length 1, as this one is. With
# two camps, one score is the other with its sign changed.

# %% tags=["lesson"]
from tweetvote.companions.bios.space import toward

poles = pd.DataFrame([[1, 0], [0, 1]], ["yes", "no"])
tiny = toward(pd.DataFrame([bio], ["ann"]), poles)
assert np.isclose(tiny.loc["ann", "yes"], by_hand)
tiny.round(3)

# %% [markdown]
# ## Choosing the preprocessing
#
# Should emoji count as words? Is a hashtag the same as the word in it? Should *stop words*, such as
# "she", stay in? We fit doc2vec once for each answer, and let a regression, a weighted sum fitted
# to the data, predict the behaviour from the cosines between bios and keywords. The *loss* says how
# surprised it is by users that it has not met (their mean log-loss), and the smallest wins. Wu and
# others do not print their loss, so this one is ours.

# %%
candidates = bios.preprocessings(study.tokenizer)
fitting = settings.dimensions, settings.epochs, study.seed
tried = validation.compare_preprocessing(descriptions, keywords, candidates, choosing, *fitting)
caption = f"The loss on {criterion}, and its excess over the best. Each row adds a step."
work.table("bios_preprocessing", tried, caption)

# %% [markdown]
# An interval that includes zero means that we cannot tell that choice from the best. A keyword that
# is in too few bios gets no vector, and is dropped.

# %%
best = tried["loss"].idxmin()
corpus = bios.read_corpus(descriptions, keywords, candidates[best])
caption = f"The keywords in use, with the chosen preprocessing ({best})."
work.table("bios_keywords", corpus.keywords[["camp", "bios"]], caption)

# %% [markdown]
# ## Averaging several fits
#
# doc2vec starts from random numbers, so each fit gives a user a slightly different score. A fit is
# thus one draw from all possible fits, and the *standard error* of a mean, its typical miss, falls
# with the square root of the number of draws.

# %%
space = bios.fit_space(corpus, settings.fits, *fitting)
placed = space.place_bios()
averaged = validation.averaging(placed, held_out)

# %%
caption = f"The error of a score, and the AUC for {criterion}, as more fits are averaged."
work.table("bios_averaging", averaged, caption, show=False)
work.figure("bios_averaging", plots.averaging(averaged, work.font), caption)

# %% [markdown]
# The error's curve is that rule, applied to the spread between our fits. The AUC is measured, and
# shows whether the steadier scores are also better ones.

# %% [markdown] tags=["lesson"]
# It is tempting to average the vectors and not the scores. But only the angles within a fit mean
# anything: turn all its vectors by the same angle, and it is as good as before. Here are the same
# word's vectors in two fits. Their cosine should be 1 if the fits shared their axes.

# %% tags=["lesson"]
from sklearn.metrics.pairwise import paired_cosine_distances

first, second = space.fits[:2]
round(float(1 - paired_cosine_distances(first.words, second.words).mean()), 2)

# %% [markdown] tags=["lesson"]
# The two fits' scores, though, do agree with each other.

# %% tags=["lesson"]
round(float(placed.by_fit[0][camps[0]].corr(placed.by_fit[1][camps[0]])), 2)

# %% [markdown]
# ## A map of keywords and users
#
# *Metric unfolding* turns each cosine into a distance, and then moves users and keywords about on a
# plane until their distances match as well as they can. It is not told which keywords belong
# together. Wu and others take the first dimension as their scale. Keywords that fill the same slot
# in a bio can land together, whatever their camp. Since no bio is very close to any one word,
# either the users or the keywords tend to form a ring around the others: read directions, not
# distances.

# %%
unfolded = bios.unfold(placed.cosines, corpus.keywords["camp"])
figure = plots.unfolding(unfolded.users, unfolded.keywords, held_out, work.font)
caption = f"Keywords, and held-out users coloured by their {criterion}."
work.figure("bios_map", figure, f"{caption} The distances are off by {unfolded.stress:.0%}.")

# %% [markdown]
# ## Partisan words that are not keywords
#
# Words can be scored just as bios are. These are the common ones that carry a camp's association to
# users who never name it. A compound emoji counts as its parts: the rainbow flag, for one, is a
# white flag and a rainbow.

# %%
words = space.partisan_words(15, study.tokenizer.seeds, study.public_accounts.names())
caption = "The most partisan words in bios, other than keywords and seeds."
work.table("bios_words", words, caption, show=False)
work.figure("bios_words", plots.partisan_words(words, camps, work.font), caption)

# %% [markdown]
# ## Against other methods
#
# The score has two relatives: the map's scale, and the cosines *weighted* by the loss's regression,
# which unlike the other two learns from behaviour. The obvious baseline just counts the keywords in
# a bio. And the method's real claim is about bios that hold no keyword or seed at all.

# %%
scores = placed.scores
explicit = corpus.holding(descriptions, [*corpus.keywords.index, *study.tokenizer.seeds]) > 0
methods = {
    "Bios": scores,
    "Bios, unfolded": unfolded.scores,
    "Bios, weighted": validation.weigh_cosines(placed.cosines, choosing),
    "Bios with no keyword or seed": scores[~explicit[scores.index]],
    "Counting keywords": rivals.count_keywords(corpus, descriptions),
}

# %% [markdown]
# Two rivals read no bios. The *repost network* gives each user an *ideal point*, a place on a line,
# so that users lie close if they repost the same accounts. The *tweet classifier* is our
# recommended one, here reading only a user's own posts.

# %%
known = behaviour.halves(labels)[0]
classifier = rivals.tweet_classifier(posts, known, study.tokenizer, study.seed)
methods["Repost network"] = rivals.ideal_points(reposts, known, camps)
methods["Tweet classifier"] = rivals.by_posts(classifier, posts)
if methods["Repost network"].empty:
    work.say("The repost network cannot be tested here: too few labelled users repost.")

# %% [markdown]
# Here, a method's *coverage* is the share of users who get a score from it. Counting keywords
# covers every bio, but gives all those without a keyword the same score, and so tells nothing about
# them.

# %%
reach = validation.coverage(methods, posts["author"].nunique())
work.table("bios_coverage", reach, "The users whom each method can place, out of all users.")

# %% [markdown]
# Each method is scored on the held-out users that it covers. These differ, so the last column gives
# the bios' AUC on the same users. The network is not scored against reposts, since it is made of
# them. The seeds flatter the tweet classifier, which reads the very posts that held them.

# %%
parts = {name: validation.compare(methods, behaviour.halves(c)[1]) for name, c in checks.items()}
accuracy = pd.concat(parts, names=["against"])
accuracy = accuracy[~accuracy.index.isin([("reposts", "Repost network")])]
work.table("bios_accuracy", accuracy, "Coverage and AUC on held-out users, with 95% intervals.")

# %%
ours, areas = accuracy.loc[criterion, "Bios"], accuracy["auc"][criterion]
work.finding(
    f"Bios place {reach.loc['Bios', 'coverage']:.0%} of the users. They tell the side of a user's "
    f"{criterion} with an AUC of {ours['auc']:.3f} ({ours['auc_low']:.3f} to "
    f"{ours['auc_high']:.3f}), against {areas['Counting keywords']:.3f} for counting keywords "
    f"and {areas['Bios, weighted']:.3f} when the cosines are weighted by other users' {criterion}."
)

# %% [markdown]
# ## Transfer to another site
#
# A fitted model can find a vector for any new text, while its word vectors stay as they are. If the
# axis is really about politics, it should tell the comments of one camp's subreddit from another's.
# Only the weighted cosines learn anything from comments, and they use the other half of the authors.

# %%
if settings.comments:
    comments = study.read(settings.comments, keep=["subreddit"]).posts
    texts, subreddit = behaviour.commenters(comments, settings.subreddits)
    moved = space.place(texts)
    subreddit = behaviour.usable({"": subreddit}, moved.cosines.index, camps)[""]
    learning, testing = behaviour.halves(subreddit)
else:
    work.say("Skipped: the study file names no “bios.comments”.")

# %%
if settings.comments:
    carried = {
        "Bios": moved.scores,
        "Bios, weighted": validation.weigh_cosines(moved.cosines, learning),
        "Counting keywords": rivals.count_keywords(corpus, texts),
        "Tweet classifier": rivals.by_posts(classifier, comments),
    }
    caption = "Telling held-out commenters' subreddit, with 95% intervals."
    work.table("bios_transfer", validation.compare(carried, testing), caption)

# %% [markdown]
# ## Results for each user
#
# The working folder gets `bios_scores.csv`, with every user's scores and place on the map. An
# inferred political opinion is sensitive personal data: keep this file to yourself.

# %%
work.save("bios_scores", scores.add_prefix("score_").join(unfolded.users), csv=True)

# %% [markdown]
# ## What this does not show
#
# A score says that someone describes themselves as a camp's supporters do, and not that they
# support it. It also picks up religion, region, job and gender, and a bio that attacks a candidate
# by name is drawn toward that candidate. Zero is no boundary between the camps, so the scores give
# no shares. Users who repost or use seeds are the keen ones, and the AUC is likely lower for the
# rest.
#
# Wu and others checked their scores against reposts and likes of political accounts, and compared
# them with ideal points from whom users follow. We have seed-labelled accounts and reposts instead.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# In 2016, the bios predict reposts much better than counting keywords does, and still do well for
# bios without any keyword. The tweet classifier seems to score higher. But it covers very few of
# these users, and on those the bios do about as well: see the last column.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("us2016", "bios_accuracy", "Predicting reposts.", rows="against == 'reposts'")

# %% [markdown] tags=["lesson"]
# The tweets of 2020 were collected without reposts, so there the seeds choose the preprocessing.
# Their bios' axis carries over to Reddit in part, and the tweet classifier hardly at all.

# %% tags=["lesson"]
on_real_data("us2020", "bios_transfer", "Telling commenters' subreddit.")

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** Bob's bio has the vector (5, 12). What is his score for Yes, with the `axis` above?

# %% tags=["lesson", "solution"]
answer = np.array([5, 12]) @ axis / (13 * np.linalg.norm(axis))

# %% tags=["lesson"]
check(answer, -0.38)

# %% [markdown] tags=["lesson"]
# **2.** One fit's scores have a standard error of 0.06. How many fits bring it down to 0.015?

# %% tags=["lesson", "solution"]
answer = (0.06 / 0.015) ** 2

# %% tags=["lesson"]
check(answer, 16)

# %% [markdown] tags=["lesson"]
# **3.** Three Yes users score 0.4, 0.1 and -0.2 for Yes, and two No users 0.0 and -0.3. What is the
# AUC? Go through all pairs of a Yes and a No user.

# %% tags=["lesson", "solution"]
answer = np.mean([yes > no for yes in (0.4, 0.1, -0.2) for no in (0.0, -0.3)])

# %% tags=["lesson"]
check(answer, 0.83)

# %% [markdown] tags=["lesson"]
# Next: [10 Candidates' language](10_candidate_language.ipynb).
