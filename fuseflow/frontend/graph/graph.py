"""The Graph: its ops, names and collections, and the scopes that apply to each new op."""

from __future__ import annotations

import functools
import itertools
import linecache
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar

from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.default_stack import DefaultStack
from fuseflow.frontend.graph.device_spec import DeviceSpec, device_name
from fuseflow.frontend.graph.registry import OpDef, op_def, signature_of
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape, as_shape

# ">" is TensorFlow 2's: it ends the namespace of a library's op type, as in "Addons>Resampler", and so of its nodes.
_OP_NAME = re.compile(r"[A-Za-z0-9.][A-Za-z0-9_.\-/>]*")
_INNER_SCOPE_NAME = re.compile(r"[A-Za-z0-9_.\-/>]*")

default_graphs: DefaultStack[Graph] = DefaultStack()


class Block:
    """The ops of a branch or a loop body. They may use the tensors of the blocks around it; None is the top level."""

    def __init__(self, parent: Block | None) -> None:
        self.parent = parent
        self.ops: list[Operation] = []

    def capture(self, tensor: Tensor) -> Tensor:
        """The tensor that an op of this block gets when it asks for `tensor`, which is from another block."""
        return _usable(tensor, self)

    @property
    def can_release(self) -> bool:
        """Whether the ops around this block can have its tensors, as they can those of a finished branch."""
        return False

    def release(self, element: Tensor | Operation) -> Tensor:
        """What stands in the current block for a tensor or an op of this one."""
        raise NotImplementedError


def encloses(outer: Block | None, inner: Block | None) -> bool:
    """Whether `outer` is `inner` or one of its ancestors."""
    while inner is not outer and inner is not None:
        inner = inner.parent
    return inner is outer


def _usable(element: Any, block: Block | None) -> Any:
    """A tensor or an op, if `block` can see it, or else the tensor that its own block releases for it."""
    op = element.op if isinstance(element, Tensor) else element
    home: Any = op.block
    while not encloses(home, block):
        if not home.can_release:
            raise ValueError(
                f"Cannot use '{op.name}' here: it is inside a while loop, or the other branch of this cond. "
                "Return it from there instead."
            )
        home = home.parent
    return element if op.block is None or home is op.block else op.block.release(element)


@dataclass
class _ControlScope:
    ops: list[Operation]
    made: set[Operation] = field(default_factory=set)  # these already wait for `ops`, and so do their consumers


class _Scopes(threading.local):
    """What the `with` statements of one thread say about the next op."""

    name = ""
    block: Block | None = None
    controls: tuple[_ControlScope, ...] = ()
    devices: tuple[Any, ...] = ()
    colocated_with: tuple[Operation, ...] = ()
    gradient_types: Mapping[str, str] = {}
    container = ""


