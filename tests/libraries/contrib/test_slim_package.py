import importlib.util

import pytest
from python_process import output_of
from recording import recorded_test

import fuseflow as tf
from fuseflow.api import slim_package

test_as_in_tensorflow = recorded_test(__file__, tolerance=1e-4)


def test_a_plain_import_of_fuseflow_serves_nets_and_shadows_nothing(tmp_path):
    script = """
        import sys
        import fuseflow as tf
        net = tf.contrib.slim.nets.vgg.vgg_16
        print(net.__name__, [m for m in sys.modules if m.startswith(("tensorflow", "tf_slim"))])
    """
    assert output_of(tmp_path, "script.py", script=script) == ["vgg_16 []"]


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match="pip install tf-slim"):
        slim_package.load.__wrapped__("tf_slim.queues")


def test_the_image_handler_fails_only_for_raw_pixels():
    """Its cond has a branch of rank 1 for those, and the run computes which one is taken."""
    encoded, kind = tf.placeholder(tf.string, []), tf.Variable("png")
    tensors = {"image/encoded": encoded, "image/format": kind}
    image = tf.contrib.slim.tfexample_decoder.Image(channels=1).tensors_to_item(tensors)
    with tf.Session() as session:
        png, _ = session.run([tf.image.encode_png(tf.constant([[[7], [9]]], tf.uint8)), kind.initializer])
        assert session.run(image, {encoded: png}).tolist() == [[[7], [9]]]
        kind.load("raw")
        with pytest.raises(tf.errors.UnimplementedError, match="rank 1 where rank 3 is declared"):
            session.run(image, {encoded: b"ab"})
