"""`tf.keras.utils`, but for what serialization and training have."""
