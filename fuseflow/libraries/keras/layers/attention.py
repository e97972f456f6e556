"""Attention by dot products, and additive attention."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.layers.builtin import BuiltinLayer

_PENALTY = 1e9  # taken from the score of a key that may not be attended to


@export("python.keras.layers.dense_attention.BaseDenseAttention")
class BaseDenseAttention(BuiltinLayer):
    """For `[query, value]` or `[query, value, key]`, the mean of the values weighted by the softmax of scores.

    The masks are those of the queries and the values. With `causal`, no query attends to a later key.
    """

    supports_masking = True
    causal: bool

    def __init__(self, causal: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())

    def _calculate_scores(self, query: Any, key: Any) -> tf.Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define _calculate_scores")

    def _apply_scores(self, scores: Any, value: Any, scores_mask: Any = None) -> tf.Tensor:
        scores = tf.convert_to_tensor(scores)
        if scores_mask is not None:
            scores -= _PENALTY * tf.cast(tf.logical_not(scores_mask), scores.dtype)
        return tf.matmul(tf.nn.softmax(scores), value)

    def _masks(self, inputs: Any, mask: Any) -> list[Any]:
        for name, items in ("inputs", inputs), ("mask", mask or [None, None]):
            if not isinstance(items, list) or len(items) not in (2, 3):
                raise ValueError(f"The {name} of {type(self).__name__} must be a list: [query, value], or with a key")
        return (mask or [None, None])[:2]

    def call(self, inputs: Any, mask: Any = None) -> tf.Tensor:
        queried, allowed = self._masks(inputs, mask)
        scores = self._calculate_scores(inputs[0], inputs[-1])
        allowed = None if allowed is None else tf.expand_dims(allowed, -2)
        if self.causal:
            sizes = tf.shape(scores)
            is_past = tf.range(sizes[-2])[:, None] >= tf.range(sizes[-1])
            allowed = is_past if allowed is None else allowed & is_past
        outputs = self._apply_scores(scores, inputs[1], allowed)
        return outputs if queried is None else outputs * tf.cast(tf.expand_dims(queried, -1), outputs.dtype)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        queried = self._masks(inputs, mask)[0]
        return None if queried is None else tf.convert_to_tensor(queried)


@export("keras.layers.Attention")
class Attention(BaseDenseAttention):
    """A score is the dot product of a query and a key. With `use_scale`, it is multiplied by a weight."""

    use_scale: bool

    def __init__(self, use_scale: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())

    def build(self, input_shape: Any) -> None:
        self.scale = self.add_weight("scale", (), initializer="ones") if self.use_scale else None
        self.built = True

    def _calculate_scores(self, query: Any, key: Any) -> tf.Tensor:
        scores = tf.matmul(query, key, transpose_b=True)
        return scores if self.scale is None else scores * self.scale


@export("keras.layers.AdditiveAttention")
class AdditiveAttention(BaseDenseAttention):
    """A score is the sum of `tanh(query + key)` over the features. With `use_scale`, each of those has a weight."""

    use_scale: bool

    def __init__(self, use_scale: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())

    def build(self, input_shape: Any) -> None:
        self.scale = self.add_weight("scale", tf.TensorShape(input_shape[1])[-1:]) if self.use_scale else None
        self.built = True

    def _calculate_scores(self, query: Any, key: Any) -> tf.Tensor:
        features = tf.tanh(tf.expand_dims(query, -2) + tf.expand_dims(key, -3))
        return tf.reduce_sum(features if self.scale is None else self.scale * features, -1)
