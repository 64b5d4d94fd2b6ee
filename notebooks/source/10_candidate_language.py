# ---
# jupyter:
#   tweetvote:
#     after: []
#     needs: ["candidates"]
# ---

# %% [markdown]
# # Candidates' language and networks
#
# **Do a candidate's words and ties tell us their party, and whether they will win?** Livne and
# others asked this of the US elections of 2010, in "The Party is Over Here" (2011). We follow their
# three steps: a model of each candidate's language, the graph of who follows whom, and a regression
# for who wins. Our account of their method rests on a published review, not on their own text.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote.companions import language, network, winners
from tweetvote.notebook import start
from tweetvote.plots import language as draw

study, work = start("10", STUDY, OUT, SET)
settings = study.candidates

# %% [markdown]
# ## The candidates and their documents
#
# A *document* is a post that a candidate wrote, or a web page that they linked to. Reposts are
# other people's words, and we leave them out. A candidate who wrote too little gets no language
# model, but stays in the graph and in the regression.

# %%
candidates = language.read_candidates(settings.table.path())
posts = study.read(settings.posts).posts
posts = language.campaign_posts(posts, candidates.index, settings.election_day, study.timezone)
pages = language.read_pages(settings.pages.path()) if settings.pages else None
documents = language.documents_of(posts, pages, settings.min_posts)

# %%
writers = candidates[candidates.index.isin(documents["author"].unique())]
parties = language.major_parties(writers["party"], settings.parties)
groups = language.groups_of(writers, parties)

# %%
work.say(
    f"This study has {len(posts):,} posts and {len(candidates):,} candidates, of whom "
    f"{len(writers):,} wrote enough for a model. The source had 460,038 tweets and 137,376 linked "
    "pages from 687 candidates, over three and a half years."
)
if pages is None:
    work.say("What linked pages add cannot be tested here: the study file names none.")
if writers["faction"].isna().all():
    work.say("Factions, such as the source's Tea Party, cannot be tested here: none is marked.")

# %% [markdown]
# ## Language models
#
# A *language model* gives every term a probability, and a term is a word or two words in a row. It
# weighs much in a candidate's model if they use it often, in many of their documents, while it is
# rare in the corpus as a whole. A party's model comes from its members' documents, pooled.

# %% [markdown] tags=["lesson"]
# For a term $t$ and a candidate $u$, the weight is a product of those three things:
#
# $$w(t, u) \propto \mathrm{tf}(t, u) \cdot \mathrm{df}(t, u) \cdot
# \log\left(1 + \frac{N}{\mathrm{df}(t)}\right)$$
#
# Here tf counts uses, df counts documents with the term, and $N$ is the number of all documents.
# Let us work it out for Ann, who wrote two of these four posts.

# %% tags=["lesson"]
import numpy as np

texts = ["school school job", "school tax", "tax job", "tax"]
tiny = pd.DataFrame({"author": ["ann", "ann", "bob", "bob"], "text": texts})
uses = tiny["text"].str.split().explode().groupby(level=0).value_counts().unstack(fill_value=0)
uses.set_axis(tiny["author"]).rename_axis(columns=None)

# %% tags=["lesson"]
ann = uses[tiny["author"] == "ann"]
weight = ann.sum() * (ann > 0).sum() * np.log(1 + len(uses) / (uses > 0).sum())
weight /= weight.sum()
weight.round(3).to_dict()

# %% [markdown] tags=["lesson"]
# Bob never says "school", so his weight for it is zero, and we are about to divide by
# probabilities. The cure is *smoothing*: every model takes a small share $\lambda$ from the model
# of the whole corpus $D$, which has the same weights without the logarithm.
#
# $$P(t \mid u) = (1 - \lambda) \, w(t, u) + \lambda \, P(t \mid D)$$

# %% tags=["lesson"]
corpus = uses.sum() * (uses > 0).sum()
by_hand = 0.999 * weight + 0.001 * corpus / corpus.sum()

# %% [markdown] tags=["lesson"]
# The library agrees, once we ask it for single words only.

