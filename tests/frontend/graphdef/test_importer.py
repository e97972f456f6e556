import tracemalloc

import numpy as np
import pytest
from google.protobuf import text_format
from graph_defs import const, graph_def
from helpers import run

import fuseflow as tf

F = tf.float32
X = ("x", "Placeholder", "", {"dtype": F})
DOUBLED = graph_def(("y", "Add", "x x", {"T": F}), X)


def test_names_get_a_scope_or_a_suffix():
    names = [tf.import_graph_def(DOUBLED, None, ["y:0"], scope)[0].name for scope in (None, None, "", "", "a")]
    assert names == ["import/y:0", "import_1/y:0", "y:0", "y_1:0", "a/y:0"]
    assert tf.constant(1, name="x").name == "x_2:0"


def test_input_map_and_return_elements():
    y, op = tf.import_graph_def(DOUBLED, {"x": tf.Variable(2.0)}, ["y:0", b"y"])
    assert (run(y), op) == (4, y.op)


def test_a_control_input_can_be_mapped():
    count = tf.Variable(0)
    nodes = graph_def(("wait", "NoOp", "", {}), const("c", 1), ("y", "Identity", "c ^wait", {}))
    [y] = tf.import_graph_def(nodes, {"^wait": count.assign_add(1).op}, ["y:0"])
    assert run([y, count]) == [1, 1]


@pytest.mark.parametrize(
    ("nodes", "options", "message"),
    [
        (DOUBLED, {"input_map": {"z:0": 1.0}}, r"not found in graph_def: \[z:0\]"),
        (DOUBLED, {"input_map": {"x:0": 1}}, "was passed int32 .* expected float32"),
        (DOUBLED, {"return_elements": ["z:0"]}, "'z:0' not found"),
        (graph_def(X, X), {}, "'x' is not unique"),
        (graph_def(("y", "Neg", "x", {})), {}, "has the input 'x', which is not a node"),
        (graph_def(X, ("y", "Neg", "x:1", {})), {}, "no tensor 'x:1'"),
        (graph_def(X, ("y", "Add", "x", {})), {}, "has 1 inputs where 2 are needed"),
        (graph_def(("a", "Neg", "b", {}), ("b", "Neg", "a", {})), {}, "cycle"),
        (graph_def(X, ("y", "MaxPool", "x", {})), {}, "lacks the attr 'ksize'"),
        (graph_def(X, ("y", "Pack", "x", {"axis": "first"})), {}, "wrong kind for the attr 'axis'"),
    ],
)
def test_faults_are_named(nodes, options, message):
    with pytest.raises(ValueError, match=message):
        tf.import_graph_def(nodes, **options)


def test_another_message_is_refused_with_advice():
    with pytest.raises(TypeError, match="import_meta_graph"):
        tf.import_graph_def(tf.MetaGraphDef())


def test_unsupported_ops_fail_only_the_runs_that_need_them(graph):
    lacking_type = tf.AttrValue(type=14)
    nodes = graph_def(
        X,
        ("a", "Mystery", "x", {"level": 3}),
        ("b", "Riddle", "a:1", {}),
        ("c", "Cast", "x", {"SrcT": F, "DstT": lacking_type}),
        ("d", "MatMul", "x x", {"T": F, "future": True}),
        ("y", "AddN", "b d", {"T": F, "N": 2}),
        ("z", "Neg", "x", {"T": F}),
    )
    tf.import_graph_def(nodes, name="")
    assert run("z:0", {"x:0": 1}) == -1
    assert run("y:0", {"b:0": 1, "d:0": 2}) == 3
    with pytest.raises(tf.errors.UnimplementedError, match=r"MatMul \(the attr 'future' .*\), Mystery, Riddle\."):
        run("y:0", {"x:0": 1})
    with pytest.raises(tf.errors.UnimplementedError, match="bfloat16"):
        run("c", {"x:0": 1})
    assert graph.as_graph_def().node[1:4] == nodes.node[1:4]


