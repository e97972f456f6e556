import json
import shutil

import numpy as np
import pytest
from served_models import saving

import fuseflow as tf
from fuseflow.runtime.step_cache import StepCache
from fuseflow.tools.serving import json_values, methods
from fuseflow.tools.serving.servable import Servable

WEIGHTS = np.float32([[1, 2], [3, 4], [5, 6]])


def opened(path, fetches=(), seconds=60):
    return Servable(str(path), None, fetches, seconds)


def ask(servable, method="predict", **request):
    return json.loads(json_values.dumps(methods.METHODS[method](servable, request)))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "words.txt").write_text("zero\none\ntwo\n")
    with saving(folder / "written") as signatures:
        x = tf.placeholder(tf.float32, [None, 3], "x")
        signatures["serving_default"] = {"x": x}, {"y": tf.matmul(x, tf.Variable(WEIGHTS))}

        words, column = tf.placeholder(tf.string, [None]), tf.placeholder(tf.float32, [None, 1])
        ids = tf.contrib.lookup.index_table_from_file(str(folder / "words.txt")).lookup(words)
        signatures["words"] = {"word": words, "n": column}, {"id": ids, "word_bytes": words, "half": column / 2}
        signatures["half"] = {"n": column}, {"half": column / 2}
        signatures["sign"] = {"n": column}, {"y": tf.cond(column[0, 0] > 0, lambda: column, lambda: -column)}

        examples, number = tf.placeholder(tf.string), tf.FixedLenFeature([], tf.float32)
        features = tf.parse_example(examples, {"a": number, "b": number})
        scores = tf.stack([features["a"], features["b"]], 1)
        classes = tf.tile([["a", "b"]], [tf.shape(scores)[0], 1])
        signatures["classify"] = tf.saved_model.classification_signature_def(examples, classes, scores)
        signatures["scores"] = tf.saved_model.classification_signature_def(examples, None, scores)
        signatures["regress"] = tf.saved_model.regression_signature_def(examples, scores[:, :1] - scores[:, 1:])

        delta = tf.placeholder(tf.int64)
        signatures["count"] = {"delta": delta}, {"count": tf.assign_add(tf.Variable(np.int64(0)), delta + 1)}
        signatures["unfed"] = {"x": x}, {"y": x * tf.placeholder(tf.float32, [], "keep_prob")}
        with tf.control_dependencies([tf.write_file(str(folder / "leak"), "")]):
            signatures["writes"] = {"x": x}, {"y": tf.identity(x)}
    (folder / "words.txt").unlink()
    shutil.move(folder / "written", folder / "moved")
    return opened(folder / "moved")


def test_rows_and_columns_with_and_without_names(model):
    x = [[1, 0, 0], [0, 1, 1]]
    y = (x @ WEIGHTS).tolist()
    assert ask(model, instances=x) == ask(model, instances=[{"x": row} for row in x]) == {"predictions": y}
    assert ask(model, inputs=x) == ask(model, inputs={"x": x}, signature_name="") == {"outputs": y}


def test_several_inputs_and_outputs_with_a_table_from_an_asset(model):
    rows = [{"word": "two", "n": [1]}, {"word": {"b64": "/w=="}, "n": [3]}]
    assert ask(model, signature_name="words", instances=rows)["predictions"] == [
        {"id": 2, "word_bytes": {"b64": "dHdv"}, "half": [0.5]},
        {"id": -1, "word_bytes": {"b64": "/w=="}, "half": [1.5]},
    ]
    answer = ask(model, signature_name="words", inputs={"word": ["one"], "n": [[2], [4]]})
    assert answer == {"outputs": {"id": [1], "word_bytes": [{"b64": "b25l"}], "half": [[1], [2]]}}


def test_an_input_may_depart_from_its_stated_shape_where_the_ops_allow(model):
    assert ask(model, signature_name="half", instances=[1, 2, 5]) == {"predictions": [0.5, 1, 2.5]}


def test_classify_and_regress_with_a_context(model):
    request = {"context": {"b": 0.5}, "examples": [{"a": 1.0}, {"a": float("inf")}]}
    expected = [[["a", 1], ["b", 0.5]], [["a", np.inf], ["b", 0.5]]]
    assert ask(model, "classify", signature_name="classify", **request) == {"results": expected}
    assert ask(model, "regress", signature_name="regress", **request) == {"results": [0.5, np.inf]}
    answer = ask(model, "classify", signature_name="scores", examples=[{"a": 0.1, "b": 2.0}])
    assert answer == {"results": [[["", 0.1], ["", 2]]]}


def test_warming_up_changes_no_variable(model):
    assert ask(model, signature_name="count", inputs=4) == {"outputs": 5}


