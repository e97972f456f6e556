"""`tf.saved_model.main_op`: what a SavedModel runs once it is loaded."""

from __future__ import annotations

from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.scopes import control_dependencies
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.inputs.tables import tables_initializer
from fuseflow.frontend.ops.basic import group
from fuseflow.frontend.variables.groups import global_variables_initializer, local_variables_initializer


@export("saved_model.main_op.main_op")
def main_op() -> Operation:
    """An op that initialises all variables and tables."""
    return group(global_variables_initializer(), local_variables_initializer(), tables_initializer())


@export("saved_model.main_op_with_restore", "saved_model.main_op.main_op_with_restore")
def main_op_with_restore(restore_op_name: Any) -> Operation:
    """An op that is done once `main_op` and this op are. Despite its name, the argument is the op itself."""
    with control_dependencies([main_op()]):
        return group(restore_op_name)
