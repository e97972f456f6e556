"""`tensorflow.core.framework.types_pb2`."""

from fuseflow.exports import export_names
from fuseflow.formats import messages

globals().update(messages.DataType.items())
export_names(__name__, " ".join(messages.DataType.keys()), "core.framework.types_pb2")
