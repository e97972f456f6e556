"""`tf.keras` as TensorFlow 1.15 has it in graph mode. `tf.layers` and the RNN cells are subclasses of its layers."""
