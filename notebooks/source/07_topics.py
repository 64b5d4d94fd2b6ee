# ---
# jupyter:
#   tweetvote:
#     after: ["06"]
#     needs: ["camps"]
# ---

# %% [markdown]
# # Topics
#
# **What does each side talk about, and when?** (The paper's section "Topics Extracted From the
# Unseen Data".) We draw each community's most coherent topics, and then measure which topics the
# communities share and which words set them apart.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote import contrast, days, paper, plots
from tweetvote.notebook import start
from tweetvote.tokens import adder
from tweetvote.topics import display, selection

study, work = start("07", STUDY, OUT, SET)
posts, weights, camps = work.load("community_posts"), work.load("topic_words"), list(study.camps)
components = {camp: weights["weight"].xs(camp).unstack() for camp in camps}

# %% [markdown]
# ## The topics
#
# Topics are numbered from the most coherent. A post counts for its strongest topic, and a topic's
# *users* are the authors of those posts. A model gives a topic no name, so we call it by its top
# words until the study file names it under `topic_names`.

# %%
topics = work.load("topic_scores").join(display.summarise(components, posts, study.topic_names))
work.table("topics", topics, "All topics, with their ten top words.", show=False)
for camp in camps:
    themes = display.main_themes(topics.loc[camp])
    work.finding(f"The most widely discussed topics of the {camp} community: {themes}.")

# %% [markdown] tags=["lesson"]
# A few words, such as the candidates' names, head many topics and would make all clouds look alike.
# So a word is drawn only in the most coherent topic that has it. With three words a cloud, "oil"
# stays in topic 1 and leaves topic 2:

# %% tags=["lesson"]
toy = pd.DataFrame([[9, 5, 3, 0, 0], [4, 0, 0, 8, 6]], [1, 2], ["oil", "gas", "rig", "tax", "cut"])
toy_clouds, toy_removed = display.cloud_words(toy, n_words=3)
assert toy_removed == {1: [], 2: ["oil"]}
{topic: list(words) for topic, words in toy_clouds.items()}

# %% [markdown]
# A cloud shows up to 20 words, the more frequent ones larger. A word that several topics share is
# drawn only in the first. We draw the twelve most coherent topics, but pass over those with fewer
# than ten users: one tireless account can make a very coherent topic. The study file can choose
# others under `shown_topics`.

# %%
shown = {c: display.chosen_topics(topics.loc[c], study.shown_topics.get(c)) for c in camps}
day = days.local_days(posts["time"], study.timezone)
calendar = days.calendar_of(day)


def trends(camp, numbers):
    """Posts a day in each of a camp's topics."""
    in_topic = {n: (posts["camp"] == camp) & posts["topic"].isin([n]) for n in numbers}
    return days.per_day(pd.DataFrame(in_topic), day, calendar)


# %% [markdown]
# Under each cloud are the topic's posts a day. A single spike marks an event, and a steady line a
# lasting concern. On a busy day all topics rise, so compare the lines' shapes; each has its own
# scale.

# %%
clouds = {camp: display.cloud_words(components[camp].loc[shown[camp]]) for camp in camps}
for position, camp in enumerate(camps):
    for number, page in enumerate(display.pages(shown[camp]), 4 + 2 * position):
        titles = display.titles(topics.loc[camp].loc[page])
        words = {titles[topic]: clouds[camp][0][topic] for topic in page}
        daily = trends(camp, page).rename(columns=titles)
        figure = plots.topic_clouds(words, daily, camp, camps, study.events, work.font)
        caption = f"Figure {number}. Topics {', '.join(map(str, page))} of the {camp} community."
        work.figure(f"figure{number}_topics_{camp}", figure, caption)

# %% [markdown]
# The words that were taken out of a cloud still belong to its topic, so the paper lists them.

# %%
for number, camp in enumerate(camps, 1):
    removed = pd.Series(clouds[camp][1], name="removed_words").str.join(", ").rename_axis("topic")
    caption = f"Table A{number}. Words left out of the {camp} clouds, as an earlier one has them."
    work.table(
        f"tableA{number}_removed_words_{camp}", removed.replace("", None).to_frame(), caption
    )
if study.paper:
    work.quote(paper.printed("tableA"), "The paper's Tables A1 and A2, from its own tweets.")

# %% [markdown]
# ## Similar or divergent?
#
# The paper compares the communities' topics by eye. We match each topic with the most similar topic
# of another community, leaving aside the words that fill all topics. It is *shared* if the two are
# closer than different topics of one model tend to be, and *one-sided* otherwise. One-sided is the
# weaker verdict: even two halves of one community leave some topics unmatched.

# %%
matches = contrast.match_topics(components)
matches = matches.join(topics[["posts", "users", "words"]], on=["camp", "topic"])
work.table("topic_matches", matches, "Each topic's nearest match.", show=False)
work.show(display.sharing(matches), "Shared and one-sided topics.")
one_sided = matches[~matches["shared"]].sort_values("users", ascending=False, kind="stable")
work.show(
    one_sided.groupby("camp").head(5),
    "The one-sided topics with most users.",
    ["camp", "topic", "other_camp", "users", "words"],
)

# %% [markdown]
# ## Words that set the communities apart
#
# Shared subjects can still be worded differently. For each word we compare the communities by its
# *log-odds ratio*, which is 0 if they use it equally, and divide that by its standard error, the
# amount by which chance would move it. The result, *z*, is large only for a word that is both
# lopsided and common enough to be sure of. A word counts once for each user, so that no single
# account can put it there.

