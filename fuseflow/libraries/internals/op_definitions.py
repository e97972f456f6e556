"""OpDefs, made from the signatures of op types."""

from __future__ import annotations

from typing import Any

from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.frontend.graph.registry import signature_of
from fuseflow.frontend.graph.signatures import Arg


def _fields(arg: Arg) -> dict[str, Any]:
    if not isinstance(arg.type, str):
        return {"type": arg.type.as_datatype_enum, "number_attr": arg.length}
    return {"type_list_attr": arg.type} if arg.length == "" else {"type_attr": arg.type, "number_attr": arg.length}


@export("python.framework.c_api_util.ApiDefMap")
class ApiDefMap:
    def get_op_def(self, op_name: str) -> Any:
        """It has the types of the inputs, and the names and types of the outputs."""
        if (signature := signature_of(op_name)) is None:
            raise ValueError(f"No entry found for {op_name}.")
        outputs = [{"name": arg.name, **_fields(arg)} for arg in signature.outputs]
        return messages.OpDef(name=op_name, input_arg=map(_fields, signature.inputs), output_arg=outputs)
