# ---
# jupyter:
#   tweetvote:
#     after: ["01"]
#     needs: ["camps"]
# ---

# %% [markdown]
# # Topic-Based Naive Bayes
#
# **How can ordinary words reveal a side?** (The paper's sections "Twitter User Classification" and
# "Community Classification".) *Naive Bayes* keeps a table of how often each camp uses each word,
# and gives a new user to the camp whose table makes their words likeliest.
#
# But two camps often use the same word about different things. Topic-Based Naive Bayes (TBNB)
# therefore keeps one such table for each topic. It asks first what a post is about, and then which
# camp would put it that way.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote import paper
from tweetvote.notebook import start
from tweetvote.privacy import publishable
from tweetvote.stance import TBNBPlus
from tweetvote.topics.display import describe, leans
from tweetvote.users import seed_camps, user_table

study, work = start("02", STUDY, OUT, SET)
posts = work.load("posts")

# %% [markdown]
# ## From text to terms
#
# Links and very common words go. Hashtags and mentions stay whole. Other words are cut to their
# stems, so that "votes" and "voting" count as one term, and are shown in their commonest spelling.
# **The seeds go too**, with or without their #: they define the labels, so a classifier that saw
# them would have nothing left to learn.

# %% tags=["lesson"]
from tweetvote.tokens import Tokenizer

tokenizer = Tokenizer(seeds=("voteyes",))
tokenizer.tokenize(["We're NOT voting for fear, @BBC! #VoteYes #indyref https://t.co/x"]).lists()

# %%
tokens = study.tokenizer.tokenize(posts.loc[posts["dataset"] == "training", "text"])
work.say(
    f"The training data hold {len(tokens.ids):,} uses of {len(tokens.terms):,} terms. "
    f"The paper's classifiers get the most frequent, up to {study.classifier.n_words:,}."
)

# %% [markdown] tags=["lesson"]
# ## Naive Bayes by hand
#
# Here are six posts by two users. Three are about oil and three about banks. Each camp is hopeful
# about one subject and gloomy about the other.

# %% tags=["lesson"]
six = pd.DataFrame(
    [
        ("yes", "oil", "oil oil oil boom"),
        ("yes", "oil", "oil oil boom"),
        ("no", "oil", "oil oil oil bust"),
        ("yes", "bank", "bank bank bank bust"),
        ("no", "bank", "bank bank boom"),
        ("no", "bank", "bank bank bank boom"),
    ],
    columns=["camp", "topic", "text"],
)

# %% [markdown] tags=["lesson"]
# Naive Bayes imagines that each camp $c$ draws its words $w$ from a bag of its own. To learn what
# is in the bag, we count.


# %% tags=["lesson"]
def word_counts(some_posts):
    """How often each camp wrote each word."""
    words = some_posts.assign(word=some_posts["text"].str.split()).explode("word")
    counts = words.groupby(["camp", "word"]).size().unstack(fill_value=0)
    return counts.reindex(columns=["oil", "bank", "boom", "bust"], fill_value=0)


word_counts(six)

# %% [markdown] tags=["lesson"]
# The counts $N$ become probabilities when each row is divided by its sum. One is first added to
# every count, so that a word which a camp never used does not rule that camp out:
#
# $$P(w \mid c) = \frac{N_{c,w} + 1}{\sum_v (N_{c,v} + 1)}$$
#
# Yes wrote 11 words, and "oil" is 5 of them. With four different words, that gives (5 + 1) / (11 +
# 4).


# %% tags=["lesson"]
def word_table(some_posts):
    """P(word | camp), with a row for each camp."""
    counts = word_counts(some_posts) + 1
    return counts.div(counts.sum(axis=1), axis=0)


word_table(six).round(2)

# %% [markdown] tags=["lesson"]
# ## Bayes' rule
#
# The table tells how likely a word is, given the camp. We want the reverse: how likely a camp is,
# given a user's words. *Bayes' rule* turns the one into the other:
#
# $$P(c \mid \text{words}) \propto P(c) \prod_w P(w \mid c)$$
#
# The sign $\propto$ means that the results are then scaled to add up to 1. $P(c)$ is the camp's
# share of the users; it is the same for both here, and drops out. Multiplying treats the words as
# independent, which is the naive part.

# %% [markdown] tags=["lesson"]
# Who would write "oil bust"? We take the two words' probabilities from each camp's row.

# %% tags=["lesson"]
yes, no = 6 / 15 * 2 / 15, 4 / 15 * 2 / 15
round(yes / (yes + no), 2)

# %% [markdown] tags=["lesson"]
# That is the probability of Yes. A function does the same for any table and text.


# %% tags=["lesson"]
def posterior(table, text):
    """P(camp | text)."""
    likelihood = table[text.split()].prod(axis=1)
    return likelihood / likelihood.sum()


posterior(word_table(six), "oil bust").round(2).to_dict()

# %% [markdown] tags=["lesson"]
# Yes is the wrong camp: only the No user said such a thing. Both camps use "bust" equally often, so
# all that counted was who talks more about oil.
#
# ## One table for each topic
#
# TBNB counts within each topic $k$, and scores every post $d$ of a user $u$ by the table of its own
# topic, $k(d)$:
#
# $$P(c \mid u) \propto P(c) \prod_{d \in u} \prod_{w \in d} P(w \mid c, k(d))$$
#
# "Oil bust" is about oil, so we count in the three posts on oil alone.

# %% tags=["lesson"]
oil_table = word_table(six[six["topic"] == "oil"])
oil_table.round(2)

# %% tags=["lesson"]
by_hand = posterior(oil_table, "oil bust")
by_hand.round(2).to_dict()

