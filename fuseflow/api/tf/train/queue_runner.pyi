"""`tf.train.queue_runner`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.inputs.queue_runner import (
    QueueRunner as QueueRunner, add_queue_runner as add_queue_runner, start_queue_runners as start_queue_runners,
)

__all__ = [
    "QueueRunner", "add_queue_runner", "start_queue_runners",
]
