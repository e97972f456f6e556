"""The ops of `tf.image`. It imports the core of `frontend`, `arrays` and `ir`."""
