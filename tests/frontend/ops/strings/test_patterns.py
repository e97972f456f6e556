import pytest
from helpers import run
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)


def test_an_imported_graph_has_the_same_syntax():
    text = tf.constant([b"123", b"12a"], name="text")
    graph = tf.get_default_graph().as_graph_def()
    graph.node.add(name="match", op="StaticRegexFullMatch", input=[text.op.name]).attr["pattern"].s = b"[[:digit:]]+"
    (match,) = tf.import_graph_def(graph, return_elements=["match:0"])
    assert run(match).tolist() == [True, False]


def test_nested_repeats_do_not_backtrack():
    assert not run(tf.strings.regex_full_match("x" * 500 + "?", "(x+x+)+y"))


@pytest.mark.parametrize("pattern", [b"(?=a)", rb"(a)\1", b"a{1001}", b"\xff"])
def test_what_re2_lacks_is_an_error_and_prints_nothing(pattern, capfd):
    with pytest.raises(tf.errors.InvalidArgumentError, match="Invalid pattern"):
        run(tf.regex_replace("a", pattern, ""))
    assert capfd.readouterr().err == ""