@pytest.mark.parametrize(("producer", "rank"), [(21, None), (22, 0)])
def test_an_empty_shape_once_meant_unknown(producer, rank):
    nodes = graph_def(("x", "Placeholder", "", {"dtype": F, "shape": tf.TensorShape([])}), producer=producer)
    assert tf.import_graph_def(nodes, None, ["x:0"])[0].shape.rank == rank


def test_a_constant_that_gave_a_shape_may_be_fed():
    tf.import_graph_def(graph_def(const("n", [2], np.int32), const("v", 1), ("y", "Fill", "n v", {})), name="")
    assert run("y:0", {"n:0": [3]}).shape == (3,)


def test_older_op_types():
    nodes = graph_def(
        const("v", [3, 1, 2]),
        const("zero", 0, np.int32),
        const("i", [2, 0], np.int32),
        ("joined", "Concat", "zero v v", {"N": 2}),
        ("picked", "Gather", "v i", {}),
        ("top", "TopK", "v", {"k": 2}),
        ("clipped", "ClipByValue", "v v v", {}),
    )
    got = run(tf.import_graph_def(nodes, None, ["joined:0", "picked:0", "top:1", "clipped:0"]))
    assert [x.tolist() for x in got] == [[3, 1, 2, 3, 1, 2], [2, 3], [0, 2], [3, 1, 2]]


def test_handles_with_one_shared_name_are_one_variable():
    handle = {"dtype": F, "shape": tf.TensorShape([]), "shared_name": "w"}
    nodes = graph_def(
        const("one", 1),
        ("w", "VarHandleOp", "", handle),
        ("again", "VarHandleOp", "", handle),
        ("set", "AssignVariableOp", "w one", {"dtype": F}),
        ("add", "AssignAddVariableOp", "again one ^set", {"dtype": F}),
        ("y", "ReadVariableOp", "w ^add", {"dtype": F}),
    )
    assert run(tf.import_graph_def(nodes, None, ["y:0"])) == [2]


def test_switch_and_merge_become_a_cond():
    nodes = graph_def(
        X,
        ("p", "Placeholder", "", {"dtype": tf.bool}),
        ("s", "Switch", "x p", {}),
        ("minus", "Neg", "s:1", {}),
        ("y", "Merge", "s minus", {"N": 2}),
        ("stray", "Merge", "x minus", {"N": 2}),
    )
    fetches = tf.import_graph_def(nodes, None, ["y:0", "y:1"], "")
    assert [run(fetches, {"x:0": 2, "p:0": p}) for p in (True, False)] == [[-2, 1], [2, 0]]
    with pytest.raises(tf.errors.UnimplementedError, match="do not have the form of a cond"):
        run("stray:0", {"x:0": 2, "p:0": True})


LIBRARY = """
function {
  signature {name: "halves" input_arg {name: "x" type: DT_FLOAT}
             output_arg {name: "low" type: DT_FLOAT} output_arg {name: "at" type: DT_INT32}}
  node_def {name: "top" op: "TopK" input: "x" attr {key: "k" value {placeholder: "count"}}}
  ret {key: "low" value: "top:values:0"} ret {key: "at" value: "top:indices:0"}
}
function {
  signature {name: "endless" input_arg {name: "x" type: DT_FLOAT} output_arg {name: "y" type: DT_FLOAT}}
  node_def {name: "call" op: "endless" input: "x"} ret {key: "y" value: "call:y:0"}
}
"""


def test_functions_are_inlined():
    nodes = graph_def(const("v", [3, 1, 5]), ("y", "halves", "v", {"count": 1}), ("z", "endless", "v", {}))
    text_format.Merge(LIBRARY, nodes.library)
    tf.import_graph_def(nodes, name="")
    assert run(["y:0", "y:1"]) == [5, 2]
    with pytest.raises(tf.errors.UnimplementedError, match="recursive"):
        run("z:0")


def test_an_imported_loop_can_be_differentiated():
    with tf.Graph().as_default() as source:
        x = tf.placeholder(F, [], "x")
        tf.identity(tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, y * x), [0, x])[1], "y")
    x = tf.constant(2.0)
    [y] = tf.import_graph_def(source.as_graph_def(), {"x:0": x}, ["y:0"])
    assert run(tf.gradients(y, x)) == [32]


