# ---
# jupyter:
#   tweetvote:
#     after: ["04"]
#     needs: ["camps"]
# ---

# %% [markdown]
# # Topic coherence
#
# **How many topics should we ask for?** (The paper's section "Topic Modeling of the Unseen Data"
# and Appendix B.) A topic model finds groups of words that occur together, but it must be told
# their number, K. Too few topics mix several subjects; too many split hairs. We fit a range of K
# for each community, and score how well each topic's words belong together.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote import TopicModel, coherence, communities, paper, plots
from tweetvote.notebook import start
from tweetvote.privacy import publishable
from tweetvote.topics import display, selection, sweep
from tweetvote.topics.coherence import word_vectors

study, work = start("06", STUDY, OUT, SET)
posts, camps = work.load("posts"), list(study.camps)

# %% [markdown]
# ## The posts and the words
#
# Posts are split into terms as for the classifiers. A term is kept if at least three users wrote it
# and it names no private account.

# %%
originals = posts[~posts["is_repost"]].reset_index(drop=True)
tokens = study.tokenizer.tokenize(originals["text"])
terms = selection.shared_words(tokens, originals["author"])
terms = terms[terms.isin(publishable(tokens, study.public_accounts.names()))]
counts = tokens.counts(terms)

# %%
community = communities.community_posts(originals, work.load("users"), camps)
own = {camp: community[community["camp"] == camp] for camp in camps}
samples = {
    camp: sweep.draw_sample(counts[rows.index], rows["time"], study.topics.max_posts, study.seed)
    for camp, rows in own.items()
}
sizes = ", ".join(f"{len(sample.times):,} for {camp}" for camp, sample in samples.items())
work.say(
    f"Posts by {communities.whose(community)}: {sizes}. The vocabulary has {len(terms):,} terms."
)

# %% [markdown]
# ## The model
#
# In *latent Dirichlet allocation* (LDA), a topic is a bag of words and a post is a mix of a few
# topics. The paper's model adds time: each topic also has a period in which it is likely, which
# helps to place a post of only a few words.

# %% [markdown] tags=["lesson"]
# Fitting goes back and forth between two questions. Given the topics, which topic did each word
# come from? Given those answers, what are the topics? Here is the first half as the paper's
# *time-sensitive variational Bayes* (TVB) does it. The share $\phi$ of a word $w$ that goes to
# topic $k$ is
#
# $$\phi_{w,k} \propto \beta_{k,w} \cdot e^{\psi(\gamma_k)} \cdot \mathrm{Beta}(t;\, a_k, b_k)^{\delta} \qquad \gamma_k = \alpha + \sum_w \phi_{w,k}$$
#
# The three factors ask whether the topic uses this word, whether the rest of the post is in this
# topic, and whether the topic is in season at the post's time $t$. $\psi$ is the digamma function;
# $e^{\psi(x)}$ is about $x - 0.5$. The weight $\delta$ says how much time counts, and 0 gives plain
# LDA.
#
# We let the library fit two topics to a toy campaign, with "oil" early, "bank" late and "jobs"
# throughout.

# %% tags=["lesson"]
import numpy as np
from scipy import special, stats

toy_words = ["oil", "bank", "jobs"]
toy_counts = np.array([[3, 0, 1]] * 20 + [[0, 3, 1]] * 20)
toy_times = np.r_[np.linspace(0, 0.6, 20), np.linspace(0.4, 1, 20)]
toy = TopicModel(2, inference="vb", alpha=0.4, time_weight=0.8).fit(toy_counts, toy_times)
beta = toy.components_ / toy.components_.sum(axis=1, keepdims=True)
pd.DataFrame(beta, columns=toy_words).round(2)

# %% [markdown] tags=["lesson"]
# Now take a post that says only "jobs", a little before the middle of the campaign. The word fits
# both topics, so time must decide. We repeat the update until it settles.


# %% tags=["lesson"]
def update(phi, time, delta=0.8):
    """One TVB update for a post that consists of the word "jobs"."""
    season = stats.beta.pdf(time, *toy.time_shapes_.T)
    weight = beta[:, 2] * np.exp(special.digamma(0.4 + phi)) * season**delta
    return weight / weight.sum()


phi = np.array([0.5, 0.5])
for _ in range(20):
    phi = update(phi, time=0.3)
assert np.allclose(phi, toy.transform([[0, 0, 1]], [0.3]), atol=0.02)
phi.round(2)

# %% [markdown] tags=["lesson"]
# The word goes to the early topic. The library can also fit this model by *Gibbs sampling*, which
# draws one topic for each word instead of sharing the word out. We compare the two below.
#
# ## Coherence by hand
#
# A topic is coherent if its top words keep company. *Pointwise mutual information* compares how
# often two words share a post with what chance would give. Its normalised form runs from -1 (never
# together) through 0 (chance) to 1 (always together):
#
# $$\mathrm{PMI} = \log \frac{P(v, w)}{P(v)\,P(w)} \qquad \mathrm{NPMI} = \frac{\mathrm{PMI}}{-\log P(v, w)}$$
#
# In these five posts, "oil" is in three, "gas" in two, and both in two.

# %% tags=["lesson"]
five = np.array([[1, 1, 0], [1, 1, 0], [1, 0, 1], [0, 0, 1], [0, 0, 1]])  # oil, gas, bank
npmi = np.log((2 / 5) / (3 / 5 * 2 / 5)) / -np.log(2 / 5)
oil_topic = np.array([[0.6, 0.3, 0.1]])
assert np.isclose(npmi, coherence(oil_topic, five, "npmi", n_words=2)[0])
round(float(npmi), 2)

