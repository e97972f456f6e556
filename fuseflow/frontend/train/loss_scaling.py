"""Scaling a loss up, so that small gradients survive in float16, and skipping the steps in which they overflow."""

from __future__ import annotations

import abc
from collections.abc import Iterable, Mapping
from typing import Any, Self

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control.modes import smart_cond
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import group, no_op
from fuseflow.frontend.train.optimizer import Optimizer
from fuseflow.frontend.variables.variable import Variable


@export("train.experimental.LossScale")
class LossScale(abc.ABC):
    """Calling it gives the factor for the loss."""

    @abc.abstractmethod
    def __call__(self) -> Tensor: ...

    @abc.abstractmethod
    def update(self, grads: Any) -> tuple[Operation, Any]:
        """The op that adapts the factor to these unscaled gradients, and whether they should be applied."""

    @abc.abstractmethod
    def get_config(self) -> dict[str, Any]: ...

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        return cls(**config)


@export("train.experimental.FixedLossScale")
class FixedLossScale(LossScale):
    """A factor that never changes, with which no step is skipped."""

    def __init__(self, loss_scale_value: float) -> None:
        if not isinstance(loss_scale_value, int | float) or loss_scale_value < 1:
            raise ValueError(f"loss_scale_value must be a number of at least 1, not {loss_scale_value!r}")
        self._value = float(loss_scale_value)

    def __call__(self) -> Tensor:
        return convert_to_tensor(self._value)

    def update(self, grads: Any) -> tuple[Operation, Any]:
        return no_op(), True

    def get_config(self) -> dict[str, Any]:
        return {"loss_scale_value": self._value}


@export("train.experimental.DynamicLossScale")
class DynamicLossScale(LossScale):
    """A factor that grows after `increment_period` finite steps in a row, and shrinks, down to 1, after any other."""

    def __init__(
        self, initial_loss_scale: float = 2**15, increment_period: int = 2000, multiplier: float = 2.0
    ) -> None:
        self.initial_loss_scale, self.increment_period = float(initial_loss_scale), int(increment_period)
        self.multiplier = float(multiplier)
        self._current_loss_scale = Variable(
            self.initial_loss_scale, False, name="current_loss_scale", use_resource=True
        )
        self._num_good_steps = Variable(0, False, name="good_steps", dtype=dtypes.int64, use_resource=True)

    def __call__(self) -> Tensor:
        return convert_to_tensor(self._current_loss_scale)

    def update(self, grads: Any) -> tuple[Operation, Any]:
        values = [x.values if isinstance(x, IndexedSlices) else x for x in nest.flatten(grads) if x is not None]
        is_finite = maths.reduce_all([True, *(maths.reduce_all(maths.is_finite(x)) for x in values)])
        scale, count = self(), self._num_good_steps + 1
        is_due, larger = count >= self.increment_period, scale * self.multiplier
        kept = arrays.where(is_due & maths.is_finite(larger), larger, scale)
        return group(
            self._current_loss_scale.assign(arrays.where(is_finite, kept, maths.maximum(scale / self.multiplier, 1))),
            self._num_good_steps.assign(count * maths.cast(is_finite & ~is_due, dtypes.int64)),
        ), is_finite

    def get_config(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("initial_loss_scale", "increment_period", "multiplier")}


@export("python.training.experimental.loss_scale.get")
def as_loss_scale(identifier: Any) -> LossScale | None:
    """A number is a fixed scale, and "dynamic" the default dynamic one."""
    if identifier is None or isinstance(identifier, LossScale):
        return identifier
    if isinstance(identifier, int | float):
        return FixedLossScale(identifier)
    if identifier != "dynamic":
        raise ValueError(f'A loss scale is a number, "dynamic" or a LossScale, not {identifier!r}')
    return DynamicLossScale()


def _times(grad: Any, factor: Tensor) -> Any:
    if isinstance(grad, IndexedSlices):
        return IndexedSlices(_times(grad.values, factor), grad.indices, grad.dense_shape)
    return None if grad is None else grad * maths.cast(factor, grad.dtype.base_dtype)


@export("train.experimental.MixedPrecisionLossScaleOptimizer")
class MixedPrecisionLossScaleOptimizer(Optimizer):
    """Differentiates the scaled loss, and scales the gradients back. A skipped step leaves the global step too."""

    def __init__(self, opt: Optimizer, loss_scale: Any) -> None:
        if not isinstance(opt, Optimizer):
            raise ValueError(f"opt must be a tf.train.Optimizer, not {opt!r}")
        super().__init__(opt._use_locking, opt.get_name())
        if (scale := as_loss_scale(loss_scale)) is None:
            raise ValueError("loss_scale cannot be None")
        self._optimizer, self._loss_scale = opt, scale

    def compute_gradients(self, loss: Any, *args: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
        scale = self._loss_scale()
        scaled = _times(convert_to_tensor(self._call_if_callable(loss)), scale)
        pairs, inverse = self._optimizer.compute_gradients(scaled, *args, **kwargs), 1 / scale
        return [(_times(grad, inverse), var) for grad, var in pairs]

    def apply_gradients(
        self, grads_and_vars: Iterable[tuple[Any, Any]], global_step: Any = None, name: str | None = None
    ) -> Operation:
        pairs = list(grads_and_vars)
        update, is_good = self._loss_scale.update([grad for grad, _ in pairs])
        step = smart_cond(is_good, lambda: self._optimizer.apply_gradients(pairs, global_step, "wrapped"), no_op)
        return group(step, update, name=name or self.get_name())


@export("train.experimental.enable_mixed_precision_graph_rewrite")
def enable_mixed_precision_graph_rewrite(opt: Optimizer, loss_scale: Any = "dynamic") -> Optimizer:
    """`opt` with a loss scale. Ops keep their types, as they do in TensorFlow on a CPU."""
    if isinstance(opt, MixedPrecisionLossScaleOptimizer):
        raise ValueError("opt already scales its loss")
    return MixedPrecisionLossScaleOptimizer(opt, loss_scale)


@export("train.experimental.disable_mixed_precision_graph_rewrite")
def disable_mixed_precision_graph_rewrite() -> None:
    """Asks that ops keep their types, which they always do."""