def test_depth_needs_no_recursion():
    chain = [(f"n{i + 1}", "Neg", f"n{i}", {}) for i in range(3000)]
    [y] = tf.import_graph_def(graph_def(*chain[::-1], const("n0", 1)), None, ["n3000:0"])
    assert len(tf.graph_util.extract_sub_graph(y.graph.as_graph_def(), [y.op.name]).node) == 3001


def test_a_name_may_have_the_namespace_of_a_library():
    nodes = graph_def(X, ("Addons>Warp", "Addons>Warp", "x", {"T": F}), ("Addons>Warp/y", "Square", "x", {"T": F}))
    x, y = tf.import_graph_def(nodes, None, ["x:0", "Addons>Warp/y:0"])
    assert run([y, *tf.gradients(y, x)], {x: 3}) == [9, 6]
    with pytest.raises(tf.errors.UnimplementedError, match=r"does not support: Addons>Warp\."):
        run("import/Addons>Warp:0", {x: 3})


def test_any_output_of_an_unknown_op_fails_on_its_type(graph):
    tf.import_graph_def(graph_def(X, ("a", "Mystery", "x", {})), name="")
    for fetch in ("a:1", graph.get_tensor_by_name("a:2")):
        with pytest.raises(tf.errors.UnimplementedError, match=r"does not support: Mystery\."):
            run(fetch, {"x:0": 1})


def test_any_output_of_an_unknown_op_can_be_mapped():
    assert run(tf.import_graph_def(graph_def(("a", "Mystery", "", {})), {"a:1": 4.0}, ["a:1"])) == [4]


@pytest.mark.parametrize("dtype", [tf.int32, tf.int64])
def test_the_list_ops_of_current_tensorflow(dtype):
    nodes = graph_def(
        const("v", [1, 2, 3]),
        const("lengths", [1, 2], np.int64),
        const("shape", [-1], dtype.as_numpy_dtype),
        const("one", 1, np.int32),
        ("list", "TensorListSplit", "v shape lengths", {"element_dtype": F, "shape_type": dtype}),
        ("y", "TensorListGetItem", "list one shape", {"element_dtype": F, "Tshape": dtype}),
    )
    assert run(tf.import_graph_def(nodes, None, ["y:0"]))[0].tolist() == [2, 3]


def rows_of_unknown_length(x):
    return tf.map_fn(tf.sin, x)


def grown_then_reshaped(x):
    shapes = [tf.TensorShape([]), tf.TensorShape([None, None])]
    _, rows = tf.while_loop(lambda i, _: i < 2, lambda i, a: (i + 1, tf.concat([a, tf.sin(x)], 0)), [0, x[:0]], shapes)
    return tf.reshape(rows, [12])


@pytest.mark.parametrize("build", [rows_of_unknown_length, grown_then_reshaped])
def test_an_unsupported_op_in_a_loop_is_blamed_for_what_the_loop_does_not_give(build):
    with tf.Graph().as_default() as original:
        tf.identity(build(tf.placeholder(F, [None, None], "x")), "y")
    nodes = original.as_graph_def()
    next(node for node in nodes.node if node.op == "Sin").op = "Mystery"
    tf.import_graph_def(nodes, name="")
    with pytest.raises(tf.errors.UnimplementedError, match=r"does not support: Mystery\.") as raised:
        run("y:0", {"x:0": np.ones((2, 3))})
    assert raised.value.op.type == "Mystery"


def test_an_import_copies_the_weights_once():
    weights = np.arange(2**21, dtype=np.float32).reshape(2048, 1024)
    model = graph_def(
        const("w", weights), ("read", "Identity", "w", {}), ("y", "MatMul", "read read", {"transpose_a": True})
    )
    tf.import_graph_def(model)  # so that its modules are loaded
    tracemalloc.start()
    try:
        tf.import_graph_def(model)
        assert tracemalloc.get_traced_memory()[1] < 1.1 * weights.nbytes
    finally:
        tracemalloc.stop()
