"""`tf.FIFOQueue` and its kin."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Sequence
from typing import Any

from fuseflow.dtypes import DType, as_dtype, int32, int64
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op, make_operation
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.nest import as_list
from fuseflow.frontend.graph.scopes import get_default_graph, init_scope, name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import Dimension, TensorShape
from fuseflow.frontend.inputs import queue_ops as queue_ops
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.random.seeds import SEED_MODULUS, seed_attrs


def _shape_list(shapes: Any, count: int) -> list[TensorShape]:
    """One shape for each component. A single component's need not be in a list."""
    if isinstance(shapes, TensorShape) or all(isinstance(size, int | Dimension | None) for size in shapes):
        shapes = [shapes]
    if len(shapes) != count:
        raise ValueError(f"Shapes must be provided for all {count} components, but there are {len(shapes)}")
    return list(map(TensorShape, shapes))


@export("QueueBase", "io.QueueBase", "queue.QueueBase")
class QueueBase:
    """A queue whose elements are tuples of tensors, or dictionaries if it has `names`. It lives in a session."""

    def __init__(self, dtypes: Sequence[Any], shapes: Any, names: Sequence[str] | None, queue_ref: Tensor) -> None:
        self.dtypes: list[DType] = [as_dtype(dtype).base_dtype for dtype in dtypes]
        self.shapes = [TensorShape(shape) for shape in shapes or [None] * len(dtypes)]
        self.names = None if names is None else as_list(names)
        for what, given in (("shapes", self.shapes), ("names", self.names)):
            if given is not None and len(given) != len(dtypes):
                raise ValueError(f"Queue {what} must have the same length as dtypes")
        self.queue_ref = queue_ref
        self._name = queue_ref.op.name.rpartition("/")[2]

    def _create(
        self, op_type: str, capacity: int, dtypes: Any, shapes: Any, names: Any, name: str, **attrs: Any
    ) -> None:
        types = [as_dtype(dtype).base_dtype for dtype in as_list(dtypes)]
        if not types:
            raise ValueError("A queue needs at least one component")
        shapes = [] if shapes is None else _shape_list(shapes, len(types))
        for shape in shapes:
            if shape.rank is None or not (shape.is_fully_defined() or op_type == "PaddingFIFOQueueV2"):
                raise ValueError(f"All shapes must be fully defined, or in a padding queue have a rank: {shapes}")
        attrs |= {"component_types": types, "shapes": shapes, "shared_name": attrs["shared_name"] or ""}
        attrs["container"] = ""
        with init_scope():
            QueueBase.__init__(self, types, shapes, names, make_op(op_type, [], name, capacity=int(capacity), **attrs))

    @staticmethod
    def from_list(index: Any, queues: Sequence[QueueBase]) -> QueueBase:
        """The queue `queues[index]`, where the index may be a tensor."""
        if not queues or not isinstance(queues, list) or not all(isinstance(queue, QueueBase) for queue in queues):
            raise TypeError("A list of queues expected")
        first = queues[0]
        if any((queue.dtypes, queue.names) != (first.dtypes, first.names) for queue in queues):
            raise TypeError("Queues do not have matching component dtypes and names.")
        by_component = zip(*(queue.shapes for queue in queues))
        shapes = [functools.reduce(TensorShape.most_specific_compatible_shape, each) for each in by_component]
        chosen = arrays.gather(convert_to_tensor([queue.queue_ref for queue in queues]), index)
        return QueueBase(first.dtypes, shapes, first.names, chosen)

    @property
    def name(self) -> str:
        return self.queue_ref.op.name

    def _scope(self, name: str | None, suffix: str) -> Any:
        return name_scope(name, f"{self._name}_{suffix}", [self.queue_ref])

    def _components(self, vals: Any) -> list[Tensor]:
        if isinstance(vals, dict) != bool(self.names):
            raise ValueError("You must enqueue a dictionary in a queue with names, and only in such a queue")
        if self.names and sorted(vals) != sorted(self.names):
            raise ValueError(f"The keys to enqueue, {sorted(vals)}, do not match the queue's, {sorted(self.names)}")
        vals = [vals[name] for name in self.names] if self.names else as_list(vals)
        if len(vals) < len(self.dtypes):
            raise ValueError(f"The queue '{self.name}' has {len(self.dtypes)} components, but {len(vals)} were given")
        # As in TensorFlow, values beyond the last component are left out.
        return [convert_to_tensor(x, dtype, f"component_{i}") for i, (x, dtype) in enumerate(zip(vals, self.dtypes))]

    def enqueue(self, vals: Any, name: str | None = None) -> Operation:
        """Adds one element, once there is room. It raises CancelledError if the queue is closed."""
        with self._scope(name, "enqueue") as scope:
            components = self._components(vals)
            for x, shape in zip(components, self.shapes):
                x.shape.assert_is_compatible_with(shape)
            return make_operation("QueueEnqueueV2", [self.queue_ref, *components], scope)

    def enqueue_many(self, vals: Any, name: str | None = None) -> Operation:
        """Adds an element for each index along the first axis of the components."""
        with self._scope(name, "EnqueueMany") as scope:
            components, leading = self._components(vals), TensorShape([None])
            for x, shape in zip(components, self.shapes):
                leading = leading.merge_with(x.shape.with_rank_at_least(1)[:1])
                x.shape[1:].assert_is_compatible_with(shape)
            return make_operation("QueueEnqueueManyV2", [self.queue_ref, *components], scope)

    def _dequeued(self, op_type: str, scope: str, leading: Sequence[Any], *count: Tensor) -> Any:
        outputs = make_operation(op_type, [self.queue_ref, *count], scope, component_types=self.dtypes).outputs
        for x, shape in zip(outputs, self.shapes):
            x.set_shape(TensorShape(leading).concatenate(shape))
        return dict(zip(self.names, outputs)) if self.names else outputs[0] if len(outputs) == 1 else list(outputs)

    def dequeue(self, name: str | None = None) -> Any:
        """Takes one element, once there is one. It raises OutOfRangeError if the queue is closed and empty."""
        with self._scope(name, "Dequeue") as scope:
            return self._dequeued("QueueDequeueV2", scope, [])

    def dequeue_many(self, n: Any, name: str | None = None) -> Any:
        """Takes `n` elements, and stacks them."""
        with self._scope(name, "DequeueMany") as scope:
            count = convert_to_tensor(n, int32, "n")
            return self._dequeued("QueueDequeueManyV2", scope, [constant_value(count)], count)

    def dequeue_up_to(self, n: Any, name: str | None = None) -> Any:
        """`dequeue_many`, but a closed queue gives fewer if that is all it has."""
        with self._scope(name, "DequeueUpTo") as scope:
            return self._dequeued("QueueDequeueUpToV2", scope, [None], convert_to_tensor(n, int32, "n"))

    def close(self, cancel_pending_enqueues: bool = False, name: str | None = None) -> Operation:
        """Refuses further elements. Enqueues that are waiting for room go on, unless they are cancelled."""
        with self._scope(name, "Close") as scope:
            cancels = bool(cancel_pending_enqueues)
            return make_operation("QueueCloseV2", [self.queue_ref], scope, cancel_pending_enqueues=cancels)

    def is_closed(self, name: str | None = None) -> Tensor:
        with self._scope(name, "Is_Closed") as scope:
            return make_op("QueueIsClosedV2", [self.queue_ref], scope)

    def size(self, name: str | None = None) -> Tensor:
        with self._scope(name, "Size") as scope:
            return make_op("QueueSizeV2", [self.queue_ref], scope)


