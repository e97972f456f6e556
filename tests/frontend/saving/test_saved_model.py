import os

import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow
from recording import recorded

import fuseflow as tf

SAVE = """
with tf.Graph().as_default(), tf.Session() as session:
    x, w = tf.placeholder(tf.float32, [None], "x"), tf.Variable(3.0, use_resource=True)
    session.run(w.initializer)
    tf.saved_model.simple_save(session, directory, {"in": x}, {"out": tf.map_fn(lambda e: e * w, x)})
"""
LOAD = """
with tf.Session(graph=tf.Graph()) as session:
    signature = tf.saved_model.loader.load(session, ["serve"], directory).signature_def["serving_default"]
    result = session.run(signature.outputs["out"].name, {signature.inputs["in"].name: [1, 2]}).tolist()
"""


def here(program, directory):
    exec(program, names := {"tf": tf, "directory": str(directory)})
    return names.get("result")


def test_simple_save_and_load(tmp_path):
    here(SAVE, tmp_path / "1")
    assert here(LOAD, tmp_path / "1") == here(LOAD, tmp_path / "1" / "saved_model.pb") == [3, 6]
    with pytest.raises(AssertionError, match="isn't empty"):
        here(SAVE, tmp_path / "1")
    with pytest.raises(OSError, match="Did you mean .*1"):
        here(LOAD, tmp_path)
    with pytest.raises(RuntimeError, match=r"There are: \[\['serve'\]\]"):
        tf.saved_model.load(tf.Session(), ["train"], tmp_path / "1")


@needs_tensorflow
def test_tensorflow_loads_our_model(tmp_path):
    here(SAVE, tmp_path / "ours")
    assert run_in_tensorflow(f"directory = 'ours'\n{LOAD}", tmp_path) == [3, 6]


def test_we_load_the_model_of_tensorflow(tmp_path):
    recorded("saved_model", f"directory = 'theirs'\n{SAVE}", tmp_path)
    assert here(LOAD, tmp_path / "theirs") == [3, 6]


@pytest.mark.parametrize("as_text", [False, True])
def test_the_main_op_is_given_the_assets(tmp_path, as_text):
    (tmp_path / "words.txt").write_text("hello")
    path, held = tf.constant(str(tmp_path / "words.txt")), tf.Variable("", name="held")
    builder = tf.saved_model.builder.SavedModelBuilder(directory := tmp_path / "model")
    with tf.Session() as session:
        session.run(held.initializer)
        builder.add_meta_graph_and_variables(session, ["train"])
    builder.add_meta_graph(["serve"], assets_collection=[path], main_op=held.assign(path).op)
    builder.save(as_text)
    with tf.Session(graph=tf.Graph()) as session:
        tf.saved_model.load(session, ["serve"], directory, import_scope="in")
        assert session.run("in/held:0") == os.fsencode(directory / "assets" / "words.txt")
    assert (directory / "assets" / "words.txt").read_text() == "hello"


def test_signatures():
    examples, scores = tf.placeholder(tf.string, [None]), tf.placeholder(tf.float32, [None, 2])
    signature = tf.saved_model.classification_signature_def(examples, None, scores)
    assert tf.saved_model.is_valid_signature(signature)
    assert tf.saved_model.get_tensor_from_tensor_info(signature.outputs["scores"]) is scores
    with pytest.raises(ValueError, match="string examples"):
        tf.saved_model.regression_signature_def(scores, scores)
