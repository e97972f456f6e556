import logging
import time

import numpy as np
import pytest
from recording import recorded_test

import fuseflow as tf
from fuseflow.api.tensorflow_modules import find_module

test_they_agree_with_tensorflow = recorded_test(__file__)

python = find_module("tensorflow.python")


def run(*arguments, **options):
    with tf.Session(**options) as session:
        return session.run(*arguments)


def test_every_raw_op_has_a_parameter_for_each_input_and_required_attr():
    from fuseflow.frontend.graph.registry import signature_of
    from fuseflow.frontend.graph.signatures import REQUIRED

    for op_type in dir(tf.raw_ops):
        signature, names = signature_of(op_type), list(getattr(tf.raw_ops, op_type).__signature__.parameters)
        required = {name for name, attr in signature.attrs.items() if attr.default is REQUIRED} - signature.derived
        assert len(names) > len(signature.inputs) and required <= set(names[len(signature.inputs) :]), op_type


def test_a_raw_op_names_what_is_wrong():
    with pytest.raises(TypeError, match="MatMul: missing a required argument: 'b'"):
        tf.raw_ops.MatMul(a=[[1.0]])
    with pytest.raises(TypeError, match="input 'y' of 'Add'"):
        tf.raw_ops.Add(x=tf.constant(1.0), y=tf.constant(1))
    with pytest.raises(TypeError, match="argument 'padding' of MaxPool"):
        tf.raw_ops.MaxPool(input=np.ones([1, 2, 2, 1], "f"), ksize=[1] * 4, strides=[1] * 4, padding=1)
    with pytest.raises(AttributeError, match="fuseflow lacks tf.raw_ops.TPUReplicate"):
        _ = tf.raw_ops.TPUReplicate


def test_the_side_of_a_switch_that_is_not_taken_has_no_value():
    ops = python.ops.control_flow_ops
    off, on = ops.switch(1.0, tf.placeholder_with_default(True, []))
    for dead in (off + 1, ops.merge([off, off * 2]).output):
        with pytest.raises(tf.errors.InvalidArgumentError, match="not taken"):
            run(dead)
    with pytest.raises(NotImplementedError, match="between a switch and a merge"):
        ops.merge([off, tf.cond(on > 0, lambda: on, lambda: -on)])


def test_a_function_runs_its_stateful_ops():
    count = tf.Variable(0, use_resource=True)
    bump = python.framework.function.Defun(tf.int32)(lambda x: (count.assign_add(x), x)[1])
    with tf.Session() as session:
        session.run(count.initializer)
        assert session.run(bump(2)) == session.run(count) == 2
    with pytest.raises(TypeError, match="wrong type"):
        bump(tf.constant(1.0))


def test_a_reduction_gives_each_device_the_whole():
    towers = []
    for i in range(2):
        with tf.device(f"/cpu:{i}"):
            towers.append(tf.constant([i + 2.0, 1.0]))
    sums, products = python.ops.nccl_ops.all_sum(towers), python.ops.nccl_ops.all_prod(towers)
    assert [x.device for x in sums] == [x.device for x in towers]
    results = run([*sums, products[1], tf.gradients(sums, towers)[0]], config=tf.ConfigProto(device_count={"CPU": 2}))
    np.testing.assert_equal(results, [[5, 2], [5, 2], [6, 1], [2, 2]])
    with pytest.raises(ValueError, match="have a device"):
        python.ops.nccl_ops.all_sum([tf.constant(1.0)])


def test_a_session_takes_a_registered_class():
    class Squared:
        tensor = tf.placeholder_with_default(3.0, [])

    register = python.client.session.register_session_run_conversion_functions
    register(Squared, lambda x: ([x.tensor], lambda values: values[0] ** 2), lambda x, value: [(x.tensor, value**0.5)])
    x = Squared()
    assert run({"x": x}) == {"x": 9} and run([x, x.tensor], {x: 16}) == [16, 4]
    with pytest.raises(ValueError, match="already"):
        register(Squared, None)


def test_a_fetch_handler_asks_for_each_tensor_once():
    a, b, op = tf.constant(1), tf.constant(2), tf.no_op()
    handler = python.client.session._FetchHandler(a.graph, {"x": [a, a.name], "y": (op, b)}, {})
    assert (handler.fetches(), handler.targets()) == ([a, b], [op])
    assert handler.build_results(None, [1, 2]) == {"x": [1, 1], "y": (None, 2)}