# %% tags=["lesson"]
from tweetvote.tokens import Tokenizer

example = language.LanguageModels(tiny, Tokenizer(), smoothing=0.001, pairs=False).candidates()
assert np.allclose(example.loc["ann", by_hand.index], by_hand)
example.round(4)

# %% [markdown]
# We compare two models by their *Kullback-Leibler (KL) divergence*: how much more surprising one
# candidate's terms are to someone who expects the other's. It is zero for equal models, and its
# unit is the *nat*. It depends on which of the two comes first, so for two candidates we add both
# directions, which gives the *symmetric* divergence.

# %%
models = language.LanguageModels(documents, study.tokenizer, settings.n_terms, settings.smoothing)
between = language.symmetric_kl(models.candidates())
from_corpus = language.kl(models.candidates(), models.corpus())["corpus"]

# %% [markdown] tags=["lesson"]
# As a formula, and for two models with just two terms:
#
# $$\mathrm{KL}(P \parallel Q) = \sum_t P(t) \log \frac{P(t)}{Q(t)}$$

# %% tags=["lesson"]
p, q = np.array([0.5, 0.5]), np.array([0.9, 0.1])
forward, backward = sum(p * np.log(p / q)), sum(q * np.log(q / p))
both = pd.DataFrame([p, q], ["P", "Q"])
assert np.allclose(language.kl(both, both), [[0, forward], [backward, 0]])
assert np.isclose(language.symmetric_kl(both).loc["P", "Q"], forward + backward)
language.kl(both, both).round(3)

# %% [markdown] tags=["lesson"]
# The review misprints this as a ratio of logarithms, $\log P(t) / \log Q(t)$. Always try a formula
# on a case whose answer you know. A model cannot differ from itself, yet the misprint gives:

# %% tags=["lesson"]
float(sum(p * np.log(p) / np.log(p)))

# %% [markdown]
# ## The terms that define each party
#
# The divergence is a sum over terms, so we can ask which terms add most to a party's divergence
# from the corpus. The source found "education" for Democrats, "spending" for Republicans and
# "Barney Frank" for the Tea Party. The published table also says how many members use each term,
# for one tireless member can put a slogan on the list.

# %%
terms = language.defining_terms(models, groups)
caption = "The terms that add most to each group's divergence from the corpus."
work.table("language_terms", terms, caption, show=False)
work.figure("language_terms", draw.terms(terms, list(groups), work.font), caption)

# %% [markdown]
# ## Who speaks with one voice?
#
# A group is *cohesive* if the divergence between two of its members is small. The baseline is any
# two candidates. The source found the Tea Party the most cohesive, and the Democrats the least.
# Here and below, brackets hold 95% intervals.

# %%
cohesion = language.by_group(between, groups, "divergence")
written = documents["author"].value_counts()
cohesion["median_documents"] = [written[m].median() for m in [*groups.values(), writers.index]]
work.table("language_cohesion", cohesion, "Mean symmetric divergence between two members.")

# %% [markdown]
# Read that table with its last column in mind. A model made from few documents misses many terms,
# and so looks far from every other. A quiet group can seem divided for that reason alone.

# %%
work.say(
    "The rank correlation of a candidate's number of documents with their divergence from the "
    f"corpus is {from_corpus.corr(written, 'spearman'):.2f}."
)

# %% [markdown]
# ## A scale from one party to the other
#
# Take a candidate's divergence from the first party, and subtract that from the second. The result
# is negative for those who sound like the first party and positive for those who sound like the
# second. The parties' models leave out the candidate's whole race: their own documents would pull
# them toward their own party, and an opponent's, full of the same places and names, away from it.

# %%
majors = {party: groups[party] for party in parties}
from_parties = language.from_parties(models, majors, writers["race"])
position = language.scale(from_parties)

# %%
sides = language.sides(position, writers["party"], parties)
work.table("language_sides", sides, f"Telling {parties[0]} from {parties[1]} candidates.")

# %% [markdown] tags=["lesson"]
# It is tempting to skip the leaving out. To see the cost, we deal the candidates at random into two
# made-up parties, about which language can know nothing. An honest scale places about half of them
# rightly. One that has seen their documents recognises their pet terms.

