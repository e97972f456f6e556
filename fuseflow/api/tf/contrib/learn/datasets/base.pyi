"""`tf.contrib.learn.datasets.base`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.learn.datasets import (
    Dataset as Dataset, Datasets as Datasets, load_csv_with_header as load_csv_with_header,
    load_csv_without_header as load_csv_without_header, maybe_download as maybe_download,
)

__all__ = [
    "Dataset", "Datasets", "load_csv_with_header", "load_csv_without_header", "maybe_download",
]
