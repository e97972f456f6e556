import importlib.util
import json
from pathlib import Path

import pytest
from python_process import output_of

pytestmark = pytest.mark.skipif(
    not all(map(importlib.util.find_spec, ("tf2onnx", "onnxruntime"))), reason="needs tf2onnx and ONNX Runtime"
)

CASES = [
    *(f"{model}:{form}" for model in ("batch_norm", "lstm") for form in ("graphdef", "saved-model", "checkpoint")),
    *(f"{model}:graphdef" for model in ("folded_constants", "cond", "reversed_scan")),
    *(f"{model}:graphdef" for model in ("cond_in_a_loop", "loop_in_a_cond", "nested_conds", "nested_loops")),
    *(f"{model}:saved-model" for model in ("short_sequences", "keras_lstm", "growing_array", "table")),
]
REFUSED = "array_read_as_it_is_written:graphdef"


@pytest.fixture(scope="module")
def differences(tmp_path_factory):
    words = f"-m fuseflow run -m converted_programs {' '.join(CASES)} {REFUSED}"
    return json.loads(output_of(tmp_path_factory.mktemp("onnx"), words, [Path(__file__).parents[2]])[-1])


@pytest.mark.parametrize("case", CASES)
def test_onnx_runtime_gives_a_sessions_outputs(differences, case):
    assert differences[case] == pytest.approx(0, abs=1e-5)


def test_an_array_that_tf2onnx_would_get_wrong_is_refused(differences):
    assert "tf2onnx cannot convert TensorArray" in differences[REFUSED]
