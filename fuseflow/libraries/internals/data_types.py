"""`tensorflow.core.framework.types_pb2`."""

from fuseflow.formats import messages as _messages

DataType = _messages.DataType
globals().update(DataType.items())
