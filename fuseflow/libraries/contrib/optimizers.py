"""The optimizers of `tf.contrib.opt` that take steps in the graph."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.saving.saver_graph import key_of
from fuseflow.frontend.train.optimizer import Optimizer
from fuseflow.frontend.train.optimizers import AdamOptimizer, MomentumOptimizer
from fuseflow.frontend.variables.partitioned import parts_of


def _like(var: Any, *scalars: Any) -> list[tf.Tensor]:
    return [tf.cast(x, var.dtype.base_dtype) for x in scalars]


def _add_to_decayed(slot: Any, decay: tf.Tensor, indices: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    """Decays all of a slot, adds to some of its rows, and gives those."""
    with tf.control_dependencies([slot.assign(slot * decay)]):
        return tf.gather(tf.scatter_add(slot, indices, rows), indices)


class _RowwiseAdam(AdamOptimizer):
    """A kind of Adam in which a sparse gradient moves only its own rows."""

    def _scalars(self, var: Any) -> list[tf.Tensor]:
        """The rate with the correction for bias, the two decays, and epsilon."""
        power1, power2, lr = _like(var, *self._get_beta_accumulators(), self._lr_t)
        return [lr * tf.sqrt(1 - power2) / (1 - power1), *_like(var, self._beta1_t, self._beta2_t, self._epsilon_t)]


@export("contrib.opt.LazyAdamOptimizer")
class LazyAdamOptimizer(_RowwiseAdam):
    """Adam that leaves alone the rows which a sparse gradient lacks, and their moments."""

    def _apply_sparse(self, grad: Any, var: Any) -> Any:
        (lr, beta1, beta2, epsilon), g, rows = self._scalars(var), grad.values, grad.indices
        m, v = self.get_slot(var, "m"), self.get_slot(var, "v")
        new_m, new_v = beta1 * tf.gather(m, rows) + (1 - beta1) * g, beta2 * tf.gather(v, rows) + (1 - beta2) * g * g
        step = tf.scatter_sub(var, rows, lr * new_m / (tf.sqrt(new_v) + epsilon), self._use_locking)
        return tf.group(step, tf.scatter_update(m, rows, new_m), tf.scatter_update(v, rows, new_v))


@export("contrib.opt.NadamOptimizer")
class NadamOptimizer(_RowwiseAdam):
    """Adam with Nesterov's momentum (Dozat, 2016)."""

    def _make_update(self, *args: Any, **settings: Any) -> tf.Operation:
        return super()._make_update(*args, use_nesterov=True, **settings)

    def _apply_sparse(self, grad: Any, var: Any) -> Any:
        (lr, beta1, beta2, epsilon), g, rows = self._scalars(var), grad.values, grad.indices
        m = _add_to_decayed(self.get_slot(var, "m"), beta1, rows, g * (1 - beta1))
        v = _add_to_decayed(self.get_slot(var, "v"), beta2, rows, g * g * (1 - beta2))
        return tf.scatter_sub(var, rows, lr * (g * (1 - beta1) + beta1 * m) / (tf.sqrt(v) + epsilon), self._use_locking)


