"""Groups that are unusual enough for generated programs to miss."""

import numpy as np
from compiling import TARGET
from helpers import fed, normal, run

import fuseflow as tf
from fuseflow.ir import parse_module, verify
from fuseflow.passes.fusion import fuse


def test_a_view_is_stored_whole_though_its_sibling_reads_only_a_part():
    start = np.arange(64, dtype=np.float32) + 1
    v = tf.Variable(start)
    square = tf.reshape(v, [8, 8])
    early = square[:1] + tf.reshape(tf.transpose(tf.reshape(v, [4, 16])), [8, 8])
    with tf.control_dependencies([early]):
        update = v[:2].assign([-1.0, -2.0])
    with tf.control_dependencies([update]):
        late = square[1:] * tf.reduce_min(v)
    np.testing.assert_array_equal(run([early, late])[1], start.reshape(8, 8)[1:] * -2)


def test_the_base_of_an_update_is_ready_for_a_reader_that_the_update_moves_past():
    text = """module(%x: i64[8], %y: i64[8]) {
      %base: i64[8] = neg %x
      %new: i64[8] = update %base, %y, starts=[7], steps=[-1]
      %order: i64[8] = argsort %base
      %a: i64[8] = mul %x, %x
      %b: i64[8] = mul %y, %y
      return %new, %order, %a, %b
    }"""
    verify(fuse(parse_module(text), TARGET))


def test_a_pad_of_a_broadcast_is_zero_in_its_margin():
    x = normal(5, 1)
    padded = fed(lambda x: tf.pad(tf.broadcast_to(x, [5, 40]), [[0, 0], [3, 21]]), x)
    np.testing.assert_array_equal(padded, np.pad(np.broadcast_to(x, [5, 40]), [(0, 0), (3, 21)]))
