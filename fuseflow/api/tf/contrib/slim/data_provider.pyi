"""`tf.contrib.slim.data_provider`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.data.data_provider import (DataProvider as DataProvider)

__all__ = [
    "DataProvider",
]
