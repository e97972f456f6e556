"""`tf.examples.tutorials.mnist.input_data`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.tutorials.mnist import (
    DataSet as DataSet, Datasets as Datasets, dense_to_one_hot as dense_to_one_hot, extract_images as extract_images,
    extract_labels as extract_labels, read_data_sets as read_data_sets,
)

__all__ = [
    "DataSet", "Datasets", "dense_to_one_hot", "extract_images", "extract_labels", "read_data_sets",
]
