"""`tf.contrib.slim.data_decoder`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.data.data_decoder import (DataDecoder as DataDecoder)

__all__ = [
    "DataDecoder",
]
