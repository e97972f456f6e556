"""`tf.bitwise`: operations on the bits of integers."""

from fuseflow.frontend.ops.maths.logic import bitwise_and, bitwise_or, bitwise_xor, invert, left_shift, right_shift
from fuseflow.namespaces import late_names as _late_names

__all__ = ["bitwise_and", "bitwise_or", "bitwise_xor", "invert", "left_shift", "right_shift"]

__getattr__ = _late_names(__name__)
