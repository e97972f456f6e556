import os

import pytest
from python_process import output_of

import fuseflow as tf
from fuseflow.api.tensorflow_modules import find_module


def test_it_sets_up_the_sessions_that_have_no_config(tmp_path):
    script = """
        import os, pytest
        os.environ["FUSEFLOW_BACKEND"] = "cuda-emulator"
        import fuseflow as tf

        config = tf.config.experimental
        cpu, gpu = config.list_physical_devices()
        assert (cpu.name, gpu.name) == ("/physical_device:CPU:0", "/physical_device:GPU:0")
        config.set_memory_growth(gpu, True)
        assert config.get_memory_growth(gpu)
        with pytest.raises(NotImplementedError, match="divide a GPU"):
            config.set_virtual_device_configuration(gpu, [config.VirtualDeviceConfiguration(1)] * 2)
        config.set_visible_devices([], "GPU")
        config.set_virtual_device_configuration(cpu, [config.VirtualDeviceConfiguration()] * 2)
        assert config.get_visible_devices() == [cpu] and config.list_physical_devices("GPU") == [gpu]
        names = [device.name for device in tf.Session().list_devices()]
        assert names == tf.config.experimental_list_devices() and [name[-5:] for name in names] == ["CPU:0", "CPU:1"]

        with tf.device("/cpu:7"):
            x = tf.constant(1.0) + 1
        pytest.raises(tf.errors.InvalidArgumentError, tf.Session().run, x)
        tf.config.set_soft_device_placement(True)
        tf.config.threading.set_intra_op_parallelism_threads(1)
        tf.config.optimizer.set_experimental_options({"constant_folding": False})
        assert tf.config.optimizer.get_experimental_options()["constant_folding"] is False
        assert (session := tf.Session()).run(x) == 2 and session._devices.config.intra_op_parallelism_threads == 1
        pytest.raises(tf.errors.InvalidArgumentError, tf.Session(config=tf.ConfigProto()).run, x)
    """
    assert output_of(tmp_path, "script.py", script=script) == []


def test_rewrites_are_hints_and_shapes_are_inferred():
    rewriter = find_module("tensorflow.core.protobuf.rewriter_config_pb2").RewriterConfig
    options = tf.GraphOptions(rewrite_options=rewriter(layout_optimizer=rewriter.OFF), infer_shapes=True)
    tf.constant([1, 2])
    [node] = tf.Session(config=tf.ConfigProto(graph_options=options)).graph_def.node
    assert node.attr["_output_shapes"].list.shape[0].dim[0].size == 2


@pytest.mark.parametrize("name", ["enable_tensor_equality", "enable_v2_tensorshape"])
def test_a_way_of_tensorflow_2_is_refused_by_name(name):
    with pytest.raises(NotImplementedError, match=name):
        getattr(tf, name)()


def test_a_resource_is_found_beside_its_caller():
    path = tf.resource_loader.get_path_to_datafile("test_config.py")
    assert tf.resource_loader.get_data_files_path() == os.path.dirname(path) == os.path.dirname(__file__)
    assert tf.resource_loader.load_resource(path).startswith(b"import os")


def test_a_cluster_goes_through_its_message():
    cluster = tf.train.ClusterSpec({"worker": ["a:1", "b:2"], "ps": {3: "c:3"}})
    assert tf.train.ClusterSpec(tf.train.ClusterDef.FromString(cluster.as_cluster_def().SerializeToString())) == cluster


def test_graph_defs_are_compared_in_any_order():
    tf.add(1, 2)
    graph_def = tf.get_default_graph().as_graph_def()
    other = tf.GraphDef(node=reversed(graph_def.node))
    tf.test.assert_equal_graph_def(graph_def, other)
    other.node[0].input.reverse()
    with pytest.raises(AssertionError, match="'Add' has the inputs"):
        tf.test.assert_equal_graph_def(graph_def, other)


def test_stubs_are_put_back():
    with tf.test.StubOutForTesting() as stubs:
        stubs.Set(os, "curdir", "here")
        assert os.curdir == "here"
    assert os.curdir == "."


def test_a_benchmark_runs_its_op(capsys):
    count = tf.Variable(0)
    with tf.Session(config=tf.test.benchmark_config()) as session:
        session.run(count.initializer)
        figures = tf.test.Benchmark().run_op_benchmark(session, count.assign_add(1), min_iters=3, name="count")
        assert session.run(count) == 5 and figures["iters"] == 3
    assert capsys.readouterr().out.startswith("Benchmark.count iters=3 wall_time=")


def test_the_main_op_initialises_variables():
    v = tf.Variable(3)
    with tf.Session() as session:
        session.run(tf.saved_model.main_op.main_op())
        assert session.run(v) == 3
