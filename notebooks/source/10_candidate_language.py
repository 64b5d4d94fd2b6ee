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
# three steps: a model of each candidate's language, the graph of who follows whom, and a prediction
# of who wins. Our account of their method rests on a published review, not on their own text.

# %% tags=["parameters"]
STUDY = "demo"  # a shipped study, or the path of a study file
OUT = ".."  # the folder that holds figures/ and data/
SET = []  # changes to the study file, each written as for --set

# %%
import pandas as pd

from tweetvote.companions import language, network, winners
from tweetvote.notebook import start
from tweetvote.plots import language as plots

study, work = start("10", STUDY, OUT, SET)
settings = study.candidates

# %% [markdown]
# ## The candidates and their documents
#
# A *document* is a post that a candidate wrote, or a web page that they linked to. Reposts are
# other people's words, and we leave them out. All documents together are the *corpus*. Livne and
# others had 460,038 tweets and 137,376 linked pages from 687 candidates.

# %%
candidates = language.read_candidates(settings.table.path())
posts = study.read(settings.posts).posts
posts = language.campaign_posts(posts, candidates.index, settings.election_day, study.timezone)

# %%
pages = language.read_pages(settings.pages.path()) if settings.pages else None
documents = language.documents_of(posts, pages, settings.min_posts)
if pages is None:
    work.say("What linked pages add cannot be tested here: the study file names none.")

# %% [markdown]
# A handful of posts says too little about anyone's language. So the quietest candidates stay out of
# the comparisons of language, though not out of the graph or the question of who wins.

# %%
written = documents["author"].value_counts()
writers = candidates[candidates.index.isin(written.index)]
sizes = f"This study has {len(posts):,} posts and {len(candidates):,} candidates"
work.say(f"{sizes}, of whom {len(writers):,} wrote enough for a model.")

# %% [markdown]
# We compare *groups* of candidates. A group is a party, or a *faction*: a wing inside a party, as
# the Tea Party was among the Republicans of 2010. The *major* parties are the two largest, unless
# the study names others.

# %%
parties = language.major_parties(writers["party"], settings.parties)
groups = language.groups_of(writers, parties)
if writers["faction"].isna().all():
    work.say("Factions cannot be tested here: none is marked.")

# %% [markdown]
# ## Language models
#
# A *term* is a word, or two words in a row. A *language model* gives every term a probability, and
# these add up to 1. Think of it as a bag from which a candidate draws their words.
#
# A term takes up much of the bag if the candidate uses it often, and in many of their documents,
# while it is rare in the corpus. A group's model comes from its members' documents, pooled.

# %% [markdown] tags=["lesson"]
# Let us build one by hand. Here are four posts, two by Ann and two by Bob, with a column that
# counts each word.

# %% tags=["lesson"]
texts = ["school school job", "school tax", "tax job", "tax"]
tiny = pd.DataFrame({"author": ["ann", "ann", "bob", "bob"], "text": texts})
uses = pd.DataFrame({word: tiny["text"].str.count(word) for word in ["school", "job", "tax"]})
tiny.join(uses)

# %% [markdown] tags=["lesson"]
# The weight of a term $t$ for a candidate $u$ is a product of three things:
#
# $$w(t, u) \propto \mathrm{tf}(t, u) \cdot \mathrm{df}(t, u) \cdot
# \log\left(1 + \frac{N}{\mathrm{df}(t)}\right)$$
#
# The *term frequency* tf counts the candidate's uses of the term, and the *document frequency* df
# counts their documents that have it. The last factor is large for a rare term: $N$ is the number
# of all documents, and $\mathrm{df}(t)$ counts those with the term. The sign $\propto$ says that we
# then scale the weights to add up to 1.
#
# Ann says "school" three times, in two posts, and two of all four posts have it. So its weight
# starts as $3 \cdot 2 \cdot \log(1 + 4/2)$.

# %% tags=["lesson"]
import numpy as np

ann = uses[tiny["author"] == "ann"]
weight = ann.sum() * (ann > 0).sum() * np.log(1 + len(uses) / (uses > 0).sum())
weight /= weight.sum()
weight.round(3).to_dict()

