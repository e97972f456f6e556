"""The bijectors of vectors, among them the layers of normalising flows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export_names
from fuseflow.libraries.contrib.distributions.bijector import Bijector

ShiftAndLogScale = Callable[..., tuple[Any, Any]]  # either may be None


class SoftmaxCentered(Bijector):
    """The softmax of a vector with a zero appended."""

    def __init__(self, validate_args: bool = False, name: str = "softmax_centered") -> None:
        super().__init__(validate_args=validate_args, forward_min_event_ndims=1, name=name)

    @staticmethod
    def _logits(x: Any) -> Any:
        return tf.concat([x, tf.zeros_like(x[..., :1])], -1)

    def _forward(self, x: Any) -> Any:
        return tf.nn.softmax(self._logits(x))

    def _inverse(self, y: Any) -> Any:
        return tf.log(y[..., :-1]) - tf.log(y[..., -1:])

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.reduce_sum(tf.nn.log_softmax(self._logits(x)), -1)

    def _forward_event_shape(self, shape: Any) -> Any:
        return shape[:-1].concatenate([shape[-1] + 1])

    def _inverse_event_shape(self, shape: Any) -> Any:
        return shape[:-1].concatenate([shape[-1] - 1])

    def _forward_event_shape_tensor(self, shape: Any) -> Any:
        return tf.concat([shape[:-1], shape[-1:] + 1], 0)

    def _inverse_event_shape_tensor(self, shape: Any) -> Any:
        return tf.concat([shape[:-1], shape[-1:] - 1], 0)


class Permute(Bijector):
    """y[..., i] = x[..., permutation[i]]."""

    def __init__(self, permutation: Any, validate_args: bool = False, name: str | None = None) -> None:
        super().__init__(None, True, validate_args, forward_min_event_ndims=1, name=name)
        order = tf.convert_to_tensor(permutation, name="permutation")
        if (known := tf.get_static_value(order)) is not None and sorted(known) != list(range(len(known))):
            raise ValueError(f"{known} is not a permutation")
        self.permutation = self._checked(
            order, lambda x: tf.assert_equal(tf.to_int32(tf.sort(x)), tf.range(tf.size(x)))
        )

    def _forward(self, x: Any) -> Any:
        return tf.gather(x, self.permutation, axis=-1)

    def _inverse(self, y: Any) -> Any:
        return tf.gather(y, tf.invert_permutation(self.permutation), axis=-1)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.zeros([], x.dtype)


class AffineLinearOperator(Bijector):
    """y = scale @ x + shift, where `scale` is a LinearOperator."""

    def __init__(
        self, shift: Any = None, scale: Any = None, validate_args: bool = False, name: str = "affine_linear_operator"
    ) -> None:
        if scale is not None and not isinstance(scale, tf.linalg.LinearOperator):
            raise TypeError(f"scale must be a LinearOperator, not {scale!r}")
        self.scale: Any = scale
        self.shift = None if shift is None else tf.convert_to_tensor(shift, scale and scale.dtype)
        dtype = next((x.dtype.base_dtype for x in (self.scale, self.shift) if x is not None), tf.float32)
        super().__init__(None, True, validate_args, dtype, 1, name=name)

    def _invertible(self, x: Any) -> Any:
        return self._checked(x, lambda _: self.scale.assert_non_singular())

    def _forward(self, x: Any) -> Any:
        x = x if self.scale is None else self.scale.matvec(self._invertible(x))
        return x if self.shift is None else x + self.shift

    def _inverse(self, y: Any) -> Any:
        y = y if self.shift is None else y - self.shift
        return y if self.scale is None else self.scale.solvevec(self._invertible(y))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.zeros([], x.dtype) if self.scale is None else self.scale.log_abs_determinant()


class Affine(AffineLinearOperator):
    """Its scale is the sum of those that are given: a multiple of the identity, a diagonal, a triangle and V D V.T."""

    def __init__(
        self,
        shift: Any = None,
        scale_identity_multiplier: Any = None,
        scale_diag: Any = None,
        scale_tril: Any = None,
        scale_perturb_factor: Any = None,
        scale_perturb_diag: Any = None,
        validate_args: bool = False,
        name: str = "affine",
    ) -> None:
        if scale_perturb_diag is not None and scale_perturb_factor is None:
            raise ValueError("scale_perturb_diag needs scale_perturb_factor")
        multiple = None if scale_identity_multiplier is None else tf.expand_dims(scale_identity_multiplier, -1)
        terms = [tf.convert_to_tensor(x) for x in (multiple, scale_diag) if x is not None]
        sized = next((x for x in (scale_diag, scale_perturb_factor, shift) if x is not None), None)
        scale: Any = None
        if scale_tril is not None:
            tril = tf.linalg.set_diag(scale_tril, sum(terms, tf.linalg.diag_part(scale_tril)))
            scale = tf.linalg.LinearOperatorLowerTriangular(tril, is_non_singular=True)
        elif scale_diag is not None:
            scale = tf.linalg.LinearOperatorDiag(sum(terms), is_non_singular=True)
        elif scale_perturb_factor is not None:
            ones = tf.ones_like(tf.convert_to_tensor(sized)[..., 0])
            scale = tf.linalg.LinearOperatorDiag(sum(terms) * ones if terms else ones, is_non_singular=True)
        if scale_perturb_factor is not None:
            scale = tf.linalg.LinearOperatorLowRankUpdate(scale, scale_perturb_factor, scale_perturb_diag)
        super().__init__(shift, scale, validate_args, name)
        self._multiple = multiple if scale is None else None  # it fits vectors of any size
        self._dtype = self._dtype if self._multiple is None else self._multiple.dtype

    def _forward(self, x: Any) -> Any:
        return super()._forward(x if self._multiple is None else x * self._multiple)

    def _inverse(self, y: Any) -> Any:
        return super()._inverse(y) if self._multiple is None else super()._inverse(y) / self._multiple

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        if self._multiple is None:
            return super()._forward_log_det_jacobian(x)
        return tf.log(tf.abs(self._multiple[..., 0])) * tf.cast(tf.shape(x)[-1], x.dtype)


def _moved(x: Any, shift: Any, log_scale: Any) -> Any:
    x = x if log_scale is None else x * tf.exp(log_scale)
    return x if shift is None else x + shift


def _moved_back(y: Any, shift: Any, log_scale: Any) -> Any:
    y = y if shift is None else y - shift
    return y if log_scale is None else y * tf.exp(-log_scale)


def _log_volume(x: Any, log_scale: Any) -> Any:
    return tf.zeros([], x.dtype) if log_scale is None else tf.reduce_sum(log_scale, -1)


class RealNVP(Bijector):
    """Keeps `num_masked` elements, and moves the others by `shift_and_log_scale_fn(kept, count of others)`."""

    def __init__(
        self,
        num_masked: int,
        shift_and_log_scale_fn: ShiftAndLogScale,
        is_constant_jacobian: bool = False,
        validate_args: bool = False,
        name: str | None = None,
    ) -> None:
        if num_masked <= 0:
            raise ValueError(f"num_masked must be positive, not {num_masked}")
        super().__init__(None, is_constant_jacobian, validate_args, None, 1, name=name or "real_nvp")
        self._count, self._function = num_masked, shift_and_log_scale_fn

    def _movement(self, x: Any) -> tuple[Any, Any]:
        if (size := x.shape[-1].value) is None or size <= self._count:
            raise ValueError(f"{self.name} needs a known last size of more than {self._count}, not shape {x.shape}")
        return self._function(x[..., : self._count], size - self._count)

    def _forward(self, x: Any) -> Any:
        return tf.concat([x[..., : self._count], _moved(x[..., self._count :], *self._movement(x))], -1)

    def _inverse(self, y: Any) -> Any:
        return tf.concat([y[..., : self._count], _moved_back(y[..., self._count :], *self._movement(y))], -1)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return _log_volume(x, self._movement(x)[1])

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return -self._forward_log_det_jacobian(y)


class MaskedAutoregressiveFlow(Bijector):
    """Scales and shifts each element by a function of the results before it. So `forward` takes a turn for each."""

    def __init__(
        self,
        shift_and_log_scale_fn: ShiftAndLogScale,
        is_constant_jacobian: bool = False,
        validate_args: bool = False,
        unroll_loop: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(None, is_constant_jacobian, validate_args, None, 1, name=name)
        self._function, self._unrolls = shift_and_log_scale_fn, unroll_loop

    def _forward(self, x: Any) -> Any:
        def turn(y: Any) -> Any:
            return _moved(x, *self._function(y))

        y = turn(tf.zeros_like(x))  # outside the loop, since it may make variables
        if not self._unrolls:
            return tf.while_loop(lambda i, _: i < tf.shape(x)[-1], lambda i, y: (i + 1, turn(y)), (1, y))[1]
        if x.shape[-1].value is None:
            raise ValueError(f"unroll_loop needs a known last size, not shape {x.shape}")
        for _ in range(1, x.shape[-1].value):
            y = turn(y)
        return y

    def _inverse(self, y: Any) -> Any:
        return _moved_back(y, *self._function(y))

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return -_log_volume(y, self._function(y)[1])


def real_nvp_default_template(
    hidden_layers: Any,
    shift_only: bool = False,
    activation: Any = tf.nn.relu,
    name: Any = None,
    *args: Any,
    **kwargs: Any,
) -> ShiftAndLogScale:
    """Dense layers for RealNVP. Further arguments go to each of them."""

    def network(x: Any, output_units: int) -> tuple[Any, Any]:
        for units in hidden_layers:
            x = tf.layers.dense(x, units, activation, *args, **kwargs)
        x = tf.layers.dense(x, output_units * (1 if shift_only else 2), None, *args, **kwargs)
        return (x, None) if shift_only else (x[..., :output_units], x[..., output_units:])

    with tf.name_scope(name, "real_nvp_default_template"):
        return tf.make_template("real_nvp_default_template", network)


def masked_dense(
    inputs: Any,
    units: int,
    num_blocks: int | None = None,
    exclusive: bool = False,
    kernel_initializer: Any = None,
    reuse: bool | None = None,
    name: str | None = None,
    *args: Any,
    **kwargs: Any,
) -> Any:
    """A dense layer whose outputs of block i see the inputs of blocks up to i, or if `exclusive` before i."""
    if (depth := inputs.shape.with_rank_at_least(1)[-1].value) is None or not num_blocks:
        raise ValueError(f"masked_dense needs num_blocks and a known last size, not {num_blocks} and {inputs.shape}")
    # Inputs that are left over after the last block reach nothing, and such outputs see all the blocks.
    sources = np.arange(depth)[:, None] // (depth // num_blocks) if depth >= num_blocks else np.full([depth, 1], np.inf)
    firsts = (sources + exclusive) * (units // num_blocks)
    mask = ((sources < num_blocks) & (np.arange(units) >= firsts)).astype(inputs.dtype.as_numpy_dtype)
    initializer = kernel_initializer or tf.glorot_normal_initializer()

    def masked(shape: Any, dtype: Any = None, partition_info: Any = None) -> Any:
        return mask * initializer(shape, dtype, partition_info)

    with tf.name_scope(name, "masked_dense", [inputs]):
        options = {"kernel_initializer": masked, "kernel_constraint": lambda w: mask * w, "name": name, "reuse": reuse}
        return tf.layers.dense(inputs, units, *args, **options, **kwargs)


def masked_autoregressive_default_template(
    hidden_layers: Any,
    shift_only: bool = False,
    activation: Any = tf.nn.relu,
    log_scale_min_clip: float = -5.0,
    log_scale_max_clip: float = 3.0,
    log_scale_clip_gradient: bool = False,
    name: str | None = None,
    *args: Any,
    **kwargs: Any,
) -> ShiftAndLogScale:
    """Masked dense layers (MADE) for MaskedAutoregressiveFlow. Further arguments go to each of them."""

    def network(inputs: Any) -> tuple[Any, Any]:
        size, x = inputs.shape[-1].value, inputs[None] if inputs.shape.rank == 1 else inputs
        for i, units in enumerate(hidden_layers):
            x = masked_dense(x, units, size, i == 0, *args, activation=activation, **kwargs)
        x = masked_dense(x, size * (1 if shift_only else 2), size, not hidden_layers, *args, **kwargs)
        x = tf.reshape(x, tf.concat([tf.shape(inputs), [1 if shift_only else 2]], 0))
        if shift_only:
            return x[..., 0], None
        free = x[..., 1]
        clipped = tf.clip_by_value(free, log_scale_min_clip, log_scale_max_clip)
        return x[..., 0], clipped if log_scale_clip_gradient else free + tf.stop_gradient(clipped - free)

    name = name or "masked_autoregressive_default_template"
    with tf.name_scope(name):
        return tf.make_template(name, network)


export_names(
    __name__,
    "Affine AffineLinearOperator MaskedAutoregressiveFlow Permute RealNVP SoftmaxCentered"
    " masked_autoregressive_default_template masked_dense real_nvp_default_template",
    "contrib.distributions.bijectors",
)