# %% [markdown] tags=["lesson"]
# Now "bust" counts for No, as it should when the subject is oil.
#
# ## The same with the library
#
# We supplied the topics. The library finds them itself with a topic model (notebook 06), and sends
# a new post to the topic whose average post is most like it.
#
# It follows scikit-learn's pattern. `fit` learns from users and their camps, where a user is a list
# of texts. `predict_proba` then gives each new user's probabilities, with the camps in alphabetical
# order, and `predict` gives the likeliest camp.

# %% tags=["lesson"]
import numpy as np

from tweetvote import TBNB

two_users = six.groupby("camp")["text"].agg(list)
small = TBNB(n_topics=2).fit(two_users, two_users.index)
assert np.allclose(small.predict_proba([["oil bust"]]), by_hand)
small.predict_proba([["oil bust"]]).round(2)

# %% [markdown] tags=["lesson"]
# ## A misprint to avoid
#
# The 2015 paper that introduced TBNB prints another denominator: the word's total over the camps.
# That favours the camp that writes more, once for every word. Let the Yes user repeat everything
# four times. Our form, the *multinomial* one, still finds the author of "oil bust", and the printed
# one does not.

# %% tags=["lesson"]
loud = [two_users["no"], two_users["yes"] * 4]
for likelihood in ("multinomial", "printed"):
    fitted = TBNB(n_topics=2, likelihood=likelihood).fit(loud, ["no", "yes"])
    print(likelihood, "->", fitted.predict([["oil bust"]])[0])

# %% [markdown]
# ## The topics that TBNB uses
#
# We fit TBNB to all labelled users; the paper's notes say five topics, although its Table 5 shows
# ten. Table 5 gives each camp's *share* of a topic as if the camps wrote equally much, since the
# louder one would otherwise own them all. A topic *leans* to a camp that gives it clearly more
# attention: with two camps, a share of 60%. A topic without a lean still helps, since the camps may
# word it differently.

# %%
users, truth = user_table(posts, "training"), seed_camps(posts)
tbnb = study.tbnb.fit(users["texts"], truth)

# %% [markdown] tags=["lesson"]
# Words that name an account stay out of what we publish, unless the study lists the account as
# public.

# %%
public = tbnb.vocabulary_.isin(publishable(tokens, study.public_accounts.names()))
words = describe(tbnb.centroids_[:, public], tokens.spellings[tbnb.vocabulary_[public]])

# %%
topics = leans(pd.DataFrame(tbnb.post_count_, columns=tbnb.classes_)[list(study.camps)])
topics = topics.assign(words=words).sort_values("posts", ascending=False, kind="stable")
number = pd.Series(range(1, len(topics) + 1), topics.index, name="topic")
topics = topics.set_index(number)
work.table("table5_tbnb_topics", topics, "Table 5. TBNB's topics and each one's lean.")

# %%
if study.paper:
    work.quote(paper.printed("table5"), "The paper's Table 5 as printed, from its own tweets.")
    work.say(
        "The paper's table holds seeds that it says were removed; notebook 08 returns to that."
    )

# %% [markdown]
# ## Our variant, TBNB+
#
# Two things make TBNB's tables shaky: each rests on only a part of the posts, and one prolific user
# can fill it. TBNB+ keeps the topics, gives prolific users less say, and pulls each table toward
# the camp's table over all topics.
#
# It can still be read by topic: below are the words that bring each camp the most evidence there.
# If a camp's words are much the same in every topic, the topics add little to plain Naive Bayes.

# %%
telling = TBNBPlus(study.tbnb).fit(users, truth).top_words(50)
telling = telling[telling["word"].isin(tbnb.vocabulary_[public]) & (telling["weight"] > 0)]
spelt = (
    telling["word"].map(tokens.spellings).groupby([telling["topic"].map(number), telling["camp"]])
)
telling = spelt.agg(lambda words: ", ".join(words[:8])).to_frame("words")
work.table("tbnb_plus_words", telling, "The words that TBNB+ weighs most, in Table 5's topics.")

# %% [markdown]
# ## What this does not show
#
# These few topics are the classifier's tool, and too coarse to describe a campaign. Nor have we
# shown that a table for each topic beats one pooled table. The next notebook sets TBNB against
# Naive Bayes and others.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# These are TBNB's topics in 2020. They are much less tidy than oil and banks: the candidates' names
# head them all. A topic that leans far is mostly one camp's hashtags, and not a subject.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("us2020", "table5_tbnb_topics", "TBNB's topics.")

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** By TBNB, what is the probability that the author of "bank bust" is in the Yes camp? Use
# `word_table` and `posterior`.

# %% tags=["lesson", "solution"]
answer = posterior(word_table(six[six["topic"] == "bank"]), "bank bust")["yes"]

# %% tags=["lesson"]
check(answer, 0.72)

# %% [markdown] tags=["lesson"]
# **2.** A user posts "oil bust" five times. What probability does `small` give to No? Copies are no
# new evidence, which shows why Naive Bayes is too sure of itself.

# %% tags=["lesson", "solution"]
answer = small.predict_proba([["oil bust"] * 5])[0, 0]

# %% tags=["lesson"]
check(answer, 0.99)

# %% [markdown] tags=["lesson"]
# **3.** With one topic, TBNB is plain Naive Bayes. Fit it so, and give the camp that it predicts
# for "oil bust".

# %% tags=["lesson", "solution"]
answer = TBNB(n_topics=1).fit(two_users, two_users.index).predict([["oil bust"]])[0]

# %% tags=["lesson"]
check(answer, "yes")

# %% [markdown] tags=["lesson"]
# Next: [03 Classifiers](03_classifiers.ipynb).
