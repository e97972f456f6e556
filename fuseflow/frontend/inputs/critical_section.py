"""CriticalSection: ops that only one run at a time is in."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.composites import Composite
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.registry import Blocking
from fuseflow.frontend.graph.scopes import colocate_with, control_dependencies, init_scope, name_scope
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.inputs.handles import handle_of, resource_op, stateful_op
from fuseflow.frontend.inputs.monitors import Monitor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.pruning import with_inner
from fuseflow.frontend.lowering.resources import Request
from fuseflow.frontend.ops.basic import group, identity
from fuseflow.ir import Value

# For each resource that a section has used, that section's name and whether it wanted it for itself.
_claims: WeakKeyDictionary[Graph, dict[str, set[tuple[str, bool]]]] = WeakKeyDictionary()


def _passed_on(x: Any) -> Any:
    """The same result, which waits for the current control dependencies."""
    if isinstance(x, TensorArray):
        return x.identity()
    if isinstance(x, Composite):
        return x._spec.from_parts(list(map(identity, x._parts)))
    return x if x is None else group(x) if isinstance(x, Operation) else identity(x)


def _ops_of(x: Any) -> list[Any]:
    return [x.flow] if isinstance(x, TensorArray) else list(x._parts) if isinstance(x, Composite) else [x]


@export("CriticalSection")
class CriticalSection:
    """Sections that have one `shared_name` are the same."""

    def __init__(
        self,
        name: str | None = None,
        shared_name: str | None = None,
        critical_section_def: Any = None,
        import_scope: str | None = None,
    ) -> None:
        if critical_section_def is not None:
            raise NotImplementedError("As in TensorFlow, a CriticalSection cannot be made from critical_section_def")
        with name_scope(name, "CriticalSection") as scope, init_scope():
            self._shared_name = shared_name or scope
            self._handle = make_op("MutexV2", [], scope, shared_name=self._shared_name, container="")

    @property
    def name(self) -> str:
        return self._handle.op.name

    def execute(self, fn: Callable[[], Any], exclusive_resource_access: bool = True, name: str | None = None) -> Any:
        """The results of `fn()`, whose ops run while this run holds the lock.

        With `exclusive_resource_access`, it is an error if another section uses the same resources.
        """
        graph = self._handle.graph
        with name_scope(name, "critical_section_execute", [self._handle]):
            lock = make_op("MutexLock", [self._handle])
            with control_dependencies([lock]):
                results = nest.map_structure(_passed_on, fn())
            made = {part: None for op in graph.get_operations()[lock.op.index :] for part in with_inner(op)}
            self._claim([x for op in made for x in op.inputs], exclusive_resource_access)
            # What the section needs is made before it is entered, since that may take the lock too.
            sources = (each for op in made for each in (*(x.op for x in op.inputs), *op.control_inputs))
            older = dict.fromkeys(op for op in sources if op.index < lock.op.index and op.block is lock.op.block)
            lock.op.control_inputs += [op for op in older if op.type != "Placeholder" and op.inputs]
            ends = [op for x in nest.flatten(results) if x is not None for op in _ops_of(x)]
            with control_dependencies(ends), colocate_with(self._handle):
                release = make_op("ConsumeMutexLock", [lock])
            with control_dependencies([release]):
                return nest.map_structure(_passed_on, results)

    def _claim(self, inputs: list[Tensor], is_exclusive: bool) -> None:
        claims = _claims.setdefault(self._handle.graph, {})
        owners = {x.op.inputs[0].op if x.op.type == "Identity" else x.op for x in inputs}
        used = [op for op in owners if op.attrs.get("_is_resource") or op.outputs[0].dtype is dtypes.resource]
        if any(op.type == "MutexV2" and op.attrs["shared_name"] == self._shared_name for op in used):
            raise ValueError(f"The function enters {self.name}, which it is already in. That would be a deadlock.")
        for op in used:
            for section, was_exclusive in claims.get(op.name, ()):
                if section != self._shared_name and (is_exclusive or was_exclusive):
                    message = f"Both {section} and {self._shared_name} use the resource {op.name}"
                    raise ValueError(f"{message}. To allow that, pass exclusive_resource_access=False to each.")
        for op in used:
            claims.setdefault(op.name, set()).add((self._shared_name, is_exclusive))


class _Mutex(Monitor):
    def __init__(self) -> None:
        super().__init__()
        self.is_held = False

    def acquire(self) -> Request:
        return self.when("acquire", lambda: not self.is_held, lambda: setattr(self, "is_held", True))

    def release(self, request: Request) -> None:
        with self.changing():
            self.is_held = False


@resource_op("MutexV2", signature="-> resource=resource; container='' shared_name=''")
def lower_mutex(b: Lowering) -> Value:
    return handle_of(b, _Mutex)


@stateful_op(
    "MutexLock",
    scalar,
    always(dtypes.variant),
    signature="resource -> mutex_lock=variant",
    blocking=Blocking.WAITS_WHOLE,
)
def lower_lock(b: Lowering, handle: Value) -> Any:
    """Holding it counts as a request of the run, so that it is released if the run fails."""
    resources, key = b.inputs.resources, b.op

    def lock(name: np.ndarray) -> list[np.ndarray]:
        mutex, held = resources.find(name.item(), _Mutex), resources.started.requests
        # The ops of one run take turns anyway, so one that it already holds is not waited for.
        if not any(request.result is mutex for request in held.values()):
            resources.wait(mutex.acquire())
            held[key] = Request(mutex.release)
            held[key].answer(mutex)
        return []

    b.host(lock, [b.conform(handle, [])], [])
    return handle


@stateful_op("ConsumeMutexLock", signature="variant ->", blocking=Blocking.ENDS_WAITS)
def lower_release(b: Lowering, lock: Value) -> Any:
    resources, key = b.inputs.resources, b.op.inputs[0].op

    def release() -> list[np.ndarray]:
        if (request := resources.started.requests.pop(key, None)) is not None:
            request.withdraw(request)
        return []

    return b.host(release, [], [])
