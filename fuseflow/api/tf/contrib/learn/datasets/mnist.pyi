"""`tf.contrib.learn.datasets.mnist`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.learn.mnist import (load_mnist as load_mnist)
from fuseflow.libraries.tutorials.mnist import (
    DataSet as DataSet, dense_to_one_hot as dense_to_one_hot, extract_images as extract_images,
    extract_labels as extract_labels, read_data_sets as read_data_sets,
)

__all__ = [
    "DataSet", "dense_to_one_hot", "extract_images", "extract_labels", "load_mnist", "read_data_sets",
]
