"""`tf.contrib.seq2seq`. Programs subclass these classes, so their private attributes have TensorFlow's names."""
