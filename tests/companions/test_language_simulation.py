from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tweetvote.companions import language, network
from tweetvote.datasets import demo_candidates
from tweetvote.plots import language as draw
from tweetvote.plots import render
from tweetvote.posts import read_posts
from tweetvote.tokens import Tokenizer

PARTIES, FACTION = ["Democrat", "Republican"], "Frontier Caucus (faction)"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("candidates")
    demo_candidates.build(folder, 0.6, 0)
    candidates = language.read_candidates(folder / "candidates.csv")
    pages = language.read_pages(folder / "pages.csv")
    documents = language.documents_of(read_posts(folder / "posts.parquet"), pages, 10)
    models = language.LanguageModels(documents, Tokenizer())
    writers = candidates.loc[models.authors]
    groups = language.groups_of(writers, PARTIES)
    divergence = language.from_parties(models, groups, writers["race"])
    return SimpleNamespace(
        candidates=candidates,
        writers=writers,
        models=models,
        groups=groups,
        position=language.scale(divergence),
        follows=language.read_follows(folder / "follows.csv", candidates.index),
        truth=pd.read_csv(folder / "truth.csv", index_col="author"),
    )


def test_every_race_has_one_winner_and_one_holder(demo):
    assert demo.candidates.groupby("race")[["won", "same_party"]].sum().eq(1).all(axis=None)


def test_the_seed_fixes_every_file(tmp_path):
    def files(name, seed):
        (tmp_path / name).mkdir()
        demo_candidates.build(tmp_path / name, 0.2, seed)
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    assert files("first", 1) == files("again", 1) != files("other", 2)


def test_the_scale_finds_the_planted_ideology_also_within_parties(demo):
    known = demo.writers.assign(ideology=demo.truth["ideology"])
    table = language.against_ideology(demo.position, known, PARTIES)
    assert table["among"].tolist() == ["Both parties", "Both parties", *PARTIES]
    assert (table["r_low"] > 0.2).all()
    democrats = known["ideology"][demo.groups["Democrat"]]
    assert table["r"][2] == pytest.approx(democrats.corr(demo.position))
    sides = language.sides(demo.position, known["party"], PARTIES)
    assert (
        sides.loc["language scale", "accuracy_low"] > sides.loc["the larger party", "accuracy_high"]
    )
    assert language.against_ideology(demo.position, known.assign(ideology=np.nan), PARTIES).empty


def test_the_planted_faction_is_the_most_cohesive_and_the_densest(demo):
    groups = {name: demo.groups[name] for name in [*PARTIES, FACTION]}
    cohesion = language.cohesion(demo.models.candidates(), groups)
    density = language.density(demo.follows, groups)
    assert cohesion["divergence"].idxmin() == density["density"].idxmax() == FACTION
    assert cohesion["divergence"].idxmax() == density["density"].idxmin() == "All candidates"


def test_ties_coming_in_reveal_the_planted_quality(demo):
    related = network.centrality(demo.follows).corrwith(demo.truth["quality"])
    assert related["in-degree"] > 0.3 > abs(related["out-degree"])


def test_figures_draw_each_candidate_once_and_keep_text_as_text(demo):
    groups = {r"$\left$": demo.groups["Democrat"], "right": demo.groups["Republican"]}
    groups |= {"wing": demo.groups[FACTION]}
    places = network.layout(demo.follows)
    graph = draw.graph(demo.follows, places, groups)
    assert sum(len(dots.get_offsets()) for dots in graph.axes[0].collections[1:]) == len(places)
    terms = draw.terms(language.defining_terms(demo.models, groups), list(groups))
    assert [axes.get_title() for axes in terms.axes] == list(groups)
    for figure in (graph, terms, draw.scale(demo.position, demo.truth["ideology"], groups)):
        assert render(figure, "png").startswith(b"\x89PNG")
