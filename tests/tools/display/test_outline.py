import fuseflow as tf
from fuseflow.tools.display.outline import MAX_CHILDREN, Outline


def outline_of(graph):
    return Outline(graph.get_operations(), {}, {}, "")


def edges_of(scope):
    return {(a.label, b.label) for a, b in scope.edges}


def test_an_edge_belongs_to_the_scope_that_holds_both_ends(graph):
    x = tf.placeholder(tf.float32, name="x")
    with tf.name_scope("layer"):
        y = tf.tanh(tf.exp(x) * 2)
    tf.negative(y, "out")
    root = outline_of(graph).root
    layer = root.children[1]
    assert edges_of(root) == {("x", "layer"), ("layer", "out")}
    assert edges_of(layer) == {("Exp", "mul"), ("mul", "Tanh")}  # the 2 is part of its user
    assert [list(box.imports.values()) for box in layer.children] == [["x"], [], []]
    assert root.size == len(graph.get_operations())


def test_scopes_that_share_only_a_prefix_make_no_cycle(graph):
    x = tf.placeholder(tf.float32, name="x")
    with tf.name_scope("attention/in"):
        x = tf.exp(-x)
    x = tf.nn.softmax(x)
    with tf.name_scope("attention/out"):
        tf.exp(-x)
    expected = {("x", "attention/in"), ("attention/in", "Softmax"), ("Softmax", "attention/out")}
    assert edges_of(outline_of(graph).root) == expected


def test_data_flows_through_the_blocks_of_loops_and_branches(graph):
    x = tf.placeholder(tf.float32, [], "x")
    y = tf.while_loop(lambda x: x < 9, tf.exp, [x])
    tf.cond(y > 0, lambda: tf.sin(y), lambda: tf.cos(y))
    scopes = {box.label: box for box in outline_of(graph).root.children}
    assert ("Exp", "While") in edges_of(scopes["while"])
    assert {("Sin", "If"), ("Cos", "If")} <= edges_of(scopes["cond"])


def test_a_flat_graph_is_cut_into_runs_in_order(graph):
    x = tf.placeholder(tf.float32)
    for _ in range(1000):
        x = tf.exp(x)
    outline = outline_of(graph)
    assert max(len(box.children) for box in outline.boxes) <= MAX_CHILDREN
    assert [box.op for box in outline.boxes if box.op] == graph.get_operations()


def test_scopes_may_nest_deeper_than_python_recurses(graph):
    x = tf.placeholder(tf.float32)
    for depth in range(1, 1100):
        x = tf.exp(x, "a/" * depth + "b")
    assert outline_of(graph).root.size == 1100


def test_variables_stay_folded_unless_a_depth_is_given(model_ops):
    outline = Outline(model_ops, {}, {}, "")
    assert "hidden/kernel" not in {box.name for box in outline.unfolded(None, 1000)} >= {"hidden"}
    assert "hidden/kernel" in {box.name for box in outline.unfolded(2, 0)}
    assert outline.unfolded(0, 1000) == outline.unfolded(None, 0) == {outline.root}
