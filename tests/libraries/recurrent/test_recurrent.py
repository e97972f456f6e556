import pytest
from compiling import module_of
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)


@pytest.mark.parametrize("has_lengths", [False, True])
def test_a_dynamic_rnn_and_its_gradient_are_two_plain_counted_loops(has_lengths):
    x, lengths = tf.placeholder(tf.float32, [4, 50, 3]), tf.placeholder(tf.int32, [4]) if has_lengths else None
    y, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(5), x, lengths, dtype=tf.float32)
    assert y.shape == [4, 50, 5]
    module = module_of([y, tf.gradients(y, tf.trainable_variables())])
    loops = [instr for instr in module.body.walk() if instr.op == "loop"]
    assert [len(loop.regions) for loop in loops] == [1, 1]
    assert not {instr.op for loop in loops for instr in loop.regions[0].walk()} & {"check", "bind", "cond", "empty"}


def test_bad_arguments_are_named():
    cell, x = tf.nn.rnn_cell.GRUCell(2), tf.placeholder(tf.float32, [1, 2, 3])
    with pytest.raises(ValueError, match="dtype"):
        tf.nn.dynamic_rnn(cell, x)
    with pytest.raises(ValueError, match="depth"):
        tf.nn.dynamic_rnn(cell, tf.placeholder(tf.float32, [1, 2, None]), dtype=tf.float32)
    with pytest.raises(TypeError, match="not an RNNCell"):
        tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell, x, dtype=tf.float32)
    with pytest.raises(ValueError, match="between 0 and 1"):
        tf.nn.rnn_cell.DropoutWrapper(cell, 1.5)