@export("Graph")
class Graph:
    """A dataflow graph of Operations. Ops are only ever added to it."""

    building_function = False

    def __init__(self) -> None:
        self.seed: int | None = None
        self.shape_version = 0  # counts the calls of `set_shape` that said something new
        self._lock = threading.RLock()
        self._scopes = _Scopes()
        self._ops: dict[str, Operation] = {}
        self._name_counts: dict[str, int] = {}
        self._collections: dict[Any, list[Any]] = {}
        self._unfeedable: set[Tensor] = set()
        self._unfetchable: set[Operation] = set()
        self._finalized = False
        self._functions: dict[str, Any] = {}  # the FunctionDefs that imported ops name, kept for export

    def as_default(self) -> AbstractContextManager[Graph]:
        """A context in which this thread's new ops go into this graph."""
        return default_graphs.using(self)

    def switch_to_thread_local(self) -> None:
        """Gives each thread its own scopes of devices, colocation and control dependencies, as it always has here."""

    @property
    def version(self) -> int:
        """A number that grows with each new op."""
        return len(self._ops)

    @property
    def graph_def_versions(self) -> Any:
        """The VersionDef that the graph is exported with."""
        return Graph().as_graph_def().versions

    @property
    def finalized(self) -> bool:
        return self._finalized

    def finalize(self) -> None:
        """Makes the graph read-only."""
        self._finalized = True

    def _unsafe_unfinalize(self) -> None:
        self._finalized = False

    def _check_not_finalized(self) -> None:
        if self._finalized:
            raise RuntimeError("Graph is finalized and cannot be modified.")

    def as_graph_def(self, from_version: int | None = None, add_shapes: bool = False) -> Any:
        """The graph as a GraphDef that TensorFlow can run; with `from_version`, only the ops added since then."""
        from fuseflow.frontend.graphdef.exporting.exporter import export_graph

        return export_graph(self, from_version or 0, add_shapes)

    _repr_html_: ClassVar[Callable[[Graph], str]]  # what Jupyter shows: see api/wiring.py

    # Making ops

    def create_op(
        self,
        op_type: str,
        inputs: Sequence[Tensor],
        *,
        name: str | None = None,
        attrs: dict[str, Any] | None = None,
        definition: OpDef | None = None,
    ) -> Operation:
        """Adds an op under the current scopes. A name that ends in "/" is used as it is, without the slash."""
        self._check_not_finalized()
        name = name or op_type
        if not isinstance(name, str):
            if not isinstance(name, bytes):
                raise TypeError(f"The name of a {op_type} op must be a string, not {name!r}")
            name = name.decode()
        name = name[:-1] if name.endswith("/") else self.unique_name(name)
        if not _OP_NAME.fullmatch(name):
            raise ValueError(f"'{name}' is not a valid node name")
        op = Operation(self, definition or op_def(op_type), name, [self._as_input(x) for x in inputs], attrs or {})
        self._apply_scopes(op)
        _infer_outputs(op)
        self._place(op)
        with self._lock:
            if name in self._ops:
                raise ValueError(f"Duplicate node name in graph: '{name}'")
            self._ops[name] = op
            self._name_counts.setdefault(name.lower(), 1)
            op.index = len(self._ops)
        for tensor in op.inputs:
            tensor._consumers.append(op)
        for scope in self._scopes.controls:
            scope.made.add(op)
        if op.block is not None:
            op.block.ops.append(op)
        return op

    def _as_input(self, tensor: Tensor) -> Tensor:
        if not isinstance(tensor, Tensor):
            raise TypeError(f"An op's input must be a Tensor, not {tensor!r}")
        if tensor.op.graph is not self:
            raise ValueError(f"{tensor} must be from the same graph as the op that uses it.")
        block = self._scopes.block
        if tensor.op.block is block:
            return tensor
        return _usable(tensor, None) if block is None else block.capture(tensor)

    def _as_control(self, op: Operation) -> Operation:
        usable = _usable(op, self._scopes.block)
        return op if usable is op else usable.op

    def _apply_scopes(self, op: Operation) -> None:
        scopes = self._scopes
        op.block = scopes.block
        op.gradient_type = scopes.gradient_types.get(op.type, op.type)
        if scopes.container and "container" in getattr(signature_of(op.type), "attrs", ()):
            op.attrs["container"] = op.attrs.get("container") or scopes.container
        if scopes.colocated_with:
            op.colocated_with = _leaders(scopes.colocated_with)
        if scopes.controls:
            producers = {x.op for x in op.inputs}
            waits = (c for scope in scopes.controls if scope.made.isdisjoint(producers) for c in scope.ops)
            op.control_inputs = [self._as_control(control) for control in dict.fromkeys(waits)]

    def _place(self, op: Operation) -> None:
        for device in reversed(self._scopes.devices):
            if callable(device):
                op._set_device(device(op))
            else:
                op.device = _merged_device(device.to_string(), op.device)
        if group := self._scopes.colocated_with:
            op.device = next((other.device for other in group if other.device), op.device)

    def _apply_device_functions(self, op: Any) -> None:
        """Tells a stand-in for an op which device it would get. Keras learns so whether it is inside `tf.device`."""
        for device in reversed(self._scopes.devices):
            if callable(device):
                name = device_name(device(op) or "")
            else:
                name = _merged_device(device.to_string(), device_name(op.device or ""))
            if hasattr(op, "_set_device_from_string"):
                op._set_device_from_string(name)
            else:
                op._set_device(DeviceSpec.from_string(name))

    def _colocate_latest(self, op: Operation, prefix: str, version: int) -> None:
        """Ties to `op` the ops under a name scope that were made before it, and since the graph had that version."""
        with self._lock:
            for other in itertools.islice(reversed(self._ops.values()), self.version - version):
                if other.name.startswith(prefix) and not other.colocated_with:
                    other.colocated_with = _leaders([op])

    # Scopes, all per thread

    @contextmanager
    def _scope(self, **settings: Any) -> Iterator[None]:
        scopes = self._scopes
        before = {key: getattr(scopes, key) for key in settings}
        vars(scopes).update(settings)
        try:
            yield
        finally:
            vars(scopes).update(before)

    def unique_name(self, name: str, mark_as_used: bool = True) -> str:
        """`name` in the current name scope, with a suffix if it is taken. Case does not tell names apart."""
        if self._scopes.name:
            name = f"{self._scopes.name}/{name}"
        key, counts = name.lower(), self._name_counts
        with self._lock:
            count = counts.get(key, 0)
            while count and f"{key}_{count}" in counts:
                count += 1
            suffix = f"_{count}" if count else ""
            if mark_as_used:
                counts[key] = count + 1
                counts[key + suffix] = 1
        return name + suffix

    def _reserve_names(self, names: Iterable[str]) -> dict[str, str]:
        """Keeps these full names for ops to come. It gives the name that each gets: another, if it is taken."""
        with self._lock, self.name_scope(None):
            free = {name: name not in self._ops for name in names}
            for name in free:
                self._name_counts.setdefault(name.lower(), 1)
            return {name: name if is_free else self.unique_name(name) for name, is_free in free.items()}

    def get_name_scope(self) -> str:
        return self._scopes.name

    @contextmanager
    def name_scope(self, name: str | None) -> Iterator[str]:
        """Prefixes the names of new ops. A name that ends in "/" re-enters that scope, and None leaves them all."""
        before, scope = self._enter_name_scope(name)
        try:
            yield scope
        finally:
            self._scopes.name = before

    def _enter_name_scope(self, name: str | None) -> tuple[str, str]:
        """Gives the scope to go back to, and the new prefix."""
        if name is not None and not isinstance(name, str):
            if isinstance(name, bytes):
                return self._enter_name_scope(name.decode())
            raise TypeError(f"A name must be a string, not {name!r}")
        scopes = self._scopes
        before = scopes.name
        if not name:
            scope = ""
        elif not (_INNER_SCOPE_NAME if before else _OP_NAME).fullmatch(name):
            raise ValueError(f"'{name}' is not a valid scope name")
        else:
            scope = name[:-1] if name[-1] == "/" else self.unique_name(name)
        scopes.name = scope
        return before, scope and f"{scope}/"

    @property
    def current_block(self) -> Block | None:
        return self._scopes.block

    @contextmanager
    def building(self, block: Block | None) -> Iterator[None]:
        """Puts new ops in `block`. Control dependencies stay outside it: they belong to the op that holds the block."""
        with self._scope(block=block, controls=self._scopes.controls if block is self._scopes.block else ()):
            yield

    @contextmanager
    def control_dependencies(self, control_inputs: Iterable[Any] | None) -> Iterator[None]:
        """Makes new ops wait for these ops. None drops all such waits, and leaves any branch or loop body."""
        if control_inputs is None:
            scope = self._scope(block=None, controls=())
        else:
            ops = [self._as_operation(x) for x in control_inputs]
            scope = self._scope(controls=(*self._scopes.controls, _ControlScope(ops)))
        with scope:
            yield

    @contextmanager
    def device(self, device_name_or_function: Any) -> Iterator[None]:
        """Asks for a device for new ops. Inner scopes win, part by part, and None drops the outer ones."""
        device = device_name_or_function
        if isinstance(device, str):
            device = DeviceSpec.from_string(device)
        elif not (isinstance(device, DeviceSpec | None) or callable(device)):
            raise TypeError(f"A device is a string, a DeviceSpec or a function, not {device!r}")
        with self._scope(devices=() if device is None else (*self._scopes.devices, device)):
            yield

    @contextmanager
    def colocate_with(self, op: Any, ignore_existing: bool = False) -> Iterator[None]:
        """Puts new ops on the same device as `op`."""
        if op is None and not ignore_existing:
            raise ValueError("colocate_with(None) needs ignore_existing=True")
        group = () if ignore_existing else self._scopes.colocated_with
        if op is not None:
            from fuseflow.frontend.graph.conversion import convert_to_tensor

            group += (self._as_operation(op if hasattr(op, "graph") else convert_to_tensor(op)),)
        with self._scope(colocated_with=group, devices=()):
            yield

    @contextmanager
    def container(self, container_name: str) -> Iterator[str]:
        """Sets new variables, queues and tables apart from those that have the same shared names elsewhere."""
        with self._scope(container=container_name):
            yield container_name

    @contextmanager
    def gradient_override_map(self, op_type_map: Mapping[str, str]) -> Iterator[None]:
        """Gives new ops of these types the gradients that were registered under other names."""
        if not isinstance(op_type_map, dict) or not all(isinstance(s, str) for p in op_type_map.items() for s in p):
            raise TypeError("op_type_map must be a dictionary mapping strings to strings")
        with self._scope(gradient_types={**self._scopes.gradient_types, **op_type_map}):
            yield

    # Look-up

    def get_operations(self) -> list[Operation]:
        with self._lock:
            return list(self._ops.values())

    def get_operation_by_name(self, name: str) -> Operation:
        if not isinstance(name, str):
            raise TypeError(f"Operation names are strings, not {type(name).__name__}.")
        return self.as_graph_element(name, allow_tensor=False)

    def get_tensor_by_name(self, name: str) -> Tensor:
        if not isinstance(name, str):
            raise TypeError(f"Tensor names are strings, not {type(name).__name__}.")
        return self.as_graph_element(name, allow_operation=False)

    def as_graph_element(self, obj: Any, allow_tensor: bool = True, allow_operation: bool = True) -> Any:
        """The Tensor or Operation of this graph that `obj` is, names or stands for."""
        wanted = " or ".join(["Tensor"] * allow_tensor + ["Operation"] * allow_operation)
        if not wanted:
            raise ValueError("allow_tensor and allow_operation can't both be False.")
        if hasattr(obj, "_as_graph_element"):
            obj = obj._as_graph_element()
        if isinstance(obj, str | bytes):
            name = obj if isinstance(obj, str) else obj.decode()
            if not (allow_tensor if ":" in name else allow_operation):
                raise ValueError(
                    f"The name {name!r} is not that of a {wanted}. "
                    'Tensor names have the form "<op_name>:<output_index>", and op names have no colon.'
                )
            return self._named(name)
        if not (allow_tensor if isinstance(obj, Tensor) else allow_operation and isinstance(obj, Operation)):
            raise TypeError(f"Can not convert a {type(obj).__name__} into a {wanted}.")
        if obj.graph is not self:
            raise ValueError(f"{obj!r} is not an element of this graph.")
        return obj

    def _named(self, name: str) -> Tensor | Operation:
        op_name, colon, index = name.partition(":")
        if colon and not index.isdecimal():
            raise ValueError(f'The name {name!r} does not have the form "<op_name>:<output_index>".')
        if op_name not in self._ops:
            raise KeyError(f"The name {name!r} refers to the operation {op_name!r}, which does not exist in the graph.")
        op = self._ops[op_name]
        if colon and op.definition.more_outputs:
            with self._lock:
                op.definition.more_outputs(op, int(index) + 1)
        if colon and int(index) >= len(op.outputs):
            raise KeyError(f"The tensor {name!r} does not exist: {op_name!r} has only {len(op.outputs)} outputs.")
        return op.outputs[int(index)] if colon else op

    def _as_operation(self, obj: Any) -> Operation:
        element = self.as_graph_element(getattr(obj, "op", obj))
        return element.op if isinstance(element, Tensor) else element

    def prevent_feeding(self, tensor: Tensor) -> None:
        self._unfeedable.add(tensor)

    def is_feedable(self, tensor: Tensor) -> bool:
        return tensor not in self._unfeedable and tensor.op.block is None

    def prevent_fetching(self, op: Operation) -> None:
        self._unfetchable.add(op)

    def is_fetchable(self, tensor_or_op: Tensor | Operation) -> bool:
        op = tensor_or_op.op if isinstance(tensor_or_op, Tensor) else tensor_or_op
        return op not in self._unfetchable and op.block is None

    # Collections

    @property
    def collections(self) -> list[Any]:
        return list(self._collections)

    def get_all_collection_keys(self) -> list[str]:
        return [key for key in self.collections if isinstance(key, str)]

    def add_to_collection(self, name: Any, value: Any) -> None:
        self._check_not_finalized()
        self.get_collection_ref(name).append(value)

    def add_to_collections(self, names: Any, value: Any) -> None:
        for name in [names] if isinstance(names, str) else dict.fromkeys(names):
            self.add_to_collection(name, value)

    def get_collection_ref(self, name: Any) -> list[Any]:
        """The collection itself, which may be changed in place."""
        return self._collections.setdefault(name, [])

    def get_collection(self, name: Any, scope: str | None = None) -> list[Any]:
        """A copy of the collection; with `scope`, only the items whose names start with that regular expression."""
        items = list(self._collections.get(name, ()))
        if scope is None:
            return items
        return [item for item in items if hasattr(item, "name") and re.match(scope, item.name)]

    def clear_collection(self, name: Any) -> None:
        self._check_not_finalized()
        self._collections.pop(name, None)


