"""`tensorflow.python.framework.tensor_util`."""

from fuseflow import get_static_value as constant_value
from fuseflow import is_tensor, make_tensor_proto
from fuseflow import make_ndarray as MakeNdarray

__all__ = ["MakeNdarray", "constant_value", "is_tensor", "make_tensor_proto"]
