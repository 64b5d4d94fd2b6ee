import tracemalloc
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tweetvote.companions import language, network


def random_graph(seed, n=30, p=0.08):
    return nx.fast_gnp_random_graph(n, p, seed, directed=True)


@pytest.mark.parametrize("seed", range(3))
def test_centrality_matches_networkx(seed):
    graph = random_graph(seed)
    hub, authority = nx.hits(graph)
    expected = {
        "in-degree": dict(graph.in_degree),
        "out-degree": dict(graph.out_degree),
        "closeness in": nx.closeness_centrality(graph),
        "closeness out": nx.closeness_centrality(graph.reverse()),
        "closeness both ways": nx.closeness_centrality(graph.to_undirected()),
        "HITS authority": authority,
        "HITS hub": hub,
    }
    found = network.centrality(graph)
    assert np.allclose(found[list(expected)], pd.DataFrame(expected), atol=1e-6)
    assert np.allclose(found["PageRank"] @ nx.google_matrix(graph), found["PageRank"])


def test_equal_parts_share_their_authority():
    follows = nx.empty_graph(5, nx.DiGraph)
    follows.add_edges_from([(0, 1), (2, 3)])
    assert network.centrality(follows)["HITS authority"].tolist() == [0, 0.5, 0, 0.5, 0]


def test_the_layout_repeats_and_holds_the_largest_part():
    graph = random_graph(0, p=0.03)
    places = network.layout(graph, 1)
    assert set(places.index) == max(nx.weakly_connected_components(graph), key=len)
    pd.testing.assert_frame_equal(places, network.layout(graph, 1))


def test_density_and_its_jackknife_match_dropping_each_node():
    graph = random_graph(1, p=0.3)
    table = language.density(graph, {"few": pd.Index(range(12))})
    rest = [nx.density(graph.subgraph(set(range(12)) - {node})) for node in range(12)]
    margin = stats.t.ppf(0.975, 11) * np.sqrt(11 * np.var(rest))
    density = nx.density(graph.subgraph(range(12)))
    assert np.allclose(table.loc["few"], [12, density, density - margin, density + margin])
    assert table.loc["All candidates", "density"] == pytest.approx(nx.density(graph))


def test_cohesion_and_its_jackknife_match_listing_every_pair():
    p = np.random.default_rng(0).dirichlet(np.ones(6), 9)

    def mean(rows):
        return 2 * np.mean([stats.entropy(p[a], p[b]) for a, b in permutations(rows, 2)])

    table = language.cohesion(pd.DataFrame(p), {"few": pd.Index(range(2, 9))})
    rest = [mean(set(range(2, 9)) - {row}) for row in range(2, 9)]
    few, margin = mean(range(2, 9)), stats.t.ppf(0.975, 6) * np.sqrt(6 * np.var(rest))
    assert np.allclose(table.loc["few"], [7, few, few - margin, few + margin])
    assert table.loc["All candidates", "divergence"] == pytest.approx(mean(range(9)))


def test_intervals_cover_the_truth_although_pairs_share_candidates():
    rng, covered = np.random.default_rng(0), []
    truth = 2 * 4 / (5 * 3)  # 2 (k - 1) / (k a), for two draws from a Dirichlet of k equal a
    for _ in range(200):
        row = language.cohesion(pd.DataFrame(rng.dirichlet([3] * 5, 40)), {}).iloc[0]
        covered.append(row["divergence_low"] < truth < row["divergence_high"])
    assert 0.9 < np.mean(covered) < 0.99


def test_a_sample_stands_in_for_too_many_candidates(monkeypatch):
    graph = random_graph(0, 300, 0.02)
    everyone = pd.Index(graph)
    exact, all_steps = network.centrality(graph), network.steps(graph, everyone)
    assert network.sample(everyone).equals(everyone)
    monkeypatch.setattr(network, "MAX_CANDIDATES", 100)
    assert (network.centrality(graph) / exact - 1).abs().mean().max() < 0.03
    some = network.sample(everyone)
    steps = network.steps(graph, some)
    assert steps.shape == (100, 100) and steps.equals(all_steps.loc[some, some])
    table = language.distance_correlations(steps, steps, {"unseen": everyone.difference(some)})
    assert table["r"].tolist() == pytest.approx([1, np.nan], nan_ok=True)
    drawn = network.layout(graph).index
    assert len(drawn) <= 100 and exact["in-degree"][drawn].mean() > exact["in-degree"].mean()


def test_memory_grows_with_the_candidates_and_not_with_their_pairs(monkeypatch):
    def peak(n):
        graph, models = random_graph(0, n, 3 / n), pd.DataFrame(np.full((n, 4), 0.25))
        tracemalloc.start()
        network.centrality(graph), network.layout(graph)
        network.steps(graph, network.sample(models.index))
        language.density(graph, {}), language.cohesion(models, {})
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    monkeypatch.setattr(network, "MAX_CANDIDATES", 20)
    assert peak(2000) < 6 * peak(500)


def test_content_against_network_distance_on_a_path():
    graph = nx.path_graph(6, nx.DiGraph)
    graph.add_node(6)
    steps = network.steps(graph, pd.Index(graph))
    divergence = pd.DataFrame(np.subtract.outer(range(7), range(7)) ** 2.0)
    table = language.by_distance(divergence, steps)
    assert table["pairs"].to_dict() == {"1": 5, "2": 4, "3": 3, "4 or more": 3, "no path": 6}
    assert np.allclose(table["divergence"], [1, 4, 9, 19, 91 / 6])

    apart = np.repeat([1, 2, 3, 4, 5], [5, 4, 3, 2, 1])
    found = language.distance_correlations(divergence, steps, {"one tie": pd.Index([0, 1, 6])})
    assert found.loc["All candidates", "r"] == pytest.approx(stats.pearsonr(apart, apart**2)[0])
    assert np.isnan(found.loc["one tie", "r"])
