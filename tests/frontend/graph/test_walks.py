import random

import networkx as nx
import pytest
from python_process import output_of

from fuseflow.frontend.graph.walks import in_order, reachable


@pytest.mark.parametrize("seed", range(5))
def test_a_walk_finds_the_descendants_and_asks_of_each_once(seed):
    graph, asked = nx.gnp_random_graph(40, 0.04, seed, directed=True), []
    found = reachable([3, 7, 3], lambda node: asked.append(node) or graph[node])
    assert found == {3, 7} | nx.descendants(graph, 3) | nx.descendants(graph, 7)
    assert sorted(asked) == sorted(found)
    assert list(found)[:2] == [3, 7]


@pytest.mark.parametrize("seed", range(5))
def test_the_sort_keeps_the_given_order_where_edges_allow(seed):
    graph = nx.gnp_random_graph(40, 0.1, seed, directed=True)
    graph.remove_edges_from([(a, b) for a, b in graph.edges if a > b])
    items = random.Random(seed).sample(range(40), 40)
    assert in_order(items, graph.predecessors, str) == list(nx.lexicographical_topological_sort(graph, items.index))


def test_a_cycle_is_named():
    with pytest.raises(ValueError, match="'b' depends on it"):
        in_order("abc", {"a": "", "b": "c", "c": "b"}.get, str)


def test_a_long_chain_needs_no_recursion():
    def earlier(i):
        return [i - 1] if i else []

    assert in_order(list(reachable([5000], earlier)), earlier, str) == list(range(5001))


def test_an_ordinary_program_does_not_load_networkx(tmp_path):
    script = """
        import sys
        import fuseflow as tf
        x = tf.constant([1.0, 2.0], name="x")
        y = tf.map_fn(lambda each: tf.cond(each > 1, lambda: each * each, lambda: each), x)
        tf.identity(tf.gradients(y, x)[0], "slopes")
        graph_def = tf.get_default_graph().as_graph_def()
        print(tf.Session().run(tf.import_graph_def(graph_def, return_elements=["slopes:0"])[0]))
        print("networkx" in sys.modules)
    """
    assert output_of(tmp_path, "script.py", script=script) == ["[1. 4.]", "False"]
