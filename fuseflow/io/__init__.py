"""`tf.io`."""

from fuseflow.formats.records import TFRecordCompressionType, TFRecordOptions, TFRecordWriter, tf_record_iterator
from fuseflow.frontend.exchange.graph_util import write_graph
from fuseflow.frontend.ops.images.codecs import (
    decode_bmp,
    decode_gif,
    decode_image,
    decode_jpeg,
    decode_png,
    encode_jpeg,
)
from fuseflow.frontend.ops.parsing import (
    FixedLenFeature,
    FixedLenSequenceFeature,
    VarLenFeature,
    parse_example,
    parse_single_example,
)
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "FixedLenFeature", "FixedLenSequenceFeature", "TFRecordCompressionType", "TFRecordOptions", "TFRecordWriter",
    "VarLenFeature", "decode_bmp", "decode_gif", "decode_image", "decode_jpeg", "decode_png", "encode_jpeg",
    "parse_example", "parse_single_example", "tf_record_iterator", "write_graph",
]  # fmt: skip

__getattr__ = _late_names(__name__, {
    "fuseflow.frontend.inputs.queues": "PaddingFIFOQueue QueueBase RandomShuffleQueue",
    "fuseflow.frontend.inputs.producers": "match_filenames_once",
    "fuseflow.frontend.ops.strings":
        "decode_base64 decode_csv decode_raw encode_base64 matching_files read_file write_file",
})  # fmt: skip