# %% [markdown] tags=["lesson"]
# Bob never says "school", so his weight for it is zero. That claims too much after two posts, and
# we are about to divide by probabilities. The cure is *smoothing*: every model takes a small share
# $\lambda$ from the model of the whole corpus $D$, whose weights are just tf times df.
#
# $$P(t \mid u) = (1 - \lambda) \, w(t, u) + \lambda \, P(t \mid D)$$
#
# Read $P(t \mid u)$ as "the probability of the term $t$ for $u$". We take $\lambda = 0.001$.

# %% tags=["lesson"]
corpus = uses.sum() * (uses > 0).sum()
by_hand = 0.999 * weight + 0.001 * corpus / corpus.sum()

# %% [markdown] tags=["lesson"]
# The library agrees, once we ask it for single words only. Bob's "school" is now tiny, but no
# longer impossible.

# %% tags=["lesson"]
from tweetvote.tokens import Tokenizer

example = language.LanguageModels(tiny, Tokenizer(), smoothing=0.001, pairs=False).candidates()
assert np.allclose(example.loc["ann", by_hand.index], by_hand)
example.round(4)

# %% [markdown]
# ## How far apart are two models?
#
# Suppose that you expect one candidate's words and hear another's. The *Kullback-Leibler (KL)
# divergence* says how much more surprised you are, on average, than someone who expected the right
# speaker. It is zero for equal models, and grows as they differ. Its unit, the *nat*, is that of
# natural logarithms.
#
# The divergence depends on who speaks and who is expected. For two candidates we add both
# directions, which gives the *symmetric* divergence.

# %%
models = language.LanguageModels(documents, study.tokenizer, settings.smoothing)
own_models = models.candidates()

# %% [markdown] tags=["lesson"]
# For each term, take the logarithm of how many times likelier it is in the speaker's model $P$ than
# in the expected model $Q$. Then average these, counting each term as often as the speaker uses it:
#
# $$\mathrm{KL}(P \parallel Q) = \sum_t P(t) \log \frac{P(t)}{Q(t)}$$
#
# Take a language of two terms. One speaker uses both equally, and the other has a favourite.

# %% tags=["lesson"]
p, q = np.array([0.5, 0.5]), np.array([0.9, 0.1])
forward, backward = sum(p * np.log(p / q)), sum(q * np.log(q / p))
print(f"KL(P || Q) is {forward:.3f}, and KL(Q || P) is {backward:.3f}")

# %% [markdown] tags=["lesson"]
# The first is larger, because $P$ often says what $Q$ thinks rare. The library takes a table with a
# model in each row, and compares every row with every other.

# %% tags=["lesson"]
both = pd.DataFrame([p, q], ["P", "Q"])
assert np.allclose(language.kl(both, both), [[0, forward], [backward, 0]])
assert np.isclose(language.symmetric_kl(both).loc["P", "Q"], forward + backward)

# %% [markdown] tags=["lesson"]
# The review misprints the formula with a ratio of logarithms, $\log P(t) / \log Q(t)$. Always try a
# formula on a case whose answer you know. A model cannot differ from itself, yet:

# %% tags=["lesson"]
print(f"By the misprint, P is {sum(p * np.log(p) / np.log(p)):.1f} away from itself")

# %% [markdown]
# ## The terms that define each party
#
# The divergence is a sum over terms, so we can ask which terms add most to a group's divergence
# from the corpus. Livne and others found "education" for Democrats, "spending" for Republicans and
# "Barney Frank" for the Tea Party.
#
# One tireless member can put a slogan on such a list. To check for that, `language_terms.csv` says
# how many members use each term.

# %%
terms = language.defining_terms(models, groups)
caption = "The terms that add most to each group's divergence from the corpus."
work.table("language_terms", terms, caption, show=False)
work.figure("language_terms", plots.terms(terms, list(groups), work.font), caption)

# %% [markdown]
# ## Who speaks with one voice?
#
# A group is *cohesive* if its members sound alike, so that the mean divergence between two of them
# is small. Small compared with what? The last row gives the mean for any two candidates. Livne and
# others found the Tea Party the most cohesive, and the Democrats the least.
#
# Here and below, brackets hold a *95% interval*. With other candidates of the same kind the result
# would have come out a little differently, and the interval shows how far it may be off by such
# luck.

