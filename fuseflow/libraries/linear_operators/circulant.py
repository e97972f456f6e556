"""The operators that are convolutions, which Fourier transforms apply."""

from __future__ import annotations

from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.linear_operators.base import Hint, Normal, Structured, with_last_sizes
from fuseflow.libraries.linear_operators.plain import entries

_TRANSFORMS = {1: ("fft", "ifft"), 2: ("fft2d", "ifft2d"), 3: ("fft3d", "ifft3d")}


def _as_complex(x: Any) -> Any:
    return tf.cast(x, np.promote_types(x.dtype.as_numpy_dtype, np.complex64))


class _Circulant(Normal):
    """The last `block_depth` axes of `spectrum` hold the eigenvalues. A real dtype drops imaginary parts."""

    block_depth: int

    def __init__(
        self,
        spectrum: Any,
        input_output_dtype: Any = tf.complex64,
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = True,
        name: str | None = None,
    ) -> None:
        self._spectrum = entries(spectrum, "spectrum", self.block_depth)
        sizes, is_real = tf.shape(self._spectrum), not self._spectrum.dtype.is_complex
        batch, size = sizes[: -self.block_depth], tf.reduce_prod(sizes[-self.block_depth :])
        self._set_up(locals(), input_output_dtype, [batch], size, is_self_adjoint=is_real or None)
        self._forward, self._backward = (getattr(tf.signal, each) for each in _TRANSFORMS[self.block_depth])

    spectrum = property(lambda self: _as_complex(self._spectrum))
    block_shape = property(lambda self: self._spectrum.shape[-self.block_depth :])

    def block_shape_tensor(self) -> Any:
        return tf.shape(self._spectrum)[-self.block_depth :]

    def convolution_kernel(self, name: str = "convolution_kernel") -> Any:
        """The inverse transform of the spectrum."""
        with self._name_scope(name):
            return tf.cast(self._backward(self.spectrum), self.dtype)

    def assert_hermitian_spectrum(self, name: str = "assert_hermitian_spectrum") -> Any:
        """An op that checks that the matrices are real, up to rounding."""
        with self._name_scope(name):
            rounding = tf.abs(tf.imag(self._backward(self.spectrum)))
            limit = np.finfo(self.dtype.as_numpy_dtype).eps * tf.cast(self.range_dimension_tensor(), rounding.dtype)
            return self._assert(rounding < limit, "not real: its spectrum is not Hermitian")

    def _eigenvalues(self) -> Any:
        return with_last_sizes(self.spectrum, self.block_depth, [self.range_dimension_tensor()])

    def _filtered(self, x: Any, gains: Any, adjoint: bool) -> Any:
        blocks = with_last_sizes(tf.linalg.transpose(tf.cast(x, gains.dtype)), 1, self.block_shape_tensor())
        gains = tf.expand_dims(tf.conj(gains) if adjoint else gains, -self.block_depth - 1)
        filtered = self._backward(self._forward(blocks) * gains)
        rows = with_last_sizes(filtered, self.block_depth, [self.range_dimension_tensor()])
        return tf.cast(tf.linalg.transpose(rows), self.dtype)

    def _times(self, x: Any, adjoint: bool) -> Any:
        return self._filtered(x, self.spectrum, adjoint)

    def _divided(self, x: Any, adjoint: bool) -> Any:
        return self._filtered(x, 1 / self.spectrum, adjoint)

    def _diag_part(self) -> Any:
        mean = tf.cast(tf.reduce_mean(self._eigenvalues(), -1, keepdims=True), self.dtype)
        return self._for_batch(mean, self.range_dimension_tensor())


@export("linalg.LinearOperatorCirculant")
class LinearOperatorCirculant(_Circulant):
    """Circular convolutions of vectors, with these spectra."""

    block_depth = 1


@export("linalg.LinearOperatorCirculant2D")
class LinearOperatorCirculant2D(_Circulant):
    """Circular convolutions of flattened images, with these spectra."""

    block_depth = 2


@export("linalg.LinearOperatorCirculant3D")
class LinearOperatorCirculant3D(_Circulant):
    """Circular convolutions of flattened volumes, with these spectra."""

    block_depth = 3


@export("linalg.LinearOperatorToeplitz")
class LinearOperatorToeplitz(Structured):
    """The square matrices with constant diagonals and this first column and row. `row[..., 0]` is not read."""

    def __init__(
        self,
        col: Any,
        row: Any,
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = None,
        name: str = "LinearOperatorToeplitz",
    ) -> None:
        self.col, self.row = entries(col, "col", 1), entries(row, "row", 1)
        self.col.shape[-1].assert_is_compatible_with(self.row.shape[-1])
        batches = [tf.shape(self.col)[:-1], tf.shape(self.row)[:-1]]
        self._set_up(locals(), self.col.dtype, batches, tf.shape(self.col)[-1])

    def _cycle(self) -> Any:
        """The first column of a circulant matrix that has this one at its top left."""
        return tf.concat([self._for_batch(self.col, 1), self._for_batch(self.row[..., :0:-1], 1)], -1)

    def _times(self, x: Any, adjoint: bool) -> Any:
        circulant = LinearOperatorCirculant(tf.fft(_as_complex(self._cycle())), self.dtype)
        padded = tf.concat([x, tf.zeros_like(x[..., 1:, :])], -2)
        return circulant.matmul(padded, adjoint)[..., : self.range_dimension_tensor(), :]

    def _to_dense(self) -> Any:
        size = self.range_dimension_tensor()
        return tf.gather(self._cycle(), (tf.range(size)[:, None] - tf.range(size)) % (2 * size - 1), axis=-1)

    def _diag_part(self) -> Any:
        return self._for_batch(self.col[..., :1], self.range_dimension_tensor())
