"""`tf.summary`: values for TensorBoard, and the writer of its files."""

from fuseflow.frontend.ops.summaries import audio, histogram, image, merge, merge_all, scalar, tensor_summary, text
from fuseflow.frontend.saving.event_files import FileWriter, FileWriterCache
from fuseflow.namespaces import MESSAGES as _MESSAGES
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "FileWriter", "FileWriterCache", "audio", "histogram", "image", "merge", "merge_all", "scalar", "tensor_summary",
    "text",
]  # fmt: skip

__getattr__ = _late_names(__name__, {_MESSAGES: "Event SessionLog Summary TaggedRunMetadata"})
