"""`tf.linalg.LinearOperator` and its kinds: batches of matrices whose structure saves storing and factorising them."""