# %% [markdown]
# ## Scoring every K
#
# The paper scores a topic by *word vectors*: words used in similar contexts get similar vectors,
# and coherence is the mean cosine between the ten top words. We train the vectors on the study's
# own posts. *Average* is the mean over all topics, and *c@n* the mean over the n best. The *mixing
# degree* is the mean similarity between different topics; lower is more distinct.

# %%
vectors = word_vectors(tokens, terms, study.seed)
model = TopicModel(**study.topics.model_dump(exclude={"k", "max_posts"}), random_state=study.seed)
fits = sweep.fit_all(
    {
        (camp, k): (sweep.variant(model, n_topics=k), sample)
        for camp, sample in samples.items()
        for k in sorted(study.topics.k) or selection.topic_numbers(len(sample.times))
    }
)

# %%
scores = {
    key: selection.score_topics(fit.components_, vectors, counts) for key, fit in fits.items()
}
curves = pd.DataFrame.from_dict(scores, "index").rename_axis(["camp", "k"])

# %% [markdown]
# The paper takes the K at which the best topics stop improving, by eye. Our rule: the smallest K at
# which c@10 has made 90% of its rise, and at least 12 where the posts allow.

# %%
chosen = {camp: selection.choose_k(curves.loc[camp, "c@10"]) for camp in camps}
curves = curves.assign(chosen=[k == chosen[camp] for camp, k in curves.index]).reset_index()
caption = "Figure B. Coherence and mixing degree against the number of topics."
work.figure("figureB_coherence", plots.coherence(curves, chosen, work.font), caption)
work.table("coherence", curves, "The scores of every model.")

# %%
if study.paper:
    caption = "The paper's curves, read off its figure. Its vectors differ, so compare shapes only."
    work.quote(paper.printed("figureB"), caption)

# %% [markdown] tags=["lesson"]
# It is tempting to take the K with the highest c@10. But the best ten of a hundred topics beat the
# best ten of twenty even when the topics are no better, as these random scores show.

# %% tags=["lesson"]
from tweetvote.topics.coherence import coherence_at

random_scores = np.random.default_rng(0).normal(0.2, 0.05, 100)
{k: round(coherence_at(random_scores[:k], 10), 3) for k in (10, 20, 50, 100)}

# %% [markdown]
# ## Two ways to fit, with and without time
#
# At the chosen K we fit the model four ways: by variational Bayes (VB) and by Gibbs sampling, each
# with and without time. VB with time is the paper's TVB. *NPMI* is a second measure of coherence,
# based on how often top words share a post.

# %%
rivals = sweep.fit_all(
    {
        (camp, method): (
            TopicModel(chosen[camp], **settings, random_state=study.seed),
            samples[camp],
        )
        for camp in camps
        for method, settings in sweep.METHODS.items()
    }
)

# %%
scores = {
    key: selection.score_topics(fit.components_, vectors, counts) for key, fit in rivals.items()
}
methods = pd.DataFrame.from_dict(scores, "index").rename_axis(["camp", "method"])
shown = ["camp", "method", "average", "c@10", "npmi", "mixing"]
work.table("topic_methods", methods, "Four ways to fit the topics.", shown)
work.say(f"This study's topics are fitted with inference = “{study.topics.inference}”.")

# %% [markdown] tags=["lesson"]
# We keep each community's chosen model for the next notebook, with its topics numbered from the
# most coherent, and each post's strongest topic.

# %%
topic_words, topic_scores, post_topics = {}, {}, []
for camp, rows in own.items():
    fit = fits[camp, chosen[camp]]
    score = coherence(fit.components_, vectors, "embedding")
    topic_words[camp], order = display.by_coherence(fit.components_, score, tokens.spellings[terms])
    topic_scores[camp] = pd.DataFrame({"coherence": score[order]}, topic_words[camp].index)
    mix = fit.transform(counts[rows.index], rows["time"])[:, order]
    post_topics.append(display.strongest(mix, counts[rows.index].sum(axis=1)).set_axis(rows.index))

# %%
work.save("topic_words", pd.concat(topic_words, names=["camp"]).stack().to_frame("weight"))
work.save("topic_scores", pd.concat(topic_scores, names=["camp"]))
work.save("community_posts", community.join(pd.concat(post_topics)))

# %% [markdown]
# ## What this does not show
#
# A coherent topic need not be an important one: a slogan pasted a thousand times is perfectly
# coherent. Scores from different corpora cannot be compared, since each has its own vectors. And
# each point above is a single fit, so small bumps in the curves are chance.

# %% [markdown] tags=["lesson"]
# Simulated posts have much cleaner topics than real ones. This is the same comparison on the real
# tweets of 2020.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("us2020", "topic_methods", shown)

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** What is the NPMI of "oil" and "bank" in the five posts?

# %% tags=["lesson", "solution"]
answer = np.log((1 / 5) / (3 / 5 * 3 / 5)) / -np.log(1 / 5)

# %% tags=["lesson"]
check(answer, -0.37)

# %% [markdown] tags=["lesson"]
# **2.** Apply `update` once to even shares, with `delta=0`. What is the larger of the two shares?

# %% tags=["lesson", "solution"]
answer = update(np.array([0.5, 0.5]), time=0.3, delta=0).max()

# %% tags=["lesson"]
check(answer, 0.5)

# %% [markdown] tags=["lesson"]
# Next: [07 Topics](07_topics.ipynb).
