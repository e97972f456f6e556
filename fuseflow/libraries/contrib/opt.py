"""`tf.contrib.opt`: minimising a graph's loss with an optimizer from outside, such as SciPy's."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export

Function = Callable[[np.ndarray], Any]


@export("contrib.opt.ExternalOptimizerInterface")
class ExternalOptimizerInterface:
    """Presents a loss and its constraints as functions of one vector, which holds all of `var_list`.

    `equalities` must be 0 and `inequalities` at least 0. A subclass defines `_minimize`.
    """

    def __init__(
        self,
        loss: Any,
        var_list: Sequence[Any] | None = None,
        equalities: Sequence[Any] | None = None,
        inequalities: Sequence[Any] | None = None,
        var_to_bounds: Mapping[Any, tuple[Any, Any]] | None = None,
        **optimizer_kwargs: Any,
    ) -> None:
        self._loss, self._vars = loss, list(tf.trainable_variables() if var_list is None else var_list)
        if not self._vars:
            raise ValueError("No variables to optimize.")
        self.optimizer_kwargs = optimizer_kwargs
        self._shapes = [var.shape.as_list() for var in self._vars]
        self._packed_bounds = None
        if var_to_bounds is not None:
            limits = [var_to_bounds.get(var, (-np.inf, np.inf)) for var in self._vars]
            sides = (
                _packed([np.broadcast_to(x, shape) for x, shape in zip(side, self._shapes)]) for side in zip(*limits)
            )
            self._packed_bounds = list(zip(*sides))
        self._loss_gradient = self._gradient(loss)
        self._equalities = [(x, self._gradient(x)) for x in equalities or ()]
        self._inequalities = [(x, self._gradient(x)) for x in inequalities or ()]
        self._values = [tf.placeholder(var.dtype.base_dtype, var.shape) for var in self._vars]
        self._store = tf.group(*(var.assign(value) for var, value in zip(self._vars, self._values)))

    def _gradient(self, y: Any) -> tf.Tensor:
        grads = tf.gradients(y, self._vars, unconnected_gradients="zero")
        return tf.concat([tf.reshape(grad, [-1]) for grad in grads], 0)

    def _unpacked(self, vector: np.ndarray) -> list[np.ndarray]:
        ends = np.cumsum([np.prod(shape, dtype=int) for shape in self._shapes])
        return [part.reshape(shape) for part, shape in zip(np.split(vector, ends[:-1]), self._shapes)]

    def minimize(
        self,
        session: Any = None,
        feed_dict: Mapping[Any, Any] | None = None,
        fetches: Sequence[Any] | None = None,
        step_callback: Function | None = None,
        loss_callback: Callable[..., Any] | None = None,
        **run_kwargs: Any,
    ) -> None:
        """Leaves the variables at the minimum.

        `loss_callback` gets the values of `fetches` at each evaluation, and `step_callback` the vector at each step.
        """
        session = session or tf.get_default_session()
        if session is None:
            raise ValueError("minimize needs a session, and there is no default one")

        def evaluator(tensors: Any, callback: Callable[..., Any] | None = None) -> Function:
            def evaluate(vector: np.ndarray) -> Any:
                feeds = {**dict(zip(self._vars, self._unpacked(vector))), **(feed_dict or {})}
                values, extras = session.run([tensors, list(fetches or ())], feeds)
                if callback:
                    callback(*extras)
                return values

            return evaluate

        found = self._minimize(
            initial_val=_packed(session.run(self._vars)),
            loss_grad_func=evaluator([self._loss, self._loss_gradient], loss_callback),
            equality_funcs=[evaluator([x]) for x, _ in self._equalities],
            equality_grad_funcs=[evaluator([grad]) for _, grad in self._equalities],
            inequality_funcs=[evaluator([x]) for x, _ in self._inequalities],
            inequality_grad_funcs=[evaluator([grad]) for _, grad in self._inequalities],
            packed_bounds=self._packed_bounds,
            step_callback=step_callback or (lambda vector: None),
            optimizer_kwargs=self.optimizer_kwargs,
        )
        session.run(self._store, dict(zip(self._values, self._unpacked(found))), **run_kwargs)

    def _minimize(self, *args: Any, **kwargs: Any) -> np.ndarray:
        """The vector at the minimum. It gets the arguments that ScipyOptimizerInterface's does."""
        raise NotImplementedError(f"{type(self).__name__} must define _minimize")


@export("contrib.opt.ScipyOptimizerInterface")
class ScipyOptimizerInterface(ExternalOptimizerInterface):
    """Minimises with `scipy.optimize.minimize`, which gets the keyword arguments. The default method is L-BFGS-B."""

    def _minimize(
        self,
        initial_val: np.ndarray,
        loss_grad_func: Function,
        equality_funcs: list[Function],
        equality_grad_funcs: list[Function],
        inequality_funcs: list[Function],
        inequality_grad_funcs: list[Function],
        packed_bounds: Any,
        step_callback: Function,
        optimizer_kwargs: Mapping[str, Any],
    ) -> np.ndarray:
        from scipy import optimize

        def in_float64(function: Function) -> Function:
            return lambda vector: np.asarray(function(vector), np.float64)

        def objective(vector: np.ndarray) -> tuple[float, np.ndarray]:
            loss, gradient = loss_grad_func(vector)
            return float(loss.item()), gradient.astype(np.float64)

        groups = {"eq": zip(equality_funcs, equality_grad_funcs), "ineq": zip(inequality_funcs, inequality_grad_funcs)}
        constraints = [
            {"type": kind, "fun": in_float64(function), "jac": in_float64(gradient)}
            for kind, pairs in groups.items()
            for function, gradient in pairs
        ]
        ours = {"jac": True, "callback": step_callback, "constraints": constraints, "bounds": packed_bounds}
        if taken := ours.keys() & optimizer_kwargs.keys():
            hint = " Use var_to_bounds." if "bounds" in taken else ""
            raise ValueError(f"ScipyOptimizerInterface sets the argument {min(taken)!r} itself.{hint}")
        options = {"method": "L-BFGS-B", **optimizer_kwargs, **ours}
        return optimize.minimize(objective, initial_val.astype(np.float64), **options).x


def _packed(arrays: Sequence[Any]) -> np.ndarray:
    return np.concatenate([np.ravel(array) for array in arrays])
