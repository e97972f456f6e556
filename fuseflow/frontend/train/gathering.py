"""The op types with which replicas meet: sums of their gradients, and the tokens that start their next steps."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import Blocking, on_export
from fuseflow.frontend.graph.scopes import control_dependencies
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.inputs.buffers import Buffer
from fuseflow.frontend.inputs.handles import Element, call_on, handle_of, request_of, resource_op, stateful_op
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.resources import Request, Resources
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.basic import constant
from fuseflow.ir import Value
from fuseflow.refusals import invalid


class Meeting:
    """A resource that sessions wait on. One can end its own waits, and leave those of the others."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._askers: weakref.WeakKeyDictionary[Request, Resources] = weakref.WeakKeyDictionary()
        self._left: weakref.WeakSet[Resources] = weakref.WeakSet()

    def ask(self, session: Resources, make: Callable[[], Request]) -> Request:
        with self._lock:
            if session in self._left:
                raise _stopped()
            self._askers[request := make()] = session
            return request

    def leave(self, session: Resources) -> None:
        with self._lock:
            self._left.add(session)
            for request in [request for request, asker in self._askers.items() if asker is session]:
                request.withdraw(request)
                if not request.is_answered:
                    request.answer(error=_stopped())

    def begin(self, session: Resources, step: int) -> None:
        with self._lock:
            self._left.discard(session)


def _stopped() -> errors.OpError:
    return errors.CancelledError(None, None, "Synchronous training has been stopped in this session")


class Tokens(Meeting):
    def __init__(self) -> None:
        super().__init__()
        self.buffer = Buffer("tokens", -1)


class Gradients(Meeting):
    """Those of one variable for one step. Each is its values, and the numbers of its rows if it is sparse."""

    def __init__(self) -> None:
        super().__init__()
        self._step = 0
        self._gradients: list[Element] = []
        self._takers: dict[Request, int] = {}  # how many gradients each waits for

    def begin(self, session: Resources, step: int) -> None:
        with self._lock:
            super().begin(session, step)
            self._step = step

    def add(self, step: np.ndarray, *gradient: np.ndarray) -> None:
        """Drops one that was computed for an earlier step."""
        with self._lock:
            if step < self._step:
                return
            forms = {(len(x), x[0].shape[len(x) - 1 :]) for x in (gradient, *self._gradients[:1])}
            if len(forms) > 1:
                raise invalid("the replicas' gradients for one variable differ in shape, or only some are sparse")
            self._gradients.append(gradient)
            self._serve()

    def take(self, count: int) -> Request:
        with self._lock:
            self._takers[request := Request(self._withdraw)] = count
            self._serve()
            return request

    def _withdraw(self, request: Request) -> None:
        with self._lock:
            self._takers.pop(request, None)

    def _serve(self) -> None:
        if (first := next(iter(self._takers), None)) and len(self._gradients) >= self._takers[first]:
            gradients, self._gradients, self._step = self._gradients, [], self._step + 1
            del self._takers[first]
            first.answer(_mean(gradients))


def _mean(gradients: list[Element]) -> Element:
    """A row that a sparse gradient lacks counts as zeros, so the mean is the gradient of the mean loss."""
    values, *indices = zip(*gradients)
    wide = np.promote_types(values[0].dtype, np.float32)
    with np.errstate(all="ignore"):
        total = np.concatenate(values, dtype=wide) if indices else sum(values[1:], values[0].astype(wide, copy=False))
        return [np.asarray(total / len(values), values[0].dtype), *map(np.concatenate, indices)]


@resource_op("ReplicaGradients")
def lower_gradients(b: Lowering, *, dtype: Any) -> Value:
    return handle_of(b, Gradients, dtype.name)


@resource_op("ReplicaTokens")
def lower_tokens(b: Lowering) -> Value:
    return handle_of(b, Tokens)


@stateful_op("ReplicaBegin")
def lower_begin(b: Lowering, handle: Value, step: Value) -> Any:
    resources = b.inputs.resources
    return call_on(b, Meeting, lambda meeting, step: meeting.begin(resources.at_hand(), int(step)), handle, step)


@stateful_op("ReplicaLeave")
def lower_leave(b: Lowering, handle: Value) -> Any:
    resources = b.inputs.resources
    return call_on(b, Meeting, lambda meeting: meeting.leave(resources.at_hand()), handle)


@stateful_op("ReplicaAddGradient", blocking=Blocking.ENDS_WAITS)
def lower_add(b: Lowering, handle: Value, step: Value, *gradient: Value) -> Any:
    return call_on(b, Gradients, Gradients.add, handle, step, *gradient)


@stateful_op(
    "ReplicaTakeMean", lambda op: list(op.attrs["shapes"]), lambda op: list(op.attrs["dtypes"]), blocking=Blocking.WAITS
)
def lower_take_mean(b: Lowering, handle: Value, *, count: int) -> Any:
    resources = b.inputs.resources
    return request_of(b, Gradients, lambda held: held.ask(resources.at_hand(), lambda: held.take(count)), handle)


@stateful_op("ReplicaPutTokens", blocking=Blocking.ENDS_WAITS)
def lower_put_tokens(b: Lowering, handle: Value, step: Value, *, count: int) -> Any:
    def put(tokens: Tokens, step: np.ndarray) -> None:
        tokens.buffer.put([np.array(step, np.int64)] * count)

    return call_on(b, Tokens, put, handle, step)


@stateful_op("ReplicaTakeToken", scalar, always(dtypes.int64), blocking=Blocking.WAITS)
def lower_take_token(b: Lowering, handle: Value) -> Any:
    resources = b.inputs.resources
    return request_of(b, Tokens, lambda held: held.ask(resources.at_hand(), lambda: held.buffer.take(1, list)), handle)


@on_export(
    "ReplicaGradients", "ReplicaTokens", "ReplicaBegin", "ReplicaLeave", "ReplicaAddGradient", "ReplicaTakeMean",
    "ReplicaPutTokens", "ReplicaTakeToken",
)  # fmt: skip
def export_refusal(op: Operation, *inputs: Tensor) -> list[Tensor]:
    """TensorFlow's accumulators cannot tell that a replica has left. It can load the graph and run all but these."""
    refusal = Assert(False, [f"{op.type}, of SyncReplicasOptimizer, runs only in fuseflow"])
    with control_dependencies([refusal]):
        return [make_op("Placeholder", [], dtype=y.dtype, shape=y.shape) for y in op.outputs] or [constant(0)]