@export("FIFOQueue", "queue.FIFOQueue")
class FIFOQueue(QueueBase):
    """First in, first out. A negative capacity means no limit."""

    def __init__(
        self,
        capacity: int,
        dtypes: Any,
        shapes: Any = None,
        names: Any = None,
        shared_name: str | None = None,
        name: str = "fifo_queue",
    ) -> None:
        self._create("FIFOQueueV2", capacity, dtypes, shapes, names, name, shared_name=shared_name)


@export("PaddingFIFOQueue", "io.PaddingFIFOQueue", "queue.PaddingFIFOQueue")
class PaddingFIFOQueue(QueueBase):
    """A FIFOQueue whose shapes may have unknown sizes. A batch is padded with zeros to its longest element."""

    def __init__(
        self,
        capacity: int,
        dtypes: Any,
        shapes: Any,
        names: Any = None,
        shared_name: str | None = None,
        name: str = "padding_fifo_queue",
    ) -> None:
        if shapes is None:
            raise ValueError("A PaddingFIFOQueue needs shapes, for their ranks")
        self._create("PaddingFIFOQueueV2", capacity, dtypes, shapes, names, name, shared_name=shared_name)


@export("RandomShuffleQueue", "io.RandomShuffleQueue", "queue.RandomShuffleQueue")
class RandomShuffleQueue(QueueBase):
    """Gives its elements in random order. Until it is closed it keeps `min_after_dequeue` back, to mix them well."""

    def __init__(
        self,
        capacity: int,
        min_after_dequeue: int,
        dtypes: Any,
        shapes: Any = None,
        names: Any = None,
        seed: int | None = None,
        shared_name: str | None = None,
        name: str = "random_shuffle_queue",
    ) -> None:
        attrs = seed_attrs(seed) | {"min_after_dequeue": int(min_after_dequeue), "shared_name": shared_name}
        if seed is None and shared_name and get_default_graph().seed is not None:
            digest = hashlib.md5(f"{attrs['seed']}{shared_name}".encode(), usedforsecurity=False).digest()
            attrs["seed2"] = int.from_bytes(digest[:4]) & SEED_MODULUS  # the same for all the ops that share it
        self._create("RandomShuffleQueueV2", capacity, dtypes, shapes, names, name, **attrs)


@export("PriorityQueue", "io.PriorityQueue", "queue.PriorityQueue")
class PriorityQueue(QueueBase):
    """Each element starts with an int64 scalar, besides the components of `types`. The least comes out first."""

    def __init__(
        self,
        capacity: int,
        types: Any,
        shapes: Any = None,
        names: Any = None,
        shared_name: str | None = None,
        name: str = "priority_queue",
    ) -> None:
        self._create("PriorityQueueV2", capacity, types, shapes, None, name, shared_name=shared_name)
        shapes = None if shapes is None else [[], *self.shapes]
        super().__init__([int64, *self.dtypes], shapes, names, self.queue_ref)
