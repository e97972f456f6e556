"""`tf.dtypes`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.strings.decoding import (as_string as as_string)

__all__ = [
    "as_string",
]
