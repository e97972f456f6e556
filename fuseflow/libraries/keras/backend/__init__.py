"""`tf.keras.backend`: the settings, the session, and functions of tensors under the names that Keras gives them."""
