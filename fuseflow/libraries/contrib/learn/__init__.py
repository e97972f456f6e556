"""The text preprocessing of `tf.contrib.learn`."""
