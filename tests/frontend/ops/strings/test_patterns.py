import contextlib
import random

import numpy as np
import pytest
from helpers import run
from recording import recorded_test

import fuseflow as tf
from fuseflow.frontend.ops.strings import patterns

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


def test_simple_patterns_replace_what_re2_would(monkeypatch):
    rng, tried = random.Random(0), 0
    bits = [
        *"[[[]]]^-+()a9 .:,",
        *[
            r"\s",
            r"\W",
            r"\]",
            r"\\",
            r"\-",
            r"\<",
            r"\b",
            r"\x41",
            r"\pL",
            r"\P{Lu}",
            r"[:alpha:]",
            r"[^a]",
            r"[a-f]",
            r"{2}",
        ],
    ]
    strings = np.array([bytes(range(128)), b"aa9  a9\n\n[[]]--\\,"], object)
    for pattern in {"".join(rng.choices(bits, k=rng.randrange(1, 6))).encode() for _ in range(4000)}:
        if patterns._PLAIN.fullmatch(pattern) or patterns._CLASS.fullmatch(pattern):
            arguments = strings, np.array(pattern, object), np.array(rb"<\1\\\0>", object), True
            with monkeypatch.context() as patch, contextlib.suppress(tf.errors.InvalidArgumentError):
                quick = patterns._replaced(*arguments)
                patch.setattr(patterns, "_for_ascii", lambda _: None)
                assert quick.tolist() == patterns._replaced(*arguments).tolist(), pattern
                tried += 1
    assert tried > 100
