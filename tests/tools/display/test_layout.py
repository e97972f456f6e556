import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from fuseflow.tools.display.layout import MAX_ROW, arrange


@st.composite
def graphs(draw):
    sizes = draw(st.lists(st.tuples(st.integers(10, 200), st.integers(10, 90)), min_size=2, max_size=20))
    pairs = list(itertools.permutations(range(len(sizes)), 2))
    return sizes, draw(st.lists(st.sampled_from(pairs), unique=True, max_size=40))


@settings(max_examples=60, deadline=None)
@given(graphs())
def test_nothing_overlaps_a_box_even_with_cycles(graph):
    sizes, edges = graph
    layout = arrange(sizes, edges)
    lanes = {stop for route in layout.routes for stop in route[1:-1]}
    for i, (at, (width, height)) in enumerate(zip(layout.places, sizes)):
        assert -1 <= at.x - width / 2 <= layout.width - width and 0 <= at.top <= layout.height - height
        others = [*zip(layout.places[:i], sizes), *((lane, (0, 0)) for lane in lanes)]
        for other, (other_width, _) in others:
            beside = abs(at.x - other.x) > (width + other_width) / 2
            assert beside or other.top >= at.top + height or other.bottom <= at.top
    for (a, b), route in zip(edges, layout.routes):
        assert {route[0], route[-1]} == {layout.places[a], layout.places[b]}


@settings(max_examples=60, deadline=None)
@given(graphs())
def test_every_edge_of_an_acyclic_graph_points_down(graph):
    sizes, edges = graph
    edges = [(a, b) for a, b in edges if a > b]
    places = arrange(sizes, edges).places
    assert all(places[a].bottom < places[b].top for a, b in edges)


def test_a_chain_is_straight_though_each_link_has_a_second_input():
    edges = [(i, i + 1) for i in range(9)] + [(10 + i, i) for i in range(10)]
    places = arrange([(100, 40)] * 20, edges).places
    assert len({place.x for place in places[:10]}) == 1


def test_edges_that_need_not_cross_do_not():
    a, b, c, d = arrange([(50, 20)] * 4, [(0, 3), (1, 2)]).places
    assert (a.x < b.x) == (d.x < c.x)


def test_many_inputs_or_users_of_one_box_take_several_rows():
    for edges in [(i, 40) for i in range(40)], [(40, i) for i in range(40)]:
        tops = [place.top for place in arrange([(100, 40)] * 41, edges).places]
        assert max(map(tops.count, tops)) <= MAX_ROW
