"""The ops that make, reshape, cut, join, index and sort tensors.

It imports the core of `frontend`, `maths` and `ir`. Where its modules would import each other in a cycle, they go
through the package's name when they are called.
"""

from fuseflow.frontend.ops.arrays import (
    blocks,
    coordinates,
    counting,
    creation,
    diagonals,
    gathering,
    joining,
    padding,
    segments,
    selection,
    shapes,
    slicing,
    sorting,
)
from fuseflow.frontend.ops.arrays.blocks import *
from fuseflow.frontend.ops.arrays.coordinates import *
from fuseflow.frontend.ops.arrays.counting import *
from fuseflow.frontend.ops.arrays.creation import *
from fuseflow.frontend.ops.arrays.diagonals import *
from fuseflow.frontend.ops.arrays.gathering import *
from fuseflow.frontend.ops.arrays.joining import *
from fuseflow.frontend.ops.arrays.padding import *
from fuseflow.frontend.ops.arrays.segments import *
from fuseflow.frontend.ops.arrays.selection import *
from fuseflow.frontend.ops.arrays.shapes import *
from fuseflow.frontend.ops.arrays.slicing import *
from fuseflow.frontend.ops.arrays.sorting import *
from fuseflow.frontend.ops.arrays.sorting import top_k as top_k

_FAMILIES = (
    blocks, coordinates, counting, creation, diagonals, gathering, joining, padding, segments, selection, shapes,
    slicing, sorting,
)  # fmt: skip
__all__ = [name for family in _FAMILIES for name in family.__all__]
