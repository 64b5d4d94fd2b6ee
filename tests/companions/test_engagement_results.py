"""Scores, importances and effects, against other libraries and planted truth."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from statsmodels.formula.api import ols

from tweetvote.companions.engagement import effects, features, inputs, prediction
from tweetvote.companions.engagement.sentiment import score_sentiment
from tweetvote.datasets.demo_engagement import draw
from tweetvote.plots import engagement as plots
from tweetvote.plots import render


def campaign(scale, seed):
    simulation = draw(scale, seed)
    posts = simulation.posts.join(simulation.authors.set_index("author"), on="author")
    planted = simulation.effects.set_index("trait")
    terms = pd.concat({"content": simulation.traits[planted.index].astype(float)}, axis=1)
    return posts, terms, planted


def test_the_simulation_repeats_from_its_seed():
    assert draw(0.01, 1).posts.equals(draw(0.01, 1).posts)
    assert not draw(0.01, 1).posts.equals(draw(0.01, 2).posts)


def test_baselines_fall_back_on_everyones_mean():
    training = pd.DataFrame({"likes": [1.0, 3, 8]})
    means = prediction.author_means(training, pd.Series(list("aab")), pd.Series(list("bza")))
    assert means["likes"].tolist() == [8, 4, 2]
    past = pd.DataFrame({"past recent likes": [None, 7.0]})
    assert prediction.recent_means(past, training)["likes"].tolist() == [4, 7]


def test_r2_is_scikit_learns_and_its_interval_counts_authors():
    rng = np.random.default_rng(0)
    truth = pd.DataFrame(rng.normal(5, 1, (200, 2)), columns=features.TARGETS)
    guesses = {"near": truth + rng.normal(0, 0.5, (200, 2)), "far": truth + 0.9}
    table = prediction.compare(guesses, truth, pd.Series(range(200)), "near")
    near, far = (r2_score(truth, each, multioutput="raw_values") for each in guesses.values())
    assert table["r2"].tolist() == pytest.approx([*near, *far])
    assert table.loc["far", "lead"].tolist() == pytest.approx(near - far)
    assert (table["r2_low"] < table["r2"]).all() and (table["r2"] < table["r2_high"]).all()

    rows = np.arange(200).repeat(5)  # an author's repeated post is no new evidence
    copies = {name: each.iloc[rows] for name, each in guesses.items()}
    repeated = prediction.compare(copies, truth.iloc[rows], pd.Series(rows), "near")
    pd.testing.assert_frame_equal(repeated, table)
    assert prediction.compare(guesses, truth, pd.Series(["ann"] * 200), "near").r2_low.isna().all()


def test_the_overview_describes_each_side_of_the_split():
    days = pd.Series(pd.date_range("2016-01-01", periods=4))
    posts = pd.DataFrame({"author": list("aaab"), "reposts": [9, 1, 2, 4], "likes": [9, 3, 5, 9]})
    table = inputs.overview(posts[1:], days, pd.Series([False, True, True], [1, 2, 3]))
    assert table.loc["Later"].tolist() == [days[2].date(), days[3].date(), 2, 2, 3, 7]
    assert table.loc["Earlier", "posts"] == 1


def test_importance_is_twice_a_familys_share_of_the_variance():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(5000, 4)), columns=["noise", "past a", "past b", "hour"])
    y = pd.DataFrame({"likes": X @ [0, 1, 1, 1] + rng.normal(size=5000)})
    table = prediction.importance(LinearRegression().fit(X, y), X, y, pd.Series(X.index % 50), 0)
    assert table.index.unique("feature").tolist() == ["past", "hour", "noise"]
    assert table["loss"].tolist() == pytest.approx([1, 0.5, 0], abs=0.06)
    assert render(plots.importance(table), "png").startswith(b"\x89PNG")


def test_effects_agree_with_a_regression_on_dummies():
    posts, terms, _ = campaign(0.2, 0)
    terms, y = terms.iloc[:, :2], features.log_counts(posts)[["likes"]]
    ours = effects.estimate(posts, terms, y).query("party == 'Democrat'")
    data = pd.concat([posts[["author", "party"]], terms["content"], y], axis=1)
    data = data.assign(cell=posts["author"] + posts["time"].dt.strftime("/%m"))
    data = data.query("party == 'Democrat'")
    clusters = {"groups": data["author"].factorize()[0]}
    model = ols("likes ~ hashtag + mention + cell", data)
    fit = model.fit(cov_type="cluster", cov_kwds=clusters, use_t=True)
    assert ours["effect"].tolist() == pytest.approx(fit.params[ours["term"]].tolist())
    # Dummies nested in the clusters cost no degrees of freedom, but that fit charges for them.
    margin = fit.conf_int()[1] - fit.params
    margin *= np.sqrt(fit.df_resid / (len(data) - 2))
    assert (ours["effect_high"] - ours["effect"]).tolist() == pytest.approx(
        margin[ours["term"]].tolist()
    )


def test_intervals_cover_the_planted_effects():
    covered, errors = [], []
    for seed in range(5):
        posts, terms, planted = campaign(0.7, seed)
        table = effects.estimate(posts, terms, features.log_counts(posts))
        truth = np.array([planted.loc[row.term, row.party] for row in table.itertuples()])
        covered += list((table["effect_low"] < truth) & (truth < table["effect_high"]))
        errors += list(table["effect"] - truth)
    assert len(covered) == 5 * 2 * 2 * len(planted)
    assert 0.88 < np.mean(covered) < 0.99 and np.mean(np.abs(errors)) < 0.06


def test_planted_signs_are_found_from_the_texts():
    simulation = draw(1, 0)
    posts = simulation.posts.assign(is_repost=False).sample(frac=1, random_state=0)
    posts = inputs.counted_posts(posts, simulation.authors.set_index("author"))
    described = features.describe(posts, "America/New_York")
    described = described.assign(sentiment=score_sentiment(posts["text"]), area=None)
    table = effects.estimate(posts, effects.terms_of(described), features.log_counts(posts))
    likes = table.query("target == 'likes'").set_index(["term", "party"]).sort_index()
    assert (likes.loc[["Hashtag", "Saturday", "Sunday"], "effect_low"] > 0).all()
    assert (likes.loc[["Mention", "Reply"], "effect_high"] < 0).all()
    democrat, republican = likes.loc["Sentiment, +1"].itertuples()
    assert democrat.effect_high < 0 < republican.effect_low
    assert np.corrcoef(described["hashtags"], np.log1p(posts["likes"]))[0, 1] < 0  # if pooled
    figure = plots.effects(table.query("kind == 'content'"), effects.parties_of(posts))
    assert [text.get_text() for text in figure.legends[0].texts] == ["Democrat", "Republican"]


@pytest.mark.filterwarnings("error")
def test_terms_that_cannot_be_estimated_are_left_out():
    posts, terms, _ = campaign(0.2, 0)
    hashtag, link = terms["content", "hashtag"], terms["content", "link"]
    rare = hashtag * posts["author"].isin(["sim_member0", "sim_member1"])
    columns = {"a": link, "twin": link, "never": 0.0, "rare": rare, "fine": hashtag}
    terms, y = pd.concat({"content": pd.DataFrame(columns)}, axis=1), features.log_counts(posts)
    assert set(effects.estimate(posts, terms, y)["term"]) == {"fine"}
    assert effects.estimate(posts.assign(party=posts["author"]), terms, y).empty
