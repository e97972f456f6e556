import pytest
from python_process import output_of, python

import fuseflow as tf
from fuseflow.api.tensorflow_modules import find_module, is_internal, private_names


def test_every_private_name_is_in_a_module_that_tensorflow_has():
    for path, names in private_names().items():
        assert is_internal(path), path
        for name in names:
            getattr(find_module(f"tensorflow.{path}"), name)


def test_a_deep_path_leads_to_the_public_name():
    layers = find_module("tensorflow.contrib.layers.python.layers")
    assert layers.batch_norm is layers.layers.batch_norm is tf.contrib.layers.batch_norm
    assert layers.utils.collect_named_outputs is tf.contrib.slim.utils.collect_named_outputs
    assert find_module("tensorflow.contrib.rnn.python.ops.rnn_cell").LayerNormBasicLSTMCell
    assert find_module("tensorflow.python.ops.init_ops").Zeros is tf.zeros_initializer
    assert find_module("tensorflow.python.ops.rnn").rnn_cell_impl.LSTMCell is tf.nn.rnn_cell.LSTMCell
    assert tf.contrib.layers.python.layers is layers and tf.contrib.framework.argsort is tf.argsort
    assert find_module("tensorflow.python").nn.relu is tf.nn.relu


def test_a_module_is_not_given_a_namesake_with_other_parameters():
    generated, written = (find_module(f"tensorflow.python.ops.{x}array_ops") for x in ("gen_", ""))
    assert written.concat is tf.concat and generated.concat is tf.raw_ops.Concat
    assert not hasattr(find_module("tensorflow.python.ops.math_ops"), "concat")
    assert not hasattr(find_module("tensorflow.python.ops.parallel_for"), "absent")
    assert callable(find_module("tensorflow.python.layers.utils").smart_cond)  # and not the module of that name


@pytest.mark.parametrize(
    "path", ["contrib.rnn.python.ops.core_rnn_cell_impl", "python.ops.absent", "python.ops.seq2seq"]
)
def test_a_module_that_tensorflow_lacks_is_not_invented(path):
    with pytest.raises(ModuleNotFoundError):
        find_module(f"tensorflow.{path}")


def test_a_missing_name_suggests_no_other(tmp_path):
    done = python(tmp_path, "script.py", script="import fuseflow as tf\ntf.zerox")
    assert done.stderr.splitlines()[-1] == "AttributeError: fuseflow lacks tf.zerox"


def test_internal_names_are_the_public_ones():
    assert find_module("tensorflow.python.ops.math_ops").less is tf.less
    assert find_module("tensorflow.python").platform.gfile.FastGFile is tf.gfile.GFile
    assert find_module("tensorflow.core.util.event_pb2").Event is tf.Event
    assert find_module("tensorflow.core.framework.types_pb2").DT_INT32 == 3
    assert find_module("tensorflow.python.framework.tensor_util").constant_value(tf.constant(2) + 1) == 3
    assert find_module("tensorflow.python.ops.gen_audio_ops").decode_wav is tf.audio.decode_wav
    assert find_module("tensorflow.python.util.nest").flatten_up_to([0], [[1, 2]]) == [[1, 2]]
    assert find_module("tensorflow.compat.v1.train") is tf.train


def test_what_is_missing_is_named():
    with pytest.raises(AttributeError, match="fuseflow lacks tf.python.ops.array_ops.absent"):
        _ = find_module("tensorflow.python.ops.array_ops").absent
    with pytest.raises(ModuleNotFoundError, match="'tensorflow.absent': fuseflow lacks it"):
        find_module("tensorflow.absent.layers")


def test_nothing_changes_until_the_call(tmp_path):
    script = """
        import subprocess, sys, types
        import numpy as np
        import pytest
        import fuseflow

        assert "tensorflow" not in sys.modules and "float" not in vars(np)
        pytest.raises(ValueError, np.array, [[1], [2, 3]])
        sys.modules["tensorflow"] = types.ModuleType("tensorflow")
        pytest.raises(RuntimeError, fuseflow.install_as_tensorflow)
        del sys.modules["tensorflow"]

        fuseflow.install_as_tensorflow()
        fuseflow.install_as_tensorflow()
        import tensorflow.contrib.slim as slim
        import tensorflow.nn.rnn_cell
        import tensorflow.python.util.deprecation
        from tensorflow.examples.tutorials.mnist import input_data
        from tensorflow.python.ops.nn_ops import *
        assert tensorflow is fuseflow and slim is fuseflow.contrib.slim and relu is fuseflow.nn.relu
        assert fuseflow.__name__ == fuseflow.__spec__.name == "fuseflow"
        with pytest.raises(ImportError, match="fuseflow lacks"):
            import tensorflow.contrib.absent

        from tensorflow.contrib import tensorrt
        from tensorflow.python import debug
        from tensorflow.contrib.framework.python.ops.arg_scope import add_arg_scope
        from tensorflow.contrib.framework.python.ops import arg_scope
        assert arg_scope is slim.arg_scope
        with pytest.raises(AttributeError, match="fuseflow lacks tf.python.debug.LocalCLIDebugHook"):
            debug.LocalCLIDebugHook

        assert np.zeros(1, np.int).dtype == int and np.product([2, 3]) == 6 and np.in1d([[1, 2]], [2]).shape == (2,)
        assert np.array([([1, 2, 3], [0, 1])] * 4).shape == (4, 2) and np.array(1, copy=False) == 1
        pytest.raises(ValueError, np.array, [[1], [2, 3]], np.float)
        pytest.raises(ValueError, fuseflow.constant, [[1], [2, 3]])
        subprocess.run([sys.executable, "-c", "import tensorflow; print(tensorflow.__name__)"])
    """
    assert output_of(tmp_path, "notebook.py", notebook=script) == ["fuseflow"]