# %% tags=["lesson"]
dealt = writers.sample(min(len(writers), 60), random_state=0).index
made_up = {"heads": dealt[::2], "tails": dealt[1::2]}
divergences = {
    "left in": language.kl(models.candidates(), models.groups(made_up)),
    "left out": language.from_parties(models, made_up, writers["race"]),
}
is_tails = dealt.isin(made_up["tails"])
{k: f"{np.mean((language.scale(d)[dealt] > 0) == is_tails):.0%}" for k, d in divergences.items()}

# %% [markdown]
# Does the scale measure ideology? For members of the US Congress there is an outside score,
# DW-NOMINATE, which comes from their votes on bills. Party alone predicts such a score very well,
# so it is the baseline. The harder test is *within* a party, where the label says nothing.

# %%
ideology = language.against_ideology(position, writers, parties)
if len(ideology):
    work.table("language_ideology", ideology, "Correlation with the outside score of ideology.")
    figure = draw.scale(position, writers["ideology"], groups, work.font)
    work.figure("language_ideology", figure, "The language scale against the outside score.")
else:
    work.say("The scale cannot be tested against ideology here: too few candidates have a score.")

# %% [markdown]
# ## The graph
#
# A *tie* runs from one candidate to another whom they follow. Where follows are unknown, a study
# may supply mentions instead, which also join opponents. A group's *density* is the share of its
# possible ties that exist. The source found the Republicans' graph denser than the Democrats'.

# %%
if settings.follows:
    follows = language.read_follows(settings.follows.path(), candidates.index)
    circles = language.groups_of(candidates, parties)
    density = language.by_group(follows, circles, "density", highest=1)
    work.table("language_density", density, f"Density of ties ({settings.ties}).")
else:
    work.say("Skipped: the study file names no graph under “candidates.follows”.")

# %%
if settings.follows:
    places = network.layout(follows, study.seed)
    caption = (
        f"The graph of {settings.ties}: its largest connected part, with {len(places):,} of "
        f"{len(follows):,} candidates. Ties pull dots together, and larger dots receive more."
    )
    work.figure("language_graph", draw.graph(follows, places, circles, work.font), caption)

# %% [markdown]
# Do neighbours sound alike? The *network distance* of two candidates is the fewest steps from one
# to the other, along ties in either direction. The source found that it grows with their
# divergence. Party alone could cause that, so we also look inside each group.

# %%
if settings.follows:
    steps = network.steps(follows)
    distance = language.by_distance(between, steps)
    caption = "Mean symmetric divergence of two candidates, by their distance in the graph."
    work.table("language_distance", distance, caption, show=False)
    labels = {"divergence": "Symmetric KL divergence (nats)"}
    work.figure("language_distance", draw.intervals(distance, labels, "Steps", work.font), caption)
    related = language.distance_correlations(between, steps, groups)
    work.table("language_distance_r", related, "Correlation of divergence with network distance.")

# %% [markdown]
# ## Who wins?
#
# Each candidate now gets four families of variables.
#
# - **Background**, known without any post: being the incumbent, the party, and *same party*, which
#   says that the candidate's party held the seat.
# - **Content**: the divergence from the corpus, and from the candidate's own party.
# - **Activity**: the numbers of posts, reposts, replies, hashtags, mentions, links and followers.
# - **Structure**: how central the candidate is. *Degree* counts ties. *Closeness* is high if paths
#   to the candidate, from them or either way are short. *PageRank* is high for those followed by
#   the well followed. *HITS* finds authorities, whom good hubs follow, and hubs, who follow them.

# %%
families = {
    "background": winners.background(candidates, parties),
    "content": winners.content(from_corpus, from_parties, candidates["party"]),
    "activity": winners.activity(posts, candidates),
}
if settings.follows:
    families["structure"] = network.centrality(follows)

# %%
variables = pd.concat([*families.values(), position], axis=1)
work.save("language_candidates", variables.rename_axis("author"), csv=True)

