"""Adds the control edges that make all effects of a dataset's function run, in the order they were written."""

from __future__ import annotations

from collections.abc import Sequence

from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.pruning import with_inner

_EFFECTS = (
    "Assert", "CheckNumerics", "DatasetToTFRecord", "Print", "PrintV2", "PyFunc", "QueueEnqueueManyV2",
    "QueueEnqueueV2", "WriteFile",
)  # fmt: skip


def always_run(op: Operation) -> None:
    """Makes an op of a function count as an effect, as those do that a FunctionDef names."""
    op.attrs["_is_effect"] = True


def _is_write(op: Operation) -> bool:
    """Whether it changes a variable, other than by initialising it."""
    if not (op.definition.refs and op.outputs and op.outputs[0].dtype._is_ref_dtype):
        return False
    keys = GraphKeys.GLOBAL_VARIABLES, GraphKeys.LOCAL_VARIABLES
    return not any(op is variable.initializer for key in keys for variable in op.graph.get_collection(key))


def ordered_effects(ops: Sequence[Operation]) -> list[Operation]:
    """Those of one block's ops that run even if no result depends on them.

    Each use of a variable comes to follow its last write, and each cond and loop to wait for the effects inside it.
    """
    effects, last_write = [], dict[Tensor, Operation]()
    for op in ops:
        parts = list(with_inner(op))
        writes = list(filter(_is_write, parts))
        earlier = dict.fromkeys(last_write[x] for part in parts for x in part.inputs if x in last_write)
        op.control_inputs.extend([write for write in earlier if write not in op.control_inputs])
        last_write |= {write.inputs[i]: op for write in writes for i in write.definition.refs}
        if writes or "_is_effect" in op.attrs or any(part.type in _EFFECTS for part in parts):
            effects.append(op)
            if "regions" in op.attrs:
                op.attrs["regions"].wait_for(ordered_effects)
    return effects
