"""`tf.contrib.slim.prefetch_queue`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.data.prefetch_queue import (prefetch_queue as prefetch_queue)

__all__ = [
    "prefetch_queue",
]
