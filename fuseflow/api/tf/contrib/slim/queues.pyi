"""`tf.contrib.slim.queues`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.queues import (NestedQueueRunnerError as NestedQueueRunnerError, QueueRunners as QueueRunners)

__all__ = [
    "NestedQueueRunnerError", "QueueRunners",
]
