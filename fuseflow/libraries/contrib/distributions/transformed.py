"""The distribution of a bijector's results."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.distributions.base import Distribution
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.libraries.contrib.distributions.bijector import Bijector
from fuseflow.libraries.contrib.distributions.scalar_bijectors import Identity


@export("contrib.distributions.TransformedDistribution")
class TransformedDistribution(Distribution):
    """That of `bijector.forward(x)`. A scalar batch or event of `distribution` may be repeated to the given shape."""

    def __init__(
        self,
        distribution: Distribution,
        bijector: Bijector | None = None,
        batch_shape: Any = None,
        event_shape: Any = None,
        validate_args: bool = False,
        name: str | None = None,
    ) -> None:
        given, base = dict(locals()), distribution
        name = name or (bijector.name if bijector else "") + base.name
        super().__init__(
            base.dtype, base.reparameterization_type, validate_args, base.allow_nan_stats, given, None, name
        )
        self.distribution, self.bijector = base, bijector or Identity(validate_args)
        self._batch, self._event = (
            tf.convert_to_tensor([] if shape is None else shape, tf.int32) for shape in (batch_shape, event_shape)
        )
        for what, added, own in ("batch", self._batch, base.batch_shape), ("event", self._event, base.event_shape):
            if added.shape.with_rank(1)[0].value != 0 and own.rank not in (0, None):
                raise ValueError(f"The {what}_shape can be given only for a distribution whose {what} is scalar")

    def _batch_shape(self) -> Any:
        return constant_value_as_shape(self._batch).concatenate(self.distribution.batch_shape)

    def _batch_shape_tensor(self) -> Any:
        return tf.concat([self._batch, self.distribution.batch_shape_tensor()], 0)

    def _event_shape(self) -> Any:
        shape = constant_value_as_shape(self._event).concatenate(self.distribution.event_shape)
        return self.bijector.forward_event_shape(shape)

    def _event_shape_tensor(self) -> Any:
        shape = tf.concat([self._event, self.distribution.event_shape_tensor()], 0)
        return self.bijector.forward_event_shape_tensor(shape)

    def _rotated(self, x: Any, sign: int) -> Any:
        """The added event axes are sample axes of the base distribution. This moves them to the front, or back."""
        if self._event.shape[0] == 0 or self.distribution.batch_shape.rank == 0:
            return x
        return tf.transpose(x, (tf.range(tf.rank(x)) - sign * tf.size(self._event)) % tf.rank(x))

    def sample(self, sample_shape: Any = (), seed: int | None = None, name: str = "sample") -> Any:
        """The bijector comes last, so that it knows the samples again."""
        with tf.name_scope(self.name), tf.name_scope(name, values=[sample_shape]):
            sizes = tf.reshape(tf.convert_to_tensor(sample_shape, tf.int32), [-1])
            is_rotated = self.distribution.batch_shape.rank != 0
            parts = [self._event, sizes, self._batch] if is_rotated else [sizes, self._batch, self._event]
            y = self.bijector.forward(self._rotated(self.distribution.sample(tf.concat(parts, 0), seed), -1))
            y.set_shape(constant_value_as_shape(sizes).concatenate(self.batch_shape).concatenate(self.event_shape))
            return y

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return self.sample([n], seed)

    def _log_prob(self, y: Any) -> Any:
        terms = self.distribution.log_prob(self._rotated(self.bijector.inverse(y), 1))
        terms = tf.reduce_sum(self._rotated(terms, -1), tf.range(-tf.size(self._event), 0))
        rank = tf.size(self.event_shape_tensor()) if self.event_shape.rank is None else self.event_shape.rank
        return terms + self.bijector.inverse_log_det_jacobian(y, rank)

    def _of_base(self, quantity: str) -> Any:
        if self._event.shape[0] != 0:
            raise NotImplementedError(f"{quantity} is not implemented for a distribution that is given an event_shape")
        return getattr(self.distribution, quantity)

    # These take the bijector to be rising.

    def _cdf(self, y: Any) -> Any:
        return self._of_base("cdf")(self.bijector.inverse(y))

    def _log_cdf(self, y: Any) -> Any:
        return self._of_base("log_cdf")(self.bijector.inverse(y))

    def _survival_function(self, y: Any) -> Any:
        return self._of_base("survival_function")(self.bijector.inverse(y))

    def _log_survival_function(self, y: Any) -> Any:
        return self._of_base("log_survival_function")(self.bijector.inverse(y))

    def _quantile(self, p: Any) -> Any:
        return self.bijector.forward(self._of_base("quantile")(p))

    def _entropy(self) -> Any:
        if not self.bijector.is_constant_jacobian:
            raise NotImplementedError(f"entropy needs a constant Jacobian, which {self.bijector.name} does not have")
        anywhere = tf.zeros(tf.concat([self.batch_shape_tensor(), self.event_shape_tensor()], 0), self.dtype)
        shrinkage = self.bijector.inverse_log_det_jacobian(anywhere, tf.size(self.event_shape_tensor()))
        copies = tf.fill(self._batch, tf.cast(tf.reduce_prod(self._event), self.dtype))
        return self.distribution.entropy() * copies - shrinkage
