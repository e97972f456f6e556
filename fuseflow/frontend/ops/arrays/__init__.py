"""The ops that make, reshape, cut, join, index and sort tensors.

It imports the rest of `frontend` and `ir`. Its modules reach `maths`, and each other where there would be a cycle,
through the package's name when they are called.
"""

from fuseflow.frontend.ops.arrays import creation, gathering, joining, segments, selection, shapes, slicing
from fuseflow.frontend.ops.arrays.creation import *
from fuseflow.frontend.ops.arrays.gathering import *
from fuseflow.frontend.ops.arrays.joining import *
from fuseflow.frontend.ops.arrays.segments import *
from fuseflow.frontend.ops.arrays.selection import *
from fuseflow.frontend.ops.arrays.shapes import *
from fuseflow.frontend.ops.arrays.slicing import *

_FAMILIES = (creation, gathering, joining, segments, selection, shapes, slicing)
__all__ = [name for family in _FAMILIES for name in family.__all__]