def test_a_hooked_session_runs_only_the_hooks_of_a_step():
    class Hook(tf.train.SessionRunHook):
        begin = end = None

        def before_run(self, context):
            return tf.train.SessionRunArgs(x * 2)

        def after_run(self, context, values):
            if values.results == 6:
                context.request_stop()

    x = tf.constant(3)
    session = python.training.monitored_session._HookedSession(tf.Session(), [Hook()])
    assert not session.should_stop() and session.run(x) == 3 and session.should_stop()
    session.close()


def test_a_deprecated_argument_warns_once_unless_silenced(caplog):
    deprecation = python.util.deprecation
    function = deprecation.deprecated_args(None, "Use b.", "a")(lambda a=1, b=2: a + b)
    with caplog.at_level(logging.WARNING, "tensorflow"):
        with deprecation.silence():
            function(5)
        assert function(b=3) == 4 and not caplog.messages
        assert function(5) == function(a=5) == 7
    assert len(caplog.messages) == 1 and "(a=)" in caplog.messages[0]


def test_each_call_of_a_py_function_in_a_loop_has_its_gradient():
    x = tf.constant(2.0)

    def body(i, y):
        return i + 1, tf.reshape(tf.py_function(tf.square, [y], tf.float32), [])

    assert run(tf.gradients(tf.while_loop(lambda i, y: i < 2, body, [0, x])[1], x)) == [32]


def test_a_timestamp_is_taken_in_each_run():
    now = tf.timestamp()
    with tf.Session() as session:
        for _ in range(2):
            assert time.time() <= session.run(now) <= time.time()


def test_memory_is_within_its_limit():
    stats = tf.contrib.memory_stats
    assert 2**20 < run(stats.MaxBytesInUse()) < run(stats.BytesLimit())


def test_files_are_read_and_written_whole(tmp_path):
    file_io, path = python.lib.io.file_io, str(tmp_path / "a")
    file_io.atomic_write_string_to_file(path, "é")
    assert file_io.read_file_to_string(path) == file_io.FileIO(path, "r").read() == "é"
    with pytest.raises(tf.errors.AlreadyExistsError):
        file_io.atomic_write_string_to_file(path, "", overwrite=False)


@pytest.mark.parametrize("source", ["graph", "saver", "meta", "saved_model"])
def test_a_frozen_and_optimized_model_gives_the_same(source, tmp_path, capsys):
    x = tf.placeholder(tf.float32, [None, 4, 4, 2], "x")
    y = tf.layers.batch_normalization(tf.layers.conv2d(tf.identity(x * 1, "in"), 3, 2, use_bias=False), fused=True)
    y = tf.nn.depthwise_conv2d(y, tf.get_variable("depthwise", [2, 2, 3, 2], use_resource=True), [1] * 4, "SAME")
    y = tf.identity(tf.layers.batch_normalization(y, fused=True), "out")
    rng, saver = np.random.default_rng(0), tf.train.Saver()
    image = rng.random([1, 4, 4, 2])
    with tf.Session() as session:
        for variable in tf.global_variables():
            variable.load(rng.random(variable.shape.as_list()))
        expected, checkpoint = session.run(y, {x: image}), saver.save(session, str(tmp_path / "model"))
        tf.saved_model.simple_save(session, str(tmp_path / "saved"), {"x": x}, {"y": y})
    graph = tf.io.write_graph(x.graph, tmp_path, "graph.pb", as_text=False)
    saver_file = tf.io.write_graph(saver.saver_def, tmp_path, "saver.pb", as_text=False) if source == "saver" else ""
    more = {
        "meta": {"input_meta_graph": f"{checkpoint}.meta"},
        "saved_model": {"input_saved_model_dir": tmp_path / "saved"},
    }
    arguments = graph, saver_file, True, checkpoint, "out", "", "", str(tmp_path / "frozen.pb"), True, ""
    python.tools.freeze_graph.freeze_graph(*arguments, **more.get(source, {}))
    frozen = tf.GraphDef.FromString((tmp_path / "frozen.pb").read_bytes())
    optimize = python.tools.optimize_for_inference_lib.optimize_for_inference
    optimized = optimize(frozen, ["in"], ["out"], tf.float32.as_datatype_enum)
    types = {"Placeholder", "Const", "Conv2D", "DepthwiseConv2dNative", "BiasAdd", "Identity"}
    assert set(tf.contrib.util.ops_used_by_graph_def(optimized)) == types
    for graph_def in (frozen, optimized):
        with tf.Graph().as_default():
            tf.import_graph_def(graph_def, name="")
            np.testing.assert_allclose(run("out:0", {"in:0": image}), expected, 1e-5)
    python.tools.inspect_checkpoint.print_tensors_in_checkpoint_file(checkpoint, "depthwise", False)
    assert capsys.readouterr().out.endswith("params: 84\n")


