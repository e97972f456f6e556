"""`tf.examples.tutorials.mnist`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.examples.tutorials.mnist import (input_data as input_data)

__all__ = [
    "input_data",
]
