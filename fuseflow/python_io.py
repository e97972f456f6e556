"""`tf.python_io`: TFRecord files."""

from fuseflow.formats.records import TFRecordCompressionType, TFRecordOptions, TFRecordWriter, tf_record_iterator
from fuseflow.namespaces import late_names as _late_names

__all__ = ["TFRecordCompressionType", "TFRecordOptions", "TFRecordWriter", "tf_record_iterator"]

__getattr__ = _late_names(__name__)