def test_an_imported_op_is_made_at_the_line_of_the_import():
    graph_def = tf.GraphDef(node=[{"name": "a", "op": "Absent"}])
    [op] = tf.import_graph_def(graph_def, return_elements=["a"])
    with pytest.raises(tf.errors.UnimplementedError, match="made at .*test_internals.py"):
        run(op)


def test_an_unsupported_dtype_can_be_compared_but_not_used():
    for use in (
        lambda: tf.cast(1.0, tf.bfloat16),
        lambda: tf.placeholder(tf.bfloat16),
        lambda: tf.ones([], tf.bfloat16),
    ):
        with pytest.raises(TypeError, match="does not support the dtype bfloat16"):
            use()


def test_an_events_writer_names_its_file_by_the_prefix(tmp_path):
    writer = python.pywrap_tensorflow.EventsWriter(bytes(tmp_path / "log"))
    writer.WriteEvent(tf.Event(step=3))
    writer.Close()
    [path] = tmp_path.glob("log.out.tfevents.*")
    assert [event.step for event in tf.train.summary_iterator(str(path))] == [0, 3]


def test_a_table_is_fetched_once_and_read(tmp_path):
    base, source = tf.contrib.learn.datasets.base, tmp_path / "source.csv"
    source.write_text("2,2,yes,no\n1.5,2,0\n3,4,1\n")
    for url in (source.as_uri(), "unused"):
        path = base.maybe_download("table.csv", str(tmp_path / "work"), url)
    np.testing.assert_equal(tuple(base.load_csv_with_header(path, int, np.float32)), ([[1.5, 2], [3, 4]], [0, 1]))


def test_a_lazy_module_takes_its_place_when_it_is_used():
    names = {}
    assert python.util.lazy_loader.LazyLoader("clock", names, "time").sleep is time.sleep and names == {"clock": time}


def test_a_registered_collection_goes_through_a_meta_graph():
    python.framework.ops.register_proto_function(
        "pairs",
        tf.train.Int64List,
        to_proto=lambda pair, export_scope: tf.train.Int64List(value=pair),
        from_proto=lambda proto, import_scope: (import_scope, *proto.value),
    )
    tf.add_to_collection("pairs", (1, 2))
    meta = tf.train.export_meta_graph()
    with tf.Graph().as_default():
        tf.train.import_meta_graph(meta, import_scope="copy")
        assert tf.get_collection("pairs") == [("copy", 1, 2)]


def test_each_optimizer_derives_directly_from_the_base():
    names = [name for name in dir(tf.train) if name.endswith("Optimizer") and name != "Optimizer"]
    assert {getattr(tf.train, name).__base__ for name in names} == {tf.train.Optimizer}


def test_a_file_is_stripped_to_its_inputs_and_outputs(tmp_path):
    tf.negative(tf.add(1.0, 2.0, "sum"), "out")
    source, target = tf.io.write_graph(tf.get_default_graph(), tmp_path, "graph.pbtxt"), tmp_path / "stripped.pb"
    python.tools.strip_unused_lib.strip_unused_from_files(source, False, target, True, "sum", "out", 1)
    assert [node.op for node in tf.GraphDef.FromString(target.read_bytes()).node] == ["Placeholder", "Neg"]


def test_a_local_cluster_keeps_containers_apart():
    pytest.importorskip("distributed")
    [worker], [_] = tf.test.create_local_cluster(1, 1)
    found = []
    for container in ("a", "b", "a"):
        with tf.Graph().as_default(), tf.container(container), tf.device("/job:ps"):
            v = tf.Variable(1.0, name="v")
            with tf.Session(worker.target) as session:
                found.append(session.run(tf.is_variable_initialized(v)))
                session.run(v.initializer)
    assert found == [False, False, True]
