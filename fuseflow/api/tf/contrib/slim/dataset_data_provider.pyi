"""`tf.contrib.slim.dataset_data_provider`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.data.dataset_data_provider import (DatasetDataProvider as DatasetDataProvider)

__all__ = [
    "DatasetDataProvider",
]
