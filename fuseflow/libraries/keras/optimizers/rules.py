"""The built-in optimizers. Each states its arithmetic once, for whole variables and for some of their rows."""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_operation
from fuseflow.frontend.train.update_rules import UPDATE_OPS
from fuseflow.libraries.keras.backend import settings
from fuseflow.libraries.keras.optimizers.base import OptimizerV2


class _Rule(OptimizerV2):
    """A subclass defines `_rule`, or names in `_op` an update op of `tf.train` with the same arithmetic."""

    _slot_starts: dict[str, float] = {}  # the slots in the order that they are made, with their first values
    _decays_every_row = False  # whether a sparse gradient is as good as a dense one that is zero elsewhere

    def _declare(self, kwargs: dict[str, Any], hypers: dict[str, Any], **plain: Any) -> None:
        hypers["learning_rate"] = kwargs.get("lr", hypers["learning_rate"])
        for name, value in ({"learning_rate": None, "decay": self._initial_decay} | hypers).items():
            self._set_hyper(name, value)
        if "epsilon" in plain and plain["epsilon"] is None:
            plain["epsilon"] = settings.epsilon()
        vars(self).update(plain, _plain_names=tuple(plain))

    def get_config(self) -> dict[str, Any]:
        hypers = {name: self._serialize_hyperparameter(name) for name in self._hyper}
        return super().get_config() | hypers | {name: getattr(self, name) for name in self._plain_names}

    def _create_slots(self, var_list: Sequence[Any]) -> None:
        for name, start in self._slot_starts.items():
            for var in var_list:
                self.add_slot(var, name, tf.constant_initializer(start))

    def _prepare_local(self, var_device: str, var_dtype: Any, apply_state: Any) -> None:
        super()._prepare_local(var_device, var_dtype, apply_state)
        shared = apply_state[var_device, var_dtype]
        shared |= {name: self._get_hyper(name, var_dtype) for name in self._hyper.keys() - {"learning_rate", "decay"}}
        if "beta_1" in shared:
            shared["step"] = step = tf.cast(self.iterations + 1, var_dtype)
            shared |= {f"beta_{n}_power": tf.pow(shared[f"beta_{n}"], step) for n in (1, 2)}

    def _rule(self, s: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        """What to subtract from the variable, and the new values of the slots. `s` has the settings."""
        raise NotImplementedError

    def _op(self, s: Any) -> tuple[str, Sequence[str], dict[str, Any]] | None:
        """The op's name without "Apply", its slots, and its scalar inputs."""
        return None

    def _apply(self, grad: Any, var: Any, indices: Any, apply_state: Any) -> Any:
        key = var.device, var.dtype.base_dtype
        shared = SimpleNamespace(**((apply_state or {}).get(key) or self._fallback_apply_state(*key)))
        if (named := self._op(shared)) is not None:
            return self._apply_op(grad, var, indices, *named)
        slots = [self.get_slot(var, name) for name in self._slot_starts]
        if indices is None:
            step, *new = self._rule(shared, grad, *(slot.read_value() for slot in slots))
            return tf.group(var.assign_sub(step), *(slot.assign(value) for slot, value in zip(slots, new)))
        step, *new = self._rule(shared, grad, *(tf.gather(slot, indices) for slot in slots))
        updates = [tf.scatter_update(slot, indices, value) for slot, value in zip(slots, new)]
        return tf.group(tf.scatter_sub(var, indices, step), *updates)

    def _apply_op(self, grad: Any, var: Any, indices: Any, rule: str, slots: Sequence[str], scalars: Any) -> Any:
        update = UPDATE_OPS[op_type := f"Apply{rule}" if indices is None else f"SparseApply{rule}"]
        inputs = dict(zip(update.input_names, [var, *(self.get_slot(var, name) for name in slots)]))
        inputs |= {name: tf.cast(value, var.dtype.base_dtype) for name, value in scalars.items()}
        inputs |= {"grad": grad, "indices": indices}
        ordered = {name: inputs[name] for name in update.input_names}
        return make_operation(op_type, ordered, use_locking=False, **update.attr_defaults)

    def _resource_apply_dense(self, grad: Any, handle: Any, apply_state: Any = None) -> Any:
        return self._apply(grad, handle, None, apply_state)

    def _resource_apply_sparse(self, grad: Any, handle: Any, indices: Any, apply_state: Any = None) -> Any:
        if self._decays_every_row:
            return self._apply(_spread(grad, handle, indices), handle, None, apply_state)
        return self._apply(grad, handle, indices, apply_state)

    def _resource_apply_sparse_duplicate_indices(self, grad: Any, handle: Any, indices: Any, **kwargs: Any) -> Any:
        """Rows need no summing where they are about to be summed, or where the rule is linear."""
        is_own = type(self)._resource_apply_sparse is _Rule._resource_apply_sparse
        if is_own and (self._decays_every_row or not self._slot_starts):
            return self._resource_apply_sparse(grad, handle, indices, **kwargs)
        return super()._resource_apply_sparse_duplicate_indices(grad, handle, indices, **kwargs)

    def set_weights(self, weights: Sequence[Any]) -> None:
        """The older optimizers of the same names may have left out the count of steps."""
        super().set_weights([np.array(0), *weights] if len(weights) == len(self.weights) - 1 else weights)


def _spread(rows: Any, var: Any, indices: Any) -> tf.Tensor:
    return tf.unsorted_segment_sum(rows, indices, tf.shape(var)[0])


def _is_used(momentum: Any) -> bool:
    if isinstance(momentum, int | float) and not 0 <= momentum <= 1:
        raise ValueError(f"`momentum` must be between [0, 1], but is {momentum}")
    return tf.is_tensor(momentum) or callable(momentum) or momentum > 0


@export("keras.optimizers.SGD")
class SGD(_Rule):
    """Gradient descent, with or without momentum."""

    def __init__(
        self, learning_rate: Any = 0.01, momentum: Any = 0.0, nesterov: bool = False, name: str = "SGD", **kwargs: Any
    ) -> None:
        super().__init__(name, **kwargs)
        self._slot_starts = {"momentum": 0} if _is_used(momentum) else {}
        self._declare(kwargs, {"learning_rate": learning_rate, "momentum": momentum}, nesterov=nesterov)

    def _rule(self, s: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        step = grad * s.lr_t
        if not slots:
            return [step]
        velocity = slots[0] * s.momentum - step
        return (step - velocity * s.momentum if self.nesterov else -velocity), velocity


@export("keras.optimizers.RMSprop")
class RMSprop(_Rule):
    """Divides the gradient by a moving root of its mean square, or if `centered`, of its variance."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: Any = 0.9,
        momentum: Any = 0.0,
        epsilon: Any = 1e-7,
        centered: bool = False,
        name: str = "RMSprop",
        **kwargs: Any,
    ) -> None:
        super().__init__(name, **kwargs)
        used = {"rms": True, "momentum": _is_used(momentum), "mg": centered}
        self._slot_starts, self._decays_every_row = {key: 0 for key in used if used[key]}, not used["momentum"]
        hypers = {"learning_rate": learning_rate, "rho": rho, "momentum": momentum}
        self._declare(kwargs, hypers, epsilon=epsilon, centered=centered)

    def _op(self, s: Any) -> Any:
        """With momentum, `epsilon` is under the root."""
        if "momentum" not in self._slot_starts:
            return None
        scalars = {"lr": s.lr_t, "rho": s.rho, "momentum": s.momentum, "epsilon": self.epsilon}
        if self.centered:
            return "CenteredRMSProp", ("mg", "rms", "momentum"), scalars
        return "RMSProp", ("rms", "momentum"), scalars

    def _rule(self, s: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        new = [s.rho * old + (1 - s.rho) * value for old, value in zip(slots, (tf.square(grad), grad))]
        spread = new[0] - tf.square(new[1]) if self.centered else new[0]
        return s.lr_t * grad / (tf.sqrt(spread) + self.epsilon), *new


@export("keras.optimizers.Adagrad")
class Adagrad(_Rule):
    """Divides the gradient by the root of the sum of all its squares."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        initial_accumulator_value: float = 0.1,
        epsilon: Any = 1e-7,
        name: str = "Adagrad",
        **kwargs: Any,
    ) -> None:
        super().__init__(name, **kwargs)
        if initial_accumulator_value < 0:
            raise ValueError(f"initial_accumulator_value must be non-negative, but is {initial_accumulator_value}")
        self._slot_starts = {"accumulator": initial_accumulator_value}
        plain = {"initial_accumulator_value": initial_accumulator_value, "epsilon": epsilon}
        self._declare(kwargs, {"learning_rate": learning_rate}, **plain)

    def _rule(self, s: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        squares = slots[0] + tf.square(grad)
        return s.lr_t * grad / (tf.sqrt(squares) + self.epsilon), squares


@export("keras.optimizers.Adadelta")
class Adadelta(_Rule):
    """Scales the gradient by the ratio of the moving root mean squares of the steps and of the gradients."""

    _slot_starts = {"accum_grad": 0, "accum_var": 0}

    def __init__(
        self, learning_rate: Any = 0.001, rho: Any = 0.95, epsilon: Any = 1e-7, name: str = "Adadelta", **kwargs: Any
    ) -> None:
        super().__init__(name, **kwargs)
        self._declare(kwargs, {"learning_rate": learning_rate, "rho": rho}, epsilon=epsilon)

    def _op(self, s: Any) -> Any:
        return "Adadelta", tuple(self._slot_starts), {"lr": s.lr_t, "rho": s.rho, "epsilon": self.epsilon}


@export("keras.optimizers.Adam")
class Adam(_Rule):
    """Adam (Kingma and Ba, 2015), with `epsilon` added before the bias is corrected. Every row moves at every step."""

    _decays_every_row = True

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: Any = 0.9,
        beta_2: Any = 0.999,
        epsilon: Any = 1e-7,
        amsgrad: bool = False,
        name: str = "Adam",
        **kwargs: Any,
    ) -> None:
        super().__init__(name, **kwargs)
        self._slot_starts = dict.fromkeys(("m", "v", "vhat") if amsgrad else ("m", "v"), 0)
        hypers = {"learning_rate": learning_rate, "beta_1": beta_1, "beta_2": beta_2}
        self._declare(kwargs, hypers, epsilon=epsilon, amsgrad=amsgrad)

    def _op(self, s: Any) -> Any:
        scalars = {"beta1_power": s.beta_1_power, "beta2_power": s.beta_2_power, "beta1": s.beta_1, "beta2": s.beta_2}
        return None if self.amsgrad else ("Adam", ("m", "v"), scalars | {"lr": s.lr_t, "epsilon": self.epsilon})

    def _rule(self, s: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        m, v, largest = slots
        m, v = m + (grad - m) * (1 - s.beta_1), v + (tf.square(grad) - v) * (1 - s.beta_2)
        largest, rate = tf.maximum(largest, v), s.lr_t * tf.sqrt(1 - s.beta_2_power) / (1 - s.beta_1_power)
        return m * rate / (tf.sqrt(largest) + self.epsilon), m, v, largest

    def set_weights(self, weights: Sequence[Any]) -> None:
        """The older Adam has a third slot for each variable even without `amsgrad`."""
        count = len(self.weights)
        super().set_weights(
            weights[:count] if not self.amsgrad and len(weights) == (count - 1) // 2 * 3 + 1 else weights
        )


@export("keras.optimizers.Adamax")
class Adamax(_Rule):
    """Adam with a decaying maximum in the place of the root mean square."""

    _slot_starts = {"m": 0, "v": 0}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: Any = 0.9,
        beta_2: Any = 0.999,
        epsilon: Any = 1e-7,
        name: str = "Adamax",
        **kwargs: Any,
    ) -> None:
        super().__init__(name, **kwargs)
        self._declare(kwargs, {"learning_rate": learning_rate, "beta_1": beta_1, "beta_2": beta_2}, epsilon=epsilon)

    def _rule(self, s: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        m, v = slots[0] + (grad - slots[0]) * (1 - s.beta_1), tf.maximum(s.beta_2 * slots[1], tf.abs(grad))
        return s.lr_t / (1 - s.beta_1_power) * (m / (v + self.epsilon)), m, v


@export("keras.optimizers.Nadam")
class Nadam(_Rule):
    """Adam with Nesterov's momentum (Dozat, 2016). Its `decay` is that of the momentum's schedule, not the rate's."""

    _slot_starts = {"m": 0, "v": 0}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: Any = 0.9,
        beta_2: Any = 0.999,
        epsilon: Any = 1e-7,
        name: str = "Nadam",
        **kwargs: Any,
    ) -> None:
        kwargs["decay"] = kwargs.pop("schedule_decay", 0.004)
        super().__init__(name, **kwargs)
        if hasattr(kwargs.get("lr", learning_rate), "get_config"):
            raise ValueError("The Nadam optimizer does not support a LearningRateSchedule as its learning rate")
        self._m_cache: Any = None
        self._declare(kwargs, {"learning_rate": learning_rate, "beta_1": beta_1, "beta_2": beta_2}, epsilon=epsilon)

    def _create_slots(self, var_list: Sequence[Any]) -> None:
        if self._m_cache is None:
            self._m_cache = self.add_weight("momentum_cache", [], var_list[0].dtype.base_dtype, "ones", trainable=False)
            self._weights.append(self._m_cache)
        super()._create_slots(var_list)

    def _decayed_lr(self, var_dtype: Any) -> Any:
        return self._get_hyper("learning_rate", var_dtype)

    def _prepare(self, var_list: Sequence[Any]) -> Any:
        self._product = self._m_cache.read_value()
        return super()._prepare(var_list)

    def _prepare_local(self, var_device: str, var_dtype: Any, apply_state: Any) -> None:
        super()._prepare_local(var_device, var_dtype, apply_state)
        s, decay = apply_state[var_device, var_dtype], self._get_hyper("decay", var_dtype)
        base = tf.constant(0.96, var_dtype)
        s["now"], s["next"] = (s["beta_1"] * (1 - 0.5 * base ** (decay * t)) for t in (s["step"], s["step"] + 1))
        s["product"] = tf.cast(self._product, var_dtype) * s["now"]
        if var_dtype is self._m_cache.dtype.base_dtype:
            s["product"] = tf.identity(self._m_cache.assign(s["product"]))

    def _rule(self, s: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        m, v = s.beta_1 * slots[0] + (1 - s.beta_1) * grad, s.beta_2 * slots[1] + (1 - s.beta_2) * tf.square(grad)
        direction = (1 - s.now) * (grad / (1 - s.product)) + s.next * (m / (1 - s.product * s.next))
        step = s.lr_t * direction / (tf.sqrt(v / (1 - s.beta_2_power)) + self.epsilon)
        return step * s.rows if hasattr(s, "rows") else step, m, v

    def _resource_apply_sparse(self, grad: Any, handle: Any, indices: Any, apply_state: Any = None) -> Any:
        """Every row's moments decay, but only the given rows move."""
        key = handle.device, handle.dtype.base_dtype
        shared = (apply_state or {}).get(key) or self._fallback_apply_state(*key)
        rows = _spread(tf.ones_like(grad), handle, indices)
        return self._apply(_spread(grad, handle, indices), handle, None, {key: shared | {"rows": rows}})


@export("keras.optimizers.Ftrl")
class Ftrl(_Rule):
    """Follow the regularized leader (McMahan et al., 2013)."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        learning_rate_power: float = -0.5,
        initial_accumulator_value: float = 0.1,
        l1_regularization_strength: float = 0.0,
        l2_regularization_strength: float = 0.0,
        name: str = "Ftrl",
        l2_shrinkage_regularization_strength: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(name, **kwargs)
        plain = {
            "initial_accumulator_value": initial_accumulator_value,
            "l2_shrinkage_regularization_strength": l2_shrinkage_regularization_strength,
        }
        strengths = {
            "l1_regularization_strength": l1_regularization_strength,
            "l2_regularization_strength": l2_regularization_strength,
        }
        for key, value in (plain | strengths | {"-learning_rate_power": -learning_rate_power}).items():
            if value < 0:
                raise ValueError(f"{key} needs to be positive or zero, but is {value}")
        self._slot_starts = {"accumulator": initial_accumulator_value, "linear": 0}
        self._declare(
            kwargs, {"learning_rate": learning_rate, "learning_rate_power": learning_rate_power} | strengths, **plain
        )

    def _op(self, s: Any) -> Any:
        scalars = {"l1": s.l1_regularization_strength, "l2": s.l2_regularization_strength}
        scalars |= {"lr": s.lr_t, "lr_power": s.learning_rate_power}
        shrinkage = self.l2_shrinkage_regularization_strength
        return "FtrlV2" if shrinkage else "Ftrl", tuple(self._slot_starts), scalars | {"l2_shrinkage": shrinkage}