@export("contrib.opt.AdaMaxOptimizer")
class AdaMaxOptimizer(AdamOptimizer):
    """Adam with a decaying maximum in place of the root mean square. A sparse gradient changes only its own rows."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "AdaMax",
    ) -> None:
        super().__init__(learning_rate, beta1, beta2, epsilon, use_locking, name)

    def _power(self) -> Any:
        return self._get_non_slot_variable("beta1_power", tf.get_default_graph())

    def _create_slots(self, var_list: Sequence[Any]) -> None:
        self._create_non_slot_variable(self._beta1, "beta1_power", min(var_list, key=lambda var: var.name))
        for var in var_list:
            self._zeros_slot(var, "m", self._name)
            self._zeros_slot(var, "v", self._name)

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        scalars = {"lr": self._lr_t, "beta1": self._beta1_t, "beta2": self._beta2_t, "epsilon": self._epsilon_t}
        return self._make_update("AdaMax", grad, var, ["m", "v"], beta1_power=self._power(), **scalars)

    def _apply_sparse(self, grad: Any, var: Any) -> Any:
        scalars = self._power(), self._lr_t, self._beta1_t, self._beta2_t, self._epsilon_t
        (power, lr, beta1, beta2, epsilon), g, rows = _like(var, *scalars), grad.values, grad.indices
        m, v = self.get_slot(var, "m"), self.get_slot(var, "v")
        new_m, new_v = beta1 * tf.gather(m, rows) + (1 - beta1) * g, tf.maximum(beta2 * tf.gather(v, rows), abs(g))
        step = tf.scatter_sub(var, rows, lr / (1 - power) * (new_m / (new_v + epsilon)), self._use_locking)
        return tf.group(step, tf.scatter_update(m, rows, new_m), tf.scatter_update(v, rows, new_v))

    def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
        with tf.control_dependencies(update_ops), tf.colocate_with(power := self._power()):
            return tf.group(power.assign(power * self._beta1_t, self._use_locking), name=name_scope)


@export("contrib.opt.LARSOptimizer")
class LARSOptimizer(MomentumOptimizer):
    """Momentum with a rate for each variable that follows its norm over its gradient's (You et al., 2017).

    That rate and the weight decay are left out for sparse gradients, and for names that contain one of `skip_list`.
    """

    def __init__(
        self,
        learning_rate: Any,
        momentum: Any = 0.9,
        weight_decay: Any = 0.0001,
        eeta: Any = 0.001,
        epsilon: Any = 0.0,
        name: str = "LARSOptimizer",
        skip_list: Iterable[str] | None = None,
        use_nesterov: bool = False,
    ) -> None:
        if momentum < 0 or weight_decay < 0:
            raise ValueError(f"momentum and weight_decay must not be negative, but are {momentum} and {weight_decay}")
        super().__init__(learning_rate, momentum, False, name, use_nesterov)
        self._weight_decay, self._eeta, self._epsilon, self._skip_list = weight_decay, eeta, epsilon, skip_list

    def compute_lr(self, grad: tf.Tensor, var: Any) -> tuple[Any, tf.Tensor]:
        """The rate for this variable, and its gradient with the weight decay."""
        [rate] = _like(var, self._setting(self._learning_rate, "learning_rate"))
        if any(word in var.name for word in self._skip_list or ()):
            return rate, grad
        size, slope = tf.norm(var), tf.norm(grad)
        trust = self._eeta * size / (slope + self._weight_decay * size + self._epsilon)
        return rate * tf.where((size > 0) & (slope > 0), trust, tf.ones_like(trust)), grad + self._weight_decay * var

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        rate, grad = self.compute_lr(grad, var)
        settings = {"lr": 1.0, "momentum": self._momentum_tensor, "use_nesterov": self._use_nesterov}
        return self._make_update("Momentum", grad * rate, var, ["momentum"], **settings)


class _SignOptimizer(Optimizer):
    """Takes a longer step where the gradient has the sign of its moving average (Bello et al., 2017)."""

    _rule: str
    _constant: dict[str, Any]

    def __init__(self, learning_rate: Any, beta: Any, sign_decay_fn: Any, use_locking: bool, name: str) -> None:
        super().__init__(use_locking, name)
        self._lr, self._beta, self._sign_decay_fn = learning_rate, beta, sign_decay_fn

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> tf.Operation:
        self._sign_decay = 1.0 if self._sign_decay_fn is None else self._sign_decay_fn(global_step)
        return super().apply_gradients(grads_and_vars, global_step, name)

    def _create_slots(self, var_list: Sequence[Any]) -> None:
        for var in var_list:
            self._zeros_slot(var, "m", self._name)

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        scalars = {"lr": self._lr, "sign_decay": self._sign_decay, "beta": self._beta, **self._constant}
        return self._make_update(self._rule, grad, var, ["m"], **scalars)

    def _apply_sparse(self, grad: Any, var: Any) -> Any:
        lr, decay, beta, constant = _like(var, self._lr, self._sign_decay, self._beta, *self._constant.values())
        m = _add_to_decayed(self.get_slot(var, "m"), beta, grad.indices, grad.values * (1 - beta))
        agreement = decay * tf.sign(grad.values) * tf.sign(m)
        factor = constant + agreement if self._rule == "AddSign" else tf.exp(constant * agreement)
        return tf.scatter_sub(var, grad.indices, lr * factor * grad.values, self._use_locking)


@export("contrib.opt.AddSignOptimizer")
class AddSignOptimizer(_SignOptimizer):
    """Scales the gradient by `alpha` plus or minus the sign decay."""

    _rule = "AddSign"

    def __init__(
        self,
        learning_rate: Any = 0.1,
        alpha: Any = 1.0,
        beta: Any = 0.9,
        sign_decay_fn: Callable[[Any], Any] | None = None,
        use_locking: bool = False,
        name: str = "AddSignOptimizer",
    ) -> None:
        super().__init__(learning_rate, beta, sign_decay_fn, use_locking, name)
        self._constant = {"alpha": alpha}


@export("contrib.opt.PowerSignOptimizer")
class PowerSignOptimizer(_SignOptimizer):
    """Scales the gradient by `base` to the power of plus or minus the sign decay."""

    _rule = "PowerSign"

    def __init__(
        self,
        learning_rate: Any = 0.1,
        base: float = math.e,
        beta: Any = 0.9,
        sign_decay_fn: Callable[[Any], Any] | None = None,
        use_locking: bool = False,
        name: str = "PowerSignOptimizer",
    ) -> None:
        super().__init__(learning_rate, beta, sign_decay_fn, use_locking, name)
        self._constant = {"logbase": math.log(base)}


@export("contrib.opt.DecoupledWeightDecayExtension")
class DecoupledWeightDecayExtension:
    """A first base for an optimizer, which shrinks a variable before each step (Loshchilov and Hutter, 2019).

    The decay is not scaled by the learning rate. `decay_var_list` limits it to some of the variables.
    """

    def __init__(self, weight_decay: Any, **kwargs: Any) -> None:
        self._weight_decay, self._decay_var_list = weight_decay, set[Any]()
        super().__init__(**kwargs)

    def _decaying(self, method: str, *args: Any, decay_var_list: Any = None, **kwargs: Any) -> tf.Operation:
        outer = self._decay_var_list
        self._decay_var_list = set(decay_var_list or outer)
        try:
            return getattr(super(), method)(*args, **kwargs)
        finally:
            self._decay_var_list = outer

    minimize = functools.partialmethod(_decaying, "minimize")
    apply_gradients = functools.partialmethod(_decaying, "apply_gradients")

    def _update(self, grad: Any, var: Any) -> Any:
        decays = []
        if not self._decay_var_list or var in self._decay_var_list:
            with tf.name_scope(f"decay_{var.op.name}"), tf.colocate_with(var):
                [share] = _like(var, self._weight_decay() if callable(self._weight_decay) else self._weight_decay)
                if isinstance(grad, tf.IndexedSlices):
                    rows = tf.unique(grad.indices)[0]
                    decays.append(tf.scatter_sub(var, rows, share * tf.gather(var, rows)))
                else:
                    with tf.control_dependencies([grad]):
                        decays.append(var.assign_sub(share * var))
        with tf.control_dependencies(decays):
            return super()._update(grad, var)  # type: ignore[misc]


@export("contrib.opt.extend_with_decoupled_weight_decay")
def extend_with_decoupled_weight_decay(base_optimizer: type) -> type:
    """A class like this optimizer's, whose first argument is `weight_decay`."""

    def __init__(self: Any, weight_decay: Any, *args: Any, **kwargs: Any) -> None:
        base_optimizer.__init__(self, *args, **kwargs)  # type: ignore[misc]
        self._weight_decay, self._decay_var_list = weight_decay, set()

    bases = DecoupledWeightDecayExtension, base_optimizer
    return type("OptimizerWithDecoupledWeightDecay", bases, {"__init__": __init__})