# %%
cohesion = language.cohesion(own_models, groups)
cohesion["median_documents"] = [written[m].median() for m in [*groups.values(), writers.index]]
work.table("language_cohesion", cohesion, "Mean symmetric divergence between two members.")

# %% [markdown]
# Read that table with its last column in mind. A model made from few documents misses many terms,
# and so looks far from every other. A quiet group can seem divided for that reason alone.
#
# A *correlation* shows how much this matters. It runs from +1, when two numbers rise together,
# through 0, to -1, when one falls as the other rises. A *rank* correlation looks only at their
# order. Near -1, the divergence mostly measures who wrote little.

# %%
from_corpus = language.kl(own_models, models.corpus())["corpus"]
r = from_corpus.corr(written, "spearman")
work.say(f"Number of documents and divergence from the corpus have a rank correlation of {r:.2f}.")

# %% [markdown]
# ## A scale from one party to the other
#
# Take a candidate's divergence from the first major party, and subtract their divergence from the
# second. The result is negative for those who sound like the first party, and positive for those
# who sound like the second.
#
# For this, the parties' models leave out everyone in the candidate's *race*, the contest for one
# seat. The candidate's own documents would pull them toward their own party. An opponent's, full of
# the same places and names, would pull them away from it.

# %%
majors = {party: groups[party] for party in parties}
from_parties = language.from_parties(models, majors, writers["race"])
position = language.scale(from_parties)

# %% [markdown]
# *Accuracy* is the share of candidates whom the scale puts on their own party's side. A score means
# little without a *baseline*, a rule so simple that any method ought to beat it. Here that rule is
# to name the larger party every time.

# %%
sides = language.sides(position, writers["party"], parties)
work.table("language_sides", sides, f"Telling {parties[0]} from {parties[1]} candidates.")

# %% [markdown] tags=["lesson"]
# ### The tempting mistake
#
# It would be simpler to build each party's model once, from all its members. To see the cost, we
# deal some candidates at random into two made-up parties, about which language can know nothing. An
# honest scale should place about half of them rightly.

# %% tags=["lesson"]
dealt = writers.sample(min(len(writers), 60), random_state=0).index
made_up = {"heads": dealt[::2], "tails": dealt[1::2]}
left_in = language.kl(own_models.loc[dealt], models.groups(made_up))
left_out = language.from_parties(models, made_up, writers["race"]).loc[dealt]

# %% tags=["lesson"]
is_tails = dealt.isin(made_up["tails"])
for name, divergence in {"left in": left_in, "left out": left_out}.items():
    print(f"Own race {name}: {np.mean((language.scale(divergence) > 0) == is_tails):.0%} right")

# %% [markdown] tags=["lesson"]
# A model that has seen a candidate's documents recognises their pet terms. It then seems to detect
# a party even where none exists.

# %% [markdown]
# ### Does the scale measure ideology?
#
# To find out, we need a score from left to right that owes nothing to the posts. For members of the
# US Congress there is DW-NOMINATE, which comes from their votes on bills. The table gives the
# correlation *r* with such an outside score.
#
# Party alone says much about ideology, so it is the baseline. The harder test is *within* a party:
# can language tell its moderates from its radicals?

# %%
ideology = language.against_ideology(position, writers, parties)
if len(ideology):
    work.table("language_ideology", ideology, "Correlation with the outside score of ideology.")
    figure = plots.scale(position, writers["ideology"], groups, work.font)
    work.figure("language_ideology", figure, "The language scale against the outside score.")
else:
    work.say("The scale cannot be tested against ideology here: too few candidates have a score.")

# %% [markdown]
# ## The graph
#
# A *tie* runs from one candidate to another whom they follow, and the candidates with their ties
# form a *graph*. Where follows are unknown, a study may supply mentions instead, which also join
# opponents.

# %%
follows = None
if settings.follows:
    follows = language.read_follows(settings.follows.path(), candidates.index)
else:
    work.say("Skipped: the study file names no graph under “candidates.follows”.")

# %% [markdown]
# A group's *density* is the share of its possible ties that exist. Three people can have six ties,
# since each may follow both others. If they have three, their density is one half. Small groups are
# dense more easily, since each member has fewer others to follow. Livne and others found the
# Republicans denser than the Democrats.

