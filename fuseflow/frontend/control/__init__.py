"""Conditionals, loops and TensorArrays. It may import the rest of the front end, and `ir`.

On the graph, an If or a While op holds blocks (`blocks.py`). A gradient is another If or While, which recalls the
tensors of the first through extra outputs, its histories. In lowering, a variant tensor becomes a record of values
(`records.py`): the elements of a TensorArray, a history, or the gradient of either.
"""

from fuseflow.frontend.control import cond_gradient as cond_gradient
from fuseflow.frontend.control import loop_gradient as loop_gradient
from fuseflow.frontend.control.conditionals import case, cond, switch_case
from fuseflow.frontend.control.functional import foldl, foldr, map_fn, scan
from fuseflow.frontend.control.loops import while_loop
from fuseflow.frontend.control.tensor_array import TensorArray

__all__ = ["TensorArray", "case", "cond", "foldl", "foldr", "map_fn", "scan", "switch_case", "while_loop"]
