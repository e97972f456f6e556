"""`tf.summary`: values for TensorBoard, and the writer of its files."""

from fuseflow.formats.messages import exporter as _exporter
from fuseflow.frontend.ops.summaries import audio, histogram, image, merge, merge_all, scalar, tensor_summary, text
from fuseflow.frontend.saving.event_files import FileWriter, FileWriterCache

__all__ = [
    "FileWriter", "FileWriterCache", "audio", "histogram", "image", "merge", "merge_all", "scalar", "tensor_summary",
    "text",
]  # fmt: skip

__getattr__ = _exporter(__name__, ("Event", "SessionLog", "Summary", "TaggedRunMetadata"))
