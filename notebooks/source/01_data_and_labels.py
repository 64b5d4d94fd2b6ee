# ---
# jupyter:
#   tweetvote:
#     after: []
#     needs: ["camps"]
# ---

# %% [markdown]
# # Data and labels
#
# **Whose side do we know for sure?** (The paper's section "Data Collection".) A classifier needs
# examples, and nobody has asked these users how they vote. But some of them say so, with a hashtag
# that only a supporter would use. Here we find those users, and then ask how far their hashtags can
# be trusted.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote import audit, corpus, labels, paper
from tweetvote.notebook import start

study, work = start("01", STUDY, OUT, SET)
camps = list(study.camps)

# %% [markdown]
# ## The posts
#
# All files are read into one table, in which a post counts once however often it was collected. The
# study's dates, filters and list of excluded accounts then narrow it.
#
# A collection can hold many millions of posts about other things. So a study may name *keywords*,
# which mark a post as being about the vote. A star in one stands for any letters. The files then
# pass through a sieve. It keeps the posts with a keyword or a seed, and the other posts of anyone
# who uses a seed.

# %%
sieve = labels.sieve(study.seeds, study.keywords)
export = study.read(study.posts, [*study.filters, *study.shares.by, *study.shares.where], sieve)
collected, left_out = corpus.narrow(
    export.posts,
    start=study.start,
    end=study.end,
    timezone=study.timezone,
    filters=study.filters,
    exclude=study.exclude.names(),
)

# %%
reasons = [f"{n:,} ({reason})" for reason, n in (export.skipped | left_out).items()]
work.say(
    f"The study has {len(collected):,} posts by {collected['author'].nunique():,} users, of which "
    f"{collected['is_repost'].sum():,} are reposts. Rows left out: {', '.join(reasons) or 'none'}."
)

# %% [markdown]
# ## Labelling by hashtag
#
# A user gets a camp's label if their own posts hold its seeds and never those of another camp.
# Reposts do not count, because their words are someone else's. A hashtag must match whole, in any
# letter case. A study may also list accounts or subreddits as seeds, and then whoever owns the one
# or posts in the other is labelled.

# %% [markdown] tags=["lesson"]
# Try the rule on five users before reading on. The seeds are #voteyes and #voteno, and "RT" marks a
# repost. Who gets a label?

# %% tags=["lesson"]
tiny = pd.DataFrame(
    [
        ("ann", "Our future, our choice #VoteYes"),
        ("bob", "Too risky. #voteno"),
        ("cy", "#voteno, obviously"),
        ("cy", "Look at these #VoteYes dreamers"),
        ("dee", "RT @ann: Our future, our choice #VoteYes"),
        ("eli", "Polling day at last #votenow"),
    ],
    columns=["author", "text"],
)

# %% [markdown] tags=["lesson"]
# Cy mixes the camps, Dee only reposted, and Eli's hashtag merely begins like a seed. That leaves
# two, and the library agrees.

# %% tags=["lesson"]
tiny_camps = {"yes": ["voteyes"], "no": ["voteno"]}
tiny_labels = labels.label_users(tiny, tiny_camps).to_dict()
assert tiny_labels == {"ann": "yes", "bob": "no"}
tiny_labels

# %% [markdown] tags=["lesson"]
# The tempting shortcut is to search the text for the seed. It makes a No voter of Eli, and of Cy
# too.

# %% tags=["lesson"]
tiny.loc[tiny["text"].str.contains("#voteno", case=False), "author"].tolist()

# %% [markdown]
# Here are the study's own seeds. If one of them brings most of a camp's users, the classifier will
# mostly learn the ways of that hashtag's crowd.

# %%
seeds = corpus.seed_counts(collected, study.seeds)
work.table("table1_seeds", seeds, "Table 1. The seeds, with the users and posts that hold each.")

# %% [markdown]
# ## Training and unseen data
#
# All original posts of the labelled users form the training data, with or without a seed. The
# unseen data come from everyone else, including those who mix the camps' seeds: their posts about
# the vote, provided that they wrote enough of them to be judged by.

# %%
posts = labels.split_posts(collected, study.seeds, study.keywords, study.min_posts)
if study.keywords:
    work.say(f"A post is about the vote if it holds a seed or: {', '.join(study.keywords)}.")
work.say(f"An unseen user needs {study.min_posts} or more posts.")

# %%
sizes = corpus.dataset_sizes(posts, camps)
if study.paper:
    sizes = paper.beside(sizes, "table2", ["dataset", "camp"], camps)
work.table("table2_data", sizes, "Table 2. The training and unseen data.")

# %% [markdown]
# Note how the labelled users divide. If one camp is much the larger, a classifier can look good
# just by always naming it. Notebook 03 guards against that.

# %% [markdown]
# ## Bots
#
# Automated accounts could swell a camp. Like the paper, we look for the accounts on a list of known
# ones. Finding few shows only that *those* accounts are rare.