# %% [markdown] tags=["lesson"]
# Take two communities with 1,000 words each. One user of the first wrote "derrick", and nobody in
# the second did. "Jobs" has 90 users against 30. With $y_1$ and $y_2$ uses out of $n$, each raised
# by a small allowance so that zero does no harm,
#
# $$\text{log-odds ratio} = \log \frac{y_1}{n - y_1} - \log \frac{y_2}{n - y_2} \qquad z = \frac{\text{log-odds ratio}}{\sqrt{1 / y_1 + 1 / y_2}}$$

# %% tags=["lesson"]
import numpy as np

uses = pd.DataFrame({"first": [1, 90, 909], "second": [0, 30, 970]}, ["derrick", "jobs", "rest"])
y = uses.add(0.1 * uses.mean(axis=1) + 0.01, axis=0)  # the allowance
log_odds = np.log(y / (y.sum() - y))
by_hand = pd.DataFrame({"log_odds": log_odds["first"] - log_odds["second"]})
by_hand["z"] = by_hand["log_odds"] / np.sqrt((1 / y).sum(axis=1))
by_hand.drop("rest").round(1)

# %% [markdown] tags=["lesson"]
# Ranking by the ratio alone is the tempting mistake: it puts one person's word first. By z, "jobs"
# leads. The library agrees, given the same counts as 2,000 users of one word each.

# %% tags=["lesson"]
long = uses.stack()
said = long.index.repeat(long).to_frame(index=False, name=["word", "camp"])
wrote = pd.get_dummies(said["word"])
found = contrast.separating_words(wrote.to_numpy(), said["camp"], wrote.columns).set_index("word")
assert np.isclose(found.loc["jobs", "z"], by_hand.loc["jobs", "z"])

# %% [markdown]
# These are the words with the highest z in each community.

# %%
tokens = study.tokenizer.tokenize(posts["text"])
terms = selection.shared_words(tokens, posts["author"], study.public_accounts.names())
user, authors = pd.factorize(posts["author"], sort=True)
by_user = adder(user, len(authors)) @ tokens.counts(terms)
camp_of = posts.groupby("author")["camp"].first()
separating = contrast.separating_words(by_user, camp_of, tokens.spellings[terms])

# %%
caption = "The words that most separate the communities."
work.table("separating_words", separating, caption, show=False)
work.figure("separating_words", plots.separating_words(separating, camps, work.font), caption)

# %% [markdown]
# ## Read the posts
#
# Top words invite stories. Before naming a topic, read its posts: the working folder has
# `topic_examples.csv` with five for each topic, and `post_topics.csv` with every post's camp and
# topic.

# %%
named = posts.join(topics["name"].rename("topic_name"), on=["camp", "topic"])
named = named[
    ["id", "author", "time", "text", "dataset", "camp", "topic", "topic_name", "words_in_topic"]
]
work.save("post_topics", named, csv=True)
work.save("topic_examples", display.examples(named), csv=True)

# %% [markdown] tags=["lesson"]
# Real people's posts stay out of notebooks and reports. Simulated ones can be shown, so here are
# the examples for each community's first cloud. Would you have guessed them from it?

# %% tags=["lesson"]
if study.simulated:
    first = named[named["topic"] == named["camp"].map(lambda camp: shown[camp][0])]
    work.show(display.examples(first, 3), "Posts of the first clouds.", ["camp", "topic", "text"])

# %% [markdown]
# ## What this does not show
#
# The classifier formed the communities from their words, so part of the difference between them is
# built in, and its mistakes put some of each camp's posts among the other's. A topic also says what
# is discussed, and not what is thought of it. Another random start gives somewhat different topics:
# change the number `seed` in the study file (it has nothing to do with the seed hashtags), and
# trust those that come back.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# These are the most coherent topics of 2020. Some are news stories, some are strings of hashtags,
# and some are just everyday words. Coherent does not mean informative.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

columns = ["camp", "topic", "posts", "users", "words"]
on_real_data("us2020", "topics", "The most coherent topics.", columns, "topic <= 6")

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** Suppose that the second toy topic were the more coherent. Which two words would be left in
# the cloud of topic 1? Give them as a list, the larger first.

# %% tags=["lesson", "solution"]
answer = list(display.cloud_words(toy.loc[[2, 1]], n_words=3)[0][1])

# %% tags=["lesson"]
check(answer, ["gas", "rig"])

# %% [markdown] tags=["lesson"]
# **2.** A topic has 50 of a community's 500 posts on a quiet day, and 200 of its 4,000 on a debate
# day, so its trend spikes. Divide its *share* of the posts on the debate day by that on the quiet
# day. Put that ratio in `answer`: it shows whether interest grew.

# %% tags=["lesson", "solution"]
answer = (200 / 4000) / (50 / 500)

# %% tags=["lesson"]
check(answer, 0.5)

# %% [markdown] tags=["lesson"]
# **3.** Leave out the allowance, and take a word with 9 users against 3, out of 1,000 words each.
# It is about as lopsided as "jobs". What is its z? Below 2, chance could explain it.

# %% tags=["lesson", "solution"]
answer = (np.log(9 / 991) - np.log(3 / 997)) / np.sqrt(1 / 9 + 1 / 3)

# %% tags=["lesson"]
check(answer, 1.66)

# %% [markdown] tags=["lesson"]
# Next: [08 Replication](08_replication.ipynb).
