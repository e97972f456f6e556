"""The optimizers of `tf.train`. Each names its slots and its update op; `update_rules.py` has the arithmetic.

Programs read and subclass these through underscored attributes such as `_lr`, so those have TensorFlow's names.
Each derives directly from Optimizer, which libraries such as GPflow insist on.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.scopes import colocate_with, control_dependencies, get_default_graph
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import group
from fuseflow.frontend.train.optimizer import Optimizer
from fuseflow.frontend.variables.updates import scatter_add, scatter_sub
from fuseflow.frontend.variables.variable import Variable


def _check_positive(name: str, value: float) -> None:
    if value <= 0:
        raise ValueError(f"{name} must be positive, but is {value}")


@export("train.GradientDescentOptimizer")
class GradientDescentOptimizer(Optimizer):
    """Subtracts the gradient times the learning rate."""

    def __init__(self, learning_rate: Any, use_locking: bool = False, name: str = "GradientDescent") -> None:
        super().__init__(use_locking, name)
        self._learning_rate = learning_rate

    def _prepare(self) -> None:
        self._learning_rate_tensor = self._setting(self._learning_rate, "learning_rate")

    def _apply_dense(self, grad: Tensor, var: Variable) -> Any:
        return self._make_update("GradientDescent", grad, var, [], alpha=self._learning_rate_tensor)

    def _apply_sparse(self, grad: IndexedSlices, var: Variable) -> Any:
        steps = grad.values * maths.cast(self._learning_rate_tensor, var.dtype.base_dtype)
        return scatter_sub(var, grad.indices, steps, use_locking=self._use_locking)

    def _apply_sparse_duplicate_indices(self, grad: IndexedSlices, var: Variable) -> Any:
        return self._apply_sparse(grad, var)  # the rule is linear, so repeated rows need no summing


@export("train.MomentumOptimizer")
class MomentumOptimizer(Optimizer):
    """Gradient descent along a decaying sum of the gradients."""

    def __init__(
        self,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "Momentum",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate, self._momentum, self._use_nesterov = learning_rate, momentum, use_nesterov

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        for var in var_list:
            self._zeros_slot(var, "momentum", self._name)

    def _prepare(self) -> None:
        self._learning_rate_tensor = self._setting(self._learning_rate, "learning_rate")
        self._momentum_tensor = self._setting(self._momentum, "momentum")

    def _apply_rule(self, grad: Any, var: Variable) -> Operation:
        scalars = {"lr": self._learning_rate_tensor, "momentum": self._momentum_tensor}
        return self._make_update("Momentum", grad, var, ["momentum"], use_nesterov=self._use_nesterov, **scalars)


@export("train.AdamOptimizer")
class AdamOptimizer(Optimizer):
    """Adam (Kingma and Ba, 2015), with `epsilon` added before the bias is corrected.

    A sparse gradient is as good as a dense one that is zero elsewhere: every row's moments decay, and every row moves.
    """

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adam",
    ) -> None:
        super().__init__(use_locking, name)
        self._lr, self._beta1, self._beta2, self._epsilon = learning_rate, beta1, beta2, epsilon

    def _get_beta_accumulators(self) -> tuple[Variable, Variable]:
        graph = get_default_graph()
        return self._get_non_slot_variable("beta1_power", graph), self._get_non_slot_variable("beta2_power", graph)

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        first = min(var_list, key=lambda var: var.name)
        self._create_non_slot_variable(self._beta1, "beta1_power", first)
        self._create_non_slot_variable(self._beta2, "beta2_power", first)
        for var in var_list:
            self._zeros_slot(var, "m", self._name)
            self._zeros_slot(var, "v", self._name)

    def _prepare(self) -> None:
        self._lr_t = self._setting(self._lr, "learning_rate")
        self._beta1_t, self._beta2_t = self._setting(self._beta1, "beta1"), self._setting(self._beta2, "beta2")
        self._epsilon_t = self._setting(self._epsilon, "epsilon")

    def _apply_rule(self, grad: Any, var: Variable) -> Operation:
        powers = dict(zip(("beta1_power", "beta2_power"), self._get_beta_accumulators()))
        scalars = {"lr": self._lr_t, "beta1": self._beta1_t, "beta2": self._beta2_t, "epsilon": self._epsilon_t}
        return self._make_update("Adam", grad, var, ["m", "v"], **powers, **scalars)

    def _apply_sparse(self, grad: IndexedSlices, var: Variable) -> Any:
        add = functools.partial(scatter_add, use_locking=self._use_locking)
        return self._apply_sparse_shared(grad.values, var, grad.indices, add)

    def _apply_sparse_shared(self, grad: Tensor, var: Variable, indices: Tensor, scatter_add: Any) -> Any:
        """The hook in which variants of Adam put their sparse rule. `scatter_add` is for their use."""
        rows = arrays.expand_dims(indices, -1)
        return self._apply_rule(arrays.scatter_nd(rows, grad, arrays.shape(var, out_type=rows.dtype)), var)

    def _apply_sparse_duplicate_indices(self, grad: IndexedSlices, var: Variable) -> Any:
        # Making the gradient dense sums repeated rows. A subclass's own sparse rule still needs that done first.
        hooks = "_apply_sparse", "_apply_sparse_shared"
        if all(getattr(type(self), hook) is getattr(AdamOptimizer, hook) for hook in hooks):
            return self._apply_sparse(grad, var)
        return super()._apply_sparse_duplicate_indices(grad, var)

    def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
        powers = self._get_beta_accumulators()
        with control_dependencies(update_ops), colocate_with(powers[0]):
            betas = zip(powers, (self._beta1_t, self._beta2_t))
            advances = [power.assign(power * beta, use_locking=self._use_locking) for power, beta in betas]
        return group(*update_ops, *advances, name=name_scope)


@export("train.AdagradOptimizer")
class AdagradOptimizer(Optimizer):
    """Adagrad (Duchi et al., 2011): divides each step by the root of the sum of the squared gradients so far."""

    def __init__(
        self,
        learning_rate: Any,
        initial_accumulator_value: float = 0.1,
        use_locking: bool = False,
        name: str = "Adagrad",
    ) -> None:
        _check_positive("initial_accumulator_value", initial_accumulator_value)
        super().__init__(use_locking, name)
        self._learning_rate, self._initial_accumulator_value = learning_rate, initial_accumulator_value

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        for var in var_list:
            self._filled_slot(var, self._initial_accumulator_value, "accumulator", self._name)

    def _prepare(self) -> None:
        self._learning_rate_tensor = self._setting(self._learning_rate, "learning_rate")

    def _apply_rule(self, grad: Any, var: Variable) -> Operation:
        return self._make_update("Adagrad", grad, var, ["accumulator"], lr=self._learning_rate_tensor)


@export("train.AdagradDAOptimizer")
class AdagradDAOptimizer(Optimizer):
    """Adagrad with dual averaging: each weight is rebuilt from the sum of its gradients, so L1 gives exact zeros."""

    def __init__(
        self,
        learning_rate: Any,
        global_step: Any,
        initial_gradient_squared_accumulator_value: float = 0.1,
        l1_regularization_strength: Any = 0.0,
        l2_regularization_strength: Any = 0.0,
        use_locking: bool = False,
        name: str = "AdagradDA",
    ) -> None:
        _check_positive("initial_gradient_squared_accumulator_value", initial_gradient_squared_accumulator_value)
        super().__init__(use_locking, name)
        self._learning_rate, self._global_step = learning_rate, global_step
        self._initial_gradient_squared_accumulator_value = initial_gradient_squared_accumulator_value
        self._l1_regularization_strength = l1_regularization_strength
        self._l2_regularization_strength = l2_regularization_strength

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        for var in var_list:
            self._zeros_slot(var, "gradient_accumulator", self._name)
            start = self._initial_gradient_squared_accumulator_value
            self._filled_slot(var, start, "gradient_squared_accumulator", self._name)

    def _prepare(self) -> None:
        self._scalars = {
            "lr": self._setting(self._learning_rate, "learning_rate"),
            "global_step": convert_to_tensor(self._global_step) + 1,
            "l1": self._l1_regularization_strength,
            "l2": self._l2_regularization_strength,
        }

    def _apply_rule(self, grad: Any, var: Variable) -> Operation:
        slot_names = ["gradient_accumulator", "gradient_squared_accumulator"]
        return self._make_update("AdagradDA", grad, var, slot_names, **self._scalars)


@export("train.AdadeltaOptimizer")
class AdadeltaOptimizer(Optimizer):
    """Adadelta (Zeiler, 2012): scales each gradient by the size of recent steps over that of recent gradients."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: Any = 0.95,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adadelta",
    ) -> None:
        super().__init__(use_locking, name)
        self._lr, self._rho, self._epsilon = learning_rate, rho, epsilon

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        for var in var_list:
            self._zeros_slot(var, "accum", self._name)
            self._zeros_slot(var, "accum_update", self._name)

    def _prepare(self) -> None:
        self._lr_t, self._rho_t = self._setting(self._lr, "lr"), self._setting(self._rho, "rho")
        self._epsilon_t = self._setting(self._epsilon, "epsilon")

    def _apply_rule(self, grad: Any, var: Variable) -> Operation:
        scalars = {"lr": self._lr_t, "rho": self._rho_t, "epsilon": self._epsilon_t}
        return self._make_update("Adadelta", grad, var, ["accum", "accum_update"], **scalars)


