"""Keeps a damaged or hostile GraphDef from costing much memory or time, and from failing without naming a node."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from fuseflow import errors
from fuseflow.frontend.graph.registry import OpDef
from fuseflow.frontend.graph.signatures import length_of
from fuseflow.frontend.graphdef.importing.nesting import MAX_NESTING
from fuseflow.frontend.graphdef.nodes import MAX_OUTPUTS, Node, Port
from fuseflow.frontend.graphdef.unsupported import failure_behind
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir.verifier import VerifyError, verify_alone

MAX_INLINED_NODES = 2**20  # each call copies its function, so a few dozen functions can ask for any number
ORDINARY_OUTPUTS = 8  # of one node; only those beyond count toward the limit

# What an op's rules may raise for a node that TensorFlow accepted, or that is corrupt.
REFUSALS = (ArithmeticError, AttributeError, LookupError, NotImplementedError, TypeError, ValueError)


def _calls(node_def: Any) -> list[str]:
    """The names in a node that may be those of functions."""
    functions = (function for attr in node_def.attr.values() for function in (attr.func, *attr.list.func))
    return [node_def.op, *(function.name for function in functions)]


def check_inlining(nodes: Iterable[Node], library: Mapping[str, Any]) -> None:
    """A function that calls itself counts once, since that call is not copied."""
    sizes: dict[str, int] = {}

    def size(name: str, depth: int) -> int:
        if name in library and name not in sizes:
            if depth >= MAX_NESTING:
                raise ValueError(f"The function '{name}' is called through more than {MAX_NESTING} others")
            sizes[name], body = 0, library[name].node_def
            sizes[name] = len(body) + sum(size(callee, depth + 1) for each in body for callee in _calls(each))
        return sizes.get(name, 0)

    total = 0
    for node in nodes if library else ():
        total += sum(size(name, 0) for name in (node.type, *node.function_names))
        if total > MAX_INLINED_NODES:
            raise node.error(f"takes the copies of the graph's functions past the limit of {MAX_INLINED_NODES} nodes")


def count_outputs(nodes: Collection[Node], used: Iterable[Port], before: int) -> int:
    """How many more than ordinary these nodes have, plus `before`. A few bytes can ask for a million."""
    counts = {port.node: port.output + 1 for port in sorted(x for x in used if x.output >= ORDINARY_OUTPUTS)}
    for node in nodes:
        outputs = signature.outputs if (signature := node.signature) and signature.output_lists else ()
        if not outputs and node.name not in counts:
            continue
        stated = sum(length_of(arg, node.attrs) or 0 for arg in outputs)
        before += max(stated, counts.get(node.name, 0), ORDINARY_OUTPUTS) - ORDINARY_OUTPUTS
        if before > MAX_OUTPUTS:
            raise node.error(f"takes the graph's long lists of outputs past the limit of {MAX_OUTPUTS} tensors")
    return before


@functools.cache
def guarded(definition: OpDef) -> OpDef:
    """For an op that was made from a node. Its lowering may count on checks that only its Python function makes."""

    def lower(b: Lowering, *inputs: Any, **attrs: Any) -> Any:
        try:
            start = len(b.instrs)
            results = definition.lower(b, *inputs, **attrs)
            for instr in b.instrs[start:]:
                verify_alone(instr)
            return results
        except errors.OpError:
            if (cause := failure_behind(b)) is None:
                raise
            raise cause from None
        except MemoryError as error:
            raise b.error(errors.ResourceExhaustedError, "its sizes need more memory than there is") from error
        except (*REFUSALS, AssertionError, RecursionError, VerifyError) as error:
            message = f"it cannot run with the inputs and attrs that its GraphDef gives it: {error}"
            raise b.error(errors.InvalidArgumentError, message) from error

    return replace(definition, lower=lower)
