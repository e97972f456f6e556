"""`tf.queue`."""

from fuseflow.frontend.inputs.queues import FIFOQueue, PaddingFIFOQueue, QueueBase, RandomShuffleQueue
from fuseflow.namespaces import late_names as _late_names

__all__ = ["FIFOQueue", "PaddingFIFOQueue", "QueueBase", "RandomShuffleQueue"]

__getattr__ = _late_names(__name__)
