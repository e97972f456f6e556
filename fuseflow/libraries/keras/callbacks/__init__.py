"""`tf.keras.callbacks`: objects that are told of the start and the end of each batch, epoch and loop."""
