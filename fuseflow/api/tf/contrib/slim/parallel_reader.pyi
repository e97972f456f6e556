"""`tf.contrib.slim.parallel_reader`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.data.parallel_reader import (
    ParallelReader as ParallelReader, get_data_files as get_data_files, parallel_read as parallel_read,
    single_pass_read as single_pass_read,
)

__all__ = [
    "ParallelReader", "get_data_files", "parallel_read", "single_pass_read",
]
