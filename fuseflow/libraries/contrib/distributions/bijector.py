"""The Bijector base class, and the bijectors that are made of others or of functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import fuseflow as tf
from fuseflow.exports import export_names
from fuseflow.libraries.objects.module import camel_to_snake

Function = Callable[..., Any] | None


class Bijector:
    """An invertible function that knows the determinant of its Jacobian.

    A subclass defines `_forward`, `_inverse` and either `_forward_log_det_jacobian` or `_inverse_log_det_jacobian`,
    which are for events of the fewest axes that it can take. The inverse of a result is the very tensor that it came
    from, so a flow's density at its own samples needs no inverse.
    """

    def __init__(
        self,
        graph_parents: Sequence[Any] | None = None,
        is_constant_jacobian: bool = False,
        validate_args: bool = False,
        dtype: Any = None,
        forward_min_event_ndims: int | None = None,
        inverse_min_event_ndims: int | None = None,
        name: str | None = None,
    ) -> None:
        given = [rank for rank in (forward_min_event_ndims, inverse_min_event_ndims) if rank is not None]
        if not given or min(given) < 0:
            raise ValueError("A bijector needs forward_min_event_ndims or inverse_min_event_ndims, of at least 0")
        self._ranks, self._name = (given[0], given[-1]), name or camel_to_snake(type(self).__name__.lstrip("_"))
        self._graph_parents, self._is_constant_jacobian = list(graph_parents or ()), is_constant_jacobian
        self._validate_args, self._dtype = validate_args, dtype
        self._images: dict[Any, Any] = {}
        self._origins: dict[Any, Any] = {}

    name = property(lambda self: self._name)
    dtype = property(lambda self: self._dtype)
    graph_parents = property(lambda self: self._graph_parents)
    validate_args = property(lambda self: self._validate_args)
    is_constant_jacobian = property(lambda self: self._is_constant_jacobian)
    forward_min_event_ndims = property(lambda self: self._ranks[0])
    inverse_min_event_ndims = property(lambda self: self._ranks[1])

    def _checked(self, x: Any, *checks: Callable[[Any], Any]) -> Any:
        if not self.validate_args:
            return x
        with tf.control_dependencies([check(x) for check in checks]):
            return tf.identity(x)

    def _converted(self, x: Any) -> Any:
        x = tf.convert_to_tensor(x, preferred_dtype=self.dtype)
        if self.dtype is not None and x.dtype.base_dtype != self.dtype.base_dtype:
            raise TypeError(f"The bijector {self.name} has the dtype {self.dtype.name}, but it was given {x!r}")
        return x

    def _mapped(self, function: Any, x: Any, ahead: dict[Any, Any], back: dict[Any, Any], name: str) -> Any:
        with tf.name_scope(self.name), tf.name_scope(name, values=[x]):
            if (x := self._converted(x)) not in ahead:
                ahead[x] = function(x)
                back.setdefault(ahead[x], x)
            return ahead[x]

    def forward(self, x: Any, name: str = "forward") -> Any:
        return self._mapped(self._forward, x, self._images, self._origins, name)

    def inverse(self, y: Any, name: str = "inverse") -> Any:
        return self._mapped(self._inverse, y, self._origins, self._images, name)

    def _forward(self, x: Any) -> Any:
        raise NotImplementedError(f"forward is not implemented for {self.name}")

    def _inverse(self, y: Any) -> Any:
        raise NotImplementedError(f"inverse is not implemented for {self.name}")

    def _log_det(self, x: Any, event_ndims: Any, own: str, opposite: str, name: str) -> Any:
        least = getattr(self, f"{own}_min_event_ndims")
        if (known := tf.get_static_value(event_ndims)) is not None and known < least:
            raise ValueError(f"The events of {self.name} have at least {least} axes, but event_ndims is {known}")
        with tf.name_scope(self.name), tf.name_scope(name, values=[x]):
            x = self._converted(x)
            if direct := getattr(self, f"_{own}_log_det_jacobian", None):
                terms = direct(x)
            elif other := getattr(self, f"_{opposite}_log_det_jacobian", None):
                terms = -other(getattr(self, own)(x))
            else:
                raise NotImplementedError(f"{own}_log_det_jacobian is not implemented for {self.name}")
            summed = tf.shape(x)[tf.rank(x) - event_ndims : tf.rank(x) - least]
            return tf.reduce_sum(terms * tf.ones(summed, x.dtype), tf.range(least - event_ndims, 0))

    def forward_log_det_jacobian(self, x: Any, event_ndims: Any, name: str = "forward_log_det_jacobian") -> Any:
        """log|det(dy/dx)|, for events that are the last `event_ndims` axes."""
        return self._log_det(x, event_ndims, "forward", "inverse", name)

    def inverse_log_det_jacobian(self, y: Any, event_ndims: Any, name: str = "inverse_log_det_jacobian") -> Any:
        """log|det(dx/dy)|, for events that are the last `event_ndims` axes."""
        return self._log_det(y, event_ndims, "inverse", "forward", name)

    def _same_shape(self, shape: Any) -> Any:
        return shape

    _forward_event_shape = _inverse_event_shape = _same_shape
    _forward_event_shape_tensor = _inverse_event_shape_tensor = _same_shape

    def forward_event_shape(self, input_shape: Any) -> Any:
        return self._forward_event_shape(tf.TensorShape(input_shape))

    def inverse_event_shape(self, output_shape: Any) -> Any:
        return self._inverse_event_shape(tf.TensorShape(output_shape))

    def forward_event_shape_tensor(self, input_shape: Any, name: str = "forward_event_shape_tensor") -> Any:
        with tf.name_scope(name):
            return self._forward_event_shape_tensor(tf.convert_to_tensor(input_shape, tf.int32))

    def inverse_event_shape_tensor(self, output_shape: Any, name: str = "inverse_event_shape_tensor") -> Any:
        with tf.name_scope(name):
            return self._inverse_event_shape_tensor(tf.convert_to_tensor(output_shape, tf.int32))


_MAPS = ("", "_event_shape", "_event_shape_tensor")  # what follows "forward" and "inverse" in the names of methods


class Invert(Bijector):
    """A bijector the other way round."""

    def __init__(self, bijector: Bijector, validate_args: bool = False, name: str | None = None) -> None:
        ranks = bijector.inverse_min_event_ndims, bijector.forward_min_event_ndims
        settings = bijector.graph_parents, bijector.is_constant_jacobian, validate_args, bijector.dtype
        super().__init__(*settings, *ranks, name or f"invert_{bijector.name}")
        self.bijector = bijector
        for suffix in _MAPS:
            setattr(self, f"_forward{suffix}", getattr(bijector, f"inverse{suffix}"))
            setattr(self, f"_inverse{suffix}", getattr(bijector, f"forward{suffix}"))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return self.bijector.inverse_log_det_jacobian(x, self.forward_min_event_ndims)

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return self.bijector.forward_log_det_jacobian(y, self.inverse_min_event_ndims)


class Chain(Bijector):
    """The composition of bijectors. The last is applied first."""

    def __init__(
        self, bijectors: Sequence[Bijector] | None = None, validate_args: bool = False, name: str | None = None
    ) -> None:
        self.bijectors = list(bijectors or ())
        dtypes = {each.dtype for each in self.bijectors} - {None}
        if len(dtypes) > 1:
            raise ValueError(f"The bijectors of a Chain must have one dtype, not {dtypes}")
        least = gained = 0
        for each in reversed(self.bijectors):
            least = max(least, each.forward_min_event_ndims - gained)
            gained += each.inverse_min_event_ndims - each.forward_min_event_ndims
        parents = [x for each in self.bijectors for x in each.graph_parents]
        is_constant = all(each.is_constant_jacobian for each in self.bijectors)
        name = name or ("_of_".join(["chain", *(each.name for each in self.bijectors)]) if bijectors else "identity")
        super().__init__(parents, is_constant, validate_args, next(iter(dtypes), None), least, least + gained, name)
        for suffix in _MAPS:
            setattr(self, f"_forward{suffix}", _in_turn(self.bijectors[::-1], f"forward{suffix}"))
            setattr(self, f"_inverse{suffix}", _in_turn(self.bijectors, f"inverse{suffix}"))

    @staticmethod
    def _total_log_det(bijectors: Sequence[Bijector], x: Any, rank: int) -> Any:
        total = tf.zeros([], x.dtype)
        for each in bijectors:
            total += each.forward_log_det_jacobian(x, rank)
            x, rank = each.forward(x), rank + each.inverse_min_event_ndims - each.forward_min_event_ndims
        return total

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return self._total_log_det(self.bijectors[::-1], x, self.forward_min_event_ndims)

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return self._total_log_det([*map(Invert, self.bijectors)], y, self.inverse_min_event_ndims)


def _in_turn(bijectors: Sequence[Bijector], method: str) -> Callable[[Any], Any]:
    return lambda start: reduce(lambda x, each: getattr(each, method)(x), bijectors, start)


class Inline(Bijector):
    """A bijector of these functions."""

    def __init__(
        self,
        forward_fn: Function = None,
        inverse_fn: Function = None,
        inverse_log_det_jacobian_fn: Function = None,
        forward_log_det_jacobian_fn: Function = None,
        forward_event_shape_fn: Function = None,
        forward_event_shape_tensor_fn: Function = None,
        inverse_event_shape_fn: Function = None,
        inverse_event_shape_tensor_fn: Function = None,
        is_constant_jacobian: bool = False,
        validate_args: bool = False,
        forward_min_event_ndims: int | None = None,
        inverse_min_event_ndims: int | None = None,
        name: str = "inline",
    ) -> None:
        functions = {key: value for key, value in locals().items() if key.endswith("_fn") and value is not None}
        ranks = forward_min_event_ndims, inverse_min_event_ndims
        super().__init__(None, is_constant_jacobian, validate_args, None, *ranks, name)
        vars(self).update((f"_{key.removesuffix('_fn')}", function) for key, function in functions.items())


export_names(__name__, "Bijector Chain Inline Invert", "contrib.distributions.bijectors")