@export("contrib.opt.AdamWOptimizer")
class AdamWOptimizer(DecoupledWeightDecayExtension, AdamOptimizer):
    """Adam with decoupled weight decay."""

    def __init__(
        self,
        weight_decay: Any,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "AdamW",
    ) -> None:
        rates = {"learning_rate": learning_rate, "beta1": beta1, "beta2": beta2}
        super().__init__(weight_decay, **rates, epsilon=epsilon, use_locking=use_locking, name=name)


@export("contrib.opt.MomentumWOptimizer")
class MomentumWOptimizer(DecoupledWeightDecayExtension, MomentumOptimizer):
    """Momentum with decoupled weight decay."""

    def __init__(
        self,
        weight_decay: Any,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "MomentumW",
        use_nesterov: bool = False,
    ) -> None:
        rates = {"learning_rate": learning_rate, "momentum": momentum}
        super().__init__(weight_decay, **rates, use_locking=use_locking, name=name, use_nesterov=use_nesterov)


@export("contrib.opt.MovingAverageOptimizer")
class MovingAverageOptimizer(Optimizer):
    """Keeps moving averages of the variables that `opt` trains, from after each step if `sequential_update`."""

    def __init__(
        self, opt: Optimizer, average_decay: Any = 0.9999, num_updates: Any = None, sequential_update: bool = True
    ) -> None:
        super().__init__(False, "MovingAverageOptimizer")
        self._optimizer, self._sequential_update = opt, sequential_update
        self._ema = tf.train.ExponentialMovingAverage(average_decay, num_updates)
        self._swapped: dict[Any, Any] = {}

    def compute_gradients(self, *args: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
        return self._optimizer.compute_gradients(*args, **kwargs)

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> tf.Operation:
        pairs = list(grads_and_vars)
        step = self._optimizer.apply_gradients(pairs, global_step, name)
        trained = [var for grad, var in pairs if grad is not None]
        with tf.control_dependencies([step] if self._sequential_update else []):
            averaging = self._ema.apply(trained)
        for var in trained:
            self._swapped |= {var: self._ema.average(var), self._ema.average(var): var}
        return tf.group(step, averaging, name="train_with_avg")

    def swapping_saver(self, var_list: Any = None, name: str = "swapping_saver", **kwargs: Any) -> Any:
        """A Saver that keeps each average under its variable's name, and each variable under its average's."""
        if not self._swapped:
            raise RuntimeError("swapping_saver needs the averages that apply_gradients or minimize makes")
        var_list = tf.global_variables() if var_list is None else var_list
        if isinstance(var_list, Mapping):
            named = [(key, part) for key, value in var_list.items() for part in parts_of(value)]
        else:
            named = [(key_of(part), part) for value in var_list for part in parts_of(value)]
        given, swapped = {var for _, var in named}, dict[str, list[Any]]()
        for key, var in named:
            if (other := self._swapped.get(var, var)) not in given:
                raise ValueError(f"var_list has {var.op.name}, but not {other.op.name} to swap it with")
            swapped.setdefault(key, []).append(other)
        return tf.train.Saver(swapped, name=name, **kwargs)