@functools.lru_cache(maxsize=256)
def _merged_device(outer: str, inner: str) -> str:
    return DeviceSpec.from_string(outer).make_merged_spec(DeviceSpec.from_string(inner)).to_string()


def _leaders(ops: Iterable[Operation]) -> tuple[Operation, ...]:
    """The ops after which the colocation groups of these are named."""
    return tuple(dict.fromkeys(leader for op in ops for leader in op.colocated_with or (op,)))


def _infer_outputs(op: Operation) -> None:
    definition = op.definition
    dtypes = definition.dtype(op)
    op.outputs = [Tensor(op, i, dtype) for i, dtype in enumerate([dtypes] if isinstance(dtypes, DType) else dtypes)]
    try:
        shapes = definition.shape(op)
    except ValueError as error:
        inputs = ", ".join(str(x.shape) for x in op.inputs)
        raise ValueError(
            f"{str(error).rstrip('.')} for '{op.name}' (op: '{op.type}') with input shapes: {inputs}\n{made_at(op)}"
        ) from None
    if isinstance(shapes, TensorShape):
        shapes = [shapes] * len(op.outputs)
    for output, shape in zip(op.outputs, shapes, strict=True):
        output._shape = as_shape(shape)


def where_made(tensor: Tensor) -> str:
    """The end of an error message about a feed."""
    return f"for Tensor {tensor.name!r}\n{made_at(tensor.op)}"


def made_at(op: Operation) -> str:
    """The line of an error message that points at the user's code."""
    filename, line = op.source
    return f"  made at {filename}:{line}   {linecache.getline(filename, line).strip()}".rstrip()
