"""The optimizers' update ops. Each rule is written once, and serves both ApplyX and SparseApplyX.

A rule takes the op's inputs, in TensorFlow's order and under its names, and gives the new values of the variable and
its slots, which are the first inputs. Its keyword-only parameters are the op's attrs. The sparse op takes `indices`
after `grad` and runs the rule on those rows alone, so no index may repeat.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from fuseflow import errors
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.variables.resource_nodes import on_resource
from fuseflow.ir import Value

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering, VariableRef

Rule = Callable[..., Sequence[Value]]


@dataclass(frozen=True)
class UpdateOp:
    """An update op's signature. Of its inputs, the first `state_count` are variables; those after them, other than
    `grad` and `indices`, are scalars."""

    rule: Rule
    input_names: tuple[str, ...]
    state_count: int
    attr_defaults: dict[str, Any]

    def shape(self, op: Operation) -> TensorShape:
        inputs = dict(zip(self.input_names, op.inputs, strict=True))
        shape = TensorShape(None)
        for name in self.input_names[: self.state_count]:
            shape = shape.merge_with(inputs.pop(name).shape)
        grad, indices = inputs.pop("grad").shape, inputs.pop("indices", None)
        for scalar in inputs.values():
            scalar.shape.assert_has_rank(0)
        if indices is None:
            return shape.merge_with(grad)
        grad.merge_with(indices.shape.with_rank(1).concatenate(shape.with_rank_at_least(1)[1:]))
        return shape

    def lower(self, b: Lowering, *operands: Any, use_locking: bool) -> VariableRef:
        refs = operands[: self.state_count]
        old = [b.latest(ref) for ref in refs]
        old = [b.conform(x, old[0].shape, "a slot has shape {} but its variable has shape {}") for x in old]
        inputs = dict(zip(self.input_names[self.state_count :], operands[self.state_count :]))
        grad, indices = inputs.pop("grad"), inputs.pop("indices", None)
        inputs = {name: b.conform(x, [], f"{name} has shape {{}} where {{}} is needed") for name, x in inputs.items()}
        inputs |= {name: b.op.attrs.get(name, default) for name, default in self.attr_defaults.items()}
        if indices is not None:
            if indices.rank != 1 or not old[0].rank:
                message = "indices of shape {} cannot pick rows of a variable of shape {}"
                raise b.error(errors.InvalidArgumentError, message, indices.shape, old[0].shape)
            b.check_indices(indices, old[0].shape[0])
        rows = old if indices is None else [b.gather(x, indices) for x in old]
        grad = b.conform(grad, rows[0].shape, "the gradient has shape {} where {} is needed")
        new = self.rule(b, *rows, grad=grad, **inputs)
        if indices is not None:
            new = [b.scatter("set", x, part, indices) for x, part in zip(old, new, strict=True)]
        for ref, value in zip(refs, new, strict=True):
            b.write(ref, value, exclusive=use_locking)
        return refs[0]


UPDATE_OPS: dict[str, UpdateOp] = {}
_INPUT_TYPES = {"indices": "Tindices", "global_step": "int64"}  # the other inputs have the type of the variable


def _update(name: str, slots: int, sparse: bool = True, more_attrs: str = "") -> Callable[[Rule], Rule]:
    """Defines the op types of a rule that keeps this many slots."""

    def register(rule: Rule) -> Rule:
        parameters = list(inspect.signature(rule).parameters.values())[1:]
        attrs = {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}
        inputs = {f"Apply{name}": (names := tuple(p.name for p in parameters if p.name not in attrs))}
        if sparse:
            after_grad = names.index("grad") + 1
            inputs[f"SparseApply{name}"] = (*names[:after_grad], "indices", *names[after_grad:])
        for op_type, input_names in inputs.items():
            update = UPDATE_OPS[op_type] = UpdateOp(rule, input_names, 1 + slots, attrs)
            refs = tuple(range(update.state_count))
            types = [_INPUT_TYPES.get(input_name, "T") for input_name in input_names]
            stated = " ".join(["use_locking=False", *(f"{key}={value}" for key, value in attrs.items()), more_attrs])
            on_handles = ["resource"] * len(refs) + types[len(refs) :]
            on_resource(f"Resource{op_type}", op_type, f"{' '.join(on_handles)} ->; {stated}")
            op(
                op_type,
                signature=f"{' '.join(types)} -> out=T; {stated}",
                shape=update.shape,
                dtype=lambda op: op.inputs[0].dtype,
                stateful=True,
                refs=refs,
            )(update.lower)
            not_differentiable(op_type)
        return rule

    return register


@_update("GradientDescent", slots=0, sparse=False)
def gradient_descent(b: Lowering, var: Value, alpha: Value, grad: Value) -> list[Value]:
    return [var - grad * alpha]


@_update("Momentum", slots=1)
def momentum(
    b: Lowering, var: Value, accum: Value, lr: Value, grad: Value, momentum: Value, *, use_nesterov: bool = False
) -> list[Value]:
    accum = accum * momentum + grad
    return [var - (grad * lr + accum * momentum * lr if use_nesterov else accum * lr), accum]


@_update("Adam", slots=2, sparse=False)
def adam(
    b: Lowering, var: Value, m: Value, v: Value, beta1_power: Value, beta2_power: Value, lr: Value, beta1: Value,
    beta2: Value, epsilon: Value, grad: Value, *, use_nesterov: bool = False,
) -> list[Value]:  # fmt: skip
    alpha, new_share1, new_share2 = lr * b.sqrt(1 - beta2_power) / (1 - beta1_power), 1 - beta1, 1 - beta2
    m = m + (grad - m) * new_share1
    v = v + (grad * grad - v) * new_share2
    direction = grad * new_share1 + beta1 * m if use_nesterov else m
    return [var - direction * alpha / (b.sqrt(v) + epsilon), m, v]


@_update("AdaMax", slots=2, sparse=False)
def ada_max(
    b: Lowering, var: Value, m: Value, v: Value, beta1_power: Value, lr: Value, beta1: Value, beta2: Value,
    epsilon: Value, grad: Value,
) -> list[Value]:  # fmt: skip
    m, v = m + (grad - m) * (1 - beta1), b.maximum(beta2 * v, b.abs(grad))
    return [var - lr / (1 - beta1_power) * (m / (v + epsilon)), m, v]


@_update("AddSign", slots=1, sparse=False)
def add_sign(
    b: Lowering, var: Value, m: Value, lr: Value, alpha: Value, sign_decay: Value, beta: Value, grad: Value
) -> list[Value]:
    m = m * beta + grad * (1 - beta)
    return [var - lr * (alpha + sign_decay * _agreement(b, grad, m)) * grad, m]


@_update("PowerSign", slots=1, sparse=False)
def power_sign(
    b: Lowering, var: Value, m: Value, lr: Value, logbase: Value, sign_decay: Value, beta: Value, grad: Value
) -> list[Value]:
    m = m * beta + grad * (1 - beta)
    return [var - lr * b.exp(logbase * sign_decay * _agreement(b, grad, m)) * grad, m]


def _agreement(b: Lowering, x: Value, y: Value) -> Value:
    """The product of the signs."""
    first, second = (b.cast(each > 0, x.dtype) - b.cast(each < 0, x.dtype) for each in (x, y))
    return first * second


@_update("Adagrad", slots=1)
def adagrad(b: Lowering, var: Value, accum: Value, lr: Value, grad: Value, *, update_slots: bool = True) -> list[Value]:
    if update_slots:
        accum = accum + grad * grad
    return [var - grad * lr / b.sqrt(accum), accum]


@_update("Adadelta", slots=2)
def adadelta(
    b: Lowering, var: Value, accum: Value, accum_update: Value, lr: Value, rho: Value, epsilon: Value, grad: Value
) -> list[Value]:
    accum = accum * rho + grad * grad * (1 - rho)
    step = b.sqrt(accum_update + epsilon) / b.sqrt(accum + epsilon) * grad
    return [var - step * lr, accum, accum_update * rho + step * step * (1 - rho)]


@_update("RMSProp", slots=2)
def rms_prop(
    b: Lowering, var: Value, ms: Value, mom: Value, lr: Value, rho: Value, momentum: Value, epsilon: Value, grad: Value
) -> list[Value]:
    ms = ms + (grad * grad - ms) * (1 - rho)
    mom = mom * momentum + grad * lr / b.sqrt(ms + epsilon)
    return [var - mom, ms, mom]


@_update("CenteredRMSProp", slots=3)
def centered_rms_prop(
    b: Lowering, var: Value, mg: Value, ms: Value, mom: Value, lr: Value, rho: Value, momentum: Value, epsilon: Value,
    grad: Value,
) -> list[Value]:  # fmt: skip
    ms = ms + (grad * grad - ms) * (1 - rho)
    mg = mg + (grad - mg) * (1 - rho)
    mom = mom * momentum + grad * lr / b.sqrt(ms - mg * mg + epsilon)
    return [var - mom, mg, ms, mom]


def _shrunk(b: Lowering, x: Value, amount: Value) -> Value:
    """`x` moved towards zero by `amount`, but not past it. A negative amount does nothing."""
    amount = b.maximum(amount, 0)
    return x - b.minimum(b.maximum(x, -amount), amount)


def _check_rate_and_penalties(b: Lowering, lr: Value, **penalties: Value) -> None:
    b.check(lr > 0, "the learning rate must be positive, but is {}", lr)
    for name, strength in penalties.items():
        b.check(strength >= 0, f"the {name} regularization strength must not be negative, but is {{}}", strength)


@_update("ProximalGradientDescent", slots=0)
def proximal_gradient_descent(b: Lowering, var: Value, alpha: Value, l1: Value, l2: Value, grad: Value) -> list[Value]:
    return [_shrunk(b, var - grad * alpha, alpha * l1) / (1 + l2 * alpha)]


@_update("ProximalAdagrad", slots=1)
def proximal_adagrad(
    b: Lowering, var: Value, accum: Value, lr: Value, l1: Value, l2: Value, grad: Value
) -> list[Value]:
    _check_rate_and_penalties(b, lr, l1=l1, l2=l2)
    accum = accum + grad * grad
    return [*proximal_gradient_descent(b, var, lr / b.sqrt(accum), l1, l2, grad), accum]


@_update("AdagradDA", slots=2)
def adagrad_dual_averaging(
    b: Lowering, var: Value, gradient_accumulator: Value, gradient_squared_accumulator: Value, grad: Value, lr: Value,
    l1: Value, l2: Value, global_step: Value,
) -> list[Value]:  # fmt: skip
    total, squares = gradient_accumulator + grad, gradient_squared_accumulator + grad * grad
    steps = b.cast(global_step, var.dtype)
    return [-lr * _shrunk(b, total, l1 * steps) / (l2 * steps * lr + b.sqrt(squares)), total, squares]


@_update("Ftrl", slots=2, more_attrs="multiply_linear_by_lr==False")
def ftrl(
    b: Lowering, var: Value, accum: Value, linear: Value, grad: Value, lr: Value, l1: Value, l2: Value, lr_power: Value
) -> list[Value]:
    return _follow_regularised_leader(b, var, accum + grad * grad, accum, linear, grad, lr, l1, l2, lr_power)


@_update("FtrlV2", slots=2, more_attrs="multiply_linear_by_lr==False")
def ftrl_with_shrinkage(
    b: Lowering, var: Value, accum: Value, linear: Value, grad: Value, lr: Value, l1: Value, l2: Value,
    l2_shrinkage: Value, lr_power: Value,
) -> list[Value]:  # fmt: skip
    _check_rate_and_penalties(b, lr, l2_shrinkage=l2_shrinkage)
    pull = grad + 2 * l2_shrinkage * var
    return _follow_regularised_leader(b, var, accum + grad * grad, accum, linear, pull, lr, l1, l2, lr_power)


def _follow_regularised_leader(
    b: Lowering, var: Value, accum: Value, old_accum: Value, linear: Value, pull: Value, lr: Value, l1: Value,
    l2: Value, lr_power: Value,
) -> list[Value]:  # fmt: skip
    _check_rate_and_penalties(b, lr, l1=l1, l2=l2)
    b.check(lr_power <= 0, "the learning rate power must not be positive, but is {}", lr_power)
    old_scale, scale = (b.sqrt(x) if b.known(lr_power) == -0.5 else b.pow(x, -lr_power) for x in (old_accum, accum))
    linear = linear + (pull - (scale - old_scale) / lr * var)
    return [b.select(b.abs(linear) > l1, -_shrunk(b, linear, l1) / (scale / lr + 2 * l2), 0), accum, linear]
