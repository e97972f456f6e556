"""`tf.summary`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.formats.messages import (
    Event as Event, SessionLog as SessionLog, Summary as Summary, TaggedRunMetadata as TaggedRunMetadata,
)
from fuseflow.frontend.ops.summaries import (
    audio as audio, histogram as histogram, image as image, merge as merge, merge_all as merge_all, scalar as scalar,
    tensor_summary as tensor_summary, text as text,
)
from fuseflow.frontend.saving.event_files import (FileWriter as FileWriter, FileWriterCache as FileWriterCache)

__all__ = [
    "Event", "FileWriter", "FileWriterCache", "SessionLog", "Summary", "TaggedRunMetadata", "audio", "histogram",
    "image", "merge", "merge_all", "scalar", "tensor_summary", "text",
]
