"""The records of op types: how each runs, is differentiated, and is read from and written to a GraphDef.

A family of ops is loaded when one of its types is first needed. docs/extending.md shows how to add an op.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeVar

from fuseflow.exports import export

if TYPE_CHECKING:
    from fuseflow.dtypes import DType
    from fuseflow.frontend.graph.signatures import Signature
    from fuseflow.frontend.graph.tensor import Operation


F = TypeVar("F", bound=Callable[..., Any])
Rule = Callable[["Operation"], Any]


class Blocking(Enum):
    """An op's part in waiting for other ops, by which lowering/blocking.py orders a step."""

    WAITS = "may wait for another op: it asks first, and waits for the answer later"
    WAITS_WHOLE = "may wait too, but like a cond or a loop cannot ask first and wait later"
    ENDS_WAITS = "never waits, but may end a wait"


@dataclass(frozen=True)
class OpDef:
    """How the ops of a type are checked and run."""

    type: str
    lower: Callable[..., Any]  # lower(b, *input_values, **attrs) gives a Value, a list of them, or None
    shape: Rule  # a TensorShape for each output, or one for all of them; raises ValueError for bad inputs
    dtype: Rule  # a DType, or a list with one for each output
    stateful: bool
    refs: tuple[int, ...]  # inputs that reach `lower` as references to variables instead of being read
    value: Rule | None  # the output's value, where it is known before any run: see static_values.py
    attr_names: tuple[str, ...]  # the attrs that `lower` takes
    is_foreign: bool = False  # an op of TensorFlow's that a graph only holds: see graphdef/unsupported.py
    reason: str | None = None  # why a foreign op cannot run, if not for its type
    is_users: bool = False  # its kernel is in the user's program: see user_ops.py
    more_outputs: Callable[[Operation, int], None] | None = None  # gives that many to an op whose count is not known
    blocking: Blocking | None = None
    is_source: bool = False  # it takes input from a queue or an iterator


@dataclass(frozen=True)
class GradientDef:
    """How to differentiate an op type. `function` is None for one that passes no gradient back."""

    function: Callable[..., Any] | None
    accepts_none: bool = False  # an output without a gradient gives None instead of zeros
    accepts_slices: bool = False  # IndexedSlices are passed as they are instead of being made dense


@dataclass(frozen=True)
class ExportRule:
    expand: Callable[..., Any]
    when: Callable[[Operation], bool] | None


_OPS: dict[str, OpDef] = {}
_IMPORT_RULES: dict[str, Callable[..., Any]] = {}
_EXPORT_RULES: dict[str, ExportRule] = {}
_GRADIENTS: dict[str, GradientDef] = {}
_SIGNATURES: dict[str, str] = {}  # as they are written; most are never parsed

TABLE = os.path.join(os.path.dirname(__file__), "op_modules.txt")
REGISTERED_IN: defaultdict[str, set[str]] = defaultdict(set)  # of the modules loaded so far; the table is made from it


@functools.cache
def _modules_by_type() -> dict[str, list[str]]:
    with open(TABLE, encoding="utf-8") as file:
        lines = re.findall(r"^([\w.]+): (.*)", file.read().replace("\n    ", " "), re.MULTILINE)
    found = defaultdict(list)
    for module, types in lines:
        for op_type in types.split():
            found[op_type].append(module)
    return dict(found)


def load(op_type: str) -> None:
    """Imports the modules that have a record of this type."""
    for module in _modules_by_type().get(op_type, ()):
        if module not in REGISTERED_IN.get(op_type, ()):
            importlib.import_module(module)


def note_record(op_type: str) -> None:
    """Notes which module of ours is making a record of this type. If it is a user's, ours are loaded first."""
    frame: Any = sys._getframe(1)
    while frame.f_back is not None and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if (module := frame.f_globals.get("__name__", "")).startswith("fuseflow.") and not module.endswith("__main__"):
        REGISTERED_IN[op_type].add(module)
    else:
        load(op_type)


# Ops


def first_input_dtype(op: Operation) -> DType:
    return op.inputs[0].dtype.base_dtype


