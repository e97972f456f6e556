"""What `compile`, `fit`, `evaluate` and `predict` do: from data to batches, from batches to steps, and the loops."""
