"""The much-used parts of `tf.contrib` that the front end has no use for."""