@export("train.RMSPropOptimizer")
class RMSPropOptimizer(Optimizer):
    """Divides each gradient by the root of a moving mean of its square or, if `centered`, of its variance."""

    def __init__(
        self,
        learning_rate: Any,
        decay: Any = 0.9,
        momentum: Any = 0.0,
        epsilon: Any = 1e-10,
        use_locking: bool = False,
        centered: bool = False,
        name: str = "RMSProp",
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate, self._decay, self._momentum = learning_rate, decay, momentum
        self._epsilon, self._centered = epsilon, centered

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        for var in var_list:
            self._filled_slot(var, 1, "rms", self._name)
            if self._centered:
                self._zeros_slot(var, "mg", self._name)
            self._zeros_slot(var, "momentum", self._name)

    def _prepare(self) -> None:
        self._learning_rate_tensor = self._setting(self._learning_rate, "learning_rate")
        self._decay_tensor = self._setting(self._decay, "decay")
        self._momentum_tensor = self._setting(self._momentum, "momentum")
        self._epsilon_tensor = self._setting(self._epsilon, "epsilon")

    def _apply_rule(self, grad: Any, var: Variable) -> Operation:
        scalars = {"lr": self._learning_rate_tensor, "rho": self._decay_tensor}
        scalars |= {"momentum": self._momentum_tensor, "epsilon": self._epsilon_tensor}
        if self._centered:
            return self._make_update("CenteredRMSProp", grad, var, ["mg", "rms", "momentum"], **scalars)
        return self._make_update("RMSProp", grad, var, ["rms", "momentum"], **scalars)


def _keep_penalties(optimizer: Any, learning_rate: Any, l1: Any, l2: Any) -> None:
    optimizer._learning_rate = learning_rate
    optimizer._l1_regularization_strength, optimizer._l2_regularization_strength = l1, l2


def _prepare_penalties(optimizer: Any) -> None:
    optimizer._learning_rate_tensor = optimizer._setting(optimizer._learning_rate, "learning_rate")
    optimizer._penalties = {
        "l1": optimizer._setting(optimizer._l1_regularization_strength, "l1_regularization_strength"),
        "l2": optimizer._setting(optimizer._l2_regularization_strength, "l2_regularization_strength"),
    }


@export("train.ProximalGradientDescentOptimizer")
class ProximalGradientDescentOptimizer(Optimizer):
    """Gradient descent that shrinks the weights after each step (Duchi and Singer, 2009)."""

    _learning_rate_tensor: Tensor
    _penalties: dict[str, Tensor]
    _prepare = _prepare_penalties

    def __init__(
        self,
        learning_rate: Any,
        l1_regularization_strength: Any = 0.0,
        l2_regularization_strength: Any = 0.0,
        use_locking: bool = False,
        name: str = "ProximalGradientDescent",
    ) -> None:
        super().__init__(use_locking, name)
        _keep_penalties(self, learning_rate, l1_regularization_strength, l2_regularization_strength)

    def _apply_rule(self, grad: Any, var: Variable) -> Operation:
        scalars = {"alpha": self._learning_rate_tensor, **self._penalties}
        return self._make_update("ProximalGradientDescent", grad, var, [], **scalars)


@export("train.ProximalAdagradOptimizer")
class ProximalAdagradOptimizer(Optimizer):
    """Adagrad that shrinks each weight after each step, in proportion to its own learning rate."""

    _learning_rate_tensor: Tensor
    _penalties: dict[str, Tensor]
    _prepare = _prepare_penalties

    def __init__(
        self,
        learning_rate: Any,
        initial_accumulator_value: float = 0.1,
        l1_regularization_strength: Any = 0.0,
        l2_regularization_strength: Any = 0.0,
        use_locking: bool = False,
        name: str = "ProximalAdagrad",
    ) -> None:
        _check_positive("initial_accumulator_value", initial_accumulator_value)
        super().__init__(use_locking, name)
        _keep_penalties(self, learning_rate, l1_regularization_strength, l2_regularization_strength)
        self._initial_accumulator_value = initial_accumulator_value

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        for var in var_list:
            self._filled_slot(var, self._initial_accumulator_value, "accumulator", self._name)

    def _apply_rule(self, grad: Any, var: Variable) -> Operation:
        scalars = {"lr": self._learning_rate_tensor, **self._penalties}
        return self._make_update("ProximalAdagrad", grad, var, ["accumulator"], **scalars)


@export("train.FtrlOptimizer")
class FtrlOptimizer(Optimizer):
    """Follow the regularised leader (McMahan et al., 2013). Shrinkage is an L2 penalty on the loss itself."""

    _learning_rate_tensor: Tensor
    _penalties: dict[str, Tensor]
    _prepare = _prepare_penalties

    def __init__(
        self,
        learning_rate: Any,
        learning_rate_power: float = -0.5,
        initial_accumulator_value: float = 0.1,
        l1_regularization_strength: float = 0.0,
        l2_regularization_strength: float = 0.0,
        use_locking: bool = False,
        name: str = "Ftrl",
        accum_name: str | None = None,
        linear_name: str | None = None,
        l2_shrinkage_regularization_strength: float = 0.0,
    ) -> None:
        super().__init__(use_locking, name)
        _keep_penalties(self, learning_rate, l1_regularization_strength, l2_regularization_strength)
        if learning_rate_power > 0:
            raise ValueError(f"learning_rate_power must not be positive, but is {learning_rate_power}")
        for setting, value in {
            "initial_accumulator_value": initial_accumulator_value,
            "l1_regularization_strength": l1_regularization_strength,
            "l2_regularization_strength": l2_regularization_strength,
            "l2_shrinkage_regularization_strength": l2_shrinkage_regularization_strength,
        }.items():
            if value < 0:
                raise ValueError(f"{setting} must not be negative, but is {value}")
        self._learning_rate_power, self._initial_accumulator_value = learning_rate_power, initial_accumulator_value
        self._l2_shrinkage_regularization_strength = l2_shrinkage_regularization_strength
        self._accum_name, self._linear_name = accum_name, linear_name

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        for var in var_list:
            self._filled_slot(var, self._initial_accumulator_value, "accum", self._accum_name or self._name)
            self._zeros_slot(var, "linear", self._linear_name or self._name)

    def _apply_rule(self, grad: Any, var: Variable) -> Operation:
        scalars = {"lr": self._learning_rate_tensor, "lr_power": self._learning_rate_power, **self._penalties}
        if shrinkage := self._l2_shrinkage_regularization_strength:
            return self._make_update("FtrlV2", grad, var, ["accum", "linear"], l2_shrinkage=shrinkage, **scalars)
        return self._make_update("Ftrl", grad, var, ["accum", "linear"], **scalars)