# %%
all_members = language.groups_of(candidates, parties)
if follows:
    density = language.density(follows, all_members)
    work.table("language_density", density, f"Density of ties ({settings.ties}).")

# %% [markdown]
# In the drawing, each tie pulls two candidates together like a spring, and larger dots receive more
# ties. The springs know nothing of party, so any split by colour comes from the ties alone. We draw
# the largest part of the graph that hangs together, and of thousands only the best connected.

# %%
if follows:
    places = network.layout(follows, study.seed)
    caption = f"The graph of {settings.ties} among {len(places):,} of {len(follows):,} candidates."
    work.figure("language_graph", plots.graph(follows, places, all_members, work.font), caption)

# %% [markdown]
# ### Do neighbours sound alike?
#
# The *network distance* of two candidates is the fewest steps from one to the other, along ties in
# either direction. A friend is one step away, and a friend's friend two. Livne and others found
# that the divergence grows with this distance. Where candidates number thousands, a random sample
# of them stands in for all.

# %%
if follows:
    compared = network.sample(writers.index, study.seed)
    between = language.symmetric_kl(own_models.loc[compared])
    steps = network.steps(follows, compared)

# %%
if follows:
    distance = language.by_distance(between, steps)
    caption = "Mean symmetric divergence of two candidates, by their distance in the graph."
    work.table("language_distance", distance, caption, show=False)
    work.figure("language_distance", plots.distance(distance, work.font), caption)

# %% [markdown]
# Party alone could cause such a pattern, if colleagues both follow each other and sound alike. So
# we also look inside each group. Where the interval of *r* includes zero, we cannot say that ties
# and language are related.

# %%
if follows:
    related = language.distance_correlations(between, steps, groups)
    work.table("language_distance_r", related, "Correlation of divergence with network distance.")

# %% [markdown]
# ## Who wins?
#
# To predict a win, we describe each candidate by numbers, called *variables*. Three families of
# them need no graph.
#
# - **Background** is known without any post: the party, being the *incumbent*, who holds the seat
#   now, and *same party*, which says that the candidate's party holds it.
# - **Content** is the divergence from the corpus, and from the candidate's own party.
# - **Activity** counts posts, reposts, replies, hashtags, mentions, links and followers.

# %%
families = {"background": winners.background(candidates, parties)}
families["content"] = winners.content(from_corpus, from_parties, candidates["party"])
families["activity"] = winners.activity(posts, candidates)

# %% [markdown]
# The fourth family, **structure**, says how central the candidate is in the graph.
#
# - *In-degree* counts the ties that come in, and *out-degree* those that go out.
# - *Closeness* is high if it takes few steps to reach the candidate (in), to reach the others from
#   them (out), or to do so when direction is ignored (both ways).
# - *PageRank* is high for those who are followed by the well followed.
# - *HITS* gives two scores. A good *hub* follows good *authorities*, and a good authority is
#   followed by good hubs.

# %%
if follows:
    families["structure"] = network.centrality(follows, study.seed)
variables = pd.concat([*families.values(), position], axis=1)
work.save("language_candidates", variables.rename_axis("author"), csv=True)

# %% [markdown]
# A *logistic regression* multiplies each variable by a *weight*, adds them up, and turns the sum
# into a chance of winning. It learns the weights from candidates whose outcome it is told. Ours is
# *penalised*: it pulls the weights toward zero, which steadies them when candidates are few.
#
# A fair test uses outcomes that the regression was not told. We deal the races into ten *folds*,
# and predict each fold from the other nine. Opponents share a fold, since one's win gives away the
# other's defeat. Only the major parties take part, as minor candidates lose too predictably.

# %%
contenders = winners.contenders(candidates, parties)
if refusal := winners.why_not(contenders):
    work.say(f"Who wins cannot be tested here: {refusal}")
else:
    table = winners.compare(families, contenders, study.seed)

# %% [markdown]
# First comes each variable alone, the best at the top. A positive weight means that more of it goes
# with winning. The variables are put on one scale first, so their weights can be compared. The
# *Brier score* judges the chances themselves. To give a winner 0.8 is to miss by 0.2, and the score
# is the mean square of such misses. Lower is better, and always saying "fifty-fifty" scores 0.25.

