"""The Keras of PyPI, with fuseflow as its back end."""

import importlib.util
import json
from pathlib import Path

import numpy as np
import pytest
from python_process import output_of
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("keras"), reason="Keras is not installed")

HERE = Path(__file__).parent
# In TensorFlow, Keras 2.2's update of an ordinary variable races with the gradients that read it.
IN_TENSORFLOW = f"""
    tf.enable_resource_variables()
    sys.path.append({str(HERE)!r})
    from standalone_keras_program import *
"""
TRAIN = """
    result = {name: trained(name) + resumed(name) + copied(name) for name in MODELS}
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Our directory and figures, and TensorFlow's figures."""
    ours, theirs = tmp_path_factory.mktemp("ours"), tmp_path_factory.mktemp("theirs")
    expected = recorded("standalone_keras", IN_TENSORFLOW + TRAIN, files_to=theirs)
    script = f"""
    import json
    from standalone_keras_program import *
    {TRAIN}
    model = keras.models.load_model("convolution.h5")
    result["yaml"] = keras.models.model_from_yaml(model.to_yaml()).get_config() == model.get_config()
    os.chdir({str(theirs)!r})
    result["theirs"] = {{name: resumed(name) + copied(name) for name in MODELS}}
    print(json.dumps(result))
    """
    return ours, json.loads(output_of(ours, "-m fuseflow run a.py", [HERE], a=script)[-1]), expected


@pytest.mark.parametrize("name", ["convolution", "masked_lstm", "batch_norm"])
def test_a_model_trains_saves_and_resumes_as_on_tensorflow(runs, name):
    _, figures, expected = runs
    np.testing.assert_allclose(figures[name], expected[name], 1e-4)


def test_files_written_with_tensorflow_and_h5py_2_load(runs):
    _, figures, expected = runs
    for name, whole in expected.items():
        np.testing.assert_allclose(figures["theirs"][name], whole[-5:], 1e-4)


def test_a_model_comes_back_from_yaml(runs):
    assert runs[1]["yaml"]


@needs_tensorflow
def test_our_files_load_with_tensorflow_and_h5py_2(runs):
    directory, figures, _ = runs
    program = IN_TENSORFLOW + "    result = {name: resumed(name) + copied(name) for name in MODELS}"
    for name, found in run_in_tensorflow(program, directory).items():
        np.testing.assert_allclose(found, figures[name][-5:], 1e-4)
