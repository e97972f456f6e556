"""The messages and enums of `schema.txt` by name, as in `messages.GraphDef()`. They are built at the first use."""

from __future__ import annotations

from typing import Any

from fuseflow.exports import export_names

MAX_BYTES = 2**31 - 1  # of one message: the limit of protocol buffers, and so of a constant in a graph


def __getattr__(name: str) -> Any:
    if name[0].isupper():
        from fuseflow.formats.schema import NAMES

        globals().update(NAMES)
        if name in NAMES:
            return NAMES[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


export_names(
    __name__,
    "AttrValue Event GraphDef HistogramProto LogMessage MetaGraphDef NameAttrList NodeDef RunMetadata SessionLog"
    " Summary SummaryMetadata TensorInfo TensorProto",
    "",
)
export_names(__name__, "Event SessionLog Summary TaggedRunMetadata", "summary")
export_names(
    __name__,
    "BytesList Example Feature FeatureList FeatureLists Features FloatList Int64List SaverDef SequenceExample",
    "train",
)
