"""`tf.examples`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.examples import (tutorials as tutorials)

__all__ = [
    "tutorials",
]
