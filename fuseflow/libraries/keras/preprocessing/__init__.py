"""`tf.keras.preprocessing`, most of which is the package Keras-Preprocessing."""
