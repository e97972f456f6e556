"""The nodes and edges of a Graph: Operation and Tensor."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.default_session import Session, run_in_session
from fuseflow.frontend.graph.device_spec import DeviceSpec, device_name
from fuseflow.frontend.graph.registry import OpDef
from fuseflow.frontend.graph.tensor_shape import TensorShape

if TYPE_CHECKING:
    from fuseflow.frontend.graph.graph import Block, Graph


_PACKAGE = os.path.dirname(dtypes.__file__) + os.sep
_NOT_USERS = (_PACKAGE, contextlib.__file__)  # which stands between a caller and a context or decorator of ours
_UNKNOWN = TensorShape(None)

Unary = Callable[[Any], "Tensor"]
Binary = Callable[[Any, Any], "Tensor"]


class OperatorNotAllowedInGraphError(TypeError):
    """Python asked a tensor for something that only its value could tell."""


def user_source() -> tuple[str, int]:
    """The file and line of the innermost caller outside fuseflow."""
    frame: FrameType = sys._getframe(1)
    while frame.f_back is not None and frame.f_code.co_filename.startswith(_NOT_USERS):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


class Operand:
    """The base of Tensor and Variable. The op families give it its operators, through `overload`."""

    # NumPy leaves `array + tensor` to us. `__array_ufunc__ = None` would too, but would break `array += tensor`.
    __array_priority__ = 100

    __neg__: ClassVar[Unary]
    __abs__: ClassVar[Unary]
    __invert__: ClassVar[Unary]
    __getitem__: ClassVar[Binary]
    __add__: ClassVar[Binary]
    __radd__: ClassVar[Binary]
    __sub__: ClassVar[Binary]
    __rsub__: ClassVar[Binary]
    __mul__: ClassVar[Binary]
    __rmul__: ClassVar[Binary]
    __truediv__: ClassVar[Binary]
    __rtruediv__: ClassVar[Binary]
    __floordiv__: ClassVar[Binary]
    __rfloordiv__: ClassVar[Binary]
    __mod__: ClassVar[Binary]
    __rmod__: ClassVar[Binary]
    __pow__: ClassVar[Binary]
    __rpow__: ClassVar[Binary]
    __matmul__: ClassVar[Binary]
    __rmatmul__: ClassVar[Binary]
    __and__: ClassVar[Binary]
    __rand__: ClassVar[Binary]
    __or__: ClassVar[Binary]
    __ror__: ClassVar[Binary]
    __xor__: ClassVar[Binary]
    __rxor__: ClassVar[Binary]
    __lt__: ClassVar[Binary]
    __le__: ClassVar[Binary]
    __gt__: ClassVar[Binary]
    __ge__: ClassVar[Binary]

    def __iter__(self) -> Iterator[Any]:
        # Without this, Python would iterate for ever through __getitem__.
        raise TypeError(f"{self!r} is not iterable while the graph is built; use tf.unstack or tf.map_fn")


def overload(operator: str, function: Callable[..., Any]) -> None:
    """Makes `function(self, ...)` an operator, such as "__add__", of tensors and variables."""
    setattr(Operand, operator, function)


@export("Tensor")
class Tensor(Operand):
    """One output of an Operation. It has a value only within a `Session.run`."""

    OVERLOADABLE_OPERATORS = frozenset([*Operand.__annotations__, "__eq__", "__ne__"])

    def __init__(self, op: Operation, value_index: int, dtype: DType) -> None:
        self.op = op
        self.value_index = value_index
        self.dtype = dtype
        self._shape = _UNKNOWN
        self._consumers: list[Operation] = []

    @property
    def _op(self) -> Operation:
        """TensorFlow's private name for `op`, which programs use."""
        return self.op

    @property
    def graph(self) -> Graph:
        return self.op.graph

    @property
    def name(self) -> str:
        return f"{self.op.name}:{self.value_index}"

    @property
    def device(self) -> str:
        return self.op.device

    @property
    def shape(self) -> TensorShape:
        return self._shape

    def get_shape(self) -> TensorShape:
        return self._shape

    def set_shape(self, shape: Any) -> None:
        """Adds to what is known of the shape."""
        merged = self._shape.merge_with(shape)
        if merged.sizes != self._shape.sizes:
            self._shape = merged
            self.graph.shape_version += 1

    def consumers(self) -> list[Operation]:
        """The ops that have this tensor as an input."""
        return list(self._consumers)

    def eval(self, feed_dict: Any = None, session: Session | None = None) -> Any:
        """The value of this tensor, from `session` or the default session."""
        return run_in_session(self, feed_dict, session)

    def __bool__(self) -> bool:
        raise OperatorNotAllowedInGraphError(
            f"Using a `tf.Tensor` as a Python `bool` is not allowed: {self.name} has no value yet. "
            "Use tf.cond to branch on it, or `is not None` to see whether it is defined."
        )

    def __repr__(self) -> str:
        return f"<tf.Tensor '{self.name}' shape={self._shape} dtype={self.dtype.name}>"

    def __str__(self) -> str:
        shape = f", shape={self._shape}" if self._shape else ""
        device = f", device={self.device}" if self.device else ""
        return f'Tensor("{self.name}"{shape}, dtype={self.dtype.name}{device})'


class OpType(NamedTuple):
    """The part of TensorFlow's OpDef that programs read."""

    name: str
    is_stateful: bool


@export("Operation")
class Operation:
    """A node of a Graph. `Graph.create_op` makes them."""

    def __init__(self, graph: Graph, definition: OpDef, name: str, inputs: list[Tensor], attrs: dict[str, Any]) -> None:
        self.graph = graph
        self.definition = definition
        self.type = definition.type
        self.name = name
        self.inputs = inputs
        self.attrs = attrs
        self.control_inputs: list[Operation] = []
        self.outputs: list[Tensor] = []
        self.device = ""
        self.colocated_with: tuple[Operation, ...] = ()
        self.block: Block | None = None
        self.index = 0  # the order of creation within the graph, from 1
        self.gradient_type = self.type  # the name under which its gradient is registered
        self.source = user_source()

    @property
    def node_def(self) -> Any:
        """This op as a NodeDef, which is a copy."""
        from fuseflow.frontend.graphdef.exporting.node_writer import node_def_of

        return node_def_of(self)

    @property
    def op_def(self) -> OpType:
        return OpType(self.type, self.definition.stateful)

    def values(self) -> tuple[Tensor, ...]:
        return tuple(self.outputs)

    def get_attr(self, name: str) -> Any:
        """An attr of `node_def`: a string is bytes, and a tensor, a shape or a function is a message."""
        from fuseflow.frontend.graphdef.exporting.node_writer import attr_of

        return attr_of(self, name)

    def colocation_groups(self) -> list[bytes]:
        return sorted(f"loc:@{op.name}".encode() for op in self.colocated_with or (self,))

    def _set_device(self, device: str | DeviceSpec) -> None:
        self.device = device_name(device)

    def run(self, feed_dict: Any = None, session: Session | None = None) -> None:
        """Runs this op in `session` or the default session."""
        run_in_session(self, feed_dict, session)

    def __repr__(self) -> str:
        return f"<tf.Operation '{self.name}' type={self.type}>"
