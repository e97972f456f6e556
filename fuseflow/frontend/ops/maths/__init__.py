"""Arithmetic, comparisons, casts, reductions and products, with the operators of tensors.

It imports the core of `frontend`, and `ir`. It reaches array ops by their op types, so that they can import it.
"""

from fuseflow.frontend.ops.maths import operators as _operators  # noqa: F401
from fuseflow.frontend.ops.maths.arithmetic import *
from fuseflow.frontend.ops.maths.casts import *
from fuseflow.frontend.ops.maths.logic import *
from fuseflow.frontend.ops.maths.products import *
from fuseflow.frontend.ops.maths.reductions import *
from fuseflow.frontend.ops.maths.scans import *
from fuseflow.frontend.ops.maths.unary import *
