"""`tf.metrics`: measures that accumulate over batches, in local variables."""

from fuseflow.frontend.metrics import accuracy, mean, mean_absolute_error, mean_squared_error, root_mean_squared_error

__all__ = ["accuracy", "mean", "mean_absolute_error", "mean_squared_error", "root_mean_squared_error"]
