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
terms = selection.shared_words(tokens, originals["author"], study.public_accounts.names())
counts = tokens.counts(terms)

# %% [markdown]
# Each community gets its own topics, from its own posts. A very large one is sampled.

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
# topics. The paper's model adds time: each topic also has a season in which it is likely, which
# helps to place a post of only a few words.
#
# Fitting goes back and forth between two questions. Given the topics, which topic did each word
# come from? Given those answers, what are the topics? There are two ways to answer the first.
# *Variational Bayes* (VB) shares each word out among the topics; with time, that is the paper's
# time-sensitive VB, or *TVB*. *Gibbs sampling* draws one topic for each word at random, by much the
# same odds. It is our default, and we compare the two below.

# %% [markdown] tags=["lesson"]
# ## A TVB update by hand
#
# We let the library fit two topics to a toy campaign, with "oil" early, "bank" late and "jobs"
# throughout. Time runs from 0 to 1. Each row below is a topic's word probabilities, which are
# called $\beta$.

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
# Now take a post that says only "jobs", at time 0.3. The share $\phi$ of a word $w$ that goes to
# topic $k$ is a product of three answers:
#
# $$\phi_{w,k} \propto \beta_{k,w} \cdot e^{\psi(\gamma_k)} \cdot \mathrm{Beta}(t;\, a_k, b_k)^{\delta} \qquad \gamma_k = \alpha + \sum_w \phi_{w,k}$$
#
# - *Does the topic use this word?* That is $\beta_{k,w}$.
# - *Is the post in this topic?* $\gamma_k$ counts the post's words that the topic has so far, plus
#   a small allowance $\alpha$. The digamma function $\psi$ makes $e^{\psi(\gamma)}$ about
#   $\gamma - 0.5$ for a count above 1, and close to nothing for a small one. So a post keeps to few
#   topics.
# - *Is the topic in season?* The Beta curve (no relation to $\beta$) is a hump over time $t$, whose
#   shape is set by $a_k$ and $b_k$. The weight $\delta$ says how much time counts, and 0 gives
#   plain LDA.
#
# We begin with even shares, and work out the three for each topic.


# %% tags=["lesson"]
def factors(phi, time, delta=0.8):
    """The three factors for a post that consists of the word "jobs"."""
    season = stats.beta.pdf(time, *toy.time_shapes_.T) ** delta
    post = np.exp(special.digamma(0.4 + phi))
    return pd.DataFrame({"word": beta[:, 2], "post": post, "season": season})


even = np.array([0.5, 0.5])
factors(even, time=0.3).round(2)

# %% [markdown] tags=["lesson"]
# The word fits both topics alike, and so far the post does too. Time must decide. One update
# multiplies each row, and scales the products to add up to 1.


# %% tags=["lesson"]
def update(phi, time, delta=0.8):
    products = factors(phi, time, delta).prod(axis=1).to_numpy()
    return products / products.sum()


update(even, time=0.3).round(2)

# %% [markdown] tags=["lesson"]
# The new shares change $\gamma$, so we repeat the update until it settles. The word goes to the
# early topic, and the library agrees.

# %% tags=["lesson"]
phi = even
for _ in range(20):
    phi = update(phi, time=0.3)
assert np.allclose(phi, toy.transform([[0, 0, 1]], [0.3]), atol=0.02)
phi.round(2)

# %% [markdown] tags=["lesson"]
# ## Coherence by hand
#
# A topic is *coherent* if its top words keep company. *Pointwise mutual information* compares how
# often two words $v$ and $w$ share a post with what chance would give. Its normalised form runs
# from -1 (never together) through 0 (chance) to 1 (always together):
#
# $$\mathrm{PMI} = \log \frac{P(v, w)}{P(v)\,P(w)} \qquad \mathrm{NPMI} = \frac{\mathrm{PMI}}{-\log P(v, w)}$$
#
# $P(v, w)$ is the share of posts with both words. In these five posts, "oil" is in three, "gas" in
# two, and both in two. We score a topic whose two top words they are.

# %% tags=["lesson"]
five = np.array([[1, 1, 0], [1, 1, 0], [1, 0, 1], [0, 0, 1], [0, 0, 1]])  # oil, gas, bank
npmi = np.log((2 / 5) / (3 / 5 * 2 / 5)) / -np.log(2 / 5)
oil_topic = np.array([[0.6, 0.3, 0.1]])
assert np.isclose(npmi, coherence(oil_topic, five, "npmi", n_words=2)[0])
round(float(npmi), 2)

# %% [markdown] tags=["lesson"]
# The paper uses another measure. Each word gets a *vector*, a list of numbers, which is learnt so
# that words from similar contexts point the same way. Two words are compared by the *cosine* of the
# angle between them, which is 1 for the same direction and 0 for a right angle:
#
# $$\cos(v, w) = \frac{v \cdot w}{|v|\,|w|}$$
#
# Suppose that "oil" has the vector (3, 4) and "gas" has (4, 3). Both have length 5.

