import numpy as np
import pytest

import fuseflow as tf


@pytest.mark.parametrize("model", ["frozen.pb", "frozen.pbtxt", "run", "run/model", "run/model.meta", "served"])
def test_inputs_and_outputs_are_found(files, command, model):
    np.save("x.npy", [[1.0, 10.0]])
    assert command(f"predict {model} --feed x.npy -o out.npz") == (0, "y: float32 [1, 2]")
    assert np.load("out.npz")["y"].tolist() == [[2, 30]]


@pytest.mark.parametrize("feed", ["x=[[1,1]]", "x:0=all.npz", "all.npz"])
def test_ways_to_feed(files, command, feed):
    np.savez("all.npz", x=[[1, 1]])
    assert command(f"predict frozen.pb --feed {feed} --fetch y --fetch w")[1] == (
        "y: float32 [1, 2] [[2. 3.]] w: float32 [2] [2. 3.]"
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("frozen.pb", "the model needs --feed x=..."),
        ("frozen.pb --feed xx=1", "no tensor 'xx'; did you mean x?"),
        ("frozen.pb --feed [1]", "Cannot feed value of shape (1,)"),
        ("frozen.pb --feed absent.npy", "absent.npy; No such file"),
        ('frozen.pb --feed [["a","b"]]', "has type float32, but the value"),
        ("frozen.pb --feed [[1,1]] --fetch y --fetch w -o out.npy", "holds one array"),
        ("unfrozen.pbtxt --feed [[1,1]]", "has variables, such as w, but not their values"),
        ("served --signature other", "signatures: serving_default"),
        ("served --tags train", "There are: [['serve']]"),
        ("served/1/variables/variables", "variables but no graph"),
        ("run --fetch save/control_dependency", "writes files"),
    ],
)
def test_faults_are_named(files, command, words, message):
    status, text = command(f"predict {words}")
    assert status == 1 and message in text and "made at" not in text


def test_the_output_may_not_replace_a_feed(files, command):
    np.save("x.npy", [[1.0, 10.0]])
    status, text = command("predict frozen.pb --feed x=x.npy --fetch y -o ./x.npy")
    assert status == 1 and "would replace x.npy" in text and np.load("x.npy").tolist() == [[1, 10]]


def test_a_string_that_ends_in_a_zero_byte_is_never_cut_short(files, command):
    with tf.Graph().as_default() as graph:
        tf.identity(b"a\0", name="y")
    tf.io.write_graph(graph, ".", "bytes.pb", as_text=False)
    assert command("predict bytes.pb --fetch y") == (0, "y: string [] b'a\\x00'")
    status, text = command("predict bytes.pb --fetch y -o out.npz")
    assert status == 1 and "ends in a zero byte" in text