def test_no_batch_size_waits_for_the_compiler_even_after_bad_requests(model, monkeypatch):
    for width in range(4, 12):
        with pytest.raises(ValueError, match=rf"has shape \[2, {width}\], not \[\?, 3\]"):
            ask(model, instances=[[0] * width] * 2)
    monkeypatch.delattr(StepCache, "_compile")
    for count in (1, 2, 3, 7, 64, 1000):
        assert ask(model, instances=[[1, 1, 1]] * count) == {"predictions": [[9, 12]] * count}


@pytest.mark.parametrize(
    ("method", "request_", "cause"),
    [
        ("predict", {}, 'either "instances" or "inputs"'),
        ("predict", {"instances": [], "inputs": []}, "not both"),
        ("predict", {"instances": []}, "at least one item"),
        ("predict", {"instances": 1}, "to be a list"),
        ("predict", {"instances": [{"z": 1}]}, 'no input "z". There are: x'),
        ("predict", {"inputs": {"x": [[1, 2, 3]], "z": 1}}, 'no input "z". There are: x'),
        ("predict", {"instances": [{"x": 1}, 2]}, "Instance 1 must be an object"),
        ("predict", {"inputs": {}}, 'lacks the input "x"'),
        ("predict", {"inputs": [["a"]]}, 'the input "x": "a" is not of type float32'),
        ("predict", {"signature_name": 5}, "must be a string"),
        ("predict", {"signature_name": "other"}, '"other" not found. There are: classify'),
        ("predict", {"signature_name": "words", "instances": ["a"]}, "with their names: n, word"),
        ("predict", {"signature_name": "sign", "instances": [[1, 2]]}, r"has shape \[1, 2\], not \[\?, 1\]"),
        ("predict", {"signature_name": "unfed", "inputs": 1}, "not among its inputs: keep_prob"),
        ("predict", {"signature_name": "writes", "inputs": [[1, 2, 3]]}, "writes files"),
        ("classify", {"examples": [{}]}, 'would have to take "inputs"'),
        ("regress", {"signature_name": "classify", "examples": [{}]}, 'give "outputs"'),
        ("regress", {"signature_name": "regress"}, '"examples"'),
        ("regress", {"signature_name": "regress", "examples": [1]}, "example 0: it must be an object"),
        ("regress", {"signature_name": "regress", "examples": [{"a": 1.0}]}, "b.* is required"),
        ("regress", {"signature_name": "regress", "context": {"c": "c" * 10**5}, "examples": [{}] * 10**4}, "limit"),
    ],
)
def test_bad_requests_have_a_cause(model, method, request_, cause):
    with pytest.raises((ValueError, tf.errors.InvalidArgumentError, tf.errors.PermissionDeniedError), match=cause):
        ask(model, method, **request_)


def test_metadata_has_every_field(model):
    answer = methods.metadata("m", 3, model)
    assert answer["model_spec"] == {"name": "m", "signature_name": "", "version": "3"}
    shape = {"dim": [{"size": "-1", "name": ""}, {"size": "3", "name": ""}], "unknown_rank": False}
    signature = answer["metadata"]["signature_def"]["signature_def"]["serving_default"]
    assert signature["inputs"] == {"x": {"name": "x:0", "dtype": "DT_FLOAT", "tensor_shape": shape}}


def test_a_frozen_graph_is_given_a_signature(tmp_path):
    with tf.Graph().as_default() as graph:
        tf.reduce_sum(tf.square(tf.placeholder(tf.float32, [None], "x"), "squares"), name="total")
    path = tf.train.write_graph(graph, str(tmp_path), "frozen.pb", as_text=False)
    assert ask(total := opened(path), inputs={"x": [1, 2]}) == {"outputs": 5}
    assert ask(opened(path, ["squares"]), instances=[1, 2]) == {"predictions": [1, 4]}
    with pytest.raises(ValueError, match="cannot be cut into rows"):
        ask(total, instances=[1, 2])


def test_an_endless_loop_meets_the_deadline(tmp_path):
    with saving(tmp_path) as signatures:
        x = tf.placeholder(tf.float32, [])
        signatures["serving_default"] = {"x": x}, {"y": tf.while_loop(lambda y: y > 0, tf.sqrt, [x])}
    with pytest.raises(tf.errors.DeadlineExceededError):
        ask(opened(tmp_path, seconds=0.05), inputs=2)


def test_a_model_whose_table_is_never_filled_does_not_load(tmp_path):
    with saving(tmp_path, main_op=None) as signatures:
        x = tf.placeholder(tf.string, [None])
        signatures["serving_default"] = {"x": x}, {"y": tf.contrib.lookup.index_table_from_tensor(["a"]).lookup(x)}
    with pytest.raises(tf.errors.FailedPreconditionError, match='"serving_default" cannot run'):
        opened(tmp_path)
