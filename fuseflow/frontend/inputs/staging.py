"""The StagingArea. TensorFlow's ops find it by a name; here they are given a handle, as those of a queue are."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op, make_operation
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import Blocking, on_export, on_import
from fuseflow.frontend.graph.scopes import control_dependencies, get_default_graph, init_scope, name_scope
from fuseflow.frontend.graph.shape_rules import always, scalar, unknown
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.handles import Element, call_on, handle_of, request_of, resource_op, stateful_op
from fuseflow.frontend.inputs.monitors import Monitor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.resources import Request
from fuseflow.frontend.ops.basic import constant
from fuseflow.ir import Value
from fuseflow.refusals import invalid

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node

_SETTINGS = ("capacity", "memory_limit", "shared_name")
_TENSORFLOW_TYPES = {
    "StagingPut": "Stage",
    "StagingGet": "Unstage",
    "StagingPeek": "StagePeek",
    "StagingSize": "StageSize",
    "StagingClear": "StageClear",
}


@export("contrib.staging.StagingArea", "python.ops.data_flow_ops.StagingArea")
class StagingArea:
    """Holds values from one run for a later one, in order. A capacity or a limit in bytes of 0 means none."""

    def __init__(
        self,
        dtypes: Any,
        shapes: Any = None,
        names: Any = None,
        shared_name: str | None = None,
        capacity: int = 0,
        memory_limit: int = 0,
    ) -> None:
        self.dtypes = [as_dtype(x).base_dtype for x in (dtypes if isinstance(dtypes, list | tuple) else [dtypes])]
        self.shapes = [TensorShape(shape) for shape in ([None] * len(self.dtypes) if shapes is None else shapes)]
        self.names, self.capacity, self.memory_limit = names, capacity, memory_limit
        if any(given is not None and len(given) != len(self.dtypes) for given in (self.shapes, names)):
            raise ValueError("A StagingArea needs as many shapes and names as dtypes")
        if not isinstance(shared_name, str | None):
            raise ValueError(f"shared_name must be a string, not {shared_name!r}")
        self.name = get_default_graph().unique_name("StagingArea") if shared_name is None else shared_name
        settings: Any = dict(zip(_SETTINGS, (int(capacity), int(memory_limit), self.name)))
        with init_scope():
            self._handle = make_op("StagingHandle", [], "StagingArea_root", **settings)
        self._attrs = settings | {"dtypes": self.dtypes}

    def _op(self, op_type: str, name: str | None, *inputs: Tensor) -> Operation:
        default = f"{self._handle.op.name.rpartition('/')[2].replace('_root', '')}_{op_type[7:].lower()}"
        return make_operation(op_type, [self._handle, *inputs], name, default, **self._attrs)

    def _values(self, op: Operation) -> Any:
        for x, shape in zip(op.outputs, self.shapes):
            x.set_shape(shape)
        return dict(zip(self.names, op.outputs)) if self.names else list(op.outputs)

    def put(self, values: Any, name: str | None = None) -> Operation:
        """Adds an element, once there is room."""
        if isinstance(values, dict) != bool(self.names) or (self.names and set(values) != set(self.names)):
            raise ValueError(f"A StagingArea takes a dictionary if it has names, and its names are {self.names}")
        values = [values[key] for key in self.names] if self.names else values
        values = values if isinstance(values, list | tuple) else [values]
        if len(values) != len(self.dtypes):
            raise ValueError(f"Unexpected number of inputs {len(values)} vs {len(self.dtypes)}")
        with name_scope(None, "components", [self._handle]):
            tensors = list(map(convert_to_tensor, values, self.dtypes))
        for x, shape in zip(tensors, self.shapes):
            x.shape.assert_is_compatible_with(shape)
        return self._op("StagingPut", name, *tensors)

    def get(self, name: str | None = None) -> Any:
        """Takes the oldest element, once there is one."""
        return self._values(self._op("StagingGet", name))

    def peek(self, index: Any, name: str | None = None) -> Any:
        """The element at this place, once there is one. It stays in."""
        return self._values(self._op("StagingPeek", name, convert_to_tensor(index, dtypes.int32, "index")))

    def size(self, name: str | None = None) -> Tensor:
        return self._op("StagingSize", name).outputs[0]

    def clear(self, name: str | None = None) -> Operation:
        return self._op("StagingClear", name)


def _bytes_of(arrays: Element) -> int:
    return sum(x.nbytes + (sum(map(len, x.flat)) if x.dtype == object else 0) for x in arrays)


class _Area(Monitor):
    """A StagingArea in one session."""

    def __init__(self, capacity: int, memory_limit: int) -> None:
        super().__init__()
        self.capacity, self.memory_limit = capacity or np.inf, memory_limit
        self.items: deque[tuple[Element, int]] = deque()
        self.held = 0  # bytes, if there is a limit

    def put(self, *arrays: np.ndarray) -> Request:
        if (size := _bytes_of(arrays) if self.memory_limit else 0) > self.memory_limit:
            message = f"An element of {size} bytes can never fit in the memory_limit of {self.memory_limit}"
            raise errors.ResourceExhaustedError(None, None, message)

        def add() -> None:
            self.items.append((arrays, size))
            self.held += size

        return self.when("put", lambda: len(self.items) < self.capacity and self.held + size <= self.memory_limit, add)

    def get(self) -> Request:
        def remove() -> Element:
            arrays, size = self.items.popleft()
            self.held -= size
            return arrays

        return self.when("get", lambda: bool(self.items), remove)

    def peek(self, index: np.ndarray) -> Request:
        if (place := int(index)) < 0:
            raise invalid(f"the index must not be negative, but it is {place}")
        return self.when(place, lambda: place < len(self.items), lambda: [x.copy() for x in self.items[place][0]])

    def clear(self) -> None:
        with self.changing():
            self.items, self.held = deque(), 0


@resource_op("StagingHandle")
def lower_area(b: Lowering, *, capacity: int, memory_limit: int) -> Value:
    if min(capacity, memory_limit) < 0:
        raise b.error(errors.InvalidArgumentError, "capacity and memory_limit must not be negative")
    return handle_of(b, lambda: _Area(capacity, memory_limit))


def _stated_types(op: Operation) -> Sequence[Any]:
    return list(op.attrs["dtypes"])


@stateful_op("StagingPut", blocking=Blocking.WAITS)
def lower_put(b: Lowering, handle: Value, *values: Value) -> Any:
    return request_of(b, _Area, _Area.put, handle, *values)


@stateful_op("StagingGet", unknown, _stated_types, blocking=Blocking.WAITS, is_source=True)
def lower_get(b: Lowering, handle: Value) -> Any:
    return request_of(b, _Area, _Area.get, handle)


@stateful_op("StagingPeek", unknown, _stated_types, blocking=Blocking.WAITS)
def lower_peek(b: Lowering, handle: Value, index: Value) -> Any:
    return request_of(b, _Area, _Area.peek, handle, b.conform(index, []))


@stateful_op("StagingSize", scalar, always(dtypes.int32))
def lower_size(b: Lowering, handle: Value) -> Any:
    return call_on(b, _Area, lambda area: [np.int32(len(area.items))], handle)


@stateful_op("StagingClear", blocking=Blocking.ENDS_WAITS)
def lower_clear(b: Lowering, handle: Value) -> Any:
    return call_on(b, _Area, _Area.clear, handle)


_ATTRS = "capacity=0 memory_limit=0 container='' shared_name=''"


@on_import("Stage", signature=f"*dtypes ->; {_ATTRS}")
@on_import("Unstage", signature=f"-> values=*dtypes; dtypes:types {_ATTRS}")
@on_import("StagePeek", signature=f"int32 -> values=*dtypes; dtypes:types {_ATTRS}")
@on_import("StageSize", signature=f"-> size=int32; dtypes:types {_ATTRS}")
@on_import("StageClear", signature=f"->; dtypes:types {_ATTRS}")
def import_staging(node: Node, *inputs: Tensor) -> Operation:
    [op_type] = [ours for ours, theirs in _TENSORFLOW_TYPES.items() if theirs == node.type]
    settings = {key: node.attrs[key] for key in _SETTINGS}
    handle = make_op("StagingHandle", [], **settings)
    types = node.attrs.get("dtypes", [x.dtype.base_dtype for x in inputs])
    return node.as_op(op_type, [handle, *inputs], dtypes=types, **settings)


@on_export("StagingHandle")
def export_handle(op: Operation) -> list[Tensor]:
    """Any op with such an output would do, since none of TensorFlow's reads it."""
    return [make_op("MutexV2", [], container="", shared_name="")]


@on_export(*_TENSORFLOW_TYPES)
def export_staging(op: Operation, handle: Tensor, *inputs: Tensor) -> list[Tensor]:
    from fuseflow.frontend.graphdef.unsupported import unsupported_op

    attrs = {key: op.attrs[key] for key in (*_SETTINGS, "dtypes")}
    made = unsupported_op(_TENSORFLOW_TYPES[op.type], inputs, [y.dtype for y in op.outputs], attrs)
    with control_dependencies([made]):
        return made.outputs or [constant(0)]
