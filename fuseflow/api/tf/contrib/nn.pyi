"""`tf.contrib.nn`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.arrays.order_statistics import (nth_element as nth_element)

__all__ = [
    "nth_element",
]