def _keyword_only(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(p.name for p in inspect.signature(function).parameters.values() if p.kind is p.KEYWORD_ONLY)


def define(definition: OpDef) -> None:
    note_record(definition.type)
    if _OPS.setdefault(definition.type, definition) is not definition:
        raise KeyError(f"The op type {definition.type!r} is already defined")


def op(
    op_type: str,
    *,
    signature: str | None = None,
    older: Sequence[str] = (),
    shape: Rule,
    dtype: Rule = first_input_dtype,
    stateful: bool = False,
    refs: tuple[int, ...] = (),
    value: Rule | None = None,
    blocking: Blocking | None = None,
    is_source: bool = False,
) -> Callable[[F], F]:
    """Defines an op type by decorating its lowering, whose keyword-only parameters name the attrs it needs.

    `signature` is what TensorFlow's NodeDefs of the type hold (see signatures.py). A type that it lacks has none.
    `older` lists other types with that signature, whose nodes are imported as this one.
    """

    def register(lower: F) -> F:
        attr_names = _keyword_only(lower)
        define(
            OpDef(
                op_type, lower, shape, dtype, stateful, refs, value, attr_names, blocking=blocking, is_source=is_source
            )
        )
        if signature is not None:
            declare(op_type, signature=signature)
        renamed(*older, to=op_type, signature=signature)
        return lower

    return register


def is_defined(op_type: str) -> bool:
    if op_type not in _OPS:
        load(op_type)
    return op_type in _OPS


def op_def(op_type: str) -> OpDef:
    if op_type not in _OPS and not is_defined(op_type):
        raise NotImplementedError(f"fuseflow does not support the op type {op_type!r}")
    return _OPS[op_type]


# GraphDefs


def declare(*op_types: str, signature: str) -> None:
    """Gives types their signature. Alone, it is for those that the importer takes apart itself, such as Switch."""
    for op_type in op_types:
        note_record(op_type)
        if _SIGNATURES.setdefault(op_type, signature) != signature:
            raise KeyError(f"The op type {op_type!r} already has another signature")


def signature_of(op_type: str) -> Signature | None:
    if (text := _SIGNATURES.get(op_type)) is None:
        load(op_type)
        text = _SIGNATURES.get(op_type)
    return None if text is None else _parsed(text)


@functools.cache
def _parsed(text: str) -> Signature:
    from fuseflow.frontend.graph.signatures import parse  # a program that reads and writes no file does without it

    return parse(text)


def signatures() -> dict[str, Signature]:
    """Those of all the types that have one. It loads every family."""
    return {name: found for name in all_types() if (found := signature_of(name))}


def on_import(*op_types: str, signature: str | None = None) -> Callable[[F], F]:
    """Decorates `rule(node, *inputs)`, which makes ops for a node that is not simply an op of its own type.

    It runs in a name scope of the node's name, and gives an op (see `Node.as_op`), a tensor or a list of tensors. If it
    raises NotImplementedError, or gives None, the node is unsupported, which fails only the runs that need it.
    """

    def register(rule: F) -> F:
        for op_type in op_types:
            note_record(op_type)
            if _IMPORT_RULES.setdefault(op_type, rule) is not rule:
                raise KeyError(f"The op type {op_type!r} already has a rule for import")
        if signature is not None:
            declare(*op_types, signature=signature)
        return rule

    return register


def renamed(*op_types: str, to: str, signature: str | None = None) -> None:
    """Has the nodes of these types imported as another, which has the same inputs. Attrs that it lacks are dropped."""
    on_import(*op_types, signature=signature)(lambda node, *inputs: node.as_op(to, inputs))


def composition(*op_types: str, signature: str) -> Callable[[F], F]:
    """Decorates a function of other ops that computes what an op of TensorFlow's does. Importing that op calls it.

    It is given the node's inputs, and the attrs that its keyword-only parameters name. The graph holds only the ops
    that it makes, so those give the gradient and are what is exported.
    """

    def register(function: F) -> F:
        attr_names = functools.cache(lambda: _keyword_only(function))

        @on_import(*op_types, signature=signature)
        def rule(node: Any, *inputs: Any) -> Any:
            return node.as_call(function, inputs, attr_names())

        return function

    return register


def import_rule(op_type: str) -> Callable[..., Any] | None:
    if op_type not in _IMPORT_RULES:
        load(op_type)
    return _IMPORT_RULES.get(op_type)


def on_export(*op_types: str, when: Callable[[Operation], bool] | None = None) -> Callable[[F], F]:
    """Decorates `expand(op, *inputs)`, which spells an op that TensorFlow 1.15 lacks in ops that it has.

    It is given stand-ins of unknown shape for the inputs, in a graph of its own, and gives a tensor for each output.
    With `when`, it is only for the ops of which that holds. An import puts the op itself back.
    """

    def register(expand: F) -> F:
        for op_type in op_types:
            note_record(op_type)
            if op_type in _EXPORT_RULES:
                raise KeyError(f"The op type {op_type!r} already has a rule for export")
            _EXPORT_RULES[op_type] = ExportRule(expand, when)
        return expand

    return register


def export_rule(op_type: str) -> ExportRule | None:
    if op_type not in _EXPORT_RULES:
        load(op_type)
    return _EXPORT_RULES.get(op_type)


def all_types() -> list[str]:
    """Every type that a module of ours has a record of."""
    return sorted(_modules_by_type().keys() | REGISTERED_IN.keys())


# Gradients


def _add_gradient(op_types: tuple[str, ...], definition: GradientDef) -> None:
    for op_type in op_types:
        if not isinstance(op_type, str):
            raise TypeError("op_type must be a string")
        note_record(op_type)
        if op_type in _GRADIENTS:
            raise KeyError(f"A gradient is already registered under the name {op_type!r}")
        _GRADIENTS[op_type] = definition


def gradient(*op_types: str, accepts_none: bool = False, accepts_slices: bool = False) -> Callable[[F], F]:
    """Decorates `function(op, *output_grads)`, which gives a gradient or None for each of the op's inputs."""

    def register(function: F) -> F:
        _add_gradient(op_types, GradientDef(function, accepts_none, accepts_slices))
        return function

    return register


def not_differentiable(*op_types: str) -> None:
    """Declares that these op types pass no gradient back."""
    _add_gradient(op_types, GradientDef(None))


def gradient_def(op_type: str) -> GradientDef | None:
    if op_type not in _GRADIENTS:
        load(op_type)
    return _GRADIENTS.get(op_type)


@export("RegisterGradient")
def RegisterGradient(op_type: str) -> Callable[[F], F]:
    """Decorates a gradient function, which `Graph.gradient_override_map` can then name."""
    return gradient(op_type, accepts_slices=True)


@export("NoGradient", "NotDifferentiable", "no_gradient")
def no_gradient(op_type: str) -> None:
    """Declares that an op type passes no gradient back."""
    not_differentiable(op_type)


NoGradient = NotDifferentiable = no_gradient
