"""`tf.layers`: Keras's layers with their variables in variable scopes, and functions that make one and call it."""
