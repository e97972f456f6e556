"""The bijectors that map each element by itself."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.contrib.distributions.bijector import Bijector


@export("contrib.distributions.softplus_inverse")
def softplus_inverse(x: Any, name: str | None = None) -> Any:
    """log(exp(x) - 1), safe from overflow."""
    with tf.name_scope(name, "softplus_inverse", [x]):
        x = tf.convert_to_tensor(x, name="x")
        return x + tf.log(-tf.expm1(-x))


class _Elementwise(Bijector):
    def __init__(self, validate_args: bool = False, name: str | None = None) -> None:
        super().__init__(validate_args=validate_args, forward_min_event_ndims=0, name=name)


class Identity(_Elementwise):
    """y = x."""

    def __init__(self, validate_args: bool = False, name: str = "identity") -> None:
        super().__init__(validate_args, name)
        self._is_constant_jacobian = True

    def _forward(self, x: Any) -> Any:
        return x

    def _inverse(self, y: Any) -> Any:
        return y

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.zeros([], x.dtype)


class Exp(_Elementwise):
    """y = exp(x)."""

    def _forward(self, x: Any) -> Any:
        return tf.exp(x)

    def _inverse(self, y: Any) -> Any:
        return tf.log(self._checked(y, tf.assert_positive))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return x


class Square(_Elementwise):
    """y = x * x, for x >= 0."""

    def _forward(self, x: Any) -> Any:
        return tf.square(self._checked(x, tf.assert_non_negative))

    def _inverse(self, y: Any) -> Any:
        return tf.sqrt(self._checked(y, tf.assert_non_negative))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log(2 * x)


class Sigmoid(_Elementwise):
    """y = 1 / (1 + exp(-x))."""

    def _forward(self, x: Any) -> Any:
        return tf.sigmoid(x)

    def _inverse(self, y: Any) -> Any:
        return tf.log(y) - tf.log1p(-y)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log_sigmoid(x) + tf.log_sigmoid(-x)


class Softsign(_Elementwise):
    """y = x / (1 + |x|)."""

    def _forward(self, x: Any) -> Any:
        return tf.nn.softsign(x)

    def _inverse(self, y: Any) -> Any:
        return y / self._checked(1 - tf.abs(y), tf.assert_positive)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return -2 * tf.log1p(tf.abs(x))


class Softplus(_Elementwise):
    """y = c * log(1 + exp(x / c)), where c is `hinge_softness`, or 1."""

    def __init__(self, hinge_softness: Any = None, validate_args: bool = False, name: str = "softplus") -> None:
        super().__init__(validate_args, name)
        self.hinge_softness = hinge_softness
        if hinge_softness is not None:
            self.hinge_softness = self._checked(tf.convert_to_tensor(hinge_softness), _assert_nonzero)

    def _softness(self, x: Any) -> Any:
        return tf.cast(1 if self.hinge_softness is None else self.hinge_softness, x.dtype)

    def _forward(self, x: Any) -> Any:
        return self._softness(x) * tf.nn.softplus(x / self._softness(x))

    def _inverse(self, y: Any) -> Any:
        return self._softness(y) * softplus_inverse(y / self._softness(y))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log_sigmoid(x / self._softness(x))


def _assert_nonzero(x: Any) -> Any:
    return tf.assert_positive(tf.abs(x), message="It must not be zero")


class AffineScalar(_Elementwise):
    """y = scale * x + shift."""

    def __init__(
        self, shift: Any = None, scale: Any = None, validate_args: bool = False, name: str = "affine_scalar"
    ) -> None:
        super().__init__(validate_args, name)
        self._is_constant_jacobian = True
        self.shift = None if shift is None else tf.convert_to_tensor(shift)
        self.scale = None if scale is None else self._checked(tf.convert_to_tensor(scale), _assert_nonzero)

    def _forward(self, x: Any) -> Any:
        x = x if self.scale is None else x * self.scale
        return x if self.shift is None else x + self.shift

    def _inverse(self, y: Any) -> Any:
        y = y if self.shift is None else y - self.shift
        return y if self.scale is None else y / self.scale

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.zeros([], x.dtype) if self.scale is None else tf.log(tf.abs(self.scale))


export_names(__name__, "AffineScalar Exp Identity Sigmoid Softplus Softsign Square", "contrib.distributions.bijectors")