# %%
if not refusal:
    alone = table[table["kind"] != "combined"].sort_values("brier", kind="stable")
    shown = ["model", "kind", "accuracy", "brier", "weight"]
    work.table("language_variables", alone, "Each variable alone, on held-out races.", shown)

# %% [markdown]
# A variable can do well alone just because incumbents have more of it. The real question is what
# it adds to the background. The *gain* is that change in accuracy, on the same candidates. It can
# be negative, since useless variables give the regression more noise to learn.

# %%
if not refusal:
    combined = table[table["kind"].isin(["baseline", "combined"])].drop(columns=["kind", "weight"])
    caption = "The background with and without the other variables, on held-out races."
    work.table("language_winners", combined, caption)
    work.figure("language_winners", plots.winners(combined, work.font), caption)

# %% [markdown]
# For Livne and others, content and structure did add to the background.

# %%
printed = pd.DataFrame({"model": ["background", winners.FULL], "accuracy": [0.815, 0.88]})
work.quote(printed, "Livne and others' values, for their own candidates of 2010.")

# %% [markdown]
# ## The result
#
# We can now answer the opening question for this study.

# %%
guessed, placed = sides["accuracy"]
finding = f"Language puts {placed:.0%} of candidates on their own party's side"
finding += f" (naming the larger party: {guessed:.0%})."
work.finding(finding if refusal else f"{finding} {winners.summary(table, contenders)}")

# %% [markdown]
# ## What this does not show
#
# **Nothing here says that posting or following wins votes.** Likely winners attract followers, and
# a graph or a follower count collected after the election already reflects its result. The folds
# also test on the election that they learn from, so this explains one election and forecasts none.
#
# With few races the intervals are wide, and the best of many single variables owes part of its
# score to luck. A divergence mixes opinion with place names, slogans and the sheer amount of text.

# %% [markdown] tags=["lesson"]
# ## On real tweets
#
# The tweets of the members of Congress up to 2015 test the scale against DW-NOMINATE. Does the
# scale beat party alone? And how much of its correlation is left within each party?

# %% tags=["lesson"]
from tweetvote.lessons import check, on_real_data

on_real_data("congress2015", "language_ideology", "Language against roll-call votes.")

# %% [markdown] tags=["lesson"]
# Members are all winners, so who wins is tested on the Senate candidates of 2022. Their only known
# ties are mentions and retweets. Does any gain lie above zero?

# %% tags=["lesson"]
on_real_data("senate2022", "language_winners", "Predicting who won.")

# %% [markdown] tags=["lesson"]
# ## Exercises
#
# **1.** Two candidates use two terms, with the probabilities (0.8, 0.2) and (0.4, 0.6). What is
# their symmetric divergence, in nats?

# %% tags=["lesson", "solution"]
p, q = np.array([0.8, 0.2]), np.array([0.4, 0.6])
answer = sum(p * np.log(p / q)) + sum(q * np.log(q / p))

# %% tags=["lesson"]
check(answer, 0.72)

# %% [markdown] tags=["lesson"]
# **2.** Go back to the four posts in `tiny`, with single words only. What is KL(Ann ∥ Bob) if the
# smoothing is 0.1? Put that in `answer`. Then compare it with the value for `example`, and find the
# word that makes it move.

# %% tags=["lesson", "solution"]
smoother = language.LanguageModels(tiny, Tokenizer(), smoothing=0.1, pairs=False).candidates()
answer = language.kl(smoother, smoother).loc["ann", "bob"]  # "school" surprises Bob less now

# %% tags=["lesson"]
check(answer, 1.97)

# %% [markdown] tags=["lesson"]
# **3.** A party has 100 candidates with 495 ties among them. Its faction has 10, with 27 ties. How
# many times denser is the faction?

# %% tags=["lesson", "solution"]
answer = (27 / (10 * 9)) / (495 / (100 * 99))

# %% tags=["lesson"]
check(answer, 6)

# %% [markdown] tags=["lesson"]
# Next: [11 District forecast](11_district_forecast.ipynb).
