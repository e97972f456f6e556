import pytest
from python_process import output_of

import fuseflow as tf
from fuseflow.api.tensorflow_modules import SOURCES, find_module, source_module


def test_every_internal_module_has_its_sources():
    for path in {source for sources in SOURCES.values() for source in sources}:
        source_module(path)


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
    with pytest.raises(ModuleNotFoundError, match="'tensorflow.keras': fuseflow lacks it"):
        find_module("tensorflow.keras.layers")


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
            import tensorflow.contrib.tpu

        assert np.zeros(1, np.int).dtype == int and np.product([2, 3]) == 6 and np.in1d([[1, 2]], [2]).shape == (2,)
        assert np.array([([1, 2, 3], [0, 1])] * 4).shape == (4, 2) and np.array(1, copy=False) == 1
        pytest.raises(ValueError, np.array, [[1], [2, 3]], np.float)
        pytest.raises(ValueError, fuseflow.constant, [[1], [2, 3]])
        subprocess.run([sys.executable, "-c", "import tensorflow; print(tensorflow.__name__)"])
    """
    assert output_of(tmp_path, "notebook.py", notebook=script) == ["fuseflow"]
