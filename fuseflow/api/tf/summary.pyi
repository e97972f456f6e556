"""`tf.summary`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.formats.messages import (
    Event as Event, SessionLog as SessionLog, Summary as Summary, SummaryDescription as SummaryDescription,
    TaggedRunMetadata as TaggedRunMetadata,
)
from fuseflow.frontend.ops.summaries import (
    audio as audio, get_summary_description as get_summary_description, histogram as histogram, image as image,
    merge as merge, merge_all as merge_all, scalar as scalar, tensor_summary as tensor_summary, text as text,
)
from fuseflow.frontend.saving.event_files import (FileWriter as FileWriter, FileWriterCache as FileWriterCache)
from fuseflow.libraries.contrib.summary import (all_summary_ops as all_v2_summary_ops, initialize as initialize)

__all__ = [
    "Event", "FileWriter", "FileWriterCache", "SessionLog", "Summary", "SummaryDescription", "TaggedRunMetadata",
    "all_v2_summary_ops", "audio", "get_summary_description", "histogram", "image", "initialize", "merge", "merge_all",
    "scalar", "tensor_summary", "text",
]
