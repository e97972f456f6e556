"""The optimizers of Keras 2.2, which `tensorflow.python.keras.optimizers` still has, with their own defaults.

They make new state in each `get_updates`, treat every gradient as dense, and are not kept by checkpoints.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend import settings
from fuseflow.libraries.keras.backend.sessions import get_value
from fuseflow.libraries.keras.backend.tensors import variable
from fuseflow.libraries.keras.optimizers.base import WithWeights, checked_gradients, clipped

_PATH = "python.keras.optimizers"


@export(f"{_PATH}.Optimizer")
class Optimizer(WithWeights):
    """A subclass defines `get_updates`, and lists its state in `weights`."""

    def __init__(self, **kwargs: Any) -> None:
        if unknown := kwargs.keys() - {"clipnorm", "clipvalue"}:
            raise TypeError(f"Unexpected keyword argument passed to optimizer: {', '.join(sorted(unknown))}")
        if any(value < 0 for value in kwargs.values()):
            raise ValueError(f"The limits of clipping must not be negative: {kwargs}")
        vars(self).update(kwargs)
        self.updates: list[Any] = []
        self.weights = []

    def get_updates(self, loss: Any, params: Any) -> list[Any]:
        raise NotImplementedError(f"{type(self).__name__} does not define get_updates")

    def get_gradients(self, loss: Any, params: Any) -> list[Any]:
        """The clipped gradients, none of which may be None."""
        return clipped(self, checked_gradients(loss, params))

    def get_config(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("clipnorm", "clipvalue") if hasattr(self, key)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


class _Rule(Optimizer):
    _slot_count = 1
    _lists_iterations = True
    iterations: Any
    lr: Any
    decay: Any
    epsilon: Any
    rho: Any
    beta_1: Any
    beta_2: Any

    def _declare(self, variables: dict[str, Any], **plain: Any) -> None:
        if "epsilon" in plain and plain["epsilon"] is None:
            plain["epsilon"] = settings.epsilon()
        with tf.name_scope(type(self).__name__):
            self.iterations = variable(0, "int64", "iterations")
            vars(self).update({name: variable(value, name=name) for name, value in variables.items()}, **plain)
        self.initial_decay, self._variable_names, self._plain_names = variables.get("decay", 0), [*variables], [*plain]

    def get_config(self) -> dict[str, Any]:
        values = {name: float(get_value(getattr(self, name))) for name in self._variable_names}
        return super().get_config() | values | {name: getattr(self, name) for name in self._plain_names}

    def _shared(self, rate: Any, step: Any) -> Any:
        """What `_rule` gets first, given the decayed rate and the number of this step from 1."""
        return rate

    def _rule(self, shared: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        """What to subtract from the variable, and the new values of the slots."""
        raise NotImplementedError

    def _slot_shape(self, index: int, param: Any) -> Any:
        return param.shape

    def get_updates(self, loss: Any, params: Any) -> list[Any]:
        grads = [tf.convert_to_tensor(grad) for grad in self.get_gradients(loss, params)]
        done = tf.cast(self.iterations, settings.floatx())
        rate = self.lr * (1.0 / (1.0 + self.decay * done)) if self.initial_decay > 0 else tf.identity(self.lr)
        with tf.control_dependencies([done]):
            self.updates = [self.iterations.assign_add(1)]
        self.weights = [self.iterations] if self._lists_iterations else []
        shared = self._shared(rate, done + 1)
        kinds = [
            [variable(tf.zeros(self._slot_shape(index, x), x.dtype.base_dtype), x.dtype.base_dtype) for x in params]
            for index in range(self._slot_count)
        ]
        self.weights += [slot for kind in kinds for slot in kind]
        for param, grad, *slots in zip(params, grads, *kinds):
            step, *new = self._rule(shared, grad, *(slot.read_value() for slot in slots))
            self.updates += [slot.assign(value) for slot, value in zip(slots, new)]
            self.updates.append(param.assign(param.constraint(param - step) if param.constraint else param - step))
        return self.updates


@export(f"{_PATH}.SGD")
class SGD(_Rule):
    """Gradient descent with momentum."""

    momentum: Any
    nesterov: bool

    def __init__(self, lr: Any = 0.01, momentum: Any = 0.0, decay: Any = 0.0, nesterov: bool = False, **kwargs: Any):
        super().__init__(**kwargs)
        self._declare({"lr": lr, "momentum": momentum, "decay": decay}, nesterov=nesterov)

    def _rule(self, shared: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        velocity = self.momentum * slots[0] - shared * grad
        return (shared * grad - self.momentum * velocity if self.nesterov else -velocity), velocity


@export(f"{_PATH}.RMSprop")
class RMSprop(_Rule):
    """Divides the gradient by a moving root of its mean square."""

    _lists_iterations = False

    def __init__(self, lr: Any = 0.001, rho: Any = 0.9, epsilon: Any = None, decay: Any = 0.0, **kwargs: Any):
        super().__init__(**kwargs)
        self._declare({"lr": lr, "rho": rho, "decay": decay}, epsilon=epsilon)

    def _rule(self, shared: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        squares = self.rho * slots[0] + (1.0 - self.rho) * tf.square(grad)
        return shared * grad / (tf.sqrt(squares) + self.epsilon), squares


@export(f"{_PATH}.Adagrad")
class Adagrad(_Rule):
    """Divides the gradient by the root of the sum of all its squares."""

    _lists_iterations = False

    def __init__(self, lr: Any = 0.01, epsilon: Any = None, decay: Any = 0.0, **kwargs: Any):
        super().__init__(**kwargs)
        self._declare({"lr": lr, "decay": decay}, epsilon=epsilon)

    def _rule(self, shared: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        squares = slots[0] + tf.square(grad)
        return shared * grad / (tf.sqrt(squares) + self.epsilon), squares


@export(f"{_PATH}.Adadelta")
class Adadelta(_Rule):
    """Scales the gradient by the ratio of the moving root mean squares of the steps and of the gradients."""

    _slot_count, _lists_iterations = 2, False

    def __init__(self, lr: Any = 1.0, rho: Any = 0.95, epsilon: Any = None, decay: Any = 0.0, **kwargs: Any):
        super().__init__(**kwargs)
        self._declare({"lr": lr, "decay": decay}, rho=rho, epsilon=epsilon)

    def _rule(self, shared: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        squares = self.rho * slots[0] + (1.0 - self.rho) * tf.square(grad)
        step = grad * tf.sqrt(slots[1] + self.epsilon) / tf.sqrt(squares + self.epsilon)
        return shared * step, squares, self.rho * slots[1] + (1.0 - self.rho) * tf.square(step)


def _moments(optimizer: _Rule, grad: Any, m: Any, v: Any) -> tuple[Any, Any]:
    beta_1, beta_2 = optimizer.beta_1, optimizer.beta_2
    return beta_1 * m + (1.0 - beta_1) * grad, beta_2 * v + (1.0 - beta_2) * tf.square(grad)


@export(f"{_PATH}.Adam")
class Adam(_Rule):
    """Adam. Without `amsgrad`, the third slot of each variable is one unused number."""

    _slot_count = 3
    amsgrad: bool

    def __init__(
        self,
        lr: Any = 0.001,
        beta_1: Any = 0.9,
        beta_2: Any = 0.999,
        epsilon: Any = None,
        decay: Any = 0.0,
        amsgrad: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._declare({"lr": lr, "beta_1": beta_1, "beta_2": beta_2, "decay": decay}, epsilon=epsilon, amsgrad=amsgrad)

    def _slot_shape(self, index: int, param: Any) -> Any:
        return param.shape if index < 2 or self.amsgrad else [1]

    def _shared(self, rate: Any, step: Any) -> Any:
        return rate * (tf.sqrt(1.0 - self.beta_2**step) / (1.0 - self.beta_1**step))

    def _rule(self, shared: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        m, v = _moments(self, grad, *slots[:2])
        largest = [tf.maximum(slots[2], v)] if self.amsgrad else []
        return shared * m / (tf.sqrt(largest[0] if largest else v) + self.epsilon), m, v, *largest


@export(f"{_PATH}.Adamax")
class Adamax(_Rule):
    """Adam with a decaying maximum in the place of the root mean square."""

    _slot_count = 2

    def __init__(
        self,
        lr: Any = 0.002,
        beta_1: Any = 0.9,
        beta_2: Any = 0.999,
        epsilon: Any = None,
        decay: Any = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._declare({"lr": lr, "beta_1": beta_1, "beta_2": beta_2, "decay": decay}, epsilon=epsilon)

    def _shared(self, rate: Any, step: Any) -> Any:
        return rate / (1.0 - self.beta_1**step)

    def _rule(self, shared: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        m, largest = _moments(self, grad, *slots)[0], tf.maximum(self.beta_2 * slots[1], tf.abs(grad))
        return shared * m / (largest + self.epsilon), m, largest


@export(f"{_PATH}.Nadam")
class Nadam(_Rule):
    """Adam with Nesterov's momentum."""

    _slot_count = 2
    schedule_decay: float

    def __init__(
        self,
        lr: Any = 0.002,
        beta_1: Any = 0.9,
        beta_2: Any = 0.999,
        epsilon: Any = None,
        schedule_decay: float = 0.004,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        variables = {"m_schedule": 1.0, "lr": lr, "beta_1": beta_1, "beta_2": beta_2}
        self._declare(variables, epsilon=epsilon, schedule_decay=schedule_decay)
        self._variable_names.remove("m_schedule")

    def _shared(self, rate: Any, step: Any) -> Any:
        base, cache = tf.constant(0.96, step.dtype), vars(self)["m_schedule"]
        now, later = (self.beta_1 * (1.0 - 0.5 * base ** (t * self.schedule_decay)) for t in (step, step + 1))
        product = cache * now
        self.updates.append(cache.assign(product))
        self.weights.append(cache)
        return rate, now, later, product, 1.0 - self.beta_2**step

    def _rule(self, shared: Any, grad: Any, *slots: Any) -> Sequence[Any]:
        (rate, now, later, product, seen), (m, v) = shared, _moments(self, grad, *slots)
        direction = (1.0 - now) * (grad / (1.0 - product)) + later * (m / (1.0 - product * later))
        return rate * direction / (tf.sqrt(v / seen) + self.epsilon), m, v
