"""`tf.data`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.data import (experimental as experimental)
from fuseflow.frontend.data.dataset import (Dataset as Dataset)
from fuseflow.frontend.data.files import (
    FixedLengthRecordDataset as FixedLengthRecordDataset, TFRecordDataset as TFRecordDataset,
    TextLineDataset as TextLineDataset,
)
from fuseflow.frontend.data.iterators import (
    Iterator as Iterator, get_output_classes as get_output_classes, get_output_shapes as get_output_shapes,
    get_output_types as get_output_types, make_initializable_iterator as make_initializable_iterator,
    make_one_shot_iterator as make_one_shot_iterator,
)
from fuseflow.frontend.data.options import (Options as Options)
from fuseflow.frontend.data.structure import (DatasetSpec as DatasetSpec)

__all__ = [
    "Dataset", "DatasetSpec", "FixedLengthRecordDataset", "Iterator", "Options", "TFRecordDataset", "TextLineDataset",
    "experimental", "get_output_classes", "get_output_shapes", "get_output_types", "make_initializable_iterator",
    "make_one_shot_iterator",
]
