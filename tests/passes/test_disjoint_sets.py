import random

import networkx as nx

from fuseflow.passes.disjoint_sets import DisjointSets


def test_the_sets_are_the_connected_components():
    rng, sets, graph = random.Random(0), DisjointSets(), nx.Graph()
    for _ in range(80):
        star = rng.sample(range(200), rng.randint(1, 3))
        sets.join(star[0], star[1:])
        nx.add_star(graph, star)
    assert sets.sets(int) == sorted(map(sorted, nx.connected_components(graph)))
