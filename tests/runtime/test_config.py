"""The defaults, conversions and exception classes are those of TensorFlow 1.15."""

import pickle

import numpy as np
import pytest

import fuseflow as tf


def test_hints_leave_the_result_alone():
    config = tf.ConfigProto(inter_op_parallelism_threads=1, gpu_options=tf.GPUOptions(allocator_type="BFC"))
    config.gpu_options.allow_growth = True
    config.gpu_options.per_process_gpu_memory_fraction = 0.5
    config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
    config.graph_options.optimizer_options.global_jit_level = tf.OptimizerOptions.ON_1
    with tf.Session(config=config) as session:
        assert session.run(tf.constant(2) * 3) == 6


def test_a_session_keeps_the_config_as_it_was():
    config = tf.ConfigProto(device_count={"GPU": 0}, intra_op_parallelism_threads=1, allow_soft_placement=True)
    kept = tf.Session(config=config)._devices.config
    assert kept == config == pickle.loads(pickle.dumps(config))
    config.device_count["GPU"] = 1
    assert dict(kept.device_count) == {"GPU": 0}
    assert tf.Session()._devices.config == tf.ConfigProto()


def test_configs_share_no_parts():
    options = tf.GPUOptions(allow_growth=True)
    config = tf.ConfigProto(gpu_options=options)
    options.allow_growth = False
    assert config.gpu_options.allow_growth and not tf.ConfigProto().gpu_options.allow_growth


def test_values_are_converted():
    config = tf.ConfigProto(
        intra_op_parallelism_threads=np.int64(2),
        allow_soft_placement=1,
        log_device_placement=None,
        graph_options={"optimizer_options": {"opt_level": "L0"}},
    )
    assert repr(config) == (
        "ConfigProto(intra_op_parallelism_threads=2, allow_soft_placement=True, "
        "graph_options=GraphOptions(optimizer_options=OptimizerOptions(opt_level=-1)))"
    )


def test_merging_adds_and_copying_replaces():
    config, other = tf.ConfigProto(allow_soft_placement=True), tf.ConfigProto(device_count={"GPU": 0})
    config.MergeFrom(other)
    assert config == tf.ConfigProto(allow_soft_placement=True, device_count={"GPU": 0}) != other
    config.CopyFrom(other)
    assert config == other != tf.ConfigProto()


@pytest.mark.parametrize(
    "misuse, error, name",
    [
        (lambda: tf.ConfigProto(alow_growth=True), ValueError, "alow_growth"),
        (lambda: setattr(tf.ConfigProto(), "allow_growth", True), AttributeError, "allow_growth"),
        (lambda: tf.GraphOptions().timeline_step, AttributeError, "timeline_step"),
        (lambda: setattr(tf.ConfigProto(), "gpu_options", tf.GPUOptions()), AttributeError, "gpu_options"),
        (lambda: tf.ConfigProto(intra_op_parallelism_threads=1.5), TypeError, "intra_op"),
        (lambda: tf.ConfigProto(gpu_options=tf.GraphOptions()), TypeError, "GPUOptions"),
        (lambda: tf.OptimizerOptions(opt_level="L2"), ValueError, "opt_level"),
        (lambda: tf.Session(config={}), TypeError, "ConfigProto"),
        (lambda: tf.Session(config=tf.ConfigProto(device_count={"GPU": "0"})), TypeError, "device_count"),
    ],
)
def test_misuse_is_named(misuse, error, name):
    with pytest.raises(error, match=name):
        misuse()


@pytest.mark.parametrize(
    "name, value",
    [
        ("device_filters", ["/job:ps"]),
        ("gpu_options", {"visible_device_list": "1"}),
    ],
)
def test_what_is_not_a_hint_is_refused(name, value):
    with pytest.raises(tf.errors.UnimplementedError, match=name):
        tf.Session(config=tf.ConfigProto(**{name: value}))