# %%
listed = labels.listed_activity(posts, study.bots.names()).reset_index()
if study.paper:
    listed = paper.beside(listed, "bots", ["dataset"], camps)
if not study.bots:
    listed = listed[:0]
    work.say("Skipped: the study file names no list under “bots”.")
work.table("bot_check", listed, "The listed accounts in the data, and their posts.")

# %% [markdown]
# A list misses most of what is inauthentic, so two plain measures stand beside it: how much of a
# camp's volume comes from its busiest accounts, and how much is copied and pasted. Neither proves
# automation. But where they are high, a count of posts speaks for few people, which is why we count
# users wherever we can.

# %%
seed_camp = labels.label_users(posts, study.seeds)
concentration = audit.concentration(posts, seed_camp)
caption = "Shares of the labelled users' posts: by the 10 busiest, by the busiest 1%, and copied."
work.table("concentration", concentration, caption)

# %% [markdown]
# ## Can the seeds be trusted?
#
# Everything that follows rests on the seeds, and opponents borrow a hashtag to mock it or to reach
# its readers. So we audit each seed.
#
# - *Mixed* is the share of its users who also use another camp's seed.
# - Now set the seed aside, and label its users by their other seeds. *Other side* is the share of
#   those so labelled who land in another camp, adjusted as if the camps were equally large.
# - *Shift* is the change in its camp's share of the unseen users when the seed is dropped and a
#   quick classifier learns again. A shift of -0.02 is a loss of two percentage points.
# - A seed is *flagged* if the whole interval of its other side is above 0.1.
#
# Other side and shift need a camp with more than one seed. Brackets, here and in all later tables,
# hold a *95% interval*: the range of values that the data leave plausible.

# %%
audited = audit.audit_seeds(posts, study.seeds, study.tokenizer, study.seed)
work.table("seed_audit", audited, "The audit of the seeds.")

# %%
if flagged := audited.loc[audited["flagged"], "seed"].tolist():
    work.finding(f"The other side seems to use these seeds too: {', '.join(flagged)}.")
else:
    work.say("The audit flags no seed.")
if (shift := audited["shift"].abs().max()) > 0:
    work.say(f"Dropping a single seed moves a counted share by up to {100 * shift:.1f} points.")

# %% [markdown]
# Other hashtags may keep company with one camp's seeds far more often than chance would have it;
# the *p value* says how rarely chance would do as much. Of such a hashtag's users, some are already
# *in the camp*, and the *new users* are those whom it would add. These are proposals only: a
# hashtag becomes a seed when you add it to the study file.

# %%
proposals = audit.propose_seeds(posts, study.seeds)
work.table("seed_proposals", proposals, "Hashtags that could be further seeds.")
if proposals.empty:
    work.say("No other hashtag is tied closely enough to one camp.")

# %% [markdown] tags=["lesson"]
# The later notebooks get the posts, and each user's group for the shares in notebook 04.

# %%
work.save("groups", corpus.user_groups(posts, study.shares.by, study.shares.where))
work.save("posts", posts.filter(corpus.PASSED_ON))

# %% [markdown]
# ## What this does not show
#
# Labelled users are the ones who campaign. They are not a sample of their camp, and the ratio
# between the camps here mostly tells whose slogans caught on. A seed against one side also counts
# as support for the other, which it may not be.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# This is the audit for 2020. Even the campaigns' own slogans are used by the other side. And see
# how large a shift can be: the choice of one hashtag can move a share by several points.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("us2020", "seed_audit", "The audit of the seeds.")

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** Add `votenow` to the seeds of the No camp in `tiny_camps`. How many of the five users are
# labelled then?

# %% tags=["lesson", "solution"]
answer = len(labels.label_users(tiny, {"yes": ["voteyes"], "no": ["voteno", "votenow"]}))

# %% tags=["lesson"]
check(answer, 3)

# %% [markdown] tags=["lesson"]
# **2.** Suppose that the collection had missed Cy's *first* post. Which camp would Cy be put in?
# Since most collections are samples, this happens.

# %% tags=["lesson", "solution"]
answer = labels.label_users(tiny.drop(2), tiny_camps)["cy"]

# %% tags=["lesson"]
check(answer, "yes")

# %% [markdown] tags=["lesson"]
# **3.** `paper.published("us2020", "seed_audit")` gives the table above as a data frame. Dropping
# which seed moves a share the most, in either direction? Give it with its #.

# %% tags=["lesson", "solution"]
real_audit = paper.published("us2020", "seed_audit").set_index("seed")
answer = real_audit["shift"].abs().idxmax()

# %% tags=["lesson"]
check(answer, "#bidenharris2020")

# %% [markdown] tags=["lesson"]
# Next: [02 Topic-Based Naive Bayes](02_tbnb.ipynb).
