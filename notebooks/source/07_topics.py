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
from tweetvote.privacy import publishable
from tweetvote.tokens import adder
from tweetvote.topics import display, selection

study, work = start("07", STUDY, OUT, SET)
posts, weights, camps = work.load("community_posts"), work.load("topic_words"), list(study.camps)
components = {camp: weights["weight"].xs(camp).unstack() for camp in camps}

# %% [markdown]
# ## The topics
#
# Topics are numbered from the most coherent. A post counts for its strongest topic. The study file
# can give topics names under `topic_names`, and choose which are drawn under `shown_topics`; by
# default, the first twelve.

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
# drawn only in the first, and a table lists the removals. Under each cloud are the topic's posts a
# day. Mind the number of users: one tireless account can make a topic.

# %%
shown = {c: display.chosen_topics(components[c], study.shown_topics.get(c)) for c in camps}
day = days.local_days(posts["time"], study.timezone)
calendar = days.calendar_of(day)


def trends(camp, numbers):
    """Posts a day in each of a camp's topics."""
    in_topic = {n: (posts["camp"] == camp) & posts["topic"].isin([n]) for n in numbers}
    return days.per_day(pd.DataFrame(in_topic), day, calendar)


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

# %%
for number, camp in enumerate(camps, 1):
    removed = pd.Series(clouds[camp][1], name="removed_words").str.join(", ").rename_axis("topic")
    caption = f"Table A{number}. Words left out of the {camp} clouds, as an earlier one has them."
    work.table(f"tableA{number}_removed_words_{camp}", removed.to_frame(), caption)
if study.paper:
    work.quote(paper.printed("tableA"), "The paper's Tables A1 and A2, from its own tweets.")

# %% [markdown]
# ## Similar or divergent?
#
# Each topic is matched with the most similar topic of another community. It counts as *shared* if
# the two are close, and as one-sided otherwise. One-sided is the weaker verdict:
# even two halves of one community leave some topics unmatched.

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
# Shared subjects can still be worded differently. These are the words that most separate the
# communities. A word counts once for each user, so that no single account can put it there.

# %%
tokens = study.tokenizer.tokenize(posts["text"])
terms = selection.shared_words(tokens, posts["author"])
terms = terms[terms.isin(publishable(tokens, study.public_accounts.names()))]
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

# %% [markdown]
# ## What this does not show
#
# The classifier formed the communities from their words, so part of the difference between them is
# built in, and its mistakes put some of each camp's posts among the other's. A topic also says what
# is discussed, and not what is thought of it. Another seed gives somewhat different topics.

# %% [markdown] tags=["lesson"]
# These are the most coherent topics in the real tweets of 2020.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("us2020", "topics", ["camp", "topic", "posts", "words"], "topic <= 6")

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
# day, so its trend spikes. By what factor did its *share* of the posts change?

# %% tags=["lesson", "solution"]
answer = (200 / 4000) / (50 / 500)

# %% tags=["lesson"]
check(answer, 0.5)

# %% [markdown] tags=["lesson"]
# Next: [08 Replication](08_replication.ipynb).
