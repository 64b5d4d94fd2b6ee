import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tweetvote.companions import language, network


def random_graph(seed, n=30, p=0.08):
    graph = nx.gnp_random_graph(n, p, seed, directed=True)
    return graph, nx.to_pandas_adjacency(graph).astype(bool)


@pytest.mark.parametrize("seed", range(3))
def test_centrality_matches_networkx(seed):
    graph, follows = random_graph(seed)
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
    found = network.centrality(follows)
    assert np.allclose(found[list(expected)], pd.DataFrame(expected), atol=1e-6)
    assert np.allclose(found["PageRank"] @ nx.google_matrix(graph), found["PageRank"])


def test_equal_parts_share_their_authority():
    follows = pd.DataFrame(False, range(5), range(5))
    follows.loc[0, 1] = follows.loc[2, 3] = True
    assert network.centrality(follows)["HITS authority"].tolist() == [0, 0.5, 0, 0.5, 0]


def test_the_layout_repeats_and_holds_the_largest_part():
    graph, follows = random_graph(0, p=0.03)
    places = network.layout(follows, 1)
    assert set(places.index) == max(nx.weakly_connected_components(graph), key=len)
    pd.testing.assert_frame_equal(places, network.layout(follows, 1))


def test_density_and_its_jackknife_match_dropping_each_node():
    graph, follows = random_graph(1, p=0.3)
    table = language.by_group(follows, {"few": pd.Index(range(12))}, "density", highest=1)
    rest = [nx.density(graph.subgraph(set(range(12)) - {node})) for node in range(12)]
    margin = stats.t.ppf(0.975, 11) * np.sqrt(11 * np.var(rest))
    density = nx.density(graph.subgraph(range(12)))
    assert np.allclose(table.loc["few"], [12, density, density - margin, density + margin])
    assert table.loc["All candidates", "density"] == pytest.approx(nx.density(graph))


def test_intervals_cover_the_truth_although_pairs_share_candidates():
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        own = rng.normal(5, 1, 25)
        row = language.by_group(pd.DataFrame(own[:, None] + own), {}, "mean").iloc[0]
        covered.append(row["mean_low"] < 10 < row["mean_high"])
    assert 0.9 < np.mean(covered) < 0.99


def test_content_against_network_distance_on_a_path():
    graph = nx.path_graph(6, nx.DiGraph)
    graph.add_node(6)
    steps = network.steps(nx.to_pandas_adjacency(graph))
    divergence = pd.DataFrame(np.subtract.outer(range(7), range(7)) ** 2.0)
    table = language.by_distance(divergence, steps)
    assert table["pairs"].to_dict() == {"1": 5, "2": 4, "3": 3, "4 or more": 3, "no path": 6}
    assert np.allclose(table["divergence"], [1, 4, 9, 19, 91 / 6])

    apart = np.repeat([1, 2, 3, 4, 5], [5, 4, 3, 2, 1])
    found = language.distance_correlations(divergence, steps, {"one tie": pd.Index([0, 1, 6])})
    assert found.loc["All candidates", "r"] == pytest.approx(stats.pearsonr(apart, apart**2)[0])
    assert np.isnan(found.loc["one tie", "r"])