# %% [markdown]
# A *logistic regression* turns a weighted sum of variables into a chance of winning. Ours is
# *penalised*: it pulls the weights toward zero, which steadies them when candidates are few. We
# test it in ten folds that keep each race together, since one candidate's win is another's defeat.
# Only the major parties take part, as minor candidates' defeats would flatter any model.
#
# First comes each variable alone. A positive *weight* means that more of it goes with winning. The
# *Brier score* is the mean squared error of the chances, so lower is better.

# %%
contenders = winners.contenders(candidates, parties)
if refusal := winners.why_not(contenders):
    work.say(f"Who wins cannot be tested here: {refusal}")
else:
    table = winners.compare(families, contenders, study.seed)
    alone = table[table["kind"] != "combined"].sort_values("brier", kind="stable")
    shown = ["model", "kind", "accuracy", "brier", "weight"]
    work.table("language_variables", alone, "Each variable alone, on held-out races.", shown)

# %% [markdown]
# A variable can do well alone just because incumbents have more of it. The real question is what
# it adds to the background. The *gain* is that change in accuracy, on the same candidates.

# %%
if not refusal:
    combined = table[table["kind"].isin(["baseline", "combined"])].drop(columns=["kind", "weight"])
    caption = "The background with and without the other variables, on held-out races."
    work.table("language_winners", combined, caption)
    labels = {"accuracy": "Accuracy", "gain": "Gain over the background"}
    work.figure("language_winners", draw.intervals(combined, labels, font=work.font), caption)

# %%
printed = pd.DataFrame({"model": ["background", winners.FULL], "accuracy": [0.815, 0.88]})
work.quote(printed, "Livne and others' values, for their own candidates of 2010.")

# %%
guessed, placed = sides["accuracy"]
work.finding(
    f"Language puts {placed:.0%} of candidates on their own party's side (naming the larger "
    f"party: {guessed:.0%}). {'' if refusal else winners.summary(table, contenders)}".strip()
)

# %% [markdown]
# ## What this does not show
#
# **Nothing here says that posting or following wins votes.** Likely winners attract followers, and
# a graph or a follower count collected after the election already reflects its result. The folds
# also test on the election that they train on, so this explains one election and forecasts none.
# With few races the intervals are wide, and the best of many single variables owes part of its
# score to luck. A divergence mixes opinion with place names, slogans and the sheer amount of text.

# %% [markdown] tags=["lesson"]
# On real tweets, the members of Congress up to 2015 test the scale against DW-NOMINATE. They are
# all winners, so who wins is tested on the Senate candidates of 2022, whose only ties are mentions.

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("congress2015", "language_ideology")
on_real_data("senate2022", "language_winners")

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** Two candidates use two terms, with the probabilities (0.8, 0.2) and (0.4, 0.6). What is
# their symmetric divergence, in nats?

# %% tags=["lesson", "solution"]
p, q = np.array([0.8, 0.2]), np.array([0.4, 0.6])
answer = sum((p - q) * np.log(p / q))

# %% tags=["lesson"]
check(answer, 0.72)

# %% [markdown] tags=["lesson"]
# **2.** Go back to the four posts in `tiny`, with single words only. What is KL(Ann ∥ Bob) if the
# smoothing is 0.1? Compare it with the value at 0.001, and think about why it moves so much.

# %% tags=["lesson", "solution"]
smoother = language.LanguageModels(tiny, Tokenizer(), smoothing=0.1, pairs=False).candidates()
answer = language.kl(smoother, smoother).loc["ann", "bob"]

# %% tags=["lesson"]
check(answer, 1.97)

# %% [markdown] tags=["lesson"]
# **3.** A party has 100 candidates with 495 ties among them. Its faction has 10, with 27 ties. How
# many times denser is the faction? A tie has a direction, and nobody follows themselves.

# %% tags=["lesson", "solution"]
answer = (27 / (10 * 9)) / (495 / (100 * 99))

# %% tags=["lesson"]
check(answer, 6)

# %% [markdown] tags=["lesson"]
# Next: [11 District forecast](11_district_forecast.ipynb).
