"""What `tf.contrib.slim` has beyond `tf.contrib.layers` and `tf.contrib.framework`."""
