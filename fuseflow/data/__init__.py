"""`tf.data`."""

from fuseflow.frontend.data.dataset import Dataset
from fuseflow.frontend.data.files import FixedLengthRecordDataset, TextLineDataset, TFRecordDataset
from fuseflow.frontend.data.iterators import (
    Iterator,
    get_output_classes,
    get_output_shapes,
    get_output_types,
    make_initializable_iterator,
    make_one_shot_iterator,
)
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "Dataset", "FixedLengthRecordDataset", "Iterator", "TFRecordDataset", "TextLineDataset", "get_output_classes",
    "get_output_shapes", "get_output_types", "make_initializable_iterator", "make_one_shot_iterator",
]  # fmt: skip

__getattr__ = _late_names(__name__)
