"""Arithmetic, comparisons, casts, reductions and products, with the operators of tensors.

It imports the core of `frontend`, and `ir`. Array ops import it, so it reaches them by op type or at the time of use.
"""

from fuseflow.frontend.ops.maths import (
    arithmetic,
    casts,
    complex_numbers,
    einsums,
    elementary,
    gamma,
    logic,
    norms,
    products,
    reductions,
    scans,
    sequences,
    unary,
)
from fuseflow.frontend.ops.maths import operators as _operators  # noqa: F401
from fuseflow.frontend.ops.maths.arithmetic import *
from fuseflow.frontend.ops.maths.casts import *
from fuseflow.frontend.ops.maths.complex_numbers import *
from fuseflow.frontend.ops.maths.einsums import *
from fuseflow.frontend.ops.maths.elementary import *
from fuseflow.frontend.ops.maths.gamma import *
from fuseflow.frontend.ops.maths.logic import *
from fuseflow.frontend.ops.maths.norms import *
from fuseflow.frontend.ops.maths.products import *
from fuseflow.frontend.ops.maths.reductions import *
from fuseflow.frontend.ops.maths.scans import *
from fuseflow.frontend.ops.maths.sequences import *
from fuseflow.frontend.ops.maths.unary import *

_FAMILIES = (
    arithmetic, casts, complex_numbers, einsums, elementary, gamma, logic, norms, products, reductions, scans,
    sequences, unary,
)  # fmt: skip
__all__ = [name for family in _FAMILIES for name in family.__all__]
