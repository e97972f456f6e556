"""SavedModels for the tests of the server."""

from contextlib import contextmanager

import fuseflow as tf


@contextmanager
def saving(path, **options):
    """Gives a dictionary to fill with signatures, each a SignatureDef or a pair of inputs and outputs."""
    with tf.Graph().as_default(), tf.Session() as session:
        yield (signatures := {})
        made = {
            key: tf.saved_model.build_signature_def(
                *({name: tf.saved_model.build_tensor_info(x) for name, x in side.items()} for side in value),
                tf.saved_model.PREDICT_METHOD_NAME,
            )
            if isinstance(value, tuple)
            else value
            for key, value in signatures.items()
        }
        session.run(tf.global_variables_initializer())
        assets = tf.get_collection(tf.GraphKeys.ASSET_FILEPATHS)
        options = {"main_op": tf.tables_initializer(), **options}
        builder = tf.saved_model.Builder(str(path))
        builder.add_meta_graph_and_variables(session, ["serve"], made, assets, **options)
        builder.save()


def save_scaling(path, factor):
    """y = factor * x"""
    with saving(path) as signatures:
        x = tf.placeholder(tf.float32, [None], "x")
        signatures["serving_default"] = {"x": x}, {"y": x * tf.Variable(float(factor))}
