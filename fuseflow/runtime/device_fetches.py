"""Fetches that stay on the GPU. They are a step's last, so its back end leaves them where it leaves the variables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.tensor import Operation, Tensor

if TYPE_CHECKING:
    from fuseflow.backends.cuda.device import Device
    from fuseflow.runtime.input_first import Runnable

_MARKED = ("__on_device",)  # a collection. Its key is no string, so it is never exported


@export("on_device")
def on_device(tensor: Any, name: str | None = None) -> Tensor:
    """A tensor with the same value, which a run that fetches it leaves on the session's GPU.

    The result can be fed, or taken by any library's `from_dlpack`. In a session without a GPU it is a NumPy array.
    """
    from fuseflow.frontend.ops.basic import identity

    tensor = convert_to_tensor(tensor)
    if not tensor.dtype.is_numpy_compatible or tensor.dtype.numpy.kind not in "biufc":
        raise TypeError(f"on_device takes a tensor of numbers or booleans, but {tensor.name} is {tensor.dtype.name}")
    marked = identity(tensor, name or "on_device")
    marked.graph.add_to_collection(_MARKED, marked)
    return marked


def _marks(fetches: Sequence[Tensor | Operation]) -> list[bool]:
    marked = set(fetches[0].graph.get_collection(_MARKED)) if fetches else set()
    return [fetch in marked for fetch in fetches]


def count_on_device(fetches: Sequence[Tensor]) -> int:
    """How many of the last of a step's fetches are to stay."""
    return [*reversed(_marks(fetches)), False].index(False)


class _LeavingOnDevice:
    def __init__(self, call: Runnable, order: list[int], count: int, gpu: Device | None) -> None:
        self.call, self.first = call, len(order) - count
        self.positions = [order.index(i) for i in range(len(order))]
        self.place: Callable[[Any], Any] = np.asarray if gpu is None else gpu.upload

    def run(self, values: Iterable[Any]) -> list[Any]:
        results = self.call.run(values)
        for i in range(self.first, len(results)):
            if isinstance(results[i], np.ndarray | np.generic):  # the host computed it, or had to learn its size
                results[i] = self.place(results[i])
        return [results[i] for i in self.positions]


def leaving_on_device(
    fetches: Sequence[Tensor | Operation], make: Callable[[Sequence[Any]], Runnable], gpu: Callable[[], Device | None]
) -> Runnable:
    """What `make` gives for these fetches, with those that `on_device` made moved to the end and back."""
    if not any(marks := _marks(fetches)):
        return make(fetches)
    order = sorted(range(len(fetches)), key=marks.__getitem__)
    return _LeavingOnDevice(make([fetches[i] for i in order]), order, sum(marks), gpu())
