"""What `tf.test` offers to the tests of TF1 programs. It may import the public modules."""