# %% tags=["lesson"]
cosine = (3 * 4 + 4 * 3) / (5 * 5)
toy_vectors = np.array([[3, 4], [4, 3], [-4, 3]])  # oil, gas, bank
assert np.isclose(cosine, coherence(oil_topic, toy_vectors, "embedding", n_words=2)[0])
cosine

# %% [markdown]
# ## Scoring every K
#
# The paper scores a topic by *word vectors*: lists of numbers that are alike for words from similar
# contexts. A topic's coherence is the mean likeness (the cosine) between its ten top words. We
# learn the vectors from the study's own posts.

# %%
vectors = word_vectors(tokens, terms, study.seed)

# %% [markdown]
# Then we fit a model for every community and K, and give each model these scores:
#
# - *Average* is the mean coherence of all its topics.
# - *c@10* is the mean of its ten most coherent topics, or of all if there are fewer. So are c@20
#   and c@30, for twenty and thirty.
# - The *mixing degree* says how much different topics use the same words: it is the mean cosine
#   between their word probabilities. Lower is more distinct.

# %%
model = TopicModel(**study.topics.model_dump(exclude={"k", "max_posts"}), random_state=study.seed)
plans = {
    (camp, k): (sweep.variant(model, n_topics=k), sample)
    for camp, sample in samples.items()
    for k in sorted(study.topics.k) or selection.topic_numbers(len(sample.times))
}
fits = sweep.fit_all(plans)
curves = selection.score_models(fits, vectors, counts).rename_axis(["camp", "k"])

# %% [markdown]
# Only a dozen topics will be shown, so the paper cares for the best ones. It takes the K at which
# they stop improving, by eye. Our rule is the smallest K at which c@10 has made 90% of its rise,
# and at least 12 where the posts allow.

# %%
chosen = {camp: selection.choose_k(curves.loc[camp, "c@10"]) for camp in camps}
curves = curves.assign(chosen=[k == chosen[camp] for camp, k in curves.index]).reset_index()
caption = "Figure B. Coherence and mixing degree against the number of topics."
work.figure("figureB_coherence", plots.coherence(curves, chosen, work.font), caption)
work.table("coherence", curves, "The scores of every model.", show=False)
work.say("We choose " + " and ".join(f"K = {k} for {camp}" for camp, k in chosen.items()) + ".")

# %%
for camp, curve in curves.groupby("camp", sort=False):
    if len(curve) > 1 and curve["c@10"].idxmax() == curve.index[-1]:
        work.say(f"For {camp}, c@10 is highest at the largest K tried, and may not have peaked.")

# %%
if study.paper:
    caption = "The paper's curves, read off its figure. Its vectors differ, so compare shapes only."
    work.quote(paper.printed("figureB"), caption)

# %% [markdown] tags=["lesson"]
# It is tempting to take the K with the highest c@10. But the best ten of a hundred topics beat the
# best ten of twenty even when the topics are no better, as these random scores show. Our rule
# softens this bias, and does not remove it.

# %% tags=["lesson"]
from tweetvote.topics.coherence import coherence_at

random_scores = np.random.default_rng(0).normal(0.2, 0.05, 100)
{k: round(coherence_at(random_scores[:k], 10), 3) for k in (10, 20, 50, 100)}

# %% [markdown]
# ## Two ways to fit, with and without time
#
# At the chosen K we fit the model four ways. If time helps, TVB should beat LDA by VB, and Gibbs
# with time should beat LDA by Gibbs. Where their intervals overlap widely, it has not shown that it
# does. *NPMI* is a second measure of coherence, based on how often top words share a post.

# %%
plans = {
    (camp, method): (TopicModel(chosen[camp], **settings, random_state=study.seed), samples[camp])
    for camp in camps
    for method, settings in sweep.METHODS.items()
}
rivals = sweep.fit_all(plans)

# %%
methods = selection.score_models(rivals, vectors, counts).rename_axis(["camp", "method"])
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
# ## On real tweets
#
# This is the same comparison in 2020. The way of fitting matters more than time does: sampling
# gives the more coherent topics, and VB the more distinct ones.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("us2020", "topic_methods", "Four ways to fit the topics.", shown)

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** What is the NPMI of "oil" and "bank" in the five posts?

# %% tags=["lesson", "solution"]
answer = np.log((1 / 5) / (3 / 5 * 3 / 5)) / -np.log(1 / 5)

# %% tags=["lesson"]
check(answer, -0.37)

# %% [markdown] tags=["lesson"]
# **2.** A topic's top words are "oil", "gas" and "bank", with the `toy_vectors` above. What is its
# coherence, the mean cosine of its three pairs?

# %% tags=["lesson", "solution"]
answer = (24 / 25 + 0 / 25 - 7 / 25) / 3

# %% tags=["lesson"]
check(answer, 0.23)

# %% [markdown] tags=["lesson"]
# **3.** Let time count half as much, with `delta=0.4`. What is the larger share after one `update`
# from `even`, at time 0.3?

# %% tags=["lesson", "solution"]
answer = update(even, time=0.3, delta=0.4).max()

# %% tags=["lesson"]
check(answer, 0.64)

# %% [markdown] tags=["lesson"]
# Next: [07 Topics](07_topics.ipynb).
