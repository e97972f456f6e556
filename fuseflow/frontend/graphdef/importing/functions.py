"""Imports the ops that call the functions of a graph's library. Each call gets a copy of the function's body."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.control import cond, switch_case
from fuseflow.frontend.control.blocks import Body
from fuseflow.frontend.control.loop_lowering import Loop, loop_variable
from fuseflow.frontend.graph.registry import on_import
from fuseflow.frontend.graph.scopes import control_dependencies, get_default_graph
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graphdef.nodes import Node
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import of_rank
from fuseflow.frontend.ops.basic import constant, identity, identity_n


def _is_handle(x: Tensor) -> bool:
    return x.dtype._is_ref_dtype and x.op.attrs.get("_is_resource", False)


def _passed(inputs: Sequence[Tensor]) -> list[Tensor]:
    """The arguments of a call. A variable that is not a resource is read before it."""
    return [identity(x) if x.dtype._is_ref_dtype and not _is_handle(x) else x for x in inputs]


def _after(inputs: Sequence[Tensor]) -> Any:
    """A scope for a call that uses variables, in which it sees the writes that precede any of its arguments."""
    values = [x for x in inputs if not _is_handle(x)]
    return control_dependencies(identity_n(values, "arguments")[:1] if values and len(values) < len(inputs) else [])


def _returned(node: Node, results: Sequence[Tensor], effects: Sequence[Operation] = ()) -> list[Tensor]:
    """The outputs of the op that takes a call's name. Handles go around it, since it would read their variables."""
    values = [constant(0) if _is_handle(x) else x for x in results]
    with control_dependencies(effects):
        outputs = node.as_op("IdentityN" if values else "NoOp", values).outputs
    return [x if _is_handle(x) else output for x, output in zip(results, outputs)]


def _with_effects(results: Sequence[Tensor], effects: Sequence[Operation]) -> list[Tensor]:
    with control_dependencies(effects):
        return [identity(x) if effects and not _is_handle(x) else x for x in results]


def _truth(x: Tensor) -> Tensor:
    if x.shape.rank:
        return arrays.size(x) > 0
    return x if x.dtype.base_dtype is dtypes.bool else maths.not_equal(x, arrays.zeros_like(x))


def import_call(node: Node, inputs: Sequence[Tensor], function: Any) -> list[Tensor]:
    with _after(inputs := _passed(inputs)):
        return _returned(node, *node.importer.shared.inline(function, inputs))


@on_import(
    "PartitionedCall",
    "StatefulPartitionedCall",
    signature="*Tin -> *Tout; Tout:types f:func config='' config_proto='' executor_type=''",
)
def import_partitioned_call(node: Node, *inputs: Tensor) -> list[Tensor]:
    return import_call(node, inputs, node.attrs["f"])


@on_import(
    "If",
    "StatelessIf",
    signature="Tcond *Tin -> *Tout; Tout:types then_branch:func else_branch:func output_shapes:shapes=[]",
)
@on_import("Case", "StatelessCase", signature="int32 *Tin -> *Tout; Tout:types branches:funcs output_shapes:shapes=[]")
def import_branches(node: Node, *inputs: Tensor) -> list[Tensor]:
    choice, *arguments = _passed(inputs)

    def branch(function: Any) -> list[Tensor]:
        results, effects = node.importer.shared.inline(function, arguments)
        if any(map(_is_handle, results)):
            raise NotImplementedError("a branch that returns a variable is not supported")
        return _with_effects(results or [constant(0)], effects)

    with _after([choice, *arguments]):
        if "branches" in node.attrs:
            results = switch_case(choice, [partial(branch, function) for function in node.attrs["branches"]])
        else:
            if_true, if_false = (partial(branch, node.attrs[key]) for key in ("then_branch", "else_branch"))
            results = cond(_truth(choice), if_true, if_false, strict=True)
    return _returned(node, results)


@on_import(
    "While", "StatelessWhile", signature="*T -> *T; cond:func body:func output_shapes:shapes=[] parallel_iterations=10"
)
def import_while(node: Node, *arguments: Tensor) -> list[Tensor]:
    shared, inputs = node.importer.shared, _passed(arguments)
    shapes = node.attrs["output_shapes"] or [of_rank(x.shape.rank) for x in inputs]
    carried, block = [i for i, x in enumerate(inputs) if not _is_handle(x)], Body()
    with get_default_graph().building(block):
        variables = [x if _is_handle(x) else loop_variable(x.dtype, shape) for x, shape in zip(inputs, shapes)]
        [predicate] = _with_effects(*shared.inline(node.attrs["cond"], variables))
        predicate, results = _truth(predicate), _with_effects(*shared.inline(node.attrs["body"], variables))
    if any(x is not y for x, y in zip(variables, results, strict=True) if _is_handle(x)):
        raise NotImplementedError("a loop that exchanges one variable for another is not supported")
    initial, variables, results = ([tensors[i] for i in carried] for tensors in (inputs, variables, results))
    with _after(inputs):
        final = dict(zip(carried, Loop(block, initial, variables, predicate, results).final))
    return _returned(node, [final.get(i, x) for i, x in enumerate(inputs)])
