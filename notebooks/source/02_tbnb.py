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
# "Community Classification".) Two camps often use the same word about different things. Topic-Based
# Naive Bayes (TBNB) therefore asks first what a post is about, and then which camp would put it
# that way.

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
vocabulary = tokens.most_frequent(study.classifier.n_words)
work.say(
    f"The training data hold {len(tokens.ids):,} uses of {len(tokens.terms):,} terms. "
    f"The paper's classifiers get the {len(vocabulary):,} most frequent."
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
# Naive Bayes imagines that each camp $c$ draws its words $w$ from a bag of its own. It estimates
# the bag by counting. One is added to every count $N$, so that a word which a camp never used does
# not rule that camp out:
#
# $$P(w \mid c) = \frac{N_{c,w} + 1}{\sum_v (N_{c,v} + 1)}$$


# %% tags=["lesson"]
def word_table(some_posts):
    """P(word | camp), with a row for each camp."""
    words = some_posts.assign(word=some_posts["text"].str.split()).explode("word")
    counts = words.groupby(["camp", "word"]).size().unstack(fill_value=0)
    counts = counts.reindex(columns=["oil", "bank", "boom", "bust"], fill_value=0) + 1
    return counts.div(counts.sum(axis=1), axis=0)


word_table(six).round(2)

# %% [markdown] tags=["lesson"]
# To classify a new user, multiply the probabilities of their words for each camp, and scale the
# products to add up to 1. That is Bayes' rule for camps of equal size. Multiplying treats the words
# as independent, which is the naive part. Who would write "oil bust"?


# %% tags=["lesson"]
def posterior(table, text):
    """P(camp | text)."""
    likelihood = table[text.split()].prod(axis=1)
    return likelihood / likelihood.sum()


posterior(word_table(six), "oil bust").round(2)

# %% [markdown] tags=["lesson"]
# That is the wrong camp: only the No user said so. Both camps use "bust" equally often, so all that
# counted was who talks more about oil.
#
# ## One table for each topic
#
# TBNB counts within each topic $k$, and scores every post $d$ of a user $u$ by the table of its own
# topic, $k(d)$:
#
# $$P(c \mid u) \propto P(c) \prod_{d \in u} \prod_{w \in d} P(w \mid c, k(d))$$

# %% tags=["lesson"]
by_hand = posterior(word_table(six[six["topic"] == "oil"]), "oil bust")
by_hand.round(2)

# %% [markdown] tags=["lesson"]
# Now "bust" counts for No, as it should when the subject is oil. We supplied the topics; the
# library finds them itself with a topic model (notebook 06), and sends a new post to the topic
# whose average post is most like it. It reaches the same probabilities.

# %% tags=["lesson"]
import numpy as np

from tweetvote import TBNB

two_users = six.groupby("camp")["text"].agg(list)
small = TBNB(n_topics=2).fit(two_users, two_users.index)
assert np.allclose(small.predict_proba([["oil bust"]]), by_hand)

# %% [markdown] tags=["lesson"]
# ## A misprint to avoid
#
# The 2015 paper that introduced TBNB prints another denominator: the word's total over the camps. A
# camp that writes more then wins every word, and so every user. Let the Yes user repeat everything
# four times:

# %% tags=["lesson"]
loud = [two_users["no"], two_users["yes"] * 4]
for likelihood in ("multinomial", "printed"):
    fitted = TBNB(n_topics=2, likelihood=likelihood).fit(loud, ["no", "yes"])
    print(likelihood, "->", fitted.predict([["oil bust"]])[0])

# %% [markdown]
# ## The topics that TBNB uses
#
# We fit TBNB to all labelled users. A topic *leans* to a camp if that camp gives it clearly more of
# its attention: with two camps, one and a half times as much. A topic without a lean still helps,
# since the camps may word it differently.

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
    work.quote(paper.printed("table5"), "The paper's Table 5, from its own tweets.")
    work.say(
        "The paper's table holds seeds that it says were removed; notebook 08 returns to that."
    )

# %% [markdown]
# ## Our variant, TBNB+
#
# Two things make TBNB's tables shaky: each rests on only a part of the posts, and one prolific user
# can fill it. TBNB+ keeps the topics, gives prolific users less say, and pulls each table toward
# the camp's table over all topics. It can still be read by topic: these words bring each camp the
# most evidence there. Where the rows look alike, the topics add little to one pooled table.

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
# shown that a table for each topic beats one pooled table. That is measured next.

# %% [markdown] tags=["lesson"]
# These are TBNB's topics on the real tweets of 2020.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("us2020", "table5_tbnb_topics")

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
